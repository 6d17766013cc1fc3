"""Where the course's files are: inside the package when installed, beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_INSTALLED = (_PACKAGE / "notebooks").is_dir()
_ROOT = _PACKAGE if _INSTALLED else _PACKAGE.parent

DATA = _ROOT / "data"
NOTEBOOKS = _ROOT / "notebooks"


def learner_folder() -> Path:
    """The default place for the learner's own copy of the chapters."""
    return (Path.home() if _INSTALLED else _ROOT) / "my-workbook"


def chapter_files() -> list[Path]:
    """The chapters as shipped, in order: item n is chapter n."""
    return sorted(NOTEBOOKS.glob("[0-9][0-9]_*.ipynb"))
