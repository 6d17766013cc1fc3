"""Run the answers in one notebook, and judge them."""

import contextlib
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from ..answers import judge
from ..checker.attempt import Attempt
from ..checker.report import Result, Status
from ..checker.running import HARMLESS, quietly
from ..exercises import EXERCISES
from ..graded import FUNCTIONS
from .script import needed_statements

# Called with a name for each risky piece of work before it starts. It returns why that must be skipped, or None.
Watcher = Callable[[str], str | None]


class Verdict(NamedTuple):
    result: Result
    attempt: Attempt | None = None  # if it earns the mark


def mark_notebook(cells: list[str], label: str, watch: Watcher = lambda task: None) -> Iterator[tuple[str, Verdict]]:
    """The verdict on the last definition of each exercise that the learner has started."""
    namespace: dict[str, Any] = {"__name__": "__main__", "np": np, **HARMLESS}
    latest: dict[str, tuple[Any, Verdict]] = {}
    lost: dict[str, str] = {}  # names whose definition could not be run, and why

    def judged(name: str, answer: Any, when: object) -> Verdict:
        if stopped := watch(f"{label}: {name}, {when}"):
            return Verdict(Result(Status.CRASHED, name, stopped))
        return Verdict(*judge(name, answer, advise=False))

    for cell, statements in groupby(needed_statements(cells, label, EXERCISES), lambda statement: statement.cell):
        before = dict(namespace)
        for statement in statements:
            problem = statement.error or watch(f"{statement.filename} line {statement.node.lineno}")
            if not problem:
                with quietly(), contextlib.suppress(Exception, SystemExit):
                    problem = "The statement that defines it raised an error."
                    statement.execute(namespace)
                    problem = None
            for name in statement.binds if problem else ():
                lost[name] = str(problem)
                if name in EXERCISES and name not in namespace:
                    latest[name] = None, Verdict(Result(Status.CRASHED, name, problem))
        for name in EXERCISES:
            answer = namespace.get(name)
            if callable(answer) and answer is not before.get(name) and not _is_imported(name, answer):
                verdict = judged(name, answer, cell)
                if verdict.result.status is not Status.NOT_STARTED or name not in latest:
                    latest[name] = answer, verdict

    for name, (answer, verdict) in latest.items():
        if answer and verdict.result.status is Status.CRASHED and "NameError" in str(verdict.result):
            verdict = judged(name, answer, "end")  # what it needs may be in a later cell
            for other in (other for other in lost if f"name '{other}' is not defined" in str(verdict.result)):
                verdict = Verdict(Result(Status.CRASHED, name, f"It needs `{other}`. {lost[other]}"))
        yield name, verdict


def _is_imported(name: str, answer: Any) -> bool:
    return getattr(answer, "__wrapped__", answer) is FUNCTIONS[name]
