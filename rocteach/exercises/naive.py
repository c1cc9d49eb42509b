"""The definitions, one patient at a time. They share no code with `rocedu`, which they check."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, groupby, product
from typing import NamedTuple

from rocteach.exercises.patients import Labels, Scores


class Tally(NamedTuple):
    tp: int
    fp: int
    fn: int
    tn: int

    @property
    def n(self) -> int:
        return sum(self)

    @property
    def tpr(self) -> float:
        return self.tp / (self.tp + self.fn)

    @property
    def fpr(self) -> float:
        return self.fp / (self.fp + self.tn)

    @property
    def precision(self) -> float:
        return self.tp / (self.tp + self.fp)

    @property
    def accuracy(self) -> float:
        return (self.tp + self.tn) / self.n


def tally(y: Labels, flagged: Iterable[bool]) -> Tally:
    pairs = list(zip(y, flagged, strict=True))
    return Tally(*map(pairs.count, [(1, True), (0, True), (1, False), (0, False)]))


def at(y: Labels, score: Scores, t: float) -> Tally:
    return tally(y, (s >= t for s in score))


def distinct(score: Scores) -> Scores:
    """Highest first."""
    return sorted(set(score), reverse=True)


def table(y: Labels, score: Scores) -> list[Tally]:
    """One row per distinct score, highest first."""
    return [at(y, score, t) for t in distinct(score)]


def walk(y: Labels) -> list[Tally]:
    """One row per patient, flagged in the order given."""
    return [tally(y, (i <= last for i in range(len(y)))) for last in range(len(y))]


def tie_orders(y: Labels, score: Scores) -> Iterator[Labels]:
    """The labels from the highest score down, in every order that a sort could leave them."""
    groups = []
    for _score, rows in groupby(sorted(zip(score, y, strict=True))[::-1], lambda row: row[0]):
        labels = [label for _s, label in rows]
        places = range(len(labels))
        groups.append(
            [[int(i in sick) for i in places] for sick in combinations(places, sum(labels))]
        )
    for choice in product(*groups):
        yield [label for group in choice for label in group]


def trapezoid(across: Sequence[float], height: Sequence[float]) -> float:
    return sum(
        (across[i] - across[i - 1]) * (height[i] + height[i - 1]) / 2 for i in range(1, len(across))
    )


def auc(y: Labels, score: Scores, tie: float = 0.5) -> float:
    sick = [s for label, s in zip(y, score, strict=True) if label]
    healthy = [s for label, s in zip(y, score, strict=True) if not label]
    wins = sum(tie if a == b else a > b for a in sick for b in healthy)
    return wins / (len(sick) * len(healthy))


def auc_in_order(labels: Labels) -> float:
    """The AUC if these labels run from the highest score to the lowest."""
    return auc(labels, [-i for i in range(len(labels))])
