"""Each question answered a second way, from nothing but the English that a student is shown.

A function gives every right answer that it finds: numbers, or the letters of options.
"""

import re

import numpy as np
from scipy import optimize, stats
from sklearn import metrics


def figures(text):
    return [float(found.replace(",", ".")) for found in re.findall(r"\d+(?:[.,]\d+)?", text)]


def points(text):
    return [(float(x), float(y)) for x, y in re.findall(r"\(([\d.]+); ([\d.]+)\)", text)]


def patients(shown):
    rows = {heading: figures(scores) for heading, scores in shown.table}
    sick, healthy = rows["Sick"], rows["Healthy"]
    return np.repeat([1, 0], [len(sick), len(healthy)]), np.array(sick + healthy)


def letters(shown, is_right):
    options = zip(shown.letters, shown.options.values(), strict=True)
    return [letter for letter, text in options if is_right(text)]


def ten_patients(shown):
    (y, score), (t,) = patients(shown), figures(shown.story)
    tn, fp, _, _ = metrics.confusion_matrix(y, score >= t).ravel()
    return [fp / (fp + tn)]


def auc_by_pairs(shown):
    return [metrics.roc_auc_score(*patients(shown))]


def ap_of_a_ranking(shown):
    return [metrics.average_precision_score(*patients(shown))]


def cost_of_a_threshold(shown):
    (y, score), (t, alarm, miss) = patients(shown), figures(shown.story)
    return [(metrics.confusion_matrix(y, score >= t) * [[0, alarm], [miss, 0]]).sum()]


def two_histograms(shown):
    bars, *curves = re.split(r"\(([a-f])\)", shown.picture.description)
    counts = figures(bars)
    assert sum(counts[:4]) == sum(counts[4:]) == figures(shown.story)[0]
    y, score = np.repeat([1, 0], 4), np.tile(range(4), 2)
    fpr, tpr, _ = metrics.roc_curve(y, score, sample_weight=counts, drop_intermediate=False)
    curve = list(zip(fpr.round(6), tpr.round(6), strict=True))
    drawn = zip(curves[::2], curves[1::2], strict=True)
    return [letter for letter, text in drawn if points(text) == curve]


def rescaled_scores(shown):
    n, _, _, _, t, _ = figures(shown.story)
    name = re.search(r"by its ([\w ]+)", shown.story)[1]
    powers = {"square": 2, "cube": 3, "square root": 1 / 2, "cube root": 1 / 3}
    before = np.linspace(0, 1, int(n))
    y, after = np.random.default_rng(0).random(int(n)) < before, before ** powers[name]
    same = metrics.roc_auc_score(y, before) == metrics.roc_auc_score(y, after)
    way = {1: "more patients", -1: "fewer patients"}[np.sign(sum(after >= t) - sum(before >= t))]
    return letters(shown, lambda text: ("stays the same" in text) == same and way in text)


def low_auc(shown):
    auc, _ = figures(shown.story)
    # One sick patient, who beats that share of a hundred healthy ones.
    y, score = np.arange(101) == round(100 * auc), np.arange(101)
    assert np.isclose(metrics.roc_auc_score(y, score), auc)
    return [metrics.roc_auc_score(y, -score)]


def new_prevalence(shown):
    sick, healthy, tp, fp, percent = figures(shown.story)
    counts = np.array([tp, sick - tp, fp, healthy - fp])
    weights = counts * np.repeat([percent / sick, (100 - percent) / healthy], 2)
    return [metrics.precision_score([1, 1, 0, 0], [1, 0, 1, 0], sample_weight=weights)]


def threshold_for_costs(shown):
    percent, alarm, miss = figures(shown.story)
    chance = np.linspace(0, 1, 20_001)
    people = stats.expon.pdf(chance, scale=percent / 100)
    # What flagging everybody from each threshold upwards saves, against flagging nobody.
    saved = np.cumsum((people * (chance * miss - (1 - chance) * alarm))[::-1])[::-1]
    return [chance[saved.argmax()]]


def under_a_budget(shown):
    sick, healthy, budget = figures(shown.story)
    marks = points(shown.picture.description)
    return [max(tpr * sick for fpr, tpr in marks if fpr * healthy <= budget)]


def models(shown):
    """The AUC in the legend, the FPRs and the TPRs of each model."""
    texts = shown.picture.description.split("Model ")[1:]
    return [(figures(text)[0], *np.array(points(text)).T) for text in texts]


def crossing_curves(shown):
    _, healthy, percent = figures(shown.story)
    alarms = np.arange(healthy + 1)
    found = np.maximum(*(np.interp(alarms / healthy, fpr, tpr) for _, fpr, tpr in models(shown)))
    return [alarms[found >= percent / 100 - 1e-9].min()]


def short_report(shown):
    flaws = ("from the test set", "model.predict(", "best F1 on the test set", "straight lines")
    return letters(shown, lambda text: any(flaw in text for flaw in flaws))


def two_models(shown):
    a, b, _, margin, error = figures(shown.story)
    p = 2 * stats.norm.sf((b - a) / error)
    assert not 0.01 < p < 0.1, "too close to call"
    assert 0 < b - a < margin and error < 2**0.5 * margin / 1.96, "the trap is missing"
    return letters(shown, lambda text: ("leaves out zero" if p < 0.05 else "includes zero") in text)


def hidden_class(shown):
    (macro,), known = figures(shown.story), figures(" ".join(shown.table[2]))
    return [optimize.brentq(lambda auc: np.mean([*known, auc]) - macro, 0, 1)]


def two_groups(shown):
    rows = {heading: map(int, cells) for heading, *cells in shown.table[1:]}
    a, b = (
        metrics.recall_score([1, 1], [1, 0], sample_weight=[found, sick - found])
        for sick, found in zip(rows["Sick"], rows["Sick and flagged"], strict=True)
    )
    return [a - b]


def equal_precision(shown):
    a, b, tpr, fpr = np.array(figures(shown.story)[1:]) / 100

    def precision(prevalence, fpr):
        return prevalence * tpr / (prevalence * tpr + (1 - prevalence) * fpr)

    return [optimize.brentq(lambda other: precision(b, other) - precision(a, fpr), 0, 1)]


def worth_using(shown):
    n, sick, percent, tp, fp = figures(shown.story)
    model, *without = (
        (found - alarms * percent / (100 - percent)) / n
        for found, alarms in [(tp, fp), (sick, n - sick), (0, 0)]
    )
    return [model - max(without)]


def leaking_step(shown):
    leaks = ("then split", "about this loan", "before the split", "of the test rows")
    return letters(shown, lambda text: any(leak in text for leak in leaks))


def corrected_probability(shown):
    real, trained, score = np.array(figures(shown.story)) / [100, 100, 1]
    # Each training row that refused stands for this many customers who did.
    weight = optimize.brentq(lambda w: trained / (trained + w * (1 - trained)) - real, 1, 100)
    return [metrics.precision_score([1, 0], [1, 1], sample_weight=[score, weight * (1 - score)])]
