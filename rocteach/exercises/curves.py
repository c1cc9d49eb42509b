"""Mistakes in sweeping the threshold, shared by everything that is built on the table."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any, NamedTuple

from rocedu.checking.patterns import Pattern
from rocedu.i18n import N_
from rocteach.exercises import common, formulas, sweeping
from rocteach.exercises.model import Implementation, Mistake, any_of, as_pattern
from rocteach.exercises.naive import Tally, at, distinct, table, tally, tie_orders, walk
from rocteach.exercises.patients import Labels, Scores
from rocteach.exercises.steps import Step, Steps, unchanged

# Makes the result out of the table's rows.
Reader = Callable[[Sequence[Tally]], Any]

ASCENDING = Mistake(
    N_("ascending order"),
    N_("You go from the lowest score to the highest. Which patients are flagged first?"),
    sign="backwards",
)
POINT_PER_ROW = Mistake(
    N_("a point per tied row"),
    N_("Tied patients got a point each. How many thresholds does one shared score give?"),
    sign="point per row",
)
LAST_MISSED = Mistake(
    N_("the last threshold missed"),
    N_(
        "The patients with the lowest score are never flagged. Do you reach the last threshold, "
        "and is a score equal to it flagged?"
    ),
)
TRANSPOSED = Mistake(
    N_("a list of points"),
    N_("You return one pair per point. Can you return one list per axis instead?"),
    undo="transposed",
)
FIRST_MISSED = Mistake(
    N_("the first threshold missed"),
    N_("The highest score is never tried as a threshold. Where does your loop start?"),
)
ONLY_THE_SICK = Mistake(
    N_("a point for the sick only"),
    N_("A healthy patient's score gives no point. Does the curve move there too?"),
)
NO_ORIGIN = Mistake(
    N_("no origin"),
    N_("The curve's first point is missing. Which point has nobody flagged?"),
    sign="no origin",
)


def reading(read: Reader, rows: Callable[[Labels, Scores], Sequence[Tally]]) -> Implementation:
    return lambda y, score: read(rows(y, score))


def over(read: Reader, thresholds: Callable[[Scores], Sequence[float]]) -> Implementation:
    return lambda y, score: read([at(y, score, t) for t in thresholds(score)])


def splitting(read: Reader) -> Implementation:
    return common.in_any_tie_order(lambda labels: read(walk(labels)))


def strict_table(y: Labels, score: Scores) -> list[Tally]:
    return [tally(y, (s > t for s in score)) for t in distinct(score)]


def _runs(y: Labels, score: Scores) -> list[Tally]:
    """Flag in the order given, with a row wherever the score changes."""
    following = [*score[1:], math.nan]
    return [row for row, s, after in zip(walk(y), score, following, strict=True) if s != after]


def _first_of_each_tie(read: Reader) -> Implementation:
    def wrong(y: Labels, score: Scores) -> Pattern:
        firsts = [sum(s > t for s in score) for t in distinct(score)]
        return any_of([read([walk(labels)[i] for i in firsts]) for labels in tie_orders(y, score)])

    return wrong


def unsorted(read: Reader) -> list[Mistake]:
    return [
        common.LABELS_UNSORTED(
            reading(read, lambda y, score: table(y, sorted(score, reverse=True))),
            reading(read, lambda y, score: table(y, sorted(score))),
            reading(read, lambda y, score: walk(y)),
        ),
        common.ASSUMES_SORTED(
            reading(read, _runs),
            over(read, lambda score: score),
            over(read, lambda score: list(dict.fromkeys(score))),
        ),
    ]


def tracing(read: Reader, corners: Sequence[tuple[float, float]]) -> list[Mistake]:
    """For a result that is a curve. A grid may add `corners` to the curve's own points."""
    right = reading(read, table)

    def sampled(y: Labels, score: Scores) -> Pattern:
        points = [*zip(*right(y, score), strict=True), *corners]
        return Pattern("sampled from", as_pattern(list(zip(*points, strict=True))).data)

    def gridded(steps: int) -> Implementation:
        def rows(y: Labels, score: Scores) -> list[Tally]:
            found = (at(y, score, i / steps) for i in range(steps, -1, -1))
            return [row for row in dict.fromkeys(found) if row.tp + row.fp]

        return reading(read, rows)

    def swapped(rows: Sequence[Tally]) -> Any:
        return read(rows)[::-1]

    return [
        *unsorted(read),
        ASCENDING(
            common.then(right, lambda curve: [axis[::-1] for axis in curve]),
            over(read, lambda score: distinct(score)[::-1]),
            over(read, sorted),
            common.rescoring(right, lambda s: -s),
            common.rescoring(splitting(read), lambda s: -s),
        ),
        POINT_PER_ROW(splitting(read), over(read, lambda score: sorted(score, reverse=True))),
        common.TIE_SPLIT(_first_of_each_tie(read)),
        LAST_MISSED(reading(read, lambda y, score: table(y, score)[:-1])),
        common.GRID(sampled, gridded(10), gridded(100)),
        common.AXES_SWAPPED(reading(swapped, table), splitting(swapped)),
        TRANSPOSED(common.then(right, lambda curve: list(zip(*curve, strict=True)))),
        common.merging(right),
        common.hardening(right),
        *common.presentation(right),
    ]


Point = tuple[float, float]

# With `>`, each threshold acts as the one above it, so the last is missed. Where nothing else
# tells the two apart, the question of `LAST_MISSED` speaks to both.
_STRICT = replace(common.STRICT, broad=True)


class Path(NamedTuple):
    """The points that thresholds gave, and those that were added by hand before and after."""

    points: tuple[Point, ...]
    before: tuple[Point, ...] = ()
    after: tuple[Point, ...] = ()


def sweep_for_a_curve() -> list[Step]:
    return sweeping.sweep(
        POINT_PER_ROW,
        POINT_PER_ROW(sweeping.picking(sweeping.per_patient)),
        common.ASSUMES_SORTED(sweeping.picking(list)),
        LAST_MISSED(sweeping.picking(lambda score: distinct(score)[:-1])),
        FIRST_MISSED(sweeping.picking(lambda score: distinct(score)[1:])),
        ONLY_THE_SICK(sweeping.of_the_sick),
        strict=_STRICT,
    )


def plotting(point: Callable[[Tally], Point]) -> Implementation:
    """The step from a `Table` to a `Path`."""
    return lambda table, *args: Path(tuple(map(point, table.rows)))


def starting(*points: Point) -> Implementation:
    return lambda path, *args: path._replace(before=points)


def from_the_origin(path: Path, *args: Any) -> Path:
    """Add (0, 0) unless the thresholds already gave it."""
    return path if path.points[:1] == ((0, 0),) else path._replace(before=((0, 0),))


def ending(*points: Point) -> Implementation:
    return lambda path, *args: path._replace(after=points)


def axes(path: Path, *args: Any) -> list[list[float]]:
    points = [*path.before, *path.points, *path.after]
    return [[point[0] for point in points], [point[1] for point in points]]


# The last step for a curve.
ORDERING: Step = [
    axes,
    ASCENDING(
        lambda path, *args: [axis[::-1] for axis in axes(path)],
        lambda path, *args: axes(path._replace(points=path.points[::-1])),
    ),
]


def misplotting(shares: Sequence[tuple[str, str]], starts: Sequence[Point]) -> Steps:
    """A curve with a wrong group of patients in one of its two fractions.

    `shares` has the numerator and the denominator of each axis, such as `("fp", "fp tn")`.
    The curve may begin with one of `starts`, or not: that is named once the fraction is right.
    """
    counts = ["tp", "fp", "fn", "tn"]
    sums = [" ".join(group) for size in (1, 2) for group in combinations(counts, size)]

    def share(c: Tally, top: str, bottom: str) -> float:
        return sum(getattr(c, k) for k in top.split()) / sum(getattr(c, k) for k in bottom.split())

    def plotted(axis: int, top: str, bottom: str) -> Implementation:
        across, up = ((top, bottom) if i == axis else right for i, right in enumerate(shares))
        return lambda y, score: Path(
            tuple((share(c, *across), share(c, *up)) for c in table(y, score))
        )

    numerators, denominators = [], []
    for axis, (top, bottom) in enumerate(shares):
        numerators += [plotted(axis, other, bottom) for other in counts if other != top]
        denominators += [plotted(axis, top, other) for other in sums if other not in (top, bottom)]
    return Steps(
        [
            common.WRONG_NUMERATOR(*numerators),
            replace(formulas.DENOMINATOR, broad=True)(*denominators),
        ],
        [unchanged, *map(starting, starts)],
        [axes],
    )


def sweep_for_an_area(split: Mistake) -> list[Step]:
    """Repeated points change no area, so a threshold for each patient is no mistake here."""
    last = LAST_MISSED(sweeping.picking(lambda score: distinct(score)[:-1]))
    return sweeping.sweep(split, last, strict=_STRICT, grids=sweeping.USUAL_GRIDS)
