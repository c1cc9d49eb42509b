"""Each sentence that judges is rare where it is false, and common where it is true.

The runs are whole reports, and what is counted is their text. A false claim may be in 5% of them.
Over 300 runs that share varies by 0.013, so the tests allow 7%.
"""

import numpy as np
import pytest
from scipy.special import expit, logit, ndtri

import rocedu
from rocedu.reporting import thresholds

pytestmark = pytest.mark.slow

USEFUL, BETTER, REVERSED = "give more net benefit", "ranks better", "look reversed"
MISCALIBRATED, UNEQUAL = "are miscalibrated", "groups differ"


@pytest.fixture(autouse=True)
def one_resample(monkeypatch):
    """No claim rests on the resamples, which take most of a small report's time."""
    monkeypatch.setattr(thresholds, "RESAMPLES", 1)


def share_saying(words, draw, runs):
    rng = np.random.default_rng(0)
    texts = (str(rocedu.report(**draw(rng), show=False)) for _ in range(runs))
    return np.mean([words in " ".join(text.split()) for text in texts])


def labels(positives, negatives):
    return np.repeat([1, 0], [positives, negatives])


def noise(positives, negatives, models=1, **options):
    y = labels(positives, negatives)

    def draw(rng):
        scores = rng.beta(1, negatives / positives, (models, len(y)))
        return {"y": y, "score": dict(enumerate(scores)), **options}

    return draw


def repeated(draw, times=4):
    """Each case several times over, as a cluster: no more evidence than before."""

    def clustered(rng):
        cases = draw(rng)
        rows = np.repeat(np.arange(len(cases["y"])), times)
        score = cases["score"]
        score = {k: s[rows] for k, s in score.items()} if isinstance(score, dict) else score[rows]
        groups = cases["groups"][rows] if "groups" in cases else None
        return cases | {"y": cases["y"][rows], "score": score, "groups": groups, "clusters": rows}

    return clustered


def rivals(positives, negatives, aucs, spreads=None, shared=0.5):
    """Models with those true AUCs, whose positives are that many times as spread."""
    y, spreads = labels(positives, negatives), np.array(spreads or [1] * len(aucs))[:, None]
    shift = ndtri(aucs)[:, None] * np.hypot(1, spreads)

    def draw(rng):
        z = rng.normal(0, shared**0.5, len(y)) + rng.normal(
            0, (1 - shared) ** 0.5, (len(aucs), len(y))
        )
        return {"y": y, "score": dict(enumerate(np.where(y, shift + spreads * z, z)))}

    return draw


def risks(cases, centre, given=lambda x: x, models=1, keep_negatives=1):
    """True log odds, of which the models see `given`. Fewer negatives make a case-control study."""
    prevalence = expit(centre + 1.3 * ndtri((np.arange(10_000) + 0.5) / 10_000)).mean()

    def draw(rng):
        x = rng.normal(centre, 1.3, cases)
        y = rng.random(cases) < expit(x)
        y[x.argmax()] |= not y.any()  # A report needs a positive.
        kept = y | (rng.random(cases) < keep_negatives)
        score = expit(given(x))[kept]
        # Further models give each third or quarter of the cases its mean risk.
        steps = [np.argsort(np.argsort(score)) * k // len(score) for k in range(3, models + 2)]
        coarse = [(np.bincount(s, score) / np.bincount(s))[s] for s in steps]
        options = {"prevalence": prevalence} if keep_negatives < 1 else {}
        return {"y": y[kept], "score": dict(enumerate([score, *coarse])), **options}

    return draw


def sites(sizes, shift=0, auc=0.85, **options):
    """Groups of those positives and five times the negatives. The last one's sick score lower."""
    y = np.concatenate([labels(size, 5 * size) for size in sizes])
    groups = np.repeat(np.arange(len(sizes)), 6 * np.array(sizes))
    mean = y * (2**0.5 * ndtri(auc) - shift * (groups == groups[-1]))
    return lambda rng: {"y": y, "score": rng.normal(mean), "groups": groups, **options}


def worse_than_everybody(rng):
    """Scores that rank well, but are so low that acting on them misses too many."""
    y = labels(150, 150)
    return {"y": y, "score": expit(rng.normal(y) - 8)}


def breaking_even(rng):
    """The hardest case: at every threshold t, exactly t of the flagged are positive."""
    score = rng.uniform(0.5, 1, 1000)
    return {"y": rng.random(1000) < 2 * score - 1, "score": score}


FALSE = {
    "breaking even is useful": (USEFUL, breaking_even),
    "noise is useful": (USEFUL, noise(100, 400)),
    "one of two noises with five positives is useful": (USEFUL, noise(5, 160, models=2)),
    "noise is useful elsewhere": (USEFUL, noise(30, 300, prevalence=0.05)),
    "clustered noise is useful": (USEFUL, repeated(noise(30, 90))),
    "missing most positives is useful": (USEFUL, worse_than_everybody),
    "one of four noises is reversed": (REVERSED, rivals(8, 60, [0.5] * 4, shared=0)),
    "one of six equals is better": (BETTER, rivals(60, 200, [0.8] * 6)),
    "an equal is better on five positives": (BETTER, rivals(5, 200, [0.8] * 2)),
    "an equal of another shape is better": (BETTER, rivals(10, 200, [0.9] * 2, [0.3, 3])),
    "a clustered equal is better": (BETTER, repeated(rivals(30, 60, [0.8] * 2))),
    "true risks are miscalibrated": (MISCALIBRATED, risks(600, -1)),
    "rare true risks are miscalibrated": (MISCALIBRATED, risks(700, -5.5)),
    "one of three true risks is miscalibrated": (MISCALIBRATED, risks(300, -2, models=3)),
    "sampled true risks are miscalibrated": (MISCALIBRATED, risks(3000, -4.5, keep_negatives=0.1)),
    "clustered true risks are miscalibrated": (MISCALIBRATED, repeated(risks(150, -1))),
    "two equal groups differ": (UNEQUAL, sites([150, 150], threshold=0.7)),
    "eight uneven, equal groups differ": (UNEQUAL, sites([2, 3, 5, 5, 10, 20, 40, 80], auc=0.95)),
    "clustered equal groups differ": (UNEQUAL, repeated(sites([15, 15, 15]))),
}
TRUE = {
    "true risks are useful": (USEFUL, risks(500, -1.5)),
    "rare true risks are useful": (USEFUL, risks(5000, -4.5)),
    "clustered true risks are useful": (USEFUL, repeated(risks(500, -1.5))),
    "an AUC of 0.3 is reversed": (REVERSED, rivals(40, 160, [0.3])),
    "0.87 is better than 0.80": (BETTER, rivals(150, 600, [0.8, 0.87])),
    "doubled odds are too high": ("they are too high", risks(600, -1, lambda x: x + np.log(2))),
    "halved odds are too low": ("they are too low", risks(600, -1, lambda x: x - np.log(2))),
    "stretched risks vary more": ("vary more", risks(600, 0, lambda x: 1.6 * x)),
    "shrunken risks vary less": ("vary less", risks(600, 0, lambda x: 0.6 * x)),
    "the lowest risks are too low": (
        "Among cases given about 0.000",
        risks(10_000, -4.5, lambda x: np.where(x < logit(0.01), x - 3, x)),
    ),
    "one group's recall is lower": ("Recall is lower in “2”", sites([100] * 3, 0.9, threshold=0.7)),
    "one group's AUC is lower": ("AUC is lower in “2”", sites([100] * 3, 0.9, threshold=0.7)),
}


@pytest.mark.parametrize("claim", FALSE)
def test_a_false_claim_is_rare(claim):
    assert share_saying(*FALSE[claim], runs=300) <= 0.07


@pytest.mark.parametrize("claim", TRUE)
def test_a_real_effect_is_found(claim):
    assert share_saying(*TRUE[claim], runs=40) >= 0.8
