"""A report's tables as rows of plain values."""

import math
from typing import Any

from rocedu.i18n import _
from rocedu.reporting.evidence import Difference
from rocedu.reporting.measuring import Model, OperatingPoint

Record = dict[str, Any]

_COUNTS = ("threshold", "tp", "fp", "fn", "tn")
_RATES = ("recall", "fpr", "specificity", "precision", "npv", "f1", "cost")
_OF_A_BIN = ("low", "high", "cases", "positives", "mean_probability", "share", "miscalibrated")
_WITH_INTERVAL = (*_RATES[:5], "auc", "ap", "slope", "intercept", "share")


def of(table: str, models: dict[Any, Model], differences: dict[Any, Difference]) -> list[Record]:
    found = []
    for name, model in models.items():
        tables = _tables(model, differences.get(name))
        if table not in tables:
            message = _("There is no table {table!r}. Choose from: {tables}.")
            raise ValueError(message.format(table=table, tables=", ".join(tables)))
        named = {} if name is None else {"model": _plain(name)}
        found += [named | record for record in tables[table]]
    return found


def _tables(model: Model, difference: Difference | None) -> dict[str, list[Record]]:
    bins = model.calibration.bins if model.calibration else []
    return {
        "models": [
            _columns(model.counts, "positives", "negatives")
            | _columns(model, "auc", "ap", "brier")
            | _columns(model.calibration, "slope", "intercept")
        ],
        "points": [{"criterion": key} | _point(point) for key, point in model.points.items()],
        "groups": [
            {"group": _plain(label)}
            | _columns(group, "positives", "negatives", "too_small", "auc")
            | _columns(group.point, *_COUNTS, *_RATES)
            for label, group in model.groups.items()
        ],
        "comparisons": [_difference(difference)] if difference else [],
        "calibration": [_columns(one, *_OF_A_BIN) for one in bins],
    }


def _point(point: OperatingPoint) -> Record:
    return (
        _columns(point, *_COUNTS, *_RATES)
        | _columns(point.expected, *_RATES, prefix="expected_")
        | _columns(point.where_chosen, *_RATES, prefix="where_chosen_")
    )


def _difference(found: Difference) -> Record:
    return {
        "difference": found.delong.difference,
        "difference_low": found.interval.low,
        "difference_high": found.interval.high,
        "p_value": found.p_value,
    }


def _columns(source: object, *names: str, prefix: str = "") -> Record:
    """Those attributes, each with the ends of its interval. What is missing is NaN."""
    columns = {}
    for name in names:
        value = getattr(source, name, None)
        columns[prefix + name] = math.nan if value is None else value
        if name in _WITH_INTERVAL:
            low, high = getattr(source, f"{name}_interval", None) or (math.nan, math.nan)
            columns |= {f"{prefix}{name}_low": low, f"{prefix}{name}_high": high}
    return columns


def _plain(label: object) -> object:
    return label if isinstance(label, str | int | float) else str(label)
