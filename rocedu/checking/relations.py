"""Slips in the last step of any calculation, told by how a result relates to the right one."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import permutations
from typing import Any

from rocedu.checking import general
from rocedu.checking.outcome import Outcome
from rocedu.checking.patterns import has_shape
from rocedu.checking.specs import Signature, Spec
from rocedu.checking.undoing import Undone

# Takes a number that was returned, and the sizes of its input. Gives it without the slip.
Remedy = Callable[[float, dict[str, int]], float]
_DOUBT = 6  # More than that of any one mistake which the exercise lists.


def relations(spec: Spec, outcomes: Sequence[Outcome]) -> Iterator[Undone]:
    """The outcomes with each such slip undone. Nothing for a curve, a threshold or a ranking."""
    if len(spec.form.shape) > 1 or spec.examples[0].right[0] != "close to":
        return
    if outcomes[0].kind != "value" or not has_shape(outcomes[0].value, spec.form.shape):
        return
    sizes = [_sizes(spec.parameters, example.args) for example in spec.examples]

    def undoing(remedy: Remedy) -> list[Outcome]:
        return [_undone(got, remedy, size) for got, size in zip(outcomes, sizes, strict=True)]

    for slip, remedy in _remedies(list(sizes[0])):
        yield Undone((slip,), undoing(remedy), doubt=_DOUBT)
    # Any other constant is read off the first example.
    got, right = _first_number(outcomes[0].value), _first_number(spec.examples[0].right[1])
    if got != right:
        shifted = undoing(lambda x, size: x + right - got)
        yield Undone((general.CONSTANT_TERM,), shifted, doubt=_DOUBT + 1)
    if got != right and got * right > 0:
        scaled = undoing(lambda x, size: x * right / got)
        yield Undone((general.CONSTANT_FACTOR,), scaled, doubt=_DOUBT + 1)


def _remedies(sizes: list[str]) -> Iterator[tuple[Signature, Remedy]]:
    yield general.COMPLEMENT, lambda x, size: 1 - x
    yield general.SIGN, lambda x, size: -x
    yield general.UPSIDE_DOWN, lambda x, size: 1 / x
    yield general.CONSTANT_FACTOR, lambda x, size: 2 * x
    yield general.CONSTANT_FACTOR, lambda x, size: x / 2
    for used, wanted in permutations(sizes, 2):
        yield general.DENOMINATOR, _dividing_by(wanted, used)


def _dividing_by(wanted: str, used: str) -> Remedy:
    return lambda x, size: x * size[used] / size[wanted]


def _sizes(parameters: Sequence[str], args: Sequence[Any]) -> dict[str, int]:
    """The numbers that an answer may divide by."""
    if not isinstance(args[0], list):
        return {}
    n = len(args[0])
    sizes = {"one": 1, "rows": n, "rows - 1": n - 1, "rows + 1": n + 1}
    if parameters[0] != "y":
        return sizes
    if has_shape(args[-1], (n, None)) and "prob" in parameters:
        classes = len(args[-1][0])
        return sizes | {"classes": classes, "classes - 1": classes - 1, "classes + 1": classes + 1}
    sick, healthy = args[0].count(1), args[0].count(0)
    sizes |= {"sick": sick, "sick + 1": sick + 1, "healthy": healthy, "healthy + 1": healthy + 1}
    return sizes | {"pairs": sick * healthy, "pairs + 1": sick * healthy + 1}


def _first_number(value: Any) -> float:
    while isinstance(value, list) and value:
        value = value[0]
    return value if isinstance(value, int | float) else math.nan


def _undone(outcome: Outcome, remedy: Remedy, size: dict[str, int]) -> Outcome:
    def undo(value: Any) -> Any:
        if isinstance(value, list):
            return [undo(item) for item in value]
        try:
            return remedy(value, size)
        except (ZeroDivisionError, KeyError):
            return math.inf

    return replace(outcome, value=undo(outcome.value)) if outcome.kind == "value" else outcome
