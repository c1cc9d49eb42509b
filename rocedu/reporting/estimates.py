"""Shares, precision and AP with their intervals, here or at another prevalence."""

import math
from statistics import NormalDist

import numpy as np
from scipy.special import betaincinv, stdtrit

from rocedu import calibration
from rocedu.counting import Counts
from rocedu.delong import FEWEST_CASES, Interval
from rocedu.reporting.sample import Sample, Tally, as_independent, total

Z = NormalDist().inv_cdf(0.975)

Estimate = tuple[float, Interval | None]


def weights(counts: Counts, prevalence: float | None) -> tuple[float, float]:
    """How many cases a positive and a negative stand for, among as many at that prevalence."""
    if prevalence is None:
        return 1, 1
    return prevalence / counts.prevalence, (1 - prevalence) / (1 - counts.prevalence)


def share(part: Tally, whole: Tally, tail: float | None = None) -> Estimate:
    """`part / whole` with Wilson's 95% interval. NaN out of nothing.

    With `tail`, the interval is Clopper and Pearson's, with at most that chance beyond each end.
    Claims rest on that one, since Wilson's is too short far out in the tails.
    """
    if not total(whole):
        return math.nan, None
    hits, cases = as_independent(part, whole, tail or 0.025)
    if tail:
        low = float(betaincinv(hits, cases - hits + 1, tail))
        high = 1 - float(betaincinv(cases - hits, hits + 1, tail))
    else:
        centre, size = hits + Z**2 / 2, cases + Z**2
        margin = Z * math.sqrt(hits * (cases - hits) / cases + Z**2 / 4)
        low, high = (centre - margin) / size, (centre + margin) / size
    return total(part) / total(whole), Interval(low if hits else 0.0, high if hits < cases else 1.0)


def complement(estimate: Estimate) -> Estimate:
    value, interval = estimate
    return 1 - value, interval and Interval(1 - interval.high, 1 - interval.low)


def precision(
    tp: Tally, fp: Tally, sample: Sample, prevalence: float | None, tail: float | None = None
) -> Estimate:
    """The share of positives among `tp` of the sample's positives and `fp` of its negatives."""
    if prevalence is None or not total(tp) + total(fp):
        return share(tp, tp + fp, tail)
    positives, negatives = sample.sizes
    (tpr, of_tpr), (fpr, of_fpr) = share(tp, positives, tail), share(fp, negatives, tail)
    assert of_tpr and of_fpr
    odds = prevalence / (1 - prevalence)
    least_odds = odds * _least_ratio(tpr, of_tpr.low, fpr, of_fpr.high)
    least_odds_against = _least_ratio(fpr, of_fpr.low, tpr, of_tpr.high) / odds
    interval = Interval(least_odds / (1 + least_odds), 1 / (1 + least_odds_against))
    return odds * tpr / (odds * tpr + fpr), interval


def _least_ratio(a: float, a_low: float, b: float, b_high: float) -> float:
    """The low end of an interval for a / b, from the intervals of a and b (the MOVER method)."""
    top = a_low * (2 * a - a_low)
    return top and top / (a * b + math.sqrt(max(0, (a * b) ** 2 - top * b_high * (2 * b - b_high))))


def ap_with_interval(sample: Sample, prevalence: float | None) -> Estimate:
    """AP and its interval. There is none where no case moves it, as when classes do not overlap."""
    counts = sample.counts
    ap, interval = _ap(sample, prevalence, unseen=0)
    if interval and prevalence is not None and prevalence < counts.prevalence:
        # Each negative now stands for many, and AP hangs on high-scoring ones that a sample
        # easily lacks. So the low end allows for one more, above every other case.
        of_positive, of_negative = weights(counts, prevalence)
        cautious = _ap(sample, prevalence, 1 - of_positive / of_negative)[1]
        interval = Interval(min(interval.low, (cautious or interval).low), interval.high)
    return ap, interval


def _ap(sample: Sample, prevalence: float | None, unseen: float) -> Estimate:
    """The interval comes from how far each case moves AP: the delta method, on the log odds."""
    counts = sample.counts
    of_positive, of_negative = weights(counts, prevalence)
    weight, m, n = of_negative / of_positive, counts.positives, counts.negatives
    steps = np.flatnonzero(np.diff(counts.tp)) + 1  # Only where recall rises does precision count.
    tp, fp = counts.tp[steps], counts.fp[steps] + unseen
    positives, negatives = np.diff(tp, prepend=0), np.diff(fp, prepend=0)
    flagged = tp + weight * fp
    precisions = tp / flagged
    ap = float(positives @ precisions) / m
    if ap == 1 or sample.fewest < FEWEST_CASES:
        return ap, None

    # One more case changes the precision at its own step, and at every later one.
    slope = positives * weight / flagged**2 / m
    by_positive = (precisions - ap) / m + np.cumsum((slope * fp)[::-1])[::-1]
    by_negative = -np.cumsum((slope * tp)[::-1])[::-1]
    variance = float(positives @ by_positive**2 + negatives @ by_negative**2)
    if prevalence is not None:  # It is given, so the luck of the classes' sizes drops out.
        variance -= (
            float(positives @ by_positive) ** 2 / m + float(negatives @ by_negative) ** 2 / n
        )
    variance *= sample.design_effect(np.append(0, steps), by_positive, by_negative)
    t = stdtrit(sample.fewest - 1, 0.975)
    # The exponent is capped so that it cannot overflow; the interval is all of 0 to 1 long before.
    reach = math.exp(min(50, t * math.sqrt(max(variance, 0)) / (ap * (1 - ap))))
    if math.isclose(reach, 1, abs_tol=1e-6):
        return ap, None
    return ap, Interval(ap / (ap + (1 - ap) * reach), ap / (ap + (1 - ap) / reach))


def brier(counts: Counts, prevalence: float | None) -> float:
    of_positive, of_negative = weights(counts, prevalence)
    said = calibration.probabilities(counts)
    gaps = of_positive * (np.diff(counts.tp) @ (1 - said) ** 2)
    gaps += of_negative * (np.diff(counts.fp) @ said**2)
    return float(gaps) / (counts.positives + counts.negatives)
