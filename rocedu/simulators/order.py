"""Only order counts: change every score, keep the ranking, and the curve stays."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from ipywidgets import Widget
from numpy.typing import ArrayLike

from rocedu import formatting, style
from rocedu.classes import ClassNames
from rocedu.data import load_simulated
from rocedu.i18n import _, whole
from rocedu.simulators.kit import parts, split
from rocedu.simulators.kit.panel import Panel, obstacles
from rocedu.simulators.kit.scores import ScoreAxis, counted, within_0_and_1
from rocedu.simulators.kit.shapes import Path
from rocedu.simulators.kit.widget import Control, Frame, Simulator

BEND, ROC = Panel(56, 248, 180, 180), Panel(304, 248, 180, 180)
POWERS = (0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.8, 1, 1.25, 1.5, 2, 2.5, 3, 4, 5, 7, 10)
SQUEEZES = (*(n / 20 for n in range(20)), 0.99)
# Squeezing towards the threshold itself would leave the matrix as it is.
CENTRE = 0.4
BINS = 40


def order(
    y: ArrayLike | None = None,
    score: ArrayLike | None = None,
    *,
    class_names: Sequence[str] | None = None,
) -> Widget:
    """Bend or squeeze the scores: the histograms and the matrix at 0.5 move, the AUC stays.

    Without arguments it shows the 600 simulated scores. Scores beyond 0 to 1 are rescaled first.
    """
    counts = counted(y, score, load_simulated)
    sick, healthy, auc = counts.positives, counts.negatives, formatting.share(counts.auc, 3)
    names = ClassNames.of(class_names)
    old_label = _("Original score")
    if not within_0_and_1(counts):
        rescaled = ScoreAxis.of(counts).place(counts.thresholds[1:])
        counts = replace(counts, thresholds=np.r_[np.inf, rescaled])
        old_label = _("Original score, rescaled")
    roc = parts.roc_plot(ROC, counts)
    avoid = obstacles(roc)
    old = np.linspace(0, 1, 61) ** 3  # dense near 0, where a low power is steep

    def draw(power: float, squeeze: float) -> Frame:
        floor, scale = squeeze * CENTRE, 1 - squeeze

        def row_at(t: float) -> int:
            # The threshold is carried back to the original scores. Carrying them forward would
            # cost a pass over the data, and rounding would tie scores that differ.
            share = round((t - floor) / scale, 12)
            return counts.row(min(max(share, 0), 2) ** (1 / power))

        row = row_at(0.5)
        tp, fp = int(counts.tp[row]), int(counts.fp[row])
        formula = f"score^{power:g}"
        if squeeze:
            formula = f"{floor:.3g} + {scale:.3g} × {formula}"
        shapes = [
            *split.cut(counts, [*(row_at(i / BINS) for i in range(BINS)), 0], row, 0.5),
            parts.curve(BEND.at(old, floor + scale * old**power)),
            *ROC.callout(ROC.at(fp / healthy, tp / sick), "t = 0.5", avoid),
            *parts.fraction(516, 248, _("True positive rate"), tp, sick, 156),
            *parts.fraction(516, 300, _("False positive rate"), fp, healthy, 156),
            # With rare positives, the accuracy changes only in its third decimal.
            *parts.fraction(516, 352, _("Accuracy"), tp + healthy - fp, sick + healthy, 156, 3),
        ]
        sentence = names.say(
            _(
                "Each score becomes {formula}. Threshold 0.5 finds {tp} of the {sick} sick and "
                "wrongly flags {fp} of the {healthy} healthy. No case has overtaken another, so "
                "the curve is the same and the AUC is {auc}."
            ),
            _(
                "Each score becomes {formula}. Threshold 0.5 finds {tp} of the {sick} “{positive}” "
                "cases and wrongly flags {fp} of the {healthy} “{negative}” ones. No case has "
                "overtaken another, so the curve is the same and the AUC is {auc}."
            ),
            formula=formula,
            tp=whole(tp),
            sick=whole(sick),
            fp=whole(fp),
            healthy=whole(healthy),
            auc=auc,
        )
        return Frame(shapes, sentence)

    backdrop = [
        *split.backdrop(
            counts, _("New score"), [(i / 10, f"{i / 10:g}") for i in range(11)], names
        ),
        BEND.title(_("Higher stays higher")),
        *BEND.square(old_label, _("New score")),
        Path(BEND.at([0, 1], [0, 1]), style.RULE, 2),
        *roc,
        *parts.readout(516, 404, "AUC", auc, _("never moves"), 156),
    ]
    controls = [
        Control(_("Bend (power)"), {power: f"{power:g}" for power in POWERS}, 1),
        Control(_("Squeeze towards 0.4"), {share: f"{share:.0%}" for share in SQUEEZES}, 0),
    ]
    return Simulator(controls, backdrop, draw, 472, split.ROWS)
