"""Give a learner their own copy of the chapters, without ever touching a file that is already there."""

import hashlib
import os
import uuid
from dataclasses import dataclass, field
from pathlib import Path

import nbformat

from ..paths import NOTEBOOKS, chapter_files
from .reading import Unreadable, read_notebook


@dataclass
class Copied:
    added: list[str] = field(default_factory=list)
    outdated: list[str] = field(default_factory=list)  # the learner's copy came from another edition


def copy_course(folder: Path) -> Copied:
    """Add whichever chapters and reference pages the folder lacks."""
    folder.mkdir(parents=True, exist_ok=True)
    outcome = Copied()
    for source in [*chapter_files(), *sorted(NOTEBOOKS.glob("*.md"))]:
        target = folder / source.name
        chapter = _blank_chapter(source) if source.suffix == ".ipynb" else None
        if not os.path.lexists(target):
            _create(target, nbformat.v4.writes(chapter).encode() if chapter else source.read_bytes())
            outcome.added.append(source.name)
        elif chapter and _edition(target) not in (None, chapter.metadata.workbook_edition):
            outcome.outdated.append(source.name)
    return outcome


def _blank_chapter(source: Path) -> nbformat.NotebookNode:
    """The chapter without outputs, stamped with a digest of its text."""
    notebook = read_notebook(source)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    text = "\0".join(cell.source for cell in notebook.cells)
    notebook.metadata.workbook_edition = hashlib.sha256(text.encode()).hexdigest()[:12]
    return notebook


def _edition(path: Path) -> str | None:
    try:
        return read_notebook(path).metadata.get("workbook_edition")
    except Unreadable:
        return None


def _create(target: Path, content: bytes) -> None:
    """Make the file appear whole or not at all."""
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        try:
            os.link(draft, target)  # unlike a rename, this cannot replace a file that has just appeared
        except OSError:  # the file is there now, or the disk has no hard links, as on a USB stick
            if not os.path.lexists(target):
                draft.rename(target)
    finally:
        draft.unlink(missing_ok=True)
