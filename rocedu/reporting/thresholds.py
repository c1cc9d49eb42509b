"""Each criterion's threshold, and how much worse it is likely to do on new cases."""

import math
from bisect import bisect_left
from collections.abc import Iterator

import numpy as np
from scipy.special import betaincinv

from rocedu import criteria
from rocedu.counting import Counts
from rocedu.reporting.arguments import Options
from rocedu.reporting.estimates import weights
from rocedu.reporting.sample import Sample, as_independent

RESAMPLES = 200
MOST_CANDIDATES = 300
DOUBT = 0.05  # The chance that the safe threshold misses its recall.
# Where a criterion takes the best of many thresholds, the optimism goes with the noise to the power
# 4/3. A resample doubles the noise's variance and sees half of the result: 2 ** (2/3) / 2 of the
# true optimism. This makes up for the rest.
BEST_OF_MANY = dict.fromkeys(("best_f1", "youden", "nearest_corner", "least_cost"), 2 ** (1 / 3))


def chosen_rows(counts: Counts, options: Options, safe: float | None) -> dict[str, int]:
    """The row of `counts` that each criterion chooses. `safe` comes from `safe_recall`."""
    of_positive, of_negative = weights(counts, options.prevalence)
    rows = {
        "best_f1": criteria.best_f1(counts, of_negative / of_positive),
        "youden": criteria.youden(counts),
        "nearest_corner": criteria.nearest_corner(counts),
        "min_recall": criteria.most_precise_with_recall(counts, options.recall),
    }
    if safe:
        rows["safe_recall"] = criteria.first_with_recall(counts, safe)
    if options.max_fpr is not None:
        rows["max_fpr"] = criteria.most_recall_within(counts, options.max_fpr)
    if costs := options.costs:
        weighted = costs[0] * of_negative, costs[1] * of_positive
        rows["least_cost"] = criteria.least_cost(counts, *weighted)
    return rows


def positives_needed(sample: Sample, recall: float) -> float:
    """The fewest positives, in clusters like the sample's, that can have a safe threshold."""
    if recall == 1:
        return math.inf
    return math.ceil(math.log(DOUBT) / math.log(recall) / _worth(sample, recall))


def _worth(sample: Sample, recall: float) -> float:
    """The share of an independent case that each positive is worth, for measuring that recall."""
    counts = sample.counts
    found = sample.flagged(counts.thresholds.item(criteria.first_with_recall(counts, recall)))[0]
    return as_independent(found, sample.sizes[0], DOUBT)[1] / counts.positives


def safe_recall(sample: Sample, recall: float) -> float | None:
    """The recall to demand of these cases, to be 95% sure of `recall` on new ones, if any will do.

    A threshold at the k-th highest of m positives finds a share of new ones that follows the beta
    distribution (k, m - k + 1), however the scores are spread. Ties only add to it.
    """
    m, worth = sample.counts.positives, _worth(sample, recall)

    def is_safe(k: int) -> bool:
        return bool(betaincinv(worth * k, worth * (m - k) + 1, DOUBT) >= recall)

    k = bisect_left(range(m + 1), True, lo=1, key=is_safe)
    return k / m if k <= m else None


def expected_rates(
    sample: Sample, rows: dict[str, int], options: Options, safe: float | None
) -> dict[str, list[float]]:
    """The recall and FPR that each chosen row is likely to have on new cases.

    Each resample chooses its own thresholds, which then do worse on the whole sample. That loss,
    on average, is taken off (Efron's bootstrap estimate of optimism).
    """
    counts = sample.counts
    candidates = _candidates(counts, list(rows.values()))
    rates = np.c_[
        counts.tp[candidates] / counts.positives, counts.fp[candidates] / counts.negatives
    ]
    losses = []
    for positives, negatives in _resamples(sample, candidates):
        drawn = np.flatnonzero(positives + negatives)
        tp, fp = (np.append(0, cases[drawn].cumsum()) for cases in (positives, negatives))
        kept = np.append(0, drawn + 1)
        picks = list(chosen_rows(Counts(kept, tp, fp), options, safe).values())
        losses.append(np.transpose([tp[picks] / tp[-1], fp[picks] / fp[-1]]) - rates[kept[picks]])
    here = rates[np.searchsorted(candidates, list(rows.values()))]
    optimism = np.mean(losses, axis=0) * [[BEST_OF_MANY.get(key, 1)] for key in rows]
    return dict(zip(rows, (here - optimism).clip(0, 1).tolist(), strict=True))


def _candidates(counts: Counts, chosen: list[int]) -> np.ndarray:
    """The rows that a criterion might choose: those where recall rises, the first and the last.

    Of very many it keeps some from all over, and most of those near the rows that were chosen.
    """
    rises = np.flatnonzero(np.diff(counts.tp)) + 1
    if len(rises) > MOST_CANDIDATES:
        away = np.geomspace(1, len(rises), 30).astype(int)
        near = np.searchsorted(rises, chosen)[:, None] + np.r_[-away, away]
        all_over = np.linspace(0, len(rises) - 1, MOST_CANDIDATES // 3).astype(int)
        rises = rises[np.append(near, all_over).clip(0, len(rises) - 1)]
    return np.unique(np.r_[0, rises, chosen, len(counts.tp) - 1])


def _resamples(sample: Sample, rows: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each resample's positives and negatives between one of `rows` and the next."""
    # The same cases always give the same report. One seed for all would give all the same error.
    rng = np.random.default_rng(sample.counts.fp[rows])
    by_class = np.diff(sample.counts.tp[rows]), np.diff(sample.counts.fp[rows])
    if sample.clusters_by_class is None:
        drawn = (rng.multinomial(n.sum(), n / n.sum(), RESAMPLES) for n in by_class)
        yield from zip(*drawn, strict=True)
        return
    step_of_case = sample.steps(rows)
    clusters = sample.cluster_count
    yield by_class  # So that there is one with both classes, however few the clusters.
    for _resample in range(RESAMPLES):
        times = np.bincount(rng.integers(clusters, size=clusters), minlength=clusters)
        positives, negatives = (
            np.bincount(step, times[codes], len(rows) - 1)
            for step, codes in zip(step_of_case, sample.clusters_by_class, strict=True)
        )
        if positives.any() and negatives.any():
            yield positives, negatives
