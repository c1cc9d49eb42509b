"""Cases for the exercises that take a recall to reach, or the costs of the two errors.

Each public draw is one in whose large case 50 to 201 percentiles all miss the best threshold.
"""

from random import Random

from rocteach.exercises.model import ByAspect, Cases
from rocteach.exercises.patients import RANKINGS, Labels, Scores, extended, sample, samples, tied

# A sick patient in a tie with healthy ones, listed first, last and in between.
_SICK_IN_A_TIE = [
    ([1, 1, 0, 0, 0, 1], [0.9, 0.6, 0.6, 0.6, 0.6, 0.3]),
    ([1, 0, 0, 0, 1, 1], [0.9, 0.6, 0.6, 0.6, 0.6, 0.3]),
    ([1, 0, 1, 0, 0, 1], [0.3, 0.6, 0.6, 0.6, 0.6, 0.9]),
    ([1, 0, 0, 1, 0, 1], [0.3, 0.6, 0.6, 0.6, 0.6, 0.9]),
]


# Two more rankings, on which F1, J and the criteria that resemble them all choose differently.
CHOICES = Cases(
    {
        **RANKINGS.visible,
        "ordinary": [
            *RANKINGS.visible["ordinary"],
            ([1, 0, 1, 0, 1, 0, 1], [0.85, 0.75, 0.65, 0.55, 0.45, 0.35, 0.25]),
            (
                [0, 0, 1, 0, 0, 0, 1, 0, 0, 1],
                [0.05, 0.15, 0.25, 0.35, 0.45, 0.55, 0.65, 0.75, 0.85, 0.95],
            ),
        ],
    },
    samples,
    public_draw=476,
)


def _recalls(rng: Random) -> ByAspect:
    """A target is met exactly only where it is exact in binary, so rounding never decides."""

    def between_steps(aspect: str, y: Labels, score: Scores) -> tuple[float]:
        return ((rng.randrange(sum(y)) + rng.uniform(0.1, 0.9)) / sum(y),)

    cases = extended(rng, between_steps)
    exact = [(*draw(rng, 8), eighths / 8) for draw in (sample, tied) for eighths in (2, 4, 6, 7)]
    y, score = sample(rng)
    everybody = ([*y, 1], [*score, 0.0], 1.0)
    return {
        "ordinary": cases["ordinary"],
        "ties": [*cases["ties"], *exact],
        "edges": [*cases["edges"], (*sample(rng), 1.0), (*sample(rng), 0.001), everybody],
    }


RECALLS = Cases(
    {
        "ordinary": [
            ([1, 0, 1, 0], [0.9, 0.7, 0.4, 0.2], 0.6),
            ([1, 0, 1, 1], [0.9, 0.7, 0.4, 0.2], 0.6),
            ([0, 1, 1, 0, 0], [0.1, 0.4, 0.8, 0.7, 0.6], 0.3),
            ([1, 0, 1, 1, 1], [0.9, 0.7, 0.5, 0.3, 0.1], 0.3),
            ([0, 1, 0, 1, 1], [0.9, 0.7, 0.5, 0.3, 0.1], 0.2),
            ([0, 1, 1, 1, 0, 0, 0], [0.8, 0.3, 0.6, 0.1, 0.5, 0.7, 0.2], 0.4),
            ([1, 0, 1, 0, 1, 0, 0], [0.62, 0.68, 0.91, 0.15, 0.24, 0.43, 0.37], 0.7),
        ],
        "ties": [
            ([1, 0, 1, 0], [0.9, 0.7, 0.4, 0.2], 0.5),
            ([0, 1, 1, 0, 1, 0, 1], [0.5, 0.9, 0.6, 0.4, 0.2, 0.7, 0.8], 0.75),
            *((*patients, 0.6) for patients in _SICK_IN_A_TIE),
            ([1, 0, 1, 0, 1, 0], [0.8, 0.8, 0.5, 0.5, 0.2, 0.2], 0.6),
        ],
        "edges": [
            ([1, 0, 1, 0], [0.8, 0.6, 0.3, 0.1], 1.0),
            ([0, 1, 0, 0, 1], [0.9, 0.7, 0.5, 0.4, 0.0], 0.1),
            ([1, 0, 1], [0.8, 0.5, 0.2], 0.9),
            ([1, 0, 0], [3.0, 2.0, -1.0], 0.9),
            ([0, 1, 1, 0], [-4.0, -2.0, -1.5, -3.0], 0.9),
            ([0, 1, 0], [0.5, 0.500000001, 0.2], 0.9),
            ([1, 0, 1, 0, 0], [0.700000002, 0.700000001, 0.9, 0.7, 0.1], 0.9),
            ([0, 1, 1, 0, 1, 0], [-0.5, 250.0, 0.0, 1.5, 4.0, -2.0], 0.6),
        ],
    },
    _recalls,
    public_draw=11,
)


def _costs(rng: Random) -> ByAspect:
    def draw(aspect: str, y: Labels, score: Scores) -> tuple[float, float]:
        return rng.choice([(1, 10), (1, 3), (3, 2), (1, 1), (0.5, 1.25), (0.2, 0.7), (20, 55)])

    cases = extended(rng, draw)
    y, score = sample(rng)
    # With a healthy patient on top, dear false alarms make it cheapest to flag nobody.
    nobody = [([0, *y], [top, *score], 100, 1) for top in (1.0, rng.uniform(2, 900))]
    nobody += [([0, *y], [top, *(s + top - 1 for s in score)], 100, 1) for top in (0.0, -3.0)]
    everybody = ([*y, 1], [*score, -rng.random()], 1, 100)
    return {**cases, "edges": [*cases["edges"], *nobody, everybody]}


COSTS = Cases(
    {
        "ordinary": [
            ([1, 0, 1, 0], [0.9, 0.7, 0.4, 0.2], 1, 5),
            ([1, 0, 1, 0], [0.9, 0.7, 0.4, 0.2], 5, 1),
            ([0, 1, 1, 1], [0.4, 0.1, 0.7, 0.2], 1, 5),
            ([0, 1, 0, 1], [0.8, 0.9, 0.6, 0.3], 1, 3),
            ([1, 0, 1, 1], [0.2, 0.6, 0.4, 0.9], 3, 1),
            ([0, 1, 0, 0, 1, 0], [0.1, 0.4, 0.2, 0.7, 0.8, 0.3], 3, 2),
            ([1, 1, 0, 1, 0, 1, 1], [0.33, 0.86, 0.74, 0.57, 0.08, 0.79, 0.21], 2, 1),
            ([1, 0, 1, 0, 1, 0, 0], [0.62, 0.68, 0.91, 0.15, 0.24, 0.43, 0.37], 0.5, 0.75),
        ],
        "ties": [
            ([1, 0, 1, 0], [0.3, 0.7, 0.3, 0.1], 1, 4),
            *((*patients, 1, 1.25) for patients in _SICK_IN_A_TIE),
        ],
        "edges": [
            ([0, 1, 0], [0.9, 0.6, 0.2], 5, 1),
            ([0, 1, 0], [1.0, 0.6, 0.2], 5, 1),
            ([0, 0, 1], [250.0, -1.0, 3.0], 5, 1),
            ([0, 0, 1], [-1.0, -2.0, -3.0], 5, 1),
            ([0, 0, 1], [0.0, -2.0, -3.0], 5, 1),
            ([1, 0, 1], [0.8, 0.5, 0.0], 1, 5),
            ([1, 0, 0], [3.0, 2.0, -1.0], 1, 2),
            ([0, 1, 1, 0], [-4.0, -2.0, -1.5, -3.0], 1, 2),
            ([0, 1, 0], [0.5, 0.500000001, 0.2], 1, 2),
            ([1, 0, 1, 0, 0], [0.700000002, 0.700000001, 0.9, 0.7, 0.1], 2, 1),
        ],
    },
    _costs,
    public_draw=182,
)
