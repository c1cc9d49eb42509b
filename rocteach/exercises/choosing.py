"""Exercises that choose a threshold: any threshold that reaches the optimum is right."""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from rocedu.checking.patterns import ANYTHING, Pattern
from rocedu.checking.specs import Form
from rocedu.i18n import N_
from rocteach.exercises import common, sweeping
from rocteach.exercises.model import Implementation, Mistake, any_of
from rocteach.exercises.naive import Tally, at, distinct, tally, tie_orders, walk
from rocteach.exercises.patients import Labels, Scores
from rocteach.exercises.steps import Step
from rocteach.exercises.sweeping import Table

THRESHOLD = Form((), N_("The function should return one number: a threshold."))

# The gain of a row that may not be chosen.
BARRED = -math.inf

Row = tuple[float, Tally]

WORST = Mistake(
    N_("the worst threshold"),
    N_("You pick the worst threshold. Should the criterion be large or small?"),
)
NEVER_EVERYBODY = Mistake(
    N_("never flagging everybody"),
    N_("Here it is best to flag everybody. Does any of your thresholds do that?"),
)
_OFF_BY_ONE = Mistake(
    N_("an index off by one"),
    N_("You return the threshold next to the best. Do your lists have the same indices?"),
    unless="above",
)


def winners(gains: Sequence[float]) -> list[int]:
    """The places of the largest gain, and of any that only rounding sets apart from it."""
    top = max(gains, default=BARRED)
    if top == BARRED:
        raise IndexError("There is nothing to choose from.")
    return [i for i, gain in enumerate(gains) if gain >= top - 1e-10]


def like(score: Scores, thresholds: Iterable[float]) -> Pattern:
    """Every threshold that flags the same patients as one of these."""
    intervals = {
        (
            max((s for s in score if s < t), default=-math.inf),
            min((s for s in score if s >= t), default=math.inf),
        )
        for t in thresholds
    }
    return Pattern("between", sorted(intervals))


@dataclass(frozen=True)
class Search:
    """The search for the threshold whose counts give the largest `gain(counts, *rest)`."""

    gain: Callable[..., float]
    # Thresholds to try besides the scores.
    extra: tuple[float, ...] = (math.inf,)

    def __call__(self, y: Labels, score: Scores, *rest: Any) -> Pattern:
        return self.over(self._thresholds)(y, score, *rest)

    def over(self, thresholds: Callable[[Scores], Iterable[float]]) -> Implementation:
        return self._among(lambda y, score: [[(t, at(y, score, t)) for t in thresholds(score)]])

    def mistakes(self, value: Callable[..., float]) -> list[Mistake]:
        """What can go wrong in any search. `value` is the criterion as the lesson states it."""
        return [
            Mistake(
                N_("the index returned"),
                N_("This is the index of the best threshold. Which score is at that index?"),
            )(
                self._place(distinct),
                self._place(lambda score: distinct(score)[::-1]),
                self._place(lambda score: [math.inf, *distinct(score)]),
                self._place(lambda score: [*distinct(score)[::-1], math.inf]),
                _without_ties(self._place(lambda score: sorted(score, reverse=True))),
                _without_ties(self._place(sorted)),
                self._place(list),
            ),
            Mistake(
                N_("the place used in another list"),
                N_("You find the best index in one list, and use it in another. Same order?"),
            )(self._place(distinct, True), self._place(lambda score: distinct(score)[::-1], True)),
            Mistake(
                N_("the criterion's value returned"),
                N_("This is the criterion's best value. Which threshold gave it?"),
            )(self._value(value)),
            WORST(Search(self._loss, ()), Search(self._loss, self.extra)),
            common.STRICT(self._among(self._strict), replace(self, extra=())._among(self._strict)),
            _OFF_BY_ONE(self._next_above),
            # With `>`, the threshold below the best wins too.
            replace(_OFF_BY_ONE, broad=True)(self._next_below),
            sweeping.TIE_SPLIT(self._among(self._split)),
            common.LABELS_UNSORTED(
                lambda y, score, *rest: self(y, sorted(score, reverse=True), *rest),
                self._among(lambda y, score: [self._walked(y, sorted(score, reverse=True))]),
            ),
            common.ASSUMES_SORTED(self._among(lambda y, score: [self._walked(y, score)])),
            replace(common.GRID, broad=True)(
                self._on_grids(lambda score: (0, 1), (10, 20, 49, 99, 100, 1000)),
                self._on_grids(lambda score: (min(score), max(score)), (49, 99, 100, 199, 999)),
            ),
            common.assuming_unit(self)(
                self.over(lambda score: [t for t in self._thresholds(score) if not t < 0]),
                self._clipped(common.clip),
                self._clipped(lambda t: min(t, 1)),
            ),
            common.MERGES_CLOSE(
                self.over(lambda score: [round(t, 6) for t in self._thresholds(score)]),
                common.rescoring(self, lambda s: round(s, 6)),
                lambda y, score, *rest: like(
                    score, [round(t, 4) for t in self._winning(y, score, rest)]
                ),
            ),
        ]

    def _winning(self, y: Labels, score: Scores, rest: Sequence[Any]) -> list[float]:
        tried = self._thresholds(score)
        return [tried[i] for i in self._best([at(y, score, t) for t in tried], rest)]

    def _clipped(self, clip: Callable[[float], float]) -> Implementation:
        return lambda y, score, *rest: like(score, map(clip, self._winning(y, score, rest)))

    def _next_above(self, y: Labels, score: Scores, *rest: Any) -> Pattern:
        best = self._winning(y, score, rest)
        if max(best) >= max(score):
            return ANYTHING  # The list runs out, or an index of -1 goes round to its other end.
        return like(score, [min(s for s in score if s > t) for t in best])

    def _next_below(self, y: Labels, score: Scores, *rest: Any) -> Pattern:
        best = self._winning(y, score, rest)
        if min(best) <= min(score):
            return ANYTHING
        return like(score, [max(s for s in score if s < t) for t in best])

    def _thresholds(self, score: Scores) -> list[float]:
        return [*self.extra, *distinct(score)]

    def _loss(self, counts: Tally, *rest: Any) -> float:
        gain = self.gain(counts, *rest)
        return BARRED if gain == BARRED else -gain

    def _strict(self, y: Labels, score: Scores) -> list[list[Row]]:
        return [[(t, tally(y, (s > t for s in score))) for t in self._thresholds(score)]]

    def _split(self, y: Labels, score: Scores) -> list[list[Row]]:
        return [self._walked(labels, sorted(score)[::-1]) for labels in tie_orders(y, score)]

    def _walked(self, y: Labels, score: Scores) -> list[Row]:
        return [*((t, at(y, score, t)) for t in self.extra), *zip(score, walk(y), strict=True)]

    def _best(self, rows: Sequence[Tally], rest: Sequence[Any]) -> list[int]:
        return winners([self.gain(counts, *rest) for counts in rows])

    def _among(self, tables: Callable[[Labels, Scores], list[list[Row]]]) -> Implementation:
        """The best threshold of any of these tables."""
        return lambda y, score, *rest: like(
            score,
            (
                rows[i][0]
                for rows in tables(y, score)
                for i in self._best([counts for _t, counts in rows], rest)
            ),
        )

    def _place(
        self, thresholds: Callable[[Scores], Sequence[float]], in_score: bool = False
    ) -> Implementation:
        """The best threshold's index, or the score in the row of that number."""

        def wrong(y: Labels, score: Scores, *rest: Any) -> Pattern:
            best = self._best([at(y, score, t) for t in thresholds(score)], rest)
            return any_of([score[i] for i in best] if in_score else best)

        return wrong

    def _on_grids(
        self, ends: Callable[[Scores], tuple[float, float]], sizes: Sequence[int]
    ) -> Implementation:
        """The best threshold on any of several grids, each with and without its ends."""

        def tables(y: Labels, score: Scores) -> list[list[Row]]:
            grids = [grid(*ends(score), steps) for steps in sizes]
            trimmed = [points[a:b] for points in grids for a in (0, 1) for b in (None, -1)]
            return [
                [(t, at(y, score, t)) for t in one_per_gap(score, points)] for points in trimmed
            ]

        return self._among(tables)

    def _value(self, value: Callable[..., float]) -> Implementation:
        def best_value(y: Labels, score: Scores, *rest: Any) -> float:
            rows = [at(y, score, t) for t in self._thresholds(score)]
            return value(rows[self._best(rows, rest)[0]], *rest)

        return best_value


def _without_ties(wrong: Implementation) -> Implementation:
    return lambda y, score, *rest: wrong(y, score, *rest) if len(set(score)) == len(y) else ANYTHING


def grid(low: float, high: float, steps: int) -> Scores:
    """As `np.linspace` rounds it."""
    return [*(low + i * ((high - low) / steps) for i in range(steps)), high]


def one_per_gap(score: Scores, points: Scores) -> Scores:
    """Of these rising thresholds, only those that flag different patients."""
    firsts = {0, *(bisect_right(points, s) for s in score)}
    return [points[i] for i in sorted(firsts) if i < len(points)]


def sweep_for_a_choice() -> list[Step]:
    return sweeping.sweep(
        sweeping.TIE_SPLIT,
        NEVER_EVERYBODY(sweeping.picking(sweeping.midpoints)),
        grids=sweeping.GRIDS,
        choosing=True,
    )


def with_threshold(top: float) -> Implementation:
    """The step that tries one more threshold first. A grid has its own ends, and is left alone."""

    def extended(table: Table, y: Labels, score: Scores, *rest: Any) -> Table:
        if table.gridded:
            return table
        return Table((top, *table.thresholds), (at(y, score, top), *table.rows))

    return extended


def best_by(gain: Callable[..., float], sign: int = 1) -> Implementation:
    """The step from a `Table` to its winning rows. As in `argmax`, a gain of NaN wins."""

    def best(table: Table, y: Labels, score: Scores, *rest: Any) -> list[Row]:
        gains = [gain(counts, *rest) for counts in table.rows]
        places = [i for i, value in enumerate(gains) if math.isnan(value)] or winners(
            [value if value == BARRED else sign * value for value in gains]
        )
        return [(table.thresholds[i], table.rows[i]) for i in places]

    return best


def choosing_by(gain: Callable[..., float]) -> Step:
    return [best_by(gain), WORST(best_by(gain, sign=-1))]


def _returned(rows: Sequence[Row], y: Labels, score: Scores, *rest: Any) -> Pattern:
    return like(score, [t for t, _counts in rows])


# The last step of a search: from the winning rows to the threshold that is returned.
RETURNING: Step = [_returned]
