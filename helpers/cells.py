"""The code in a notebook."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any


def code_cells(notebook: Mapping[str, Any]) -> list[str]:
    return ["".join(cell.get("source", "")) for cell in notebook["cells"] if cell.get("cell_type") == "code"]


def chapter_code(path: Path) -> list[str]:
    """The code of a chapter that JupyterLab saved. A kernel reads it as JSON, since nbformat takes a second to load."""
    return code_cells(json.loads(path.read_bytes()))
