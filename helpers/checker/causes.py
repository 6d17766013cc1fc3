"""The ways to find out why an answer fails. Each one names a cause only on evidence."""

import ast
import dis
import inspect
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from types import CodeType
from typing import Any, NamedTuple

from .attempt import Attempt, Trial
from .evidence import Evidence
from .running import Place
from .slips import Slip, slips
from .source import Source, graded_source, read, variant
from .values import Misshapen, listed, parts, same

# How many edits each search tries. Counting edits, not seconds, keeps the feedback the same on every machine.
REPAIRS, IMITATIONS = 150, 70
SLOW_RUN = 2000  # lines; an answer that runs more is not searched


class Cause(NamedTuple):
    diagnosis: str
    place: Place | None = None


class Inquiry:
    """The search for the cause of an attempt's first failure."""

    def __init__(self, attempt: Attempt, failure: Trial, crashed_at: Place | None) -> None:
        self.attempt, self.exercise, self.failure, self.crashed_at = attempt, attempt.exercise, failure, crashed_at
        self.evidence = Evidence(attempt, failure.case)
        self.sources = [source for code in attempt.survey.codes if (source := read(code))]
        self.affordable = failure.run.lines < SLOW_RUN or not self.exercise.exact

    @cached_property
    def trials(self) -> list[Trial]:
        cases = range(len(self.attempt.cases)) if self.affordable else ()
        return [self.failure, *(self.attempt.trial(case) for case in cases if case != self.failure.case)]

    def notebook_data(self) -> Cause | None:
        """It reads a notebook variable, and would pass if that held this call's value."""
        attempt = self.attempt
        for name in attempt.survey.data if self.affordable else ():
            candidates = [self._values_for(name, case) for case in range(len(attempt.cases))]
            for label in candidates[0]:
                if not any(
                    attempt.trial(case, names={name: values.get(label)}).failed
                    for case, values in enumerate(candidates)
                    if label in values
                ):
                    says = f"It reads `{name}` from the notebook, so it ignores what it is given. It should {label}."
                    return Cause(says, self._mention(name))
        if attempt.survey.data and (unused := self._unused_arguments()):
            names = listed([f"`{name}`" for name in attempt.survey.data])
            says = f"It reads {names} from the notebook, and never uses its own argument {listed(unused)}."
            return Cause(says, self._mention(attempt.survey.data[0]))
        return None

    def _values_for(self, name: str, case: int) -> dict[str, Any]:
        evidence, theirs = Evidence(self.attempt, case), self.attempt.pairing.names
        found = {f"use its argument `{theirs[our]}`": value for our, value in evidence.arguments.items()}
        for value in evidence.arguments.values():
            if isinstance(value, dict) and name in value:
                found[f"take `{name}` from the dictionary that it is given"] = value[name]
        for step in evidence.ours:
            if step.name == name:
                found[f"work out `{name}` from its arguments"] = step.value if step.value.ndim else int(step.value)
        return found

    def _mention(self, name: str) -> Place | None:
        for source in self.sources:
            for node in source.body():
                if isinstance(node, ast.Name) and node.id == name:
                    return Place(source.code, source.line_of(node))
        return None

    def known_mistake(self) -> Cause | None:
        """It behaves exactly as one of the exercise's declared mistakes does."""
        for old, new, diagnosis in self.exercise.mistakes:
            if self._behaves_as(variant(self.exercise.function, old, new)):
                return Cause(diagnosis)
        return None

    def _behaves_as(self, code: CodeType) -> bool:
        for trial in (trial for trial in self.trials if not trial.run.error):
            run = self.attempt.reference(trial.case, code)
            try:
                pieces = parts(trial.run.value, run.value, self.exercise.returns)
                if run.error or not all(same(part.got, part.want) for part in pieces):
                    return False
            except (Misshapen, TypeError, ValueError):
                return False
        return bool(self.failure.parts)

    def misused_argument(self) -> Cause | None:
        """An argument is out of order, has the wrong default, or is never read."""
        pairing = self.attempt.pairing
        if pairing.by_position:
            return None
        moved = [their for our, their in pairing.names.items() if our != their and their in pairing.ours]
        if len(moved) > 1 and {pairing.names.get(name) for name in moved} == set(moved):
            order = ", ".join(name for name in pairing.ours if name not in self.exercise.optional)
            return Cause(f"Its parameters are in a different order from the one it is called with: ({order}).")
        given = self.attempt.cases[self.failure.case]
        for our in list(pairing.ours)[len(given) :][:1]:
            if our in pairing.names and isinstance(default := pairing.ours[our].default, float):
                mine = pairing.theirs[pairing.names[our]]
                if not self.attempt.trial(self.failure.case, more=(default,)).failed:
                    return Cause(f"The default value of `{mine.name}` is {mine.default!r}, but it should be {default}.")
        if unused := self._unused_arguments():
            return Cause(f"It never uses the value passed as {listed(unused)}, so the result cannot depend on it.")
        return None

    def _unused_arguments(self) -> list[str]:
        code = getattr(inspect.unwrap(self.attempt.answer), "__code__", None)
        if code is None or self.attempt.pairing.by_position:
            return []
        given = list(self.evidence.arguments)
        return [
            f"`{their}`"
            for our, their in self.attempt.pairing.names.items()
            if our in given and our not in self.exercise.optional and our != "print_cost" and not _reads(code, their)
        ]

    @cached_property
    def repair(self) -> Cause | None:
        """One small edit of the learner's own code makes it pass."""
        for source, slip in islice(self._likely_repairs(), REPAIRS if self.affordable else 0):
            code = source.edited(slip.splices)
            if code and slip.mends and self.attempt.passes_with(edits={source.code: code}):
                return Cause(slip.mends, Place(source.code, slip.line))
        return None

    def _likely_repairs(self) -> Iterator[tuple[Source, Slip]]:
        """Lines whose values are all sound come last, and the line that first goes wrong comes first."""
        steps = self.evidence.theirs
        sound = {step.place for step in steps} - {step.place for step in steps if not self.evidence.is_sound(step)}
        first = self.crashed_at or (self.evidence.first_wrong or (None, None))[1]
        functions = [name for name, value in self.attempt.survey.reads.items() if callable(value)]
        functions += [name for name in self.attempt.stand_ins if name not in functions]
        constants = _constants(graded_source(self.exercise.function), *self.sources)

        def priority(item: tuple[Source, Slip]) -> tuple[int, int]:
            place = Place(item[0].code, item[1].line)
            return item[1].rank + (0 if place == first else 4 if place in sound else 1), place.line

        found = [(s, slip) for s in self.sources for slip in slips(s, functions, constants) if slip.mends]
        return iter(sorted(found, key=priority))

    def imitation(self) -> Cause | None:
        """One small edit of the graded function gives exactly the learner's numbers."""
        if not (self.exercise.exact and self.affordable and self.failure.parts) or self.exercise.audit:
            return None
        if all(part.got.size > 1 and part.got.min() == part.got.max() for part in self.failure.parts):
            return None  # too many slips give a constant
        source, theirs = graded_source(self.exercise.function), self.evidence.theirs
        sound = {s.place.line for s in self.evidence.ours if any(same(s.value, mine.value) for mine in theirs)}
        found = slips(source, ["sigmoid", "tanh", "relu", "softmax"], _constants(source))
        likely = sorted((slip for slip in found if slip.makes), key=lambda slip: (slip.line in sound, slip.rank))
        for slip in likely[:IMITATIONS]:
            if slip.makes and (code := source.edited(slip.splices)) and self._behaves_as(code):
                return Cause(slip.makes)
        return None

    def relation(self) -> Cause | None:
        says = self.evidence.relation([trial for trial in self.trials if trial.wrong_value])
        return Cause(says) if says else None

    def side_effect(self) -> Cause | None:
        if not self.failure.side_effect:
            return None
        our = list(self.evidence.arguments)[self.failure.run.changed[0]]
        says = f"It changes its argument `{self.attempt.pairing.names[our]}`, so the caller's own data is overwritten. "
        return Cause(says + "Build the result in a new array.", self.evidence.trial.run.changed_at)


def _reads(code: CodeType, name: str) -> bool:
    """Whether a parameter is read before it is first overwritten."""
    for step in dis.get_instructions(code):
        names = step.argval if isinstance(step.argval, tuple) else (step.argval,)
        if "FAST" in step.opname and name in names:
            return step.opname != "STORE_FAST"
    return name in code.co_cellvars


def _constants(*sources: Source) -> list[Any]:
    found = (node.value for source in sources for node in source.body() if isinstance(node, ast.Constant))
    return list(dict.fromkeys(value for value in found if isinstance(value, str | float)))
