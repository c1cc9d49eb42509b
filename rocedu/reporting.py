"""One figure and one table on any model's scores, with a warning where they look wrong."""

import math
import numbers
from dataclasses import dataclass
from decimal import ROUND_FLOOR, Context
from string import ascii_uppercase
from textwrap import fill

import numpy as np
from IPython import get_ipython
from IPython.display import display
from matplotlib import pyplot as plt
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from rocedu import criteria, delong, markup, style
from rocedu.counting import Counts, count
from rocedu.i18n import _, whole
from rocedu.plots.axes import mark, panels
from rocedu.plots.curves import precision_recall_plot, staircase

LEVEL = 0.95
WANTED_RECALL = 0.9
ENOUGH_CASES = 30
TERMINAL_WIDTH = 80

Note = tuple[str, str]  # An opening in bold, and the rest.


@dataclass(frozen=True)
class _Choice:
    criterion: str
    threshold: float
    row: int


def report(
    y: ArrayLike, score: ArrayLike, cost_fp: float | None = None, cost_fn: float | None = None
) -> None:
    """Show both curves, AUC with its interval, AP, and the threshold that each criterion chooses.

    Give the costs of a false alarm and of a miss to see the cheapest threshold too. Outside a
    notebook the table is printed, and the figure is left open for `plt.show` or `plt.savefig`.
    """
    costs = _checked_costs(cost_fp, cost_fn)
    counts = count(y, score)
    enough = min(counts.positives, counts.negatives) >= delong.FEWEST_CASES
    interval = delong.interval(counts, LEVEL) if enough else None
    choices = _choices(counts, costs)
    # Criteria that agree share one letter, and so one mark on each curve.
    letters = dict(zip(dict.fromkeys(c.row for c in choices), ascii_uppercase, strict=False))

    figure = _figure(y, score, counts, letters)
    warnings = _warnings(counts, interval)
    above = warnings + _summary(counts, interval)
    table = _table(counts, choices, letters, costs)
    reminder = _(
        "A threshold chosen on these cases flatters itself. Confirm it on other data before "
        "you use it or quote its counts."
    )
    if costs and _like_probabilities(counts):
        reminder += " " + _("The cost formula holds only for calibrated probabilities.")
    lines = [fill(f"{lead} {text}", TERMINAL_WIDTH) for lead, text in above]
    plain = "\n".join([*lines, "", markup.plain_table(*table), "", fill(reminder, TERMINAL_WIDTH)])
    if not hasattr(get_ipython(), "kernel"):
        print(plain)
        return
    html = "".join(markup.paragraph(text, lead) for lead, text in above)
    html += markup.table(*table) + markup.paragraph(reminder)
    card = markup.card(html, style.SICK if warnings else style.RULE)
    display(figure)
    plt.close(figure)  # Or the notebook would show it again when the cell ends.
    display({"text/html": card, "text/plain": plain}, raw=True)


def _checked_costs(cost_fp: object, cost_fn: object) -> tuple[float, float] | None:
    if cost_fp is None and cost_fn is None:
        return None
    given = [float(cost) for cost in (cost_fp, cost_fn) if isinstance(cost, numbers.Real)]
    if len(given) < 2 or not all(0 < cost < math.inf for cost in given):
        raise ValueError(
            _(
                "cost_fp is {cost_fp!r} and cost_fn is {cost_fn!r}. Pass both as positive numbers, "
                "as in cost_fp=1, cost_fn=10, or pass neither."
            ).format(cost_fp=cost_fp, cost_fn=cost_fn)
        )
    return given[0], given[1]


def _choices(counts: Counts, costs: tuple[float, float] | None) -> list[_Choice]:
    with_recall = _("Recall at least {recall}").format(recall=WANTED_RECALL)
    rows = {
        _("Best F1"): criteria.best_f1(counts),
        _("Youden's J"): criteria.youden(counts),
        _("Nearest the corner"): criteria.nearest_corner(counts),
        with_recall: criteria.most_precise_with_recall(counts, WANTED_RECALL),
    }
    if costs:
        rows[_("Least cost")] = criteria.least_cost(counts, *costs)
    choices = [_Choice(name, float(counts.thresholds[row]), row) for name, row in rows.items()]
    if costs and _like_probabilities(counts):
        formula = costs[0] / sum(costs)
        choices.append(_Choice(_("Cost formula"), formula, counts.row(formula)))
    return choices


def _like_probabilities(counts: Counts) -> bool:
    return counts.thresholds[-1] >= 0 and counts.thresholds[1] <= 1


def _warnings(counts: Counts, interval: delong.Interval | None) -> list[Note]:
    notes = []
    distinct = len(counts.thresholds) - 1
    if distinct == 1:
        text = _("They rank nobody. Check that you passed the model's scores.")
        notes.append((_("All scores are equal."), text))
    elif distinct == 2:
        text = _(
            "With only two values, the curves show one threshold. Pass predict_proba(X)[:, 1] "
            "or decision_function(X), never predict(X)."
        )
        notes.append((_("The scores look like hard labels."), text))
    # A little under 0.5 is what a useless model gives half the time.
    if counts.auc < 0.4 or (interval and interval.high < 0.5):
        text = _(
            "Negatives tend to score above positives: read backwards, AUC would be {auc:.3f}. "
            "Check which class is 1, and which column of predict_proba you took."
        )
        notes.append((_("The scores look reversed."), text.format(auc=1 - counts.auc)))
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
        notes.append((_("Too few positives.") if few_positives else _("Too few negatives."), text))
    if interval and interval.low == interval.high:
        notes.append((_("Do not trust the interval."), delong.no_width_warning()))
    return notes


def _summary(counts: Counts, interval: delong.Interval | None) -> list[Note]:
    if interval:
        spread = _("({level:.0%} interval: {low:.3f} to {high:.3f}). No skill gives 0.5.").format(
            level=LEVEL, low=interval.low, high=interval.high
        )
    else:
        spread = _("(no interval: that needs at least 2 cases of each class).")
    floor = _("against a prevalence of {prevalence:.3g} ({positives} of {cases} cases).").format(
        prevalence=counts.prevalence,
        positives=whole(counts.positives),
        cases=whole(counts.positives + counts.negatives),
    )
    return [(f"AUC {counts.auc:.3f}", spread), (f"AP {counts.ap:.3f}", floor)]


def _table(
    counts: Counts,
    choices: list[_Choice],
    letters: dict[int, str],
    costs: tuple[float, float] | None,
) -> tuple[list[str], list[list[str]]]:
    rows = [choice.row for choice in choices]
    columns = {
        _("criterion"): [choice.criterion for choice in choices],
        _("point"): [letters[row] for row in rows],
        _("threshold"): [_written(counts, choice) for choice in choices],
        "TP": [whole(n) for n in counts.tp[rows]],
        "FP": [whole(n) for n in counts.fp[rows]],
        "FN": [whole(n) for n in counts.fn[rows]],
        "TN": [whole(n) for n in counts.tn[rows]],
        _("recall"): [f"{share:.2f}" for share in counts.tpr[rows]],
        _("precision"): [f"{counts.precision[row]:.2f}" if row else "-" for row in rows],
    }
    if costs:
        totals = criteria.costs(counts, *costs)[rows]
        columns[_("cost")] = [whole(cost) if cost >= 1000 else f"{cost:.4g}" for cost in totals]
    return list(columns), [list(cells) for cells in zip(*columns.values(), strict=True)]


def _written(counts: Counts, choice: _Choice) -> str:
    """The threshold in few digits, but enough that typing it in flags the very same cases."""
    if math.isinf(choice.threshold):
        return _("above all")
    exact = repr(choice.threshold)
    shortened = (float(Context(n, ROUND_FLOOR).create_decimal(exact)) for n in range(3, 18))
    return repr(next(t for t in shortened if counts.row(t) == choice.row)).removesuffix(".0")


def _figure(y: ArrayLike, score: ArrayLike, counts: Counts, letters: dict[int, str]) -> Figure:
    roc, pr = panels(2)
    staircase(y, score, roc).set_title(_("ROC curve"))
    precision_recall_plot(y, score, pr).set_title(_("Precision-recall curve"))
    _letter(roc, counts.fpr, counts.tpr, letters)
    # Where nobody is flagged there is no precision to mark.
    _letter(pr, counts.tpr, counts.precision, {row: a for row, a in letters.items() if row})
    return plt.gcf()


def _letter(ax: Axes, x: np.ndarray, y: np.ndarray, letters: dict[int, str]) -> None:
    """Mark points of a curve, each letter in the clearest spot near its point."""
    reach, points_per_unit = 0.1, 210
    curve = x + 1j * y  # Complex numbers make distances short to write.
    taken = [curve[row] for row in letters]
    around = np.outer([reach, 1.7 * reach], np.exp(2j * np.pi * np.arange(16) / 16)).ravel()
    path = next(line.get_path() for line in ax.lines if line.get_gid() == "curve")
    drawn = np.asarray(path.vertices) @ [1, 1j]
    length = np.r_[0, np.cumsum(abs(np.diff(drawn)))]
    line = np.interp(np.linspace(0, length[-1], 200), length, drawn)
    for row, letter in letters.items():
        spots = curve[row] + around
        spots = spots[(abs(spots.real - 0.5) < 0.48) & (abs(spots.imag - 0.5) < 0.48)]
        from_marks = abs(spots[:, None] - taken).min(axis=1)
        from_line = abs(spots[:, None] - line).min(axis=1)
        room = 3 * np.minimum(from_marks, reach) + np.minimum(from_line, reach)
        best = spots[np.argmax(room - 0.3 * abs(spots - curve[row]))]
        taken.append(best)
        offset = (best - curve[row]) * points_per_unit
        mark(ax, x[row], y[row], letter, (offset.real, offset.imag))
