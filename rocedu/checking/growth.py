"""Tell O(n^2) from O(n log n) on inputs small enough to be harmless."""

from collections.abc import Callable, Sequence
from typing import Any

from rocedu.checking.arguments import Rows
from rocedu.checking.outcome import Outcome

Observer = Callable[[Sequence[Any]], Outcome]


# On four times the rows, sorting in plain Python allocates some 150 more bytes a row. The
# thriftiest comparison of all pairs allocates 1,500 more on the last size tried.
EXTRA_BYTES_PER_ROW = 1000


def is_quadratic(observer: Observer) -> bool:
    """On four times the rows, sorting costs about 5 times as much, and all pairs 16 times."""
    return _work_explodes(observer) or _time_explodes(observer)


def _work_explodes(observer: Observer) -> bool:
    """Count lines run and bytes allocated, which no load on the machine can change.

    Nested loops show in the lines. A matrix of pairs, or a comparison with a whole array
    inside a loop, shows in the bytes.
    """
    before = None
    for n in (32, 128, 512, 2048, 8192):
        now = observer([Rows(n, weighed=True)])
        if now.kind == "stopped":
            return True
        if before and (
            now.steps > 8 * before.steps
            or now.allocated - 4 * before.allocated > EXTRA_BYTES_PER_ROW * n
        ):
            return True
        if now.steps > 8000:  # the next size would keep the student waiting
            break
        before = now
    return False


def _time_explodes(observer: Observer) -> bool:
    """A search such as `list.index` inside a loop shows only in the processor time."""

    def seconds(n: int) -> float:
        return observer([Rows(n)]).seconds

    for n in (1024, 2048, 4096, 8192, 16384, 32768):
        taken = seconds(n)
        if taken > 0.04:
            slower_than_any_sort = taken / n > 8e-6
            # Measured twice, so that one hiccup accuses nobody.
            return slower_than_any_sort and taken > 10 * seconds(n // 4) < seconds(n)
    return False
