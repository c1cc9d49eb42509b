"""Cases made of labels and scores, shared by most exercises.

Each aspect holds one difficulty: only `ties` has tied scores, and only `edges` leaves 0 to 1.
"""

from collections.abc import Callable
from random import Random
from typing import Any

from rocteach.exercises.model import ByAspect, Cases

Labels = list[int]
Scores = list[float]
Sample = tuple[Labels, Scores]

GAP = 1e-9


def sample(rng: Random, sick: int = 0, healthy: int = 0, shift: float = 0.3) -> Sample:
    """Shuffled patients with distinct scores inside 0 to 1. The sick score `shift` higher."""
    sick = sick or rng.randint(4, 9)
    y = [1] * sick + [0] * (healthy or sick + rng.randint(1, 9))
    rng.shuffle(y)
    order = sorted(range(len(y)), key=lambda i: rng.random() + shift * y[i])
    values = dict(zip(order, sorted(rng.sample(range(1, 10_000), len(y))), strict=True))
    return y, [values[i] / 10_000 for i in range(len(y))]


def tied(rng: Random, sick: int = 0, healthy: int = 0, levels: int = 0) -> Sample:
    y, score = sample(rng, sick, healthy)
    levels = levels or rng.choice([3, 4, 5, 8])
    return y, [(int(s * levels) + 0.5) / levels for s in score]


def many(rng: Random) -> Sample:
    """As many patients as the lessons have. Each class has more than one byte can count."""
    return sample(rng, 280, 320)


def many_tied(rng: Random) -> Sample:
    return tied(rng, 280, 320, levels=20)


def _rescored(patients: Sample, change: Callable[[float], float]) -> Sample:
    return patients[0], [change(s) for s in patients[1]]


def _crowded(rng: Random) -> Sample:
    y, score = sample(rng)
    start = rng.uniform(0.2, 0.8)
    return y, [start + GAP * sorted(score).index(s) for s in score]


def _healthy_on_top(rng: Random) -> Sample:
    y, score = sample(rng)
    return [0, *y, 1], [1.0, *score, 0.0]


def samples(rng: Random, large: Callable[[Random], Sample] = many) -> dict[str, list[Sample]]:
    """Patients of every kind, by aspect. `large` draws the one large ordinary sample."""
    return {
        "ordinary": [
            *(sample(rng) for _ in range(3)),
            sample(rng, 13, 6),
            sample(rng, 11, 21),
            large(rng),
        ],
        "ties": [
            *(tied(rng) for _ in range(4)),
            many_tied(rng),
            _rescored(sample(rng), lambda s: 0.25),
            _rescored(sample(rng), lambda s: float(s > 0.5)),
        ],
        "edges": [
            _rescored(sample(rng), lambda s: s - 3),
            _rescored(sample(rng), lambda s: 900 * s + 2),
            _rescored(sample(rng), lambda s: 8 * s - 4),
            _rescored(sample(rng), lambda s: s * 1e-6),
            _crowded(rng),
            _crowded(rng),
            _healthy_on_top(rng),
            sample(rng, shift=-0.4),
            sample(rng, shift=-1),
            sample(rng, shift=1),
            sample(rng, 1, 14),
            sample(rng, 9, 1),
        ],
    }


def extended(rng: Random, extra: Callable[[str, Labels, Scores], tuple[Any, ...]]) -> ByAspect:
    """The samples, each followed by the further arguments that `extra` chooses for it."""
    return {
        aspect: [(y, score, *extra(aspect, y, score)) for y, score in group]
        for aspect, group in samples(rng).items()
    }


RANKINGS = Cases(
    {
        "ordinary": [
            ([1, 0, 1], [0.9, 0.6, 0.3]),
            ([0, 1, 0], [0.2, 0.8, 0.4]),
            ([0, 1, 1, 0, 0], [0.1, 0.4, 0.8, 0.7, 0.3]),
            ([1, 0, 1, 0, 1, 0, 0], [0.62, 0.68, 0.91, 0.15, 0.24, 0.43, 0.37]),
            ([1, 1, 0, 1, 0, 1, 1], [0.33, 0.86, 0.74, 0.57, 0.08, 0.79, 0.21]),
        ],
        "ties": [
            ([1, 0, 0], [0.6, 0.6, 0.2]),
            ([0, 1, 1], [0.4, 0.4, 0.8]),
            ([1, 0, 0, 0], [0.5, 0.5, 0.5, 0.5]),
            ([1, 0, 1, 0], [0.3, 0.7, 0.3, 0.1]),
            ([1, 0, 0, 1, 0, 0], [0.9, 0.4, 0.4, 0.4, 0.4, 0.4]),
            ([1, 0, 0, 0, 0, 1], [0.4, 0.4, 0.4, 0.4, 0.4, 0.9]),
            ([0, 0, 0, 0, 1, 1], [0.4, 0.4, 0.4, 0.4, 0.4, 0.9]),
            ([0, 1, 1, 0, 1, 0, 0], [0.2, 0.7, 0.2, 0.7, 0.7, 0.1, 0.2]),
        ],
        "edges": [
            ([0, 1, 0], [0.9, 0.2, 0.6]),
            ([0, 0, 1], [2.0, 0.5, -1.0]),
            ([1, 0, 0], [3.0, 2.0, -1.0]),
            ([0, 1, 1, 0], [-4.0, -2.0, -1.5, -3.0]),
            ([1, 0, 1, 0], [0.0, 1.0, 0.6, 0.3]),
            ([0, 1, 0], [0.5, 0.500000001, 0.2]),
            ([1, 0, 1, 0, 0], [0.700000002, 0.700000001, 0.9, 0.7, 0.1]),
            ([0, 1, 1, 0, 1, 0], [-0.5, 250.0, 0.0, 1.5, 4.0, -2.0]),
        ],
    },
    # A loop over the rows inside a loop over the thresholds is slow, and grading waits for it.
    lambda rng: samples(rng, large=lambda rng: sample(rng, 50, 256)),
)


def _thresholded(rng: Random) -> ByAspect:
    def threshold(aspect: str, y: Labels, score: Scores) -> tuple[float]:
        ordered = sorted(score)
        i = rng.randrange(len(y) // 4, 3 * len(y) // 4)
        return (ordered[i] if aspect == "ties" else (ordered[i] + ordered[i + 1]) / 2,)

    cases = extended(rng, threshold)
    y, score = sample(rng)
    centred = [s - 0.50005 for s in score]
    false_only = ([0, *y], [1.0, *score], 0.99995)
    *small, (labels, scores, _t) = cases["ordinary"]
    # Nearly all are flagged, then nearly none, so that each of the four counts passes 255.
    large = [(labels, scores, sorted(scores)[place] + 0.00005) for place in (20, -20)]
    return {
        "ordinary": [*small, *large],
        "ties": [*cases["ties"], (y, score, max(score)), (y, score, min(score))],
        "edges": [
            *cases["edges"],
            (y, centred, 0.0),
            (y, score, 1.5),
            (y, score, -1.0),
            false_only,
        ],
    }


THRESHOLDED = Cases(
    {
        "ordinary": [
            ([1, 1, 0], [0.9, 0.3, 0.2], 0.5),
            ([1, 0, 0, 0], [0.8, 0.4, 0.2, 0.1], 0.3),
            ([0, 1, 1, 0, 1], [0.2, 0.9, 0.6, 0.8, 0.75], 0.7),
            ([0, 1, 0, 0, 1, 0, 1], [0.3, 0.1, 0.7, 0.45, 0.9, 0.2, 0.35], 0.4),
            (
                [1, 0, 0, 1, 0, 1, 0, 0, 1, 0, 0],
                [0.9, 0.1, 0.7, 0.2, 0.3, 0.8, 0.4, 0.05, 0.65, 0.75, 0.55],
                0.6,
            ),
        ],
        "ties": [
            ([1, 1, 0], [0.9, 0.5, 0.2], 0.5),
            ([1, 0, 0], [0.9, 0.5, 0.2], 0.5),
            ([0, 1, 0, 1, 1, 0], [0.3, 0.3, 0.1, 0.3, 0.2, 0.8], 0.3),
        ],
        "edges": [
            ([1, 0, 0], [0.6, 0.4, 0.1], 0.9),
            ([1, 1, 1, 0], [0.8, 0.3, 0.4, 0.2], 0.0),
            ([1, 0, 1, 0], [0.2, 0.3, -0.4, -2.0], 0.0),
            ([1, 0, 1, 0, 0], [5.0, 3.0, 1.5, 1.2, 0.5], 2.0),
            ([1, 0, 1, 0, 1], [-1.0, -1.5, -3.0, -4.0, 0.5], -2.0),
            ([1, 0, 1], [0.9, 0.2, 0.499999999], 0.5),
            ([1, 0, 1, 0], [0.9, 0.499999999, 0.2, 0.7], 0.5),
            ([0, 1, 1], [0.9, 0.4, 0.2], 0.6),
        ],
    },
    _thresholded,
)
