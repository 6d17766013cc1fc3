"""The ways to find out why an answer fails. Each one names a cause only on evidence."""

import ast
import dis
import inspect
from functools import cached_property
from itertools import combinations, compress
from types import CodeType
from typing import Any, NamedTuple, TypeVar

import numpy as np

from .attempt import Attempt, Trial
from .evidence import Evidence
from .relations import region
from .running import Place
from .slips import Scope, Slip, apart, slips
from .source import Source, graded_source, read, variant
from .values import Misshapen, listed, parts, same

# What each search may spend, in estimated microseconds. An estimate, unlike a clock, is the same on every machine.
MISPLACEMENTS, REPAIRS, IMITATIONS = 4_000, 12_000, 5_000
SLOW_RUN = 2000  # lines; an answer that runs more is not searched
T = TypeVar("T")


class Cause(NamedTuple):
    diagnosis: str
    place: Place | None = None


class Inquiry:
    """The search for the cause of an attempt's first failure."""

    def __init__(self, attempt: Attempt, failure: Trial, crashed_at: Place | None) -> None:
        self.attempt, self.exercise, self.failure, self.crashed_at = attempt, attempt.exercise, failure, crashed_at
        self.evidence = Evidence(attempt, failure.case)
        self.sources = [source for code in attempt.survey.codes if (source := read(code))]
        self.partial: Cause | None = None  # one of several mistakes, found along the way
        self.time_left = MISPLACEMENTS + REPAIRS + IMITATIONS
        self.searchable = failure.run.lines < SLOW_RUN or not self.exercise.exact

    @cached_property
    def trials(self) -> list[Trial]:
        cases = range(len(self.attempt.cases)) if self.searchable else ()
        return [self.failure, *(self.attempt.trial(case) for case in cases if case != self.failure.case)]

    @property
    def is_constant(self) -> bool:
        """Whether it gives one number foreverything, as too many different mistakes do."""
        return len({value for trial in self.trials for part in trial.parts for value in part.got.flat}) < 2

    def notebook_data(self) -> Cause | None:
        """It reads a notebook variable, and would pass if that held this call's value."""
        attempt = self.attempt
        for name in attempt.survey.data if self.searchable else ():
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
            says = f"It reads {names} from the notebook, and never uses {listed(unused)}, which it is given."
            return Cause(says, self._mention(attempt.survey.data[0]))
        return None

    def _values_for(self, name: str, case: int) -> dict[str, Any]:
        evidence, theirs = Evidence(self.attempt, case), self.attempt.pairing.names
        found = {f"use its argument `{theirs[our]}`": value for our, value in evidence.arguments.items()}
        for step in evidence.ours[::-1]:
            if step.name == name:
                found[f"get `{name}` from its arguments"] = step.value if step.value.ndim else int(step.value)
        return found

    def _mention(self, name: str) -> Place | None:
        for source in self.sources:
            for node in source.body:
                if isinstance(node, ast.Name) and node.id == name:
                    return Place(source.code, source.line_of(node))
        return None

    def known_mistake(self) -> Cause | None:
        """It behaves exactly as one of the exercise's declared mistakes does."""
        for old, new, diagnosis in self.exercise.mistakes:
            if self._imitates(variant(self.exercise.function, old, new), diagnosis, declared=True):
                return Cause(diagnosis)
        return None

    def _imitates(self, code: CodeType, diagnosis: str, declared: bool = False) -> bool:
        """Whether this edit of the graded function gives the answer's results in every case."""
        for trial in (trial for trial in self.trials if not trial.run.error):
            run = self.attempt.reference(trial.case, code)
            try:
                pieces = list(parts(trial.run.value, run.value, self.exercise.returns))
            except (Misshapen, TypeError, ValueError):
                return False
            if run.error or len(pieces) != len(trial.parts):
                return False
            agree = [same(part.got, part.want) for part in pieces]
            if not all(agree):
                # It may still explain every value that it alters, and leave others to a second mistake.
                altered = [not same(piece.want, part.want) for piece, part in zip(pieces, trial.parts, strict=True)]
                if trial is self.failure and any(altered) and all(compress(agree, altered)):
                    self._note_partial(Cause(diagnosis))
                return False
            if trial is self.failure and declared:  # if a later case disagrees, that is a second mistake
                self._note_partial(Cause(diagnosis))
        return any(trial.wrong_value for trial in self.trials)

    def _note_partial(self, cause: Cause) -> None:
        """Keep the first explanation of part of the failure. With whole numbers, that could be luck."""
        telling = ((part.want % 1).any() and (part.got % 1).any() for part in self.failure.parts)
        if not self.partial and any(telling):
            self.partial = cause

    def wrong_signature(self) -> Cause | None:
        """A parameter is out of order, or has the wrong default."""
        pairing = self.attempt.pairing
        if pairing.by_position:
            return None
        moved = [their for our, their in pairing.names.items() if our != their and their in pairing.ours]
        if len(moved) > 1 and {pairing.names.get(name) for name in moved} == set(moved):
            order = ", ".join(name for name in pairing.ours if name not in self.exercise.optional)
            return Cause(f"Its parameters are in a different order from the one it is called with: ({order}).")
        given = self.attempt.cases[self.failure.case]
        for our in list(pairing.ours)[len(given) :]:
            given += (default := pairing.ours[our].default,)
            if our in pairing.names and (mine := pairing.theirs[pairing.names[our]]).default != default:
                if not self.attempt.trial(self.failure.case, given).failed:
                    return Cause(f"The default value of `{mine.name}` is {mine.default!r}, but it should be {default}.")
        return None

    def ignored_argument(self) -> Cause | None:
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

    def misplacement(self) -> Cause | None:
        """A repair of the few kinds that say most: a bracket, an axis, a line in the wrong block."""
        # Many unrelated edits can fix a four-row truth table by luck, so there only the plainest are evidence.
        below = -1 if self.exercise.truth_table else 0
        plain = sorted((item for item in self._repairs if item[1].rank < below), key=lambda item: item[1].rank)
        return self._first_repair(plain, MISPLACEMENTS)

    def repair(self) -> Cause | None:
        """One small edit of the learner's own code makes it pass."""
        return self._first_repair([item for item in self._repairs if item[1].rank >= 0], REPAIRS)

    def double_repair(self) -> Cause | None:
        """Two of the likeliest edits together make it pass. This gets part of the time that the other searches left."""
        likely, pairs = self._repairs[:24], []
        for i, j in sorted(combinations(range(len(likely)), 2), key=lambda pair: (pair[0] + 1) * (pair[1] + 1)):
            (source, a), (other, b) = likely[i], likely[j]
            if source is other and apart(splices := a.splices + b.splices):
                pairs.append((source, a._replace(splices=splices, mends=f"Two things are wrong. {a.mends} {b.mends}")))
        return self._first_repair(pairs, self.time_left // 2) if not self.exercise.truth_table else None

    def _first_repair(self, candidates: list[tuple[Source, Slip]], budget: int) -> Cause | None:
        limit = 12 * self.failure.run.lines + (200 if self.exercise.trains else 5000)  # an edit may loop forever
        for source, slip in self._affordable(candidates, budget, candidates[0][0]) if candidates else ():
            code = source.edited(slip.splices)
            if not (code and slip.mends):
                continue
            cause = Cause(slip.mends, Place(source.code, slip.line))
            options: dict[str, Any] = {"edits": {source.code: code}, "limit": limit}
            trial = self.attempt.trial(self.failure.case, **options)
            if not trial.failed and self.attempt.passes_with(**options):
                return cause
            if self.exercise.exact and not self.partial and (mended := self._right(trial) - self._right(self.failure)):
                # It mends some values in every case and spoils none, so a second mistake accounts for the rest.
                pairs = ((before, self.attempt.trial(before.case, **options)) for before in self.trials)
                if all(self._right(after) >= self._right(before) | mended for before, after in pairs):
                    self._note_partial(cause)
        return None

    def _right(self, trial: Trial) -> set[str]:
        return {part.name for part in trial.parts if self.attempt.is_right(part)}

    def _affordable(self, edits: list[T], budget: int, source: Source) -> list[T]:
        """As many edits of this source as can be compiled and run within a budget."""
        each = 45 + len(source.body) // 2 + 3 * min(self.failure.run.lines, 100) + 4 * len(self.failure.parts)
        if self.exercise.trains:  # each line is a whole pass through a network, but a check may take ten times as long
            each = (each + 12 * self.failure.run.lines) // 10
        elif not self.exercise.exact:  # these cases are large
            each *= 3
        edits = edits[: budget // each]
        self.time_left -= each * len(edits)
        return edits

    @cached_property
    def _repairs(self) -> list[tuple[Source, Slip]]:
        """The line that first goes wrong comes first, and lines whose values are all sound come last."""
        steps = self.evidence.theirs
        sound = {step.place for step in steps} - {step.place for step in steps if not self.evidence.is_sound(step)}
        first = self.crashed_at or (self.evidence.first_wrong or (None, None))[1]
        functions = [name for name, value in self.attempt.survey.reads.items() if callable(value)]
        constants = _constants(graded_source(self.exercise.function), *self.sources) + [step.name for step in steps]
        constants += self.exercise.function.__defaults__ or ()
        scope = Scope([*functions, *self.attempt.stand_ins], dict.fromkeys(constants), self.evidence.trial.run.kinds)

        def priority(item: tuple[Source, Slip]) -> tuple[int, int]:
            place = Place(item[0].code, item[1].line)
            return item[1].rank + (0 if place == first else 4 if place in sound else 1), place.line

        sources = self.sources if self.searchable else []
        return sorted(((s, slip) for s in sources for slip in slips(s, scope) if slip.mends), key=priority)

    def imitation(self) -> Cause | None:
        """One small edit of the graded function gives exactly the learner's numbers."""
        if not (self.exercise.exact and self.searchable and any(trial.wrong_value for trial in self.trials)):
            return None
        if self.is_constant:
            return None
        source, theirs = graded_source(self.exercise.function), self.evidence.theirs
        sound = {s.place.line for s in self.evidence.ours if any(same(s.value, mine.value) for mine in theirs)}
        found = slips(source, Scope(["sigmoid", "tanh", "relu", "softmax"], _constants(source), self.evidence.kinds))
        likely = sorted((slip for slip in found if slip.makes), key=lambda slip: (slip.line in sound, slip.rank))
        for slip in self._affordable(likely, IMITATIONS, source):
            if slip.makes and (code := source.edited(slip.splices)) and self._imitates(code, slip.makes):
                return Cause(slip.makes)
        return None

    def relation(self) -> Cause | None:
        says = self.evidence.relation([trial for trial in self.trials if trial.wrong_value][:3])
        return Cause(says) if says else None

    def kind_of_input(self) -> Cause | None:
        """It is right on floats but not integers, in one order of keys but not another, or on one axis but not two."""
        given = self.attempt.cases[self.failure.case]
        floats = tuple(value.astype(float) if isinstance(value, np.ndarray) else value for value in given)
        if not self.attempt.trial(self.failure.case, floats).failed and not self.failure.run.error:
            says = "It is right on floats but not on integers. An array copied from integer input holds integers too, "
            return Cause(says + "and cuts off any fraction stored in it: make it floats.")
        named = [value for value in given if isinstance(value, dict)]
        in_order = tuple(dict(sorted(value.items())) if isinstance(value, dict) else value for value in given)
        if len(named) > 1 and not self.attempt.trial(self.failure.case, in_order).failed:
            return Cause(
                "It pairs up two dictionaries by position, but their orders can differ. Look values up by key."
            )
        axes: dict[bool, set[int]] = {True: set(), False: set()}
        for trial in self.trials:
            arrays = [value for value in self.attempt.cases[trial.case] if isinstance(value, np.ndarray)]
            axes[trial.failed] |= {value.squeeze().ndim for value in arrays[:1]}
        if axes[False] == {1} and 1 not in axes[True]:
            return Cause(
                "It is right for a 1-D array but not for a 2-D one, so it assumes that there is only one axis."
            )
        return None

    def region(self) -> Cause | None:
        """An element-by-element function is wrong only for some of its inputs."""
        if any(not trial.parts or not self.attempt.cases[trial.case] for trial in self.trials):
            return None
        columns = [(self.attempt.cases[trial.case][0], *trial.parts[0][1:]) for trial in self.trials]
        if not all(isinstance(x, np.ndarray) and x.shape == got.shape == want.shape for x, got, want in columns):
            return None
        says = region(*(np.concatenate([array.ravel() for array in column]) for column in zip(*columns, strict=True)))
        return Cause(says) if says else None

    def side_effect(self) -> Cause | None:
        if not self.failure.side_effect:
            return None
        if name := self.failure.run.shared:
            says = f"It fills in and returns `{name}`, which all calls share, so each overwrites the last one's result."
            return Cause(says, self._mention(name))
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
    found = (node.value for source in sources for node in source.body if isinstance(node, ast.Constant))
    return list(dict.fromkeys(value for value in found if isinstance(value, str | float)))
