"""One model, many test sets: how far a measured AUC strays from the true one."""

import math
from dataclasses import dataclass
from functools import cache
from statistics import NormalDist

import numpy as np
from ipywidgets import Widget

from rocedu import style
from rocedu.counting import count
from rocedu.delong import auc_interval
from rocedu.i18n import _, whole
from rocedu.simulators.kit import normal, parts
from rocedu.simulators.kit.panel import Panel, thin
from rocedu.simulators.kit.shapes import Marks, Path, Shape, Text
from rocedu.simulators.kit.widget import Control, Frame, Row, Simulator

ROC, FOREST = Panel(56, 36, 270, 270), Panel(392, 36, 270, 270)
SIZES = (15, 30, 60, 150, 300, 600, 1500, 3000)
TRUE_AUC, DRAWS, GHOSTS = 0.8, 40, 3
# Every student sees the same draws, so the seed was picked for a typical run: at each size, about
# as many intervals hold the truth as do in the long run (fewer than 95% on small test sets).
SEED = 225
D = math.sqrt(2) * NormalDist().inv_cdf(TRUE_AUC)


@dataclass(frozen=True, eq=False)
class Measured:
    curve: np.ndarray
    auc: float
    low: float
    high: float


def sampling() -> Widget:
    """Draw test sets of a chosen size, and watch the curve and DeLong's 95% interval vary."""
    backdrop = [
        ROC.title(_("ROC curve of this test set")),
        *parts.roc_axes(ROC),
        Path(thin(ROC.at(*normal.rates(D, 90))), style.GOOD, 2.5, dashed=True),
        FOREST.title(_("DeLong's 95% intervals")),
        *FOREST.x_axis(
            "AUC", [(0, "0"), (0.2, "0.2"), (0.5, _("no skill")), (0.8, "0.8"), (1, "1")]
        ),
        *FOREST.y_ticks([(float(_height(n)), str(n)) for n in (1, *range(10, DRAWS + 1, 10))]),
        FOREST.y_label(_("Test set number")),
        Path(FOREST.at(0.5, [0, 1]), style.MUTED, dashed=True),
        Path(FOREST.at(TRUE_AUC, [0, 1]), style.GOOD, 2.5, dashed=True),
        Path([(14, 360), (38, 360)], style.GOOD, 2.5, dashed=True),
        Text(44, 360, _("the truth: AUC {auc}").format(auc=f"{TRUE_AUC:.2f}"), room=126),
        Path([(178, 360), (198, 360)], style.MUTED, opacity=0.5),
        Text(204, 360, _("earlier test sets"), room=134),
        Marks((398, 360), "X", style.CURVES[2], radius=4),
        Text(410, 360, _("the interval misses the truth"), room=250),
    ]
    controls = [
        Control(_("Patients in the test set"), {size: whole(size) for size in SIZES}, 30),
        Control(_("Test set number"), range(1, DRAWS + 1), 1, _("Draw a new test set"), DRAWS // 2),
    ]
    return Simulator(controls, backdrop, _draw, 378, [Row(0, 378, (0, 342, 680))])


def drawn(size: int, number: int) -> tuple[np.ndarray, np.ndarray]:
    """A test set with one patient in three sick. RandomState's stream is the same in any NumPy."""
    y = (np.arange(size) < size // 3).astype(int)
    return y, np.random.RandomState([SEED, size, number]).standard_normal(size) + D * y


@cache
def _measure(size: int, number: int) -> Measured:
    y, score = drawn(size, number)
    counts = count(y, score)
    # The textbook's interval, so that students see where it fails, and why it is not the default.
    low, high = auc_interval(y, score, method="delong")
    return Measured(thin(ROC.at(counts.fpr, counts.tpr), 4), counts.auc, low, high)


def _height(number: np.ndarray | int) -> np.ndarray:
    return 1 - np.divide(number, DRAWS + 1)


def _draw(size: int, number: int) -> Frame:
    *earlier, now = sets = [_measure(size, n) for n in range(1, number + 1)]
    heights = _height(np.arange(1, number + 1))
    ends = np.array([(one.low, one.high) for one in sets])
    bars, dots = FOREST.at(ends, heights[:, None]), FOREST.at([one.auc for one in sets], heights)
    holds = (ends[:, 0] <= TRUE_AUC) & (ends[:, 1] >= TRUE_AUC)
    shapes: list[Shape] = [
        *(Path(one.curve, style.MUTED, opacity=0.5) for one in earlier[-GHOSTS:]),
        Path(now.curve, style.INK, 2),
        Text(ROC.right - 8, ROC.bottom - 18, f"AUC {now.auc:.3f}", "end", 16, bold=True),
        Path(FOREST.at([0, 1], heights[-1]), style.HIGHLIGHT, 8, opacity=0.7),
        Path(bars[holds], style.MUTED, 1.2),
        Marks(dots[holds], "s", style.MUTED, radius=2),
        Path(bars[-1], style.INK, 2.5),
        Marks(dots[-1], radius=3.5),
        Path(bars[~holds], style.CURVES[2], 2),
        Marks(dots[~holds], "X", style.CURVES[2], radius=4),
    ]
    if holds[-1]:
        verdict = _("Its 95% interval, {low} to {high}, holds the true {truth}.")
    elif now.low == now.high:
        verdict = _("The classes happen not to overlap, so its interval has no width and misses.")
    else:
        verdict = _("Its 95% interval, {low} to {high}, misses the true {truth}.")
    sentences = [
        _("Test set {number}, with {sick} sick and {healthy} healthy patients, gives AUC {auc}."),
        verdict,
        _("Intervals that held it so far: {held} of {number}. The model is the same every time."),
    ]
    sentence = " ".join(sentences).format(
        number=number,
        sick=whole(size // 3),
        healthy=whole(size - size // 3),
        auc=f"{now.auc:.3f}",
        low=f"{now.low:.3f}",
        high=f"{now.high:.3f}",
        truth=f"{TRUE_AUC:.2f}",
        held=int(holds.sum()),
    )
    return Frame(shapes, sentence)
