"""Grades as tables for the terminal, and as a CSV file for a gradebook."""

import csv
import unicodedata
from collections import Counter
from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text

from ..exercises import EXERCISES
from ..paths import chapter_files
from .grading import FAILED, GRADED, NOT_STARTED, PASSED, Grade

CHAPTERS = sorted({EXERCISES[name].chapter for name in GRADED})


def printable(text: str) -> str:
    """Text from a submission, with its accents composed and nothing in it that a terminal would obey."""
    text = text.encode(errors="surrogateescape").decode(errors="replace")  # file names, under an ASCII locale
    return "".join(c if unicodedata.category(c) != "Cc" else " " for c in unicodedata.normalize("NFC", text))


def _table(title: str, headings: list[str], rows: list[list[object]]) -> Table:
    table = Table(title=title, title_justify="left", box=None, pad_edge=False, collapse_padding=True)
    for heading in headings:
        table.add_column(heading, overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(str(cell))) for cell in row))
    return table


def _in_chapter(grade: Grade, chapter: int) -> Counter[str]:
    return Counter(mark.outcome for name, mark in grade.marks.items() if EXERCISES[name].chapter == chapter)


def show_learner(console: Console, grade: Grade) -> None:
    files, rows = chapter_files(), []
    for chapter in CHAPTERS:
        counts = _in_chapter(grade, chapter)
        score = f"{counts[PASSED]} of {counts.total()}"
        rows.append([files[chapter].stem, score, counts[FAILED] or "", counts[NOT_STARTED] or ""])
    console.print(_table("", ["Chapter", "Passed", "Failed", "Not started"], rows), "")  # type: ignore[arg-type]
    for name, mark in grade.marks.items():
        if mark.cause:
            console.print(printable(f"{name}: {mark.cause}"))
    for problem in grade.problems:
        console.print(printable(problem))
    upcoming = next((name for name, mark in grade.marks.items() if mark.outcome != PASSED), None)
    then = f"Next: {upcoming}, in {files[EXERCISES[upcoming].chapter].name}." if upcoming else "The course is complete."
    console.print(f"Passed {grade.passed} of {len(GRADED)}. {then}")


def show_class(console: Console, grades: list[Grade]) -> None:
    rows: list[list[object]] = [
        [grade.student, f"{grade.passed}/{len(GRADED)}", *(_in_chapter(grade, n)[PASSED] for n in CHAPTERS)]
        for grade in grades
    ]
    console.print(_table("Passed, in all and by chapter", ["Student", "Total", *map(str, CHAPTERS)], rows))
    students: dict[tuple[str, str], list[str]] = {}
    for grade in grades:
        for name, mark in grade.marks.items():
            if mark.cause:
                students.setdefault((name, mark.cause), []).append(grade.student)
    if students:
        ranked = sorted(students.items(), key=lambda item: -len(item[1]))
        # Past the ten most common, still list whatever hit a limit: the teacher may want to look at it.
        shown = ranked[:10] + [item for item in ranked[10:] if " limit of " in item[0][1]]
        rows = [[len(who), name, cause, ", ".join(who[:3]) + ", ..." * (len(who) > 3)] for (name, cause), who in shown]
        console.print("", _table("Most common diagnoses", ["Students", "Exercise", "Diagnosis", "Who"], rows))
    for grade in grades:
        for problem in grade.problems:
            console.print(printable(f"{grade.student}: {problem}"))


def write_csv(path: Path, grades: list[Grade]) -> None:
    """The byte-order mark tells Excel that the file is UTF-8, and an apostrophe keeps a name from being a formula."""
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["student", "passed", "total", *GRADED])
        for grade in grades:
            name = printable(grade.student)
            name = "'" * name.lstrip().startswith(("=", "+", "-", "@")) + name
            writer.writerow([name, grade.passed, len(GRADED), *(mark.outcome for mark in grade.marks.values())])
