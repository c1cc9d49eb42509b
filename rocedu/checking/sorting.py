"""Make NumPy's default `argsort` order equal values in the same way on every processor.

It promises nothing about their order, and each processor and version chooses differently. While an
answer is tried, equal values come out reversed. A right answer gives the same result in any order.
"""

from types import FrameType

import numpy as np

_LONGEST = 1000  # Longer arrays are given only to time an answer, and have no ties.


def is_unstable(caller: FrameType, is_students: bool) -> bool:
    """Whether the `argsort` that this frame is calling was left free to reorder equal values."""
    if is_students:
        constants = caller.f_code.co_consts
        words = [
            *constants,
            *(word for words in constants if type(words) is tuple for word in words),
        ]
        return "stable" not in words and "mergesort" not in words
    # `np.argsort` and pandas pass the student's choice on.
    options = caller.f_locals.get("kwds", caller.f_locals)
    return options.get("kind", "") in (None, "quicksort") and not options.get("stable")


def reverse_ties(values: object) -> np.ndarray | None:
    """Overwrite an array that has ties with ranks that reverse them, and return what it held.

    The caller must put that back after the sort. Anything else is left alone, and gives None.
    """
    if type(values) is not np.ndarray or values.dtype not in (np.float64, np.float32, np.int64):
        return None
    if values.ndim != 1 or len(values) > _LONGEST or not values.flags.writeable:
        return None
    if len(set(values.tolist())) == len(values):
        return None
    held, places = values.copy(), np.arange(len(values))
    values[np.lexsort((-places, held))] = places
    return held
