"""Try a function on an exercise's examples, and work out what is wrong with it."""

from dataclasses import dataclass

from rocedu.checking.growth import Observer, is_quadratic
from rocedu.checking.outcome import Outcome
from rocedu.checking.patterns import ANYTHING, has_shape, matches
from rocedu.checking.specs import Example, Signature, Spec
from rocedu.i18n import N_

# Outcomes after which nothing more is tried, and nothing is earned.
FATAL = ("uncallable", "forbidden", "stopped")

# The mistakes that can be made in any exercise, and that no table of results describes.
PRINTS = Signature(
    N_("prints and returns nothing"),
    N_("Printing shows a result to you, but not to the code that called. Where is the return?"),
)
NO_RETURN = Signature(
    N_("returns nothing"), N_("Does every path through the function end at a return?")
)
BORROWS = Signature(
    N_("uses the notebook's variables"),
    N_(
        "The function reads a variable that was made outside it, and that does not change "
        "with the input. Can you get everything that it needs from its own arguments?"
    ),
)
OVERWRITTEN = Signature(
    N_("a value in place of the function"),
    N_(
        "Did a variable take the function's name? Rename that variable, then run the cell "
        "that defines the function again."
    ),
)
LIBRARY = Signature(
    N_("calls a forbidden library"), N_("Can you work the result out from its definition?")
)
QUADRATIC = Signature(
    N_("quadratic time"),
    N_(
        "The work grows with the square of the number of rows, as when each patient is "
        "compared with all the others. What does a single sort tell you about every pair?"
    ),
)
GENERAL = (PRINTS, NO_RETURN, BORROWS, OVERWRITTEN, LIBRARY, QUADRATIC)

_STATUS = {
    "blank": "not tried",
    "crash": "crashed",
    "forbidden": "forbidden",
    "stopped": "stopped",
}


@dataclass(frozen=True)
class Finding:
    """`status` is right, wrong, wrong kind, too slow, or one of the values of `_STATUS`."""

    status: str
    mistake: Signature | None = None
    example: Example | None = None
    outcome: Outcome | None = None


def examine(spec: Spec, observer: Observer) -> Finding:
    finding = diagnose(spec, try_examples(spec, observer))
    if finding.status == "right" and spec.large and is_quadratic(observer):
        return Finding("too slow", QUADRATIC)
    return finding


def try_examples(spec: Spec, observer: Observer) -> list[Outcome]:
    outcomes = []
    for example in spec.examples:
        outcomes.append(observer(example.args))
        if outcomes[-1].kind in FATAL:
            break
    return outcomes


def diagnose(spec: Spec, outcomes: list[Outcome]) -> Finding:
    """Examples come simplest first, so the first that fails is the one to show."""
    if outcomes[-1].kind in FATAL:
        return finding_for(spec, spec.examples[len(outcomes) - 1], outcomes[-1])
    failed = [i for i, got in enumerate(outcomes) if not matches(spec.examples[i].right, got)]
    if not failed:
        return Finding("right")
    mistake, shown = _recognise(spec, outcomes, failed)
    outcome = outcomes[shown]
    if outcome.borrowed and outcome.kind != "blank" and (mistake is None or mistake.frozen):
        mistake = BORROWS
    if all(got.kind == "nothing" for got in outcomes):
        mistake = PRINTS if outcome.printed else NO_RETURN
    return finding_for(spec, spec.examples[shown], outcome, mistake)


def finding_for(
    spec: Spec, example: Example, outcome: Outcome, mistake: Signature | None = None
) -> Finding:
    """The finding for an outcome that is not the right one."""
    well_formed = outcome.kind == "value" and has_shape(outcome.value, spec.form.shape)
    status = _STATUS.get(outcome.kind, "wrong" if well_formed else "wrong kind")
    mistake = {"uncallable": OVERWRITTEN, "forbidden": LIBRARY}.get(outcome.kind, mistake)
    return Finding(status, mistake, example, outcome)


def _recognise(
    spec: Spec, outcomes: list[Outcome], failed: list[int]
) -> tuple[Signature | None, int]:
    """The one mistake that explains every outcome, if there is one, and an example to show."""
    for broad in (False, True):
        found = [
            (mistake, shown)
            for mistake in spec.mistakes
            if mistake.broad == broad
            and (shown := _explains(mistake, spec, outcomes, failed)) is not None
        ]
        if found:
            return found[0] if len(found) == 1 else (None, failed[0])
    return None, failed[0]


def _explains(
    mistake: Signature, spec: Spec, outcomes: list[Outcome], failed: list[int]
) -> int | None:
    """The first failure that this mistake predicts, provided that it predicts all outcomes."""
    for variant in mistake.variants:
        predicted = dict(enumerate(example.right for example in spec.examples)) | dict(variant)
        telling = [i for i in failed if predicted[i][0] != ANYTHING.kind]
        if telling and all(matches(predicted[i], got) for i, got in enumerate(outcomes)):
            return telling[0]
    return None
