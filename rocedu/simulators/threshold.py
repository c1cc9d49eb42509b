"""One threshold, seen four ways."""

import numpy as np
from ipywidgets import Widget
from numpy.typing import ArrayLike

from rocedu.counting import Counts
from rocedu.data import load_simulated
from rocedu.i18n import _, whole
from rocedu.simulators.kit import parts, split
from rocedu.simulators.kit.panel import Panel, obstacles
from rocedu.simulators.kit.scores import ScoreAxis, counted
from rocedu.simulators.kit.widget import Control, Frame, Simulator

ROC, PR = Panel(56, 248, 180, 180), Panel(304, 248, 180, 180)


def threshold(y: ArrayLike | None = None, score: ArrayLike | None = None) -> Widget:
    """Slide the threshold: histograms, confusion matrix, ROC and precision-recall curves.

    Without arguments it shows the 600 simulated scores.
    """
    counts = counted(y, score, load_simulated)
    sick, healthy = counts.positives, counts.negatives
    axis = ScoreAxis.of(counts)
    stops = axis.stops(counts)
    places = dict(zip(stops, axis.place(list(stops)).tolist(), strict=True))
    edge_rows = [counts.row(float(edge)) for edge in axis.edges]

    roc = parts.roc_plot(ROC, counts)
    # Each precision holds over the recall that it gained, as in average precision.
    steps = PR.at(np.repeat(counts.tpr, 2)[1:-1], np.repeat(counts.precision[1:], 2))
    pr = [*parts.pr_axes(PR), *parts.pr_no_skill(PR, counts.prevalence), parts.curve(steps)]
    in_roc, in_pr = obstacles(roc), obstacles(pr)

    def draw(t: float) -> Frame:
        row = counts.row(t)
        tp, fp = int(counts.tp[row]), int(counts.fp[row])
        label = f"t = {stops[t]}"
        shapes = split.cut(counts, edge_rows, row, places[t])
        shapes += ROC.callout(ROC.at(fp / healthy, tp / sick), label, in_roc)
        if row:
            shapes += PR.callout(PR.at(tp / sick, tp / (tp + fp)), label, in_pr)
        rates = [
            (_("True positive rate"), tp, sick),
            (_("False positive rate"), fp, healthy),
            (_("Precision"), tp, tp + fp),
            (_("Accuracy"), tp + healthy - fp, sick + healthy),
        ]
        for i, (name, part, total) in enumerate(rates):
            shapes += parts.fraction(516, 248 + 52 * i, name, part, total, 156)
        return Frame(shapes, _sentence(counts, row, stops[t]))

    backdrop = [
        *split.backdrop(counts, _("Score"), axis.ticks()),
        *roc,
        *pr,
        PR.title(_("Precision-recall curve")),
    ]
    start = 0.5 if 0.5 in stops else min(stops, key=lambda t: abs(places[t] - 0.5))
    return Simulator([Control(_("Threshold t"), stops, start)], backdrop, draw, 472)


def _sentence(counts: Counts, row: int, t: str) -> str:
    tp, fp = int(counts.tp[row]), int(counts.fp[row])
    if not row:
        return _(
            "At threshold {t} nobody is flagged: there is no false alarm, and every sick case is "
            "missed. Precision is undefined, so the precision-recall curve has no point here."
        ).format(t=t)
    if row == len(counts.tp) - 1:
        return _(
            "At threshold {t} everybody is flagged: every sick case is found, and every healthy "
            "one is a false alarm. Precision equals the prevalence, {precision}."
        ).format(t=t, precision=parts.percent(counts.prevalence))
    return _(
        "At threshold {t} the model finds {tp} of the {sick} sick and wrongly flags {fp} of the "
        "{healthy} healthy. Of those flagged, {precision} are really sick."
    ).format(
        t=t,
        tp=whole(tp),
        sick=whole(counts.positives),
        fp=whole(fp),
        healthy=whole(counts.negatives),
        precision=parts.percent(tp / (tp + fp)),
    )
