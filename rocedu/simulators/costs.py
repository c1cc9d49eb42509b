"""The threshold as a decision about costs."""

from decimal import Decimal

import numpy as np
from ipywidgets import Widget
from numpy.typing import ArrayLike

from rocedu import criteria, style
from rocedu.counting import Counts
from rocedu.data import load_simulated
from rocedu.i18n import _, whole
from rocedu.simulators.kit import parts
from rocedu.simulators.kit.panel import Panel, obstacles
from rocedu.simulators.kit.scores import (
    ScoreAxis,
    counted,
    round_step,
    threshold_of,
    within_0_and_1,
    written,
)
from rocedu.simulators.kit.shapes import Marks, Path, Shape, Text
from rocedu.simulators.kit.widget import Control, Frame, Simulator

COST, ROC = Panel(66, 36, 334, 200), Panel(464, 36, 200, 200)
RATIOS = (0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50, 70, 100)
COLUMNS = [(380, 100), (490, 100), (574, 76), (660, 78)]
TOP, PITCH = 312, 19
MARKERS = ("P", "s", "D", "v", "X")

# A way to choose: its name, the threshold as a number and in writing, and the row that it flags.
Choice = tuple[str, float, str, int]


def costs(y: ArrayLike | None = None, score: ArrayLike | None = None) -> Widget:
    """Change what a miss costs: the cost curve, its minimum, and where other rules would cut.

    Without arguments it shows the 600 simulated scores. The formula's threshold and 0.5 are
    shown only for scores within 0 to 1.
    """
    counts = counted(y, score, load_simulated)
    axis, probabilities = ScoreAxis.of(counts), within_0_and_1(counts)
    cheapest = {ratio: criteria.least_cost(counts, 1, ratio) for ratio in RATIOS}
    rivals = [
        _choice(counts, _("Best F1"), criteria.best_f1(counts)),
        _choice(counts, _("Youden's J"), criteria.youden(counts)),
        _choice(counts, _("Nearest the top-left corner"), criteria.nearest_corner(counts)),
    ]
    if probabilities:
        rivals.append((_("The usual 0.5"), 0.5, "0.50", counts.row(0.5)))
    rows, places = _outline(counts, axis, [*cheapest.values(), *(row for *_rest, row in rivals)])
    roc = parts.roc_plot(ROC, counts)
    in_roc = obstacles(roc)

    def draw(ratio: float) -> Frame:
        choices = [_choice(counts, _("Least cost"), cheapest[ratio]), *rivals]
        if probabilities:
            t = 1 / (1 + ratio)
            name = _("The formula, 1 / (1 + {ratio})").format(ratio=f"{ratio:g}")
            choices.append((name, t, f"{t:.3g}".ljust(4, "0"), counts.row(t)))
        names, thresholds, labels, chosen = zip(*choices, strict=True)
        fp, fn = counts.fp[list(chosen)], counts.positives - counts.tp[list(chosen)]
        totals = fp + ratio * fn

        # The far ends of the curve can be a hundred times its minimum, and would flatten it.
        step = round_step(Decimal(max(1.1 * totals.max(), 2 * totals[0], 2.5)), 5)
        ticks = range(int(max(1.1 * totals.max(), 2 * totals[0], 2.5) / float(step)) + 2)
        top = ticks[-1] * float(step)
        alarms = counts.fp[rows] / top
        total = alarms + ratio * (counts.positives - counts.tp[rows]) / top
        lower, upper = (COST.at(places, np.minimum(part, 1)) for part in (alarms, total))
        on_cost = COST.at(axis.place(thresholds), totals / top)
        on_roc = ROC.at(fp / counts.negatives, 1 - fn / counts.positives)
        line = Path(_below_top(upper, total), style.INK, 2)
        marks = _marks(on_cost)
        shapes = [
            *COST.y_ticks([(i / ticks[-1], _amount(i * float(step))) for i in ticks]),
            parts.shade(COST, lower, style.HEALTHY, 0.3),
            Path(np.r_[upper, lower[::-1]], fill=style.SICK, opacity=0.3),
            line,
            *([Path(COST.at(axis.place(t), [0, 1]), style.INK, 1, True)] if probabilities else []),
            *COST.callout(on_cost[0], _("least cost"), obstacles([line, *marks])),
            *marks,
            *ROC.callout(on_roc[0], _("least cost"), np.r_[in_roc, obstacles(_marks(on_roc))]),
            *_marks(on_roc),
            *(Text(40, TOP + PITCH * i, name, room=236) for i, name in enumerate(names)),
        ]
        cells = zip(labels, map(whole, fp), map(whole, fn), map(_amount, totals), strict=True)
        shapes += parts.table(COLUMNS, TOP, PITCH, list(cells))
        return Frame(shapes, _sentence(ratio, choices, totals, probabilities))

    headings = [_("Threshold"), _("False alarms"), _("Misses"), _("Total cost")]
    keys = np.array([(24, TOP + PITCH * i) for i in range(len(rivals) + 1 + probabilities)])
    backdrop = [
        *parts.class_label(COST.left, 20, False, _("Cost of false alarms"), 170),
        *parts.class_label(COST.left + 180, 20, True, _("Cost of misses"), 160),
        *COST.x_axis(_("Threshold"), axis.ticks()),
        COST.y_label(_("Total cost, in false alarms"), 52),
        *roc,
        *parts.table(COLUMNS, TOP - 21, 0, [headings], style.MUTED),
        parts.band(12, 668, TOP, PITCH),
        Marks(keys[0], fill=style.HIGHLIGHT, stroke=style.INK, radius=6),
        Marks(keys[0], radius=2.5),
        *_marks(keys),
    ]
    control = Control(_("A miss costs (false alarms)"), {r: f"{r:g}" for r in RATIOS}, 1)
    return Simulator([control], backdrop, draw, TOP + PITCH * len(keys))


def _choice(counts: Counts, name: str, row: int) -> Choice:
    label = written(threshold_of(counts, row)) if row else _("flag nobody")
    return name, float(counts.thresholds[row]), label, row


def _outline(counts: Counts, axis: ScoreAxis, needed: list[int]) -> tuple[np.ndarray, np.ndarray]:
    """Enough rows to draw the cost curve from right to left, and where on the axis each goes."""
    places = axis.place(counts.thresholds)
    sampled = np.searchsorted(-places, -np.linspace(0, 1, 85))
    rows = np.unique(np.r_[0, sampled - 1, needed, len(places) - 1].clip(0))
    # A row's cost holds as far down as the next score. Steps too narrow to see become slopes.
    ends = np.r_[places[1:], 0][rows]
    wide = places[rows] - ends > 1 / 170
    keep = np.c_[np.ones_like(wide), wide].ravel()
    return np.repeat(rows, 2)[keep], np.c_[places[rows], ends].ravel()[keep]


def _below_top(points: np.ndarray, heights: np.ndarray) -> np.ndarray:
    """The line from where it enters the panel to where it leaves."""
    inside = np.flatnonzero(heights <= 1)
    return points[max(0, inside[0] - 1) : inside[-1] + 2]


def _marks(points: np.ndarray) -> list[Shape]:
    """The markers of all choices but the first. They are hollow, as they often coincide."""
    return [
        Marks(point, marker, None, colour)
        for point, marker, colour in zip(
            points[1:], MARKERS, (*style.CURVES[1:], style.MUTED, style.INK), strict=False
        )
    ]


def _amount(cost: float) -> str:
    return whole(cost) if cost >= 1000 else f"{round(cost, 1):g}"


def _sentence(ratio: float, choices: list[Choice], totals: np.ndarray, probabilities: bool) -> str:
    _name, _t, label, row = choices[0]
    if row:
        best = _(
            "When a miss costs {ratio} and a false alarm 1, the cheapest threshold is {t}, at a "
            "total cost of {cost}."
        )
    else:
        best = _(
            "When a miss costs {ratio} and a false alarm 1, it is cheapest to flag nobody, at a "
            "total cost of {cost}."
        )
    if probabilities:
        rest = _(
            "The formula's threshold, {t} (dashed), costs {cost}, and the usual 0.5 costs {usual}."
        ).format(t=choices[-1][2], cost=_amount(totals[-1]), usual=_amount(totals[-2]))
    else:
        rest = _("The formula needs probabilities, and these scores are not within 0 to 1.")
    return f"{best.format(ratio=f'{ratio:g}', t=label, cost=_amount(totals[0]))} {rest}"
