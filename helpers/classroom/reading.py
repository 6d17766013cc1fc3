"""Find and read notebooks that anyone may have saved, with any program."""

from pathlib import Path

import nbformat

MOST_BYTES = 100_000_000


class Unreadable(Exception):
    """A file is not a whole notebook. The message says why."""


def read_notebook(path: Path) -> nbformat.NotebookNode:
    """A notebook, without the schema validation that would cost time and reject harmless oddities."""
    try:
        if not path.is_file() or path.stat().st_size > MOST_BYTES:
            raise Unreadable(f"is not a file of at most {MOST_BYTES // 10**6} MB. Clear its outputs, and save it")
        if path.suffix.lower() == ".zip":
            raise Unreadable("is a zip file. Unpack it first")
        return nbformat.convert(nbformat.reader.reads(path.read_text(encoding="utf-8-sig")), 4)
    except OSError as error:
        raise Unreadable(f"cannot be opened ({error.strerror})") from None
    except (ValueError, TypeError, AttributeError, KeyError, RecursionError, nbformat.ValidationError):
        raise Unreadable("is truncated or damaged: it is not a valid notebook") from None


def files_in(folder: Path, *suffixes: str) -> list[Path]:
    """The files at any depth with one of these endings, apart from checkpoints and other hidden ones."""
    return [
        path
        for path in sorted(folder.rglob("*"))
        if {suffix.lower() for suffix in path.suffixes[-2:]} & set(suffixes)  # a download may end in .ipynb.json
        and not any(part.startswith((".", "__")) or part == "site-packages" for part in path.relative_to(folder).parts)
    ]
