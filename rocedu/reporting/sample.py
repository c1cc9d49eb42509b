"""One model's cases, which may come in clusters, and what they are worth as evidence."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rocedu import delong
from rocedu.counting import Counts, count
from rocedu.delong import ByClass, Spread

# A number of independent cases, or else each cluster's number. Both add and subtract alike.
Tally = int | float | np.ndarray


@dataclass(frozen=True, eq=False)
class Sample:
    """Cases that hold both classes, or a group of them, which may lack one."""

    positive: np.ndarray
    score: np.ndarray
    clusters: np.ndarray | None = None  # Each case's, numbered from 0.
    cluster_count: int = 0  # In the whole sample, so that a group's tallies line up with its.

    def of(self, cases: np.ndarray) -> "Sample":
        clusters = None if self.clusters is None else self.clusters[cases]
        return Sample(self.positive[cases], self.score[cases], clusters, self.cluster_count)

    @cached_property
    def counts(self) -> Counts:
        return count(self.positive, self.score)

    @cached_property
    def sizes(self) -> tuple[Tally, Tally]:
        """The positives and the negatives."""
        return self._tally(self.positive), self._tally(~self.positive)

    @cached_property
    def clusters_by_class(self) -> ByClass | None:
        if self.clusters is None:
            return None
        return self.clusters[self.positive], self.clusters[~self.positive]

    @cached_property
    def fewest(self) -> int:
        """The cases of the smaller class, or the clusters of the class that is in fewer."""
        if self.clusters is None:
            return int(min(self.sizes))
        return min(int(np.count_nonzero(size)) for size in self.sizes)

    def flagged(self, t: float) -> tuple[Tally, Tally]:
        """The true and the false positives of `score >= t`."""
        if self.clusters is None and self.fewest:
            row = self.counts.row(t)
            return int(self.counts.tp[row]), int(self.counts.fp[row])
        with np.errstate(over="ignore"):
            flags = self.score >= t
        return self._tally(flags & self.positive), self._tally(flags & ~self.positive)

    def _tally(self, chosen: np.ndarray) -> Tally:
        if self.clusters is None:
            return int(np.count_nonzero(chosen))
        return np.bincount(self.clusters[chosen], minlength=self.cluster_count)

    @cached_property
    def auc_spread(self) -> Spread | None:
        if self.fewest < delong.FEWEST_CASES:
            return None
        placed = delong.placements(self.counts) if self.clusters is None else self.placements
        return delong.spread_of_auc(placed, self.clusters_by_class)

    @cached_property
    def placements(self) -> ByClass:
        return delong.placements_by_case(self.positive, self.score, self.counts)

    def steps(self, rows: np.ndarray) -> ByClass:
        """After which of `rows` each case comes. They run from the first row to the last."""
        steps, tp, fp = np.arange(len(rows) - 1), self.counts.tp[rows], self.counts.fp[rows]
        ranked = np.repeat(steps, np.diff(tp)), np.repeat(steps, np.diff(fp))
        return delong.in_given_order(ranked, self.positive, self.score)

    def design_effect(
        self, rows: np.ndarray, by_positive: np.ndarray, by_negative: np.ndarray
    ) -> float:
        """How many times the clusters raise an estimate's variance: at least 1.

        The arrays say how far a case between one of `rows` and the next moves it. Others do not.
        """
        if self.clusters is None:
            return 1.0
        step_of_positive, step_of_negative = self.steps(np.r_[0, rows, len(self.counts.tp) - 1])
        influences = (
            np.pad(by_positive, 1)[step_of_positive],
            np.pad(by_negative, 1)[step_of_negative],
        )
        apart = delong.spread_of(influences).variance
        together = delong.spread_of(influences, self.clusters_by_class).variance
        return max(1.0, together / apart) if apart else 1.0


def total(tally: Tally) -> float:
    return tally.sum().item() if isinstance(tally, np.ndarray) else tally


def as_independent(part: Tally, whole: Tally, tail: float = 0.025) -> tuple[float, float]:
    """The independent cases that would measure `part / whole` as well (Korn and Graubard, 1998).

    `tail` is the chance beyond each end of the interval that they are for.
    """
    from scipy.special import stdtrit

    hits, cases = total(part), total(whole)
    if not isinstance(whole, np.ndarray) or not cases:
        return hits, cases
    rate, clusters = hits / cases, np.count_nonzero(whole)
    if clusters == 1:
        return rate, 1
    seen = np.sum((part - rate * whole) ** 2) * clusters / (clusters - 1)
    if_independent = cases * rate * (1 - rate) * cases / (cases - 1)
    # A few hits cannot show how alike a cluster's cases are. So one more is added, from a cluster
    # whose cases are all the same.
    effect = (seen + whole @ whole / cases) / (if_independent + 1)
    effect = max(1, effect) * (stdtrit(clusters - 1, tail) / stdtrit(cases - 1, tail)) ** 2
    return float(hits / effect), float(cases / effect)
