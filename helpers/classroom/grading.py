"""Grade submissions: each is one learner's folder or notebook."""

import contextlib
import shutil
import tempfile
from collections import Counter
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import psutil

from ..exercises import EXERCISES
from .reading import Unreadable, files_in, read_notebook
from .script import code_cells
from .supervisor import Limits, Stopped, events

GRADED = [name for name, exercise in EXERCISES.items() if exercise.chapter]  # chapter 0 is practice
PASSED, FAILED, NOT_STARTED = OUTCOMES = "passed", "failed", "not started"  # best first
MOST_STOPS = 12  # a notebook that hits a limit more often than this is given up on
COMPANIONS, COMPANION_BYTES = (".py", ".csv", ".txt", ".json", ".npy", ".npz"), 50_000_000


class Mark(NamedTuple):
    outcome: str = NOT_STARTED
    cause: str | None = None


@dataclass
class Grade:
    student: str
    marks: dict[str, Mark] = field(default_factory=lambda: dict.fromkeys(GRADED, Mark()))
    problems: list[str] = field(default_factory=list)  # with whole files

    @property
    def passed(self) -> int:
        return sum(mark.outcome == PASSED for mark in self.marks.values())

    def enter(self, name: str, status: str, diagnosis: str | None) -> None:
        """Take a verdict. If several notebooks answer one exercise, the best answer counts."""
        mark = {
            "PASSED": Mark(PASSED),
            "NOT_STARTED": Mark(),
            "BORROWED": Mark(FAILED, "It only calls the workbook's own solution."),
        }.get(status, Mark(FAILED, diagnosis or "The values are wrong, and no single cause was found."))
        if name in self.marks:
            self.marks[name] = min(self.marks[name], mark, key=lambda each: OUTCOMES.index(each.outcome))


def grade_all(paths: list[Path], limits: Limits) -> Generator[Grade, None, None]:
    """A grade per path, in order, using every core."""
    cores = len(psutil.Process().cpu_affinity()) if hasattr(psutil.Process, "cpu_affinity") else psutil.cpu_count()
    with ThreadPoolExecutor(cores) as pool:
        try:
            yield from pool.map(lambda path, name: grade(path, name, limits), paths, student_names(paths))
        finally:
            limits.canceled.set()
            pool.shutdown(cancel_futures=True)


def student_names(paths: list[Path]) -> list[str]:
    """The last part of each path, with as many parent folders as it takes to tell students apart."""
    parts = [(path.with_suffix("") if path.is_file() else path).absolute().parts for path in map(_normal, paths)]
    names = [each[-1] for each in parts]
    for depth in range(2, max(map(len, parts), default=0)):
        owners = Counter(name for name, _ in set(zip(names, parts, strict=True)))
        names = [name if owners[name] == 1 else "/".join(p[-depth:]) for name, p in zip(names, parts, strict=True)]
    return names


def _normal(path: Path) -> Path:
    return path.resolve() if path.name in ("", "..") else path


def grade(path: Path, student: str, limits: Limits) -> Grade:
    result, notebooks = Grade(student), {}
    folder, files = (
        (path, files_in(path, ".ipynb") or files_in(path, ".zip")) if path.is_dir() else (path.parent, [path])
    )
    for file in files:
        label = file.relative_to(folder).as_posix()
        try:
            notebooks[label] = code_cells(read_notebook(file))
        except Unreadable as problem:
            result.problems.append(f"{label} {problem}.")
    homes = Counter(file.name for file in files if file.parent != folder)
    if max(homes.values(), default=0) > 1:
        result.problems.append(
            "Several subfolders hold the same notebook, and the best answer in any of them counted. "
            f"If they belong to different learners, name each one, as in `workbook grade {path.name}/*`."
        )
    if not files:
        result.problems.append("The folder holds no notebook.")
    with tempfile.TemporaryDirectory(prefix="workbook-", ignore_cleanup_errors=True) as scratch:
        if path.is_dir():
            _copy_companions(path, Path(scratch))
        _run(notebooks, Path(scratch), limits, result)
    return result


def _copy_companions(folder: Path, scratch: Path) -> None:
    """Copy the modules and data that a learner's answers may load."""
    room = COMPANION_BYTES
    for file in files_in(folder, *COMPANIONS):
        with contextlib.suppress(OSError):
            if file.is_file() and not file.is_symlink() and (size := file.stat().st_size) <= room:
                room -= size
                target = scratch / file.relative_to(folder)
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, target)


def _run(notebooks: dict[str, list[str]], scratch: Path, limits: Limits, result: Grade) -> None:
    """Run a worker until every notebook is marked. After a stop, a new one skips the task that caused it."""
    skip: dict[str, str] = {}
    stops: Counter[str] = Counter()
    while notebooks:
        task = None
        try:
            with contextlib.closing(events({"notebooks": dict(notebooks), "skip": skip}, scratch, limits)) as reports:
                while notebooks:
                    event = next(reports)
                    task = event.get("task")
                    for name, (status, diagnosis) in event.get("marks", {}).items():
                        result.enter(name, status, diagnosis)
                    notebooks.pop(event.get("notebook", ""), None)
        except Stopped as cause:
            label = next(iter(notebooks))
            stops[label] += 1
            if task is None or task == label or task in skip or stops[label] > MOST_STOPS:
                result.problems.append(f"{label} could not be graded. {cause}")
                del notebooks[label]
            else:
                skip[task] = str(cause)
