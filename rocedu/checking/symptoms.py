"""Mistakes that show in the results taken together, whatever else is wrong with them."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from rocedu.checking.outcome import Outcome
from rocedu.checking.patterns import has_shape
from rocedu.checking.specs import Spec
from rocedu.checking.undoing import MOST_RETURNED

# An example's scores, and what came back for them.
Results = list[tuple[list[float], Any]]


def symptoms(spec: Spec, outcomes: Sequence[Outcome]) -> set[str]:
    """Each can be the `sign` of a mistake. Most examples must have given the right shape."""
    if list(spec.form.shape) == [4] and all(has_shape(got.value, (2, 2)) for got in outcomes):
        return {"matrix"}
    if _has_extras(spec, outcomes):
        return {"extras"}
    if spec.parameters[:2] != ["y", "score"] or outcomes[0].borrowed:
        return set()
    results = [
        (example.args[1], outcome.value)
        for example, outcome in zip(spec.examples, outcomes, strict=True)
        if outcome.kind == "value" and has_shape(outcome.value, spec.form.shape)
    ]
    if len(results) < 0.8 * len(outcomes):
        return set()
    if spec.form.axes:
        return set(_of_curves(results))
    if spec.examples[0].right[0] == "between":
        return {"grid"} if _are_grid_points(results) else set()
    lost = [value == 0 for score, value in results if max(score) < 0]
    return {"unit grid"} if lost and all(lost) and "grid" in outcomes[0].signs else set()


def _has_extras(spec: Spec, outcomes: Sequence[Outcome]) -> bool:
    """Whether the same few things come back every time, and they are more than were asked for."""
    asked = spec.form.shape[0] if spec.form.shape else 1
    counts = {len(got.value) if isinstance(got.value, list) else 0 for got in outcomes}
    return asked is not None and len(counts) == 1 and asked < min(counts) <= MOST_RETURNED


def _of_curves(results: Results) -> Iterator[str]:
    lengths = {len(curve[0]) for _score, curve in results}
    if len(lengths) == 1 and min(lengths) >= 5:
        yield "grid"
    if {len(curve[0]) - len(score) for score, curve in results} in ({-1}, {0}, {1}, {2}):
        yield "point per row"
    curves = [curve for _score, curve in results if curve[0]]
    if sum(curve[0][:1] != curve[0][-1:] for curve in curves) < len(results) / 2:
        return
    if all(_falls(across) and _falls(up) for across, up in curves):
        yield "backwards"
    points = [set(zip(*curve, strict=True)) for curve in curves]
    if all((1, 1) in curve and (0, 0) not in curve for curve in points):
        yield "no origin"


def _falls(values: list[float]) -> bool:
    return all(a >= b for a, b in pairwise(values))


def _are_grid_points(results: Results) -> bool:
    """Round numbers from 0 to 1 whatever the scores are, and often not taken from them."""
    values = {value for _score, value in results}
    foreign = {
        value
        for score, value in results
        if all(abs(value - (a + b) / 2) > 1e-4 for a in score for b in score)
    }
    return (
        all(0 <= value <= 1 and abs(value - round(value, 3)) < 1e-9 for value in values)
        and len(foreign - {0, 1}) >= 3
        # A rounded F1 or precision is such a number too, but it is 1 on a perfect ranking.
        and sum(value == 1 for _score, value in results) < 4
    )
