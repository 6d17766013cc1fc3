"""From a file to named columns of text."""

import csv
import io
import unicodedata
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import chardet
import clevercsv

MOST_BYTES, MOST_CELLS = 20_000_000, 10_000_000
TOP = 50  # the header must be within this many rows of the top


class Sheet(NamedTuple):
    names: list[str]
    columns: list[Sequence[str]]
    rows: list[int]  # each example's row, counted as a spreadsheet does
    delimiter: str


def tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def key(text: str) -> str:
    """What is left of a name without its case, spacing and character width."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("_", " ").split())


def read_sheet(path: Path, label: str, encoding: str | None) -> Sheet:
    """The table whose header holds `label`. Titles above it and empty rows are passed over."""
    with path.open("rb") as file:
        raw = file.read(MOST_BYTES + 1)
    if len(raw) > MOST_BYTES:
        raise ValueError(f"{path.name} is over the limit of {MOST_BYTES // 10**6} MB. Save a sample of its rows.")
    encoding = encoding or chardet.detect(raw, max_bytes=MOST_BYTES)["encoding"]
    if encoding is None:
        raise ValueError(f"{path.name} is not a text file. In your spreadsheet program, save it as CSV.")
    try:
        lines = io.StringIO(raw.decode(encoding), newline=None).readlines()
        dialect = clevercsv.Sniffer().sniff("".join(line[:2000] for line in lines[: 2 * TOP]), list(",;\t|"))
        delimiter = dialect and dialect.delimiter or ","
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        rows = [(number, row) for number, row in enumerate(reader, 1) if "".join(row).strip()]
    except UnicodeError as error:
        raise ValueError(f"{path.name} is not valid {encoding} ({error}). Save it as CSV UTF-8.") from None
    except csv.Error as error:
        raise ValueError(f"{path.name} cannot be read as a table ({error}). Is a quotation mark unpaired?") from None
    if not rows:
        raise ValueError(f"{path.name} is empty.")

    top = max(range(min(TOP, len(rows))), key=lambda index: _header_likeness(rows[index][1], label))
    names, body = [tidy(name) for name in rows[top][1]], rows[top + 1 :]
    if len(names) * len(body) > MOST_CELLS:
        raise ValueError(f"{path.name} is over the limit of {MOST_CELLS:,} cells. Save a sample of its rows.")
    for number, row in body:
        if "".join(row[len(names) :]).strip():
            raise ValueError(
                f"Row {number} has {len(row)} values, but the header has {len(names)}. "
                f"A value that contains {delimiter!r}, such as a decimal comma, needs quotation marks around it."
            )
        if any(cell.count("\n") and cell.count(delimiter) >= len(names) - 1 for cell in row):
            raise ValueError(f"A quotation mark in row {number} is never closed, so it swallows the rows below.")
        row += [""] * (len(names) - len(row))
    columns: list[Sequence[str]] = list(islice(zip(*(row for _, row in body), strict=False), len(names)))
    return Sheet(names, columns, [number for number, _ in body], delimiter)


def _header_likeness(row: list[str], label: str) -> tuple[bool, int]:
    words = sum(any(map(str.isalpha, cell)) for cell in row)
    return sum(bool(cell.strip()) for cell in row) > 1 and key(label) in map(key, row), words
