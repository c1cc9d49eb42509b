"""Slips in handing a result over, undone so that any mistake beneath them can be recognised."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, product
from operator import itemgetter
from typing import Any, NamedTuple

from rocedu.checking.outcome import Outcome
from rocedu.checking.patterns import has_shape
from rocedu.checking.specs import Signature

Change = Callable[[Any], Any]
MOST_RETURNED = 5  # A longer result is a list of values, not a few things returned together.


class Undone(NamedTuple):
    """The outcomes as they would be without these slips, to within `slack`."""

    slips: tuple[Signature, ...]
    outcomes: Sequence[Outcome]
    slack: float = 0.0
    doubt: int = 0  # added to that of the mistakes beneath, for a slip that is only inferred


def undoings(
    mistakes: Sequence[Signature], shape: Sequence[int | None], outcomes: Sequence[Outcome]
) -> Iterator[Undone]:
    """The outcomes as they are, and with every set of slips undone that leaves the right shape."""
    known = {mistake.undo: mistake for mistake in mistakes}
    changes: dict[str, list[Change]] = {
        "transposed": [lambda points: [list(axis) for axis in zip(*points, strict=True)]],
        "extras": _selections(shape),
        "swapped": [lambda axes: axes[::-1]],
        "percentage": [_hundredth],
    }
    keys = [key for key in changes if key in known]
    for chosen in product(*([None, *changes[key]] for key in keys)):
        slips = tuple(known[key] for key, change in zip(keys, chosen, strict=True) if change)
        try:
            changed = [_changed(outcome, chosen) for outcome in outcomes]
        except (TypeError, ValueError, IndexError):
            continue
        values = [outcome.value for outcome in changed if outcome.kind == "value"]
        if slips and not all(has_shape(value, shape) for value in values):
            continue
        if slips and len(shape) == 2 and {len(curve[0]) for curve in values} in ({2}, {3}, {4}):
            continue  # Two points cut from a curve have a curve's shape too, but are not one.
        yield Undone(slips, changed)
        if "rounded" in known and (digits := _decimals(values)):
            yield Undone((*slips, known["rounded"]), changed, 0.501 * 10**-digits)
        elif "epsilon" in known and any("epsilon" in outcome.signs for outcome in outcomes):
            yield Undone((*slips, known["epsilon"]), changed, 2e-3)


def _changed(outcome: Outcome, changes: Sequence[Change | None]) -> Outcome:
    if outcome.kind == "value":
        for change in filter(None, changes):
            outcome = replace(outcome, value=change(outcome.value))
    return outcome


def _selections(shape: Sequence[int | None]) -> list[Change]:
    """Each way to keep as many of the things returned as were asked for, in their order."""
    size = shape[0] if shape else 1
    if size is None:
        return []
    if not shape:
        return [itemgetter(place) for place in (*range(MOST_RETURNED - 1), -1)]
    return [_keeping(places) for places in combinations(range(MOST_RETURNED), size)]


def _keeping(places: Sequence[int]) -> Change:
    return lambda items: [items[place] for place in places]


def _hundredth(value: Any) -> Any:
    return [_hundredth(item) for item in value] if isinstance(value, list) else value / 100


def _numbers(value: Any) -> Iterator[float]:
    if isinstance(value, list):
        for item in value:
            yield from _numbers(item)
    elif math.isfinite(value):
        yield value


def _decimals(values: list[Any]) -> int | None:
    """To how many places, from 2 to 6, every number has been rounded."""
    numbers = set(_numbers(values))
    fits = (d for d in range(2, 7) if all(abs(round(x, d) - x) < 1e-12 for x in numbers))
    return next(fits, None)
