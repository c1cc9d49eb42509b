"""Try a function on an exercise's examples, and work out what is wrong with it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from rocedu.checking import conditions, general
from rocedu.checking.arguments import LARGE, rows_in
from rocedu.checking.growth import Observer, is_quadratic
from rocedu.checking.naming import combined, recognise, seen_in_code
from rocedu.checking.outcome import FATAL, Outcome
from rocedu.checking.patterns import has_shape, matches
from rocedu.checking.shrinking import shrink
from rocedu.checking.specs import Example, Signature, Spec

_STATUS = {
    "blank": "not tried",
    "crash": "crashed",
    "forbidden": "forbidden",
    "stopped": "stopped",
}
_WRONG_TYPES = {"dict": general.A_DICTIONARY, "str": general.TEXT}
# The mistake that an answer makes if it fails only under a condition.
_CAUSES = {
    conditions.TIED: general.TIES,
    conditions.AT_THE_THRESHOLD: general.AT_THE_THRESHOLD,
    conditions.OUTSIDE_UNIT: general.ASSUMES_UNIT,
    conditions.VERY_CLOSE: general.MERGES_CLOSE,
}


@dataclass(frozen=True)
class Finding:
    """`status` is right, wrong, wrong kind, too slow, or one of the values of `_STATUS`."""

    status: str
    mistake: Signature | None = None
    example: Example | None = None
    outcome: Outcome | None = None
    until: tuple[str, ...] = ()  # every failing input met one of these conditions


def examine(spec: Spec, observer: Observer, impatient: Observer) -> Finding:
    """The first thing that is wrong. `impatient` gives up sooner, and is used on tiny inputs."""
    finding = diagnose(spec, try_examples(spec, impatient), impatient)
    if finding.status != "right":
        return finding
    observer = sparing(observer)
    for example in spec.further:
        if failure := try_further(spec, example, observer):
            return failure
    if spec.large and is_quadratic(observer):
        return Finding("too slow", general.QUADRATIC)
    return finding


def sparing(observer: Observer) -> Observer:
    """An observer that gives no more large inputs to an answer that was too slow for one."""
    gave_up = False

    def observe(args: Sequence[Any]) -> Outcome:
        nonlocal gave_up
        outcome = Outcome("slow") if gave_up and rows_in(args) > LARGE else observer(args)
        gave_up = gave_up or outcome.kind == "slow"
        return outcome

    return observe


def try_further(spec: Spec, example: Example, observer: Observer) -> Finding | None:
    """The failure on one of the larger examples, or None. Only the code can name its cause."""
    outcome = observer(example.args)
    if matches(example.right, outcome):
        return None
    return finding_for(spec, example, outcome, seen_in_code(spec, outcome))


def try_examples(spec: Spec, observer: Observer) -> list[Outcome]:
    outcomes = []
    for example in spec.examples:
        outcomes.append(observer(example.args))
        if outcomes[-1].kind in FATAL:
            break
    return outcomes


def diagnose(spec: Spec, outcomes: list[Outcome], observer: Observer) -> Finding:
    """What the outcomes on the tiny examples show. If no mistake fits, it tries smaller ones."""
    finding = _recognised(spec, outcomes)
    if finding.mistake or finding.status not in ("wrong", "wrong kind", "crashed"):
        return finding
    example, outcome, until = shrink(spec, outcomes, observer)
    causes = [_CAUSES[condition] for condition in until] if set(until) <= set(_CAUSES) else []
    return replace(finding_for(spec, example, outcome, combined(causes)), until=until)


def _recognised(spec: Spec, outcomes: list[Outcome]) -> Finding:
    """Examples come simplest first, so the first that fails is the one to show."""
    if outcomes[-1].kind in FATAL:
        return finding_for(spec, spec.examples[len(outcomes) - 1], outcomes[-1])
    failed = [i for i, got in enumerate(outcomes) if not matches(spec.examples[i].right, got)]
    if not failed:
        return Finding("right", outcome=outcomes[0])
    mistake, shown = recognise(spec, outcomes, failed)
    outcome = outcomes[shown]
    if outcome.kind == "crash" and outcome.message == "NotImplementedError":
        mistake = general.FORGOTTEN_RAISE
    elif outcome.kind == "other":
        mistake = mistake or _WRONG_TYPES.get(outcome.detail)
    if outcome.borrowed and outcome.kind != "blank" and (mistake is None or mistake.frozen):
        mistake = general.BORROWS
    if all(got.kind == "nothing" for got in outcomes):
        mistake = general.PRINTS if outcome.printed else general.NO_RETURN
    mistake = mistake or _plainly(spec, [outcomes[i] for i in failed], len(outcomes))
    return finding_for(spec, spec.examples[shown], outcome, mistake)


def _plainly(spec: Spec, failures: list[Outcome], tried: int) -> Signature | None:
    """What is plainly wrong with an answer whose results no known mistake predicts."""
    first = failures[0]
    if first.kind == "value" and 0 <= first.unused < len(spec.parameters):
        return general.UNUSED
    if not spec.form.shape and len(failures) == tried:
        if all(got.kind == "other" and got.detail == "tuple" for got in failures):
            return general.EXTRAS
        if all(isinstance(got.value, list) and len(got.value) > 1 for got in failures):
            return general.A_LIST
    if len(failures) < tried and all(got.detail == "ZeroDivisionError" for got in failures):
        return general.DIVISION_BY_ZERO
    return None


def finding_for(
    spec: Spec, example: Example, outcome: Outcome, mistake: Signature | None = None
) -> Finding:
    """The finding for an outcome that is not the right one."""
    well_formed = outcome.kind == "value" and has_shape(outcome.value, spec.form.shape)
    status = _STATUS.get(outcome.kind, "wrong" if well_formed else "wrong kind")
    fatal = {"uncallable": general.OVERWRITTEN, "forbidden": general.LIBRARY}
    return Finding(status, fatal.get(outcome.kind, mistake), example, outcome)
