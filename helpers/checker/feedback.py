"""Turn a failed attempt into feedback: the cause, what is right, the line, and an example."""

from .attempt import Attempt, Trial
from .causes import Cause, Inquiry
from .crashes import Crash, explain
from .report import Code, Result, Status
from .running import Place
from .source import read
from .values import labeled, listed, same, sentence


def feedback(attempt: Attempt, failure: Trial) -> Result:
    crash = explain(failure.run.error, attempt.survey.codes) if failure.run.error else None
    inquiry = Inquiry(attempt, failure, crash.place if crash else None)
    cause = _cause(inquiry, failure, crash)
    part, origin = inquiry.evidence.first_wrong or (None, None)
    place = (cause and cause.place) or (crash and crash.place) or origin

    story = []
    wrong = {each.name for each in failure.parts if not attempt.is_right(each)}
    right = list(dict.fromkeys(each.name for each in failure.parts if each.name not in wrong))
    if right and wrong and attempt.exercise.exact:
        story.append(f"{listed(right)} {'is' if len(right) == 1 else 'are'} right.")
    elif failure.case:
        story.append("It works on simpler input, but not on the one below.")
    if part and part.name != "the result":
        story.append(f"The first wrong value is {part.name}.")
    if crash:
        story.append(f"Python stopped{f' on line {crash.place.line}' if crash.place else ''} with `{crash.summary}`")
        story.append(f"(there, {crash.shapes})." if crash.shapes else "")
    elif not cause:
        story.insert(0, "The values differ from the right ones, and no single slip explains how.")

    example = [labeled(f"{name} =", value) for name, value in inquiry.evidence.arguments.items()]
    if part and attempt.exercise.exact:
        name = "" if part.name == "the result" else f" {part.name}"
        example = [labeled(f"expected{name}:", part.want), labeled(f"   yours{name}:", part.got), "", *example]
    unreadable = not inquiry.sources and "Its source cannot be read, so the check cannot point to a line."
    return Result(
        Status.CRASHED if crash else Status.WRONG,
        attempt.exercise.name,
        cause.diagnosis if cause else None,
        " ".join(filter(None, story)),
        *([unreadable] if unreadable else _pointer(place or None)),
        Code("\n".join(example).strip()),
    )


def _cause(inquiry: Inquiry, failure: Trial, crash: Crash | None) -> Cause | None:
    """Ask the most specific questions first."""
    if failure.misshapen:
        repair = "lacks the key" in failure.misshapen and (inquiry.misplacement() or inquiry.repair())
        return repair or Cause(failure.misshapen, inquiry.evidence.trial.run.ended_at)
    if cause := inquiry.notebook_data():
        return cause
    if crash:
        cause = None
        if not isinstance(failure.run.error, NameError | AssertionError) and "module" not in crash.summary:
            cause = inquiry.repair() or inquiry.misplacement() or inquiry.misused_argument()
            cause = cause or inquiry.known_mistake() or inquiry.imitation() or inquiry.kind_of_input()
        return cause or (Cause(crash.meaning) if crash.meaning else None)
    if not (failure.wrong_value or failure.audit):
        return inquiry.side_effect()
    if failure.audit:
        if not inquiry.exercise.exact and (repair := inquiry.repair()):
            return Cause(failure.audit, repair.place)
        return inquiry.misplacement() or Cause(failure.audit)
    if all(same(part.got.ravel(), part.want.ravel()) for part in failure.parts) and (cause := inquiry.relation()):
        repair = inquiry.repair()  # only a shape is off, and many unrelated edits would mend that
        return Cause(cause.diagnosis, repair.place if repair else None)
    cause = inquiry.misplacement() or inquiry.known_mistake() or inquiry.repair() or inquiry.misused_argument()
    cause = cause or inquiry.imitation() or inquiry.partial or inquiry.relation()
    cause = cause or inquiry.side_effect() or inquiry.kind_of_input() or inquiry.region()
    cause = cause or inquiry.double_repair()
    misfit = next((part for part in failure.parts if part.got.shape != part.want.shape), None)
    if misfit and not cause:
        return Cause(f"{sentence(misfit.name)} has shape {misfit.got.shape}, but it should have {misfit.want.shape}.")
    return cause


def _pointer(place: Place | None) -> list[str]:
    """The blocks that show a line of the learner's code."""
    source = place and read(place.code)
    if not (place and source):
        return []
    return [f"Look at line {place.line}, in `{place.code.co_name}`:", Code(source.line(place.line))]
