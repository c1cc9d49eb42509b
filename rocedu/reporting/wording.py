"""A report's numbers as notes and tables."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from string import ascii_uppercase
from typing import Any

from rocedu import criteria
from rocedu.delong import Comparison, Interval
from rocedu.formatting import SMALL_SHARE, percent, share, threshold_text
from rocedu.i18n import _, whole
from rocedu.reporting.arguments import Options
from rocedu.reporting.layout import Block, Note, Table
from rocedu.reporting.measuring import ENOUGH_CASES, USUAL_RECALL, Model, OperatingPoint

Models = dict[Any, Model]


def warnings(models: Models) -> list[Note]:
    """Signs that the wrong thing was passed, or that the numbers cannot be trusted."""
    notes = [
        Note(text, _of(name, lead))
        for name, model in models.items()
        for lead, text in _suspicions(model)
    ]
    counts = next(iter(models.values())).counts
    if min(counts.positives, counts.negatives) < ENOUGH_CASES:
        few_positives = counts.positives < ENOUGH_CASES
        text = _(
            "The classes hold {positives} positive and {negatives} negative cases. With fewer than "
            "{enough} in either, one case moves the curves, and the interval can be too narrow."
        ).format(
            positives=whole(counts.positives),
            negatives=whole(counts.negatives),
            enough=ENOUGH_CASES,
        )
        notes += [Note(text, _("Too few positives.") if few_positives else _("Too few negatives."))]
    return notes


def _suspicions(model: Model) -> Iterator[tuple[str, str]]:
    distinct, interval = len(model.counts.thresholds) - 1, model.auc_interval
    if distinct == 1:
        text = _("They rank nobody. Check that you passed the model's scores.")
        yield _("All scores are equal."), text
    elif distinct == 2:
        text = _(
            "With only two values, the curves show one threshold. Pass predict_proba(X)[:, 1] "
            "or decision_function(X), never predict(X)."
        )
        yield _("The scores look like hard labels."), text
    # A little under 0.5 is what a useless model gives half the time.
    if model.auc < 0.4 or (interval and interval.high < 0.5):
        text = _(
            "Negatives tend to score above positives: read backwards, AUC would be {auc:.3f}. "
            "Check which class is 1, and which column of predict_proba you took."
        )
        yield _("The scores look reversed."), text.format(auc=1 - model.auc)


def findings(models: Models, tests: dict[Any, Comparison], options: Options) -> list[Block]:
    """Everything that a report says below its warnings."""
    first, *others = models.values()
    blocks: list[Block] = []
    if options.prevalence is not None:
        text = _(
            "Precision, AP, cost and calibration are as they would be for {cases} cases of that "
            "population, if each class scores there as it does here. TP, FP, FN and TN are the "
            "cases that you passed, of which {own} are positive."
        ).format(cases=whole(_cases(first)), own=percent(first.counts.prevalence))
        odds = options.prevalence / (1 - options.prevalence)
        if first.counts.negatives * odds < min(ENOUGH_CASES, first.counts.positives):
            text += " " + _(
                "For so rare a class these are few negatives, so AP and the precision at high "
                "thresholds are likely to be too good."
            )
        lead = _("At a prevalence of {prevalence}.").format(
            prevalence=f"{float(options.prevalence):g}"
        )
        blocks.append(Note(text, lead))
    if others:
        blocks += _side_by_side(models, tests, options)
    else:
        blocks += [*_summary(first, options), *_criteria(first, options)]
    for key in options.asked or ([options.shared] if others else []):
        blocks += _point(models, key, options)
    for name, model in models.items():
        blocks += _groups(name, model, options) if model.groups else []
    for name, model in models.items():
        blocks += _probabilities(name, model, options)
    return blocks


def letters(model: Model) -> dict[str, str]:
    """Each point's letter. Criteria that flag the same cases share one, and so one mark."""
    counted = {key: (point.tp, point.fp) for key, point in model.points.items()}
    by_counts = dict(zip(dict.fromkeys(counted.values()), ascii_uppercase, strict=False))
    return {key: by_counts[counts] for key, counts in counted.items()}


def _summary(model: Model, options: Options) -> list[Note]:
    if interval := model.auc_interval:
        spread = _("(95% interval: {ends}). No skill gives 0.5.").format(ends=_ends(interval, 3))
    else:
        spread = _("(no interval: that needs at least 2 cases of each class).")
    floor = _("against a prevalence of {prevalence:.3g} ({positives} of {cases} cases).").format(
        prevalence=model.counts.prevalence,
        positives=whole(model.counts.positives),
        cases=whole(_cases(model)),
    )
    if options.prevalence is not None:
        floor = _("against a prevalence of {prevalence:.3g}.").format(prevalence=options.prevalence)
    if model.ap_interval:
        floor += " " + _("Its 95% interval is {ends}.").format(ends=_ends(model.ap_interval, 3))
    return [Note(spread, f"AUC {share(model.auc, 3)}"), Note(floor, f"AP {share(model.ap, 3)}")]


def _side_by_side(models: Models, tests: dict[Any, Comparison], options: Options) -> list[Block]:
    first, model = next(iter(models.items()))
    text = _(
        "{positives} of the {cases} cases are positive. No skill gives an AUC of 0.5 and an AP of "
        "{prevalence:.3g}. In brackets are 95% intervals."
    ).format(
        positives=whole(model.counts.positives),
        cases=whole(_cases(model)),
        prevalence=options.prevalence or model.counts.prevalence,
    )
    columns = [
        (_("model"), [str(name) for name in models]),
        ("AUC", [_estimate(m.auc, m.auc_interval, 3) for m in models.values()]),
        ("AP", [_estimate(m.ap, m.ap_interval, 3) for m in models.values()]),
    ]
    blocks: list[Block] = [Note(text), Table(columns)]
    for name, test in tests.items():
        low, high = test.interval
        if test.difference and low == high:
            verdict = _("The test finds no spread to measure: do not rely on it.")
        elif low <= 0 <= high:
            verdict = _("These cases cannot tell the two apart.")
        else:
            verdict = _("That is more than the luck of the draw would usually give.")
        text = _("AUC {difference} (95% interval: {low} to {high}), paired test {p}.").format(
            difference=_signed(test.difference),
            low=_signed(low),
            high=_signed(high),
            p="p < 0.001" if test.p_value < 0.001 else f"p = {share(test.p_value)}",
        )
        lead = _("{name} minus {first}:").format(name=name, first=first)
        blocks.append(Note(f"{text} {verdict}", lead))
    if len(tests) > 1:
        blocks.append(Note(_("Among many comparisons, one small p-value can still be luck.")))
    return blocks


def _criterion(key: str, options: Options) -> str:
    return {
        "threshold": _("Your threshold"),
        "best_f1": _("Best F1"),
        "youden": _("Youden's J"),
        "nearest_corner": _("Nearest the corner"),
        "min_recall": _("Recall at least {recall}").format(
            recall=f"{float(options.min_recall or USUAL_RECALL):g}"
        ),
        "max_fpr": _("FPR at most {fpr}").format(fpr=f"{float(options.max_fpr or 0):g}"),
        "least_cost": _("Least cost"),
        "cost_formula": _("Cost formula"),
    }[key]


def _criteria(model: Model, options: Options) -> list[Block]:
    points = list(model.points.values())
    columns = [
        (_("criterion"), [_criterion(key, options) for key in model.points]),
        (_("point"), list(letters(model).values())),
        (_("threshold"), [_threshold(model, key) for key in model.points]),
        *_counts(points),
        (_("recall"), [share(point.recall) for point in points]),
        (_("precision"), [_estimate(point.precision, None) for point in points]),
        *_costs(points),
    ]
    reminder = _(
        "A threshold chosen on these cases flatters itself. Confirm it on other data before "
        "you use it or quote its counts."
    )
    if "cost_formula" in model.points:
        reminder += " " + _("The cost formula holds only for calibrated probabilities.")
    return [Table(columns), Note(reminder)]


def _point(models: Models, key: str, options: Options) -> list[Block]:
    if key == "threshold":
        text = _("Its rates and their 95% intervals hold if it was not chosen on these cases.")
        if len(models) > 1:
            text += " " + _("It means the same for two models only if their scores share a scale.")
    else:
        text = _(
            "This threshold was chosen on the same cases that measure it, so expect it to do "
            "worse on new ones. The 95% intervals do not allow for that."
        )
    points = [model.points[key] for model in models.values()]
    columns = [
        *([(_("model"), [str(name) for name in models])] if len(models) > 1 else []),
        (_("threshold"), [_threshold(model, key) for model in models.values()]),
        *_counts(points),
        *_rates(points),
        *_costs(points),
    ]
    return [Note(text, f"{_criterion(key, options)}."), Table(columns)]


def _groups(name: object, model: Model, options: Options) -> list[Block]:
    groups = model.groups.values()
    text = _("All groups share one threshold, {threshold} ({criterion}).").format(
        threshold=_threshold(model, options.shared), criterion=_criterion(options.shared, options)
    )
    if options.shared != "threshold":
        text += " " + _("It was chosen on these same cases; pass threshold= to use your own.")
    points = [group.point for group in groups]
    columns = [
        (_("group"), [f"{label}{' *' * group.too_small}" for label, group in model.groups.items()]),
        (_("positives"), [whole(group.positives) for group in groups]),
        (_("negatives"), [whole(group.negatives) for group in groups]),
        ("AUC", [_estimate(group.auc, group.auc_interval, 3) for group in groups]),
        *_rates(points),
    ]
    text += " " + _("In brackets are 95% intervals.")
    blocks: list[Block] = [Note(text, _of(name, _("By group."))), Table(columns)]
    if any(group.too_small for group in groups):
        text = _(
            "With fewer than {enough} positives or negatives, a group's numbers can differ from "
            "the others' by luck alone, or hide a real gap."
        ).format(enough=ENOUGH_CASES)
        blocks.append(Note(text, "* " + _("Too small to tell.")))
    return blocks


def _probabilities(name: object, model: Model, options: Options) -> list[Note]:
    if model.brier is None:
        return []
    prevalence = options.prevalence or model.counts.prevalence
    text = _("(lower is better). Giving every case the prevalence would score {floor}.").format(
        floor=share(prevalence * (1 - prevalence), 3)
    )
    t, benefit, of_all = criteria.decision_curve(model.counts, prevalence)
    better = benefit > of_all.clip(min=0) + 1e-12
    runs = [list(run) for wins, run in groupby(range(len(t)), better.__getitem__) if wins]
    if runs:
        longest = max(runs, key=len)
        text += " " + _(
            "Read as probabilities, the scores give more net benefit than flagging everybody or "
            "nobody at thresholds from {low:g} to {high:g}."
        ).format(low=t[longest[0]], high=t[longest[-1]])
        row = model.counts.row(float(t[longest[0]]))
        if model.counts.tp[row] + model.counts.fp[row] < ENOUGH_CASES:
            text += " " + _(
                "Those thresholds flag fewer than {enough} cases, so that could be luck."
            ).format(enough=ENOUGH_CASES)
    else:
        text += " " + _(
            "Read as probabilities, the scores never give more net benefit than flagging "
            "everybody or nobody."
        )
    return [Note(text, _of(name, _("Brier score {brier}").format(brier=share(model.brier, 3))))]


Columns = list[tuple[str, list[str]]]


def _counts(points: Sequence[OperatingPoint]) -> Columns:
    return [(n.upper(), [whole(getattr(p, n)) for p in points]) for n in ("tp", "fp", "fn", "tn")]


def _rates(points: Sequence[OperatingPoint]) -> Columns:
    return [
        (_("recall"), [_estimate(p.recall, p.recall_interval) for p in points]),
        ("FPR", [_estimate(p.fpr, p.fpr_interval) for p in points]),
        (_("precision"), [_estimate(p.precision, p.precision_interval) for p in points]),
    ]


def _costs(points: Sequence[OperatingPoint]) -> Columns:
    costs = [point.cost for point in points if point.cost is not None]
    written = [whole(cost) if 1000 <= cost < 1e12 else f"{cost:.4g}" for cost in costs]
    return [(_("cost"), written)] if costs else []


def _threshold(model: Model, key: str) -> str:
    """The caller's own threshold as it was typed, and any other in few digits."""
    t, counts = model.points[key].threshold, model.counts
    if key == "threshold" and isinstance(t, int | float):
        return str(t)
    return _("above all") if t == math.inf else threshold_text(counts, t)


def _estimate(value: float, interval: Interval | None, decimals: int = 2) -> str:
    if math.isnan(value):
        return "-"
    if not interval:
        return share(value, decimals)
    if 0 < interval.high - interval.low < 2 * 10**-decimals:  # Its ends would look equal.
        decimals += 1
    if 0 < interval.low < SMALL_SHARE:  # The low end gets a third decimal, so the others do too.
        decimals = max(decimals, 3)
    return f"{share(value, decimals)}\n({_ends(interval, decimals)})"


def _ends(interval: Interval, decimals: int) -> str:
    low, high = (share(end, decimals) for end in interval)
    return _("{low} to {high}").format(low=low, high=high)


def _signed(difference: float) -> str:
    return ("-" if difference < 0 else "+") + share(abs(difference), 3)


def _cases(model: Model) -> int:
    return model.counts.positives + model.counts.negatives


def _of(name: object, lead: str) -> str:
    return lead if name is None else f"{name}: {lead}"
