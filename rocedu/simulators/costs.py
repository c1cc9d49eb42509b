"""The threshold as a decision about costs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from ipywidgets import Widget
from numpy.typing import ArrayLike

from rocedu import criteria, formatting, style
from rocedu.classes import ClassNames
from rocedu.counting import Counts
from rocedu.data import load_simulated
from rocedu.i18n import _, whole
from rocedu.simulators.kit import parts, scores
from rocedu.simulators.kit.panel import Panel, dot, obstacles
from rocedu.simulators.kit.shapes import Marks, Path, Shape, Text
from rocedu.simulators.kit.widget import Control, Frame, Row, Simulator

COST, ROC = Panel(66, 36, 288, 200), Panel(446, 36, 200, 200)
RATIOS = (0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50, 70, 100)
COLUMNS = [(392, 68), (438, 40), (478, 36), (526, 44)]
TOP, PITCH = 312, 19
LOOKS = list(zip("PsDvX", (*style.CURVES[1:], style.MUTED, style.INK), strict=True))
SAMPLES = 80


@dataclass(frozen=True)
class Choice:
    """A rule for choosing a threshold, and the errors that follow from it."""

    name: str
    t: float
    written: str
    fp: int
    fn: int

    def cost(self, ratio: float) -> float:
        return self.fp + ratio * self.fn


def costs(
    y: ArrayLike | None = None,
    score: ArrayLike | None = None,
    *,
    class_names: Sequence[str] | None = None,
) -> Widget:
    """Change what a miss costs: the cost curve, its minimum, and where other rules would cut.

    Without arguments it shows the 600 simulated scores. The formula's threshold and 0.5 are
    shown only for scores within 0 to 1.
    """
    counts = scores.counted(y, score, load_simulated)
    axis, probabilities = scores.ScoreAxis.of(counts), scores.within_0_and_1(counts)
    choices = _choices(counts)
    marked = [counts.row(choice.t) for ratio in RATIOS for choice in choices[ratio]]
    rows, places = _outline(counts, axis, marked)
    alarms, misses = counts.fp[rows], counts.fn[rows]
    roc = parts.roc_plot(ROC, counts)
    in_roc = obstacles(roc)

    def draw(ratio: float) -> Frame:
        chosen = choices[ratio]
        fp, fn, totals = np.transpose([(one.fp, one.fn, one.cost(ratio)) for one in chosen])
        # The far ends of the curve can be a hundred times its minimum, and would flatten it.
        top, grid = _cost_axis(max(1.1 * totals.max(), 2 * totals[0], 2.5))
        on_cost = COST.at(axis.place([one.t for one in chosen]), totals / top)
        on_roc = ROC.at(fp / counts.negatives, 1 - fn / counts.positives)
        stack = _stack(places, alarms / top, ratio * misses / top)
        if probabilities:
            stack.append(Path(COST.at(axis.place(chosen[-1].t), [0, 1]), style.INK, dashed=True))
        cells = [(c.written, whole(c.fp), whole(c.fn), _amount(c.cost(ratio))) for c in chosen]
        shapes = [
            *grid,
            *stack,
            *_marked(COST, on_cost, obstacles(stack)),
            *_marked(ROC, on_roc, in_roc),
            *(Text(174, TOP + PITCH * i, one.name, room=146) for i, one in enumerate(chosen)),
            *parts.table(COLUMNS, TOP, PITCH, cells),
        ]
        return Frame(shapes, _sentence(ratio, chosen, probabilities))

    headings = [_("Threshold"), "FP", "FN", _("Cost")]
    names = ClassNames.of(class_names)
    alarms_label = names.say(_("False alarms (FP, below)"), _("“{negative}” flagged (FP)"))
    misses_label = names.say(_("Misses (FN, on top)"), _("“{positive}” missed (FN)"))
    keys = np.array([(161, TOP + PITCH * i) for i in range(len(choices[1]))])
    backdrop = [
        *parts.class_label(14, 18, False, alarms_label, 180),
        *parts.class_label(204, 18, True, misses_label, 172),
        *COST.x_axis(_("Threshold"), axis.ticks()),
        COST.y_label(_("Total cost"), 52),
        *roc,
        *parts.table(COLUMNS, TOP - 21, 0, [headings], style.MUTED),
        parts.band(151, 529, TOP, PITCH),
        *dot(keys[0]),
        *_rivals(keys),
    ]
    control = Control(_("A miss costs (false alarms)"), {r: f"{r:g}" for r in RATIOS}, 1)
    height = TOP + PITCH * len(keys)
    tiles = [Row(0, 279, (0, 380, 680)), Row(279, height, (150, 530), is_numbers=True)]
    return Simulator([control], backdrop, draw, height, tiles)


def _choices(counts: Counts) -> dict[float, list[Choice]]:
    """For each cost of a miss: the cheapest threshold first, and any formula's last."""

    def at(name: str, t: float) -> Choice:
        row = counts.row(t)
        fp, fn = int(counts.fp[row]), counts.positives - int(counts.tp[row])
        written = formatting.threshold_text(counts, t) if math.isfinite(t) else _("flag nobody")
        return Choice(name, t, written, fp, fn)

    def best(name: str, row: int) -> Choice:
        return at(name, counts.thresholds[row])

    rivals = [
        best(_("Best F1"), criteria.best_f1(counts)),
        best(_("Youden's J"), criteria.youden(counts)),
        best(_("Nearest the corner"), criteria.nearest_corner(counts)),
    ]
    choices = {}
    for ratio in RATIOS:
        choices[ratio] = [best(_("Least cost"), criteria.least_cost(counts, 1, ratio)), *rivals]
        if scores.within_0_and_1(counts):
            choices[ratio] += [at(_("The usual 0.5"), 0.5), at(_("Cost formula"), 1 / (1 + ratio))]
    return choices


def _outline(
    counts: Counts, axis: scores.ScoreAxis, marked: list[int]
) -> tuple[np.ndarray, np.ndarray]:
    """Enough rows to draw the cost curve from right to left, and where on the axis each goes."""
    places = axis.place(counts.thresholds)
    sampled = np.searchsorted(-places, -np.linspace(0, 1, SAMPLES)) - 1
    rows = np.unique(np.r_[sampled.clip(0), marked, len(places) - 1])
    # A row's cost holds as far down as the next score. Steps too narrow to see become slopes.
    ends = np.r_[places[1:], 0][rows]
    wide = places[rows] - ends > 1 / SAMPLES
    keep = np.c_[np.ones_like(wide), wide].ravel()
    return np.repeat(rows, 2)[keep], np.c_[places[rows], ends].ravel()[keep]


def _cost_axis(highest: float) -> tuple[float, list[Shape]]:
    step = float(scores.round_step(highest, 5))
    steps = math.ceil(highest / step)
    return steps * step, COST.y_ticks([(i / steps, _amount(i * step)) for i in range(steps + 1)])


def _stack(places: np.ndarray, alarms: np.ndarray, misses: np.ndarray) -> list[Shape]:
    """The two costs, one on the other, under their sum from where it enters to where it leaves."""
    lower, upper = (COST.at(places, np.minimum(part, 1)) for part in (alarms, alarms + misses))
    inside = np.flatnonzero(alarms + misses <= 1)
    return [
        parts.shade(COST, lower, style.HEALTHY, 0.3),
        Path(np.r_[upper, lower[::-1]], fill=style.SICK, opacity=0.3),
        Path(upper[max(0, inside[0] - 1) : inside[-1] + 2], style.INK, 2),
    ]


def _marked(panel: Panel, points: np.ndarray, avoid: np.ndarray) -> list[Shape]:
    rivals = _rivals(points)
    return [*panel.callout(points[0], _("least cost"), np.r_[avoid, obstacles(rivals)]), *rivals]


def _rivals(points: np.ndarray) -> list[Shape]:
    """The markers of all choices but the first. They are hollow, as they often coincide."""
    return [
        Marks(point, marker, None, colour, radius=6)
        for point, (marker, colour) in zip(points[1:], LOOKS, strict=False)
    ]


def _amount(cost: float) -> str:
    return whole(cost) if cost >= 1000 else f"{round(cost, 1):g}"


def _sentence(ratio: float, chosen: list[Choice], probabilities: bool) -> str:
    least, *_others, usual, formula = chosen
    if math.isfinite(least.t):
        best = _(
            "When a miss costs {ratio} and a false alarm 1, the cheapest threshold is {t}, at a "
            "total cost of {cost}."
        )
    else:
        best = _(
            "When a miss costs {ratio} and a false alarm 1, it is cheapest to flag nobody, at a "
            "total cost of {cost}."
        )
    best = best.format(ratio=f"{ratio:g}", t=least.written, cost=_amount(least.cost(ratio)))
    if not probabilities:
        rest = _("The formula needs probabilities, and these scores are not within 0 to 1.")
    else:
        rest = _(
            "The usual 0.5 costs {usual}. The formula, which takes the scores for true "
            "probabilities, gives {t} (dashed) and costs {cost}."
        ).format(
            usual=_amount(usual.cost(ratio)), t=formula.written, cost=_amount(formula.cost(ratio))
        )
    return f"{best} {rest}"
