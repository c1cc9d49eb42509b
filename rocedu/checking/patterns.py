"""What a result may be, as data: a pattern is a kind and that kind's particulars."""

import base64
import math
import zlib
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from rocedu.checking.outcome import Outcome


class Pattern(NamedTuple):
    kind: str
    data: Any = None


ANYTHING = Pattern("anything")
CRASH = Pattern("crash")


def matches(pattern: Sequence[Any], outcome: Outcome, slack: float = 0.0) -> bool:
    """`slack` is how far a number may be off, beyond what floating point accounts for."""
    kind, data = pattern
    if kind == "anything" or outcome.kind == "slow":
        return True
    if kind == "any of":
        return any(matches(option, outcome, slack) for option in data)
    if kind == "drawn around":  # an estimate from a hundred random draws or more
        return "random" in outcome.signs and matches(("close to", data), outcome, 0.15)
    if kind in ("close to", "sampled from"):
        test = _close if kind == "close to" else _sampled
        return outcome.kind == "value" and test(outcome.value, data, slack)
    if kind in _VALUE_TESTS:
        return outcome.kind == "value" and _VALUE_TESTS[kind](outcome.value, data)
    return outcome.kind == kind


def has_shape(value: Any, shape: Sequence[int | None]) -> bool:
    """Whether `value` is a regular array of this shape, where None stands for any length."""
    if not shape or not isinstance(value, list):
        return not shape and not isinstance(value, list)
    return (
        shape[0] in (None, len(value))
        and all(has_shape(item, shape[1:]) for item in value)
        and len({len(item) for item in value if isinstance(item, list)}) <= 1
    )


def digest(curve: Sequence[Sequence[float]]) -> str:
    """A few letters that stand for a curve, to two decimal places."""
    return _digest(tuple(map(tuple, curve)))


@lru_cache(maxsize=64)
def _digest(curve: tuple[tuple[float, ...], ...]) -> str:
    # The nudge keeps fractions such as 0.125 away from where the rounding turns.
    text = repr([[f"{number + 0.0002:.2f}" for number in axis] for axis in curve])
    return base64.b64encode(zlib.crc32(text.encode()).to_bytes(4)).decode()[:3]


def _digests_to(value: Any, digests: str) -> bool:
    is_curve = isinstance(value, list) and all(isinstance(axis, list) for axis in value)
    try:
        return is_curve and digest(value) in digests.split()
    except TypeError:  # lists within the lists
        return False


def _close(value: Any, wanted: Any, slack: float = 0.0) -> bool:
    """Loose enough for single precision, six decimal places, or a tiny addition to a divisor."""
    if isinstance(value, list) and isinstance(wanted, list):
        return len(value) == len(wanted) and all(
            _close(a, b, slack) for a, b in zip(value, wanted, strict=True)
        )
    if isinstance(value, list) or isinstance(wanted, list):
        return False
    both_nan = math.isnan(value) and math.isnan(wanted)
    return both_nan or math.isclose(value, wanted, rel_tol=1e-6, abs_tol=1e-6 + slack)


def _between(value: Any, intervals: list[list[float]]) -> bool:
    """All thresholds above one score and up to the next flag the same cases."""
    return has_shape(value, ()) and any(
        low < value <= high or value == low == -math.inf for low, high in intervals
    )


def _ranked(value: Any, ranks: list[int]) -> bool:
    if has_shape(value, (None, 1)):
        value = [row[0] for row in value]
    if not has_shape(value, (len(ranks),)):
        return False
    return all(
        _close(low, high) if rank == next_rank else low < high
        for (rank, low), (next_rank, high) in pairwise(sorted(zip(ranks, value, strict=True)))
    )


def _sampled(value: Any, curve: list[list[float]], slack: float) -> bool:
    """Many points, all taken from this curve: the mark of a grid of thresholds."""
    if not has_shape(value, (2, None)) or len(value[0]) < 9:
        return False
    points = [list(point) for point in zip(*curve, strict=True)]
    return all(
        math.isnan(height) or any(_close([across, height], point, slack) for point in points)
        for across, height in set(zip(*value, strict=True))
    )


_VALUE_TESTS: dict[str, Callable[[Any, Any], bool]] = {
    "digest": _digests_to,
    "between": _between,
    "ranked as": _ranked,
    "shaped as": has_shape,
}
