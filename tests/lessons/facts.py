"""What a lesson's claims may call, beside the lesson's own variables."""

import numpy as np
from scipy.integrate import quad
from scipy.stats import norm, rankdata
from sklearn import metrics

from rocedu import criteria
from rocedu.counting import count


def precision(y, score, t):
    return metrics.precision_score(y, score >= t)


def bill(y, score, t):
    (_, fp), (fn, _) = metrics.confusion_matrix(y, score >= t)
    return fp + 10 * fn


def lowest_bill(y, score):
    fpr, tpr, _ = metrics.roc_curve(y, score)
    return np.min(fpr * np.sum(y == 0) + 10 * (1 - tpr) * np.sum(y == 1))


def chosen(criterion, y, score):
    counts = count(y, score)
    return counts.thresholds[criterion(counts)]


def fpr_at_full_recall(y, score):
    fpr, tpr, _ = metrics.roc_curve(y, score)
    return fpr[tpr == 1].min()


def trapezoid_pr(y, score):
    heights, recalls, _ = metrics.precision_recall_curve(y, score)
    return metrics.auc(recalls, heights)


def binormal_ap(d, prevalence):
    def height(recall):
        false_alarms = (1 - prevalence) * norm.sf(d + norm.isf(recall))
        return prevalence * recall / (prevalence * recall + false_alarms)

    return quad(height, 0, 1)[0]


def sampled_aucs(true_auc, sick, healthy):
    """The middle 95% of the AUCs measured on test sets of this size."""
    y = np.repeat([1, 0], [sick, healthy])
    scores = np.random.default_rng(0).normal(y * norm.ppf(true_auc) * 2**0.5, size=(4000, len(y)))
    return np.quantile([count(y, score).auc for score in scores], [0.025, 0.975])


def biggest_tie(X):
    _, which, times = np.unique(X, axis=0, return_inverse=True, return_counts=True)
    return which.ravel() == times.argmax()


NAMES = {
    **{name: value for name, value in globals().items() if callable(value)},
    **{name: getattr(metrics, name) for name in metrics.__all__ if name.endswith("_score")},
    **{name: getattr(criteria, name) for name in ("best_f1", "youden", "nearest_corner")},
    "rankdata": rankdata,
}
