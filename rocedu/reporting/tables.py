"""A report's numbers as text, alone and in tables, with the language's decimal mark."""

import math
from collections.abc import Sequence
from string import ascii_uppercase
from typing import Any

from rocedu.delong import Interval
from rocedu.formatting import SMALL_SHARE, decimal_marks, share, threshold_text
from rocedu.i18n import _, whole
from rocedu.reporting.arguments import Options
from rocedu.reporting.layout import ARROW, Table
from rocedu.reporting.measuring import Model, OperatingPoint

Models = dict[Any, Model]
Columns = list[tuple[str, list[str]]]


def number(value: float, decimals: int = 2) -> str:
    if math.isnan(value):
        return "-"
    return decimal_marks(("-" if value < 0 else "") + share(abs(value), decimals))


def general(value: float, digits: int = 6) -> str:
    return decimal_marks(f"{float(value):.{digits}g}")


def ends(interval: Interval, decimals: int) -> str:
    low, high = (number(end, decimals) for end in interval)
    return _("{low} to {high}").format(low=low, high=high)


def estimate(value: float, interval: Interval | None, decimals: int = 2) -> str:
    if not interval:
        return number(value, decimals)
    if 0 < interval.high - interval.low < 2 * 10**-decimals:  # Its ends would look equal.
        decimals += 1
    if 0 < interval.low < SMALL_SHARE:  # The low end gets a third decimal, so the others do too.
        decimals = max(decimals, 3)
    return f"{number(value, decimals)}\n({ends(interval, decimals)})"


def threshold(model: Model, key: str) -> str:
    """The caller's own threshold as it was typed, and any other in few digits."""
    point = model.points[key]
    t = point.threshold
    if key == "threshold" and isinstance(t, int | float):
        return decimal_marks(str(t))
    if t == math.inf:
        return _("above all")
    short = threshold_text(model.counts, t)
    if point.where_chosen:  # It must also flag the same cases where it was chosen.
        texts = [threshold_text(model.counts_where_chosen, t), short]
        both = (model.counts, model.counts_where_chosen)
        same = (text for text in texts if all(c.row(float(text)) == c.row(t) for c in both))
        short = next(same, str(t))
    return decimal_marks(short)


def criterion(key: str, options: Options) -> str:
    return {
        "threshold": _("Your threshold"),
        "best_f1": _("Best F1"),
        "youden": _("Youden's J"),
        "nearest_corner": _("Nearest the corner"),
        "min_recall": _("Recall at least {recall}").format(recall=general(options.recall)),
        "safe_recall": _("Safe for recall {recall}").format(recall=general(options.recall)),
        "max_fpr": _("FPR at most {fpr}").format(fpr=general(options.max_fpr or 0)),
        "least_cost": _("Least cost"),
        "cost_formula": _("Cost formula"),
    }[key]


def letters(model: Model) -> dict[str, str]:
    """Each point's letter. Criteria that flag the same cases share one, and so one mark."""
    counted = {key: (point.tp, point.fp) for key, point in model.points.items()}
    by_counts = dict(zip(dict.fromkeys(counted.values()), ascii_uppercase, strict=False))
    return {key: by_counts[counts] for key, counts in counted.items()}


def of_models(models: Models) -> Table:
    return Table(
        [
            (_("model"), [str(name) for name in models]),
            ("AUC", [estimate(m.auc, m.auc_interval, 3) for m in models.values()]),
            ("AP", [estimate(m.ap, m.ap_interval, 3) for m in models.values()]),
        ]
    )


def counts_of_criteria(model: Model, options: Options) -> Table:
    return Table(
        [
            (_("criterion"), [criterion(key, options) for key in model.points]),
            (_("point"), list(letters(model).values())),
            (_("threshold"), [threshold(model, key) for key in model.points]),
            *_counts(list(model.points.values())),
        ]
    )


def rates_of_criteria(model: Model, options: Options) -> Table:
    """A chosen threshold's cells lead from where it was chosen to other cases."""
    columns = [(_("criterion"), [criterion(key, options) for key in model.points])]
    for name, heading in _headings(options).items():
        cells = [
            f" {ARROW} ".join(_value(stage, name) for stage in _stages(point))
            for point in model.points.values()
        ]
        columns += [] if name == "fpr" else [(heading, cells)]
    return Table(columns)


def of_point(models: Models, key: str, options: Options) -> list[Table]:
    """The counts and then the rates of one criterion, for the models that have it."""
    having = {name: model for name, model in models.items() if key in model.points}
    points = [model.points[key] for model in having.values()]
    counts = [(_("threshold"), [threshold(m, key) for m in having.values()]), *_counts(points)]
    if None not in models:
        counts.insert(0, (_("model"), [str(name) for name in having]))
    labels, rows = [], []
    for name, point in zip(having, points, strict=True):
        if point.where_chosen:
            cases = [_("first cases"), _("test cases")]
        elif point.expected:
            cases = [_("these cases"), _("new cases (expected)")]
        else:
            cases = [_("test cases") if having[name].is_tested else _("these cases")]
        labels += [text if name is None else f"{name}: {text}" for text in cases]
        # Where a threshold was chosen, an interval would be as optimistic as its rate.
        # And the safe threshold has its one-sided promise, which two sides would seem to deny.
        is_promised = key == "safe_recall" and not point.where_chosen
        *chosen, last = _stages(point)
        rows += [*((stage, False) for stage in chosen), (last, not is_promised)]
    rates = [
        (heading, [_value(stage, name, with_interval) for stage, with_interval in rows])
        for name, heading in _headings(options).items()
    ]
    return [Table(counts), Table([(_("measured on"), labels), *rates])]


def of_groups(model: Model, options: Options) -> Table:
    groups, headings = model.groups.values(), _headings(options)
    names = [f"{label} *" if g.too_small else str(label) for label, g in model.groups.items()]
    return Table(
        [
            (_("group"), names),
            (_("positives"), [whole(group.positives) for group in groups]),
            (_("negatives"), [whole(group.negatives) for group in groups]),
            ("AUC", [estimate(group.auc, group.auc_interval, 3) for group in groups]),
            *(
                (headings[name], [_value(group.point, name, True) for group in groups])
                for name in ("recall", "fpr", "precision")
            ),
        ]
    )


def _stages(point: OperatingPoint) -> list[OperatingPoint]:
    """What a threshold did where it was chosen, if it was, and then what to rely on."""
    return [stage for stage in (point.where_chosen, point, point.expected) if stage]


def _headings(options: Options) -> dict[str, str]:
    headings = {
        "recall": _("recall"),
        "fpr": "FPR",
        "specificity": _("specificity"),
        "precision": _("precision"),
        "npv": _("NPV"),
        "f1": "F1",
    }
    return headings | {"cost": _("cost")} if options.costs else headings


def _value(point: OperatingPoint, name: str, with_interval: bool = False) -> str:
    value = getattr(point, name)
    if name == "cost":
        return whole(value) if 100 <= value < 1e12 else general(value, 3)
    return estimate(value, getattr(point, f"{name}_interval", None) if with_interval else None)


def _counts(points: Sequence[OperatingPoint]) -> Columns:
    return [(n.upper(), [whole(getattr(p, n)) for p in points]) for n in ("tp", "fp", "fn", "tn")]
