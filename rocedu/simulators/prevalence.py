"""One scorer at one threshold, as the disease grows rare."""

from statistics import NormalDist

import numpy as np
from ipywidgets import Widget

from rocedu import formatting, style
from rocedu.i18n import _, whole
from rocedu.simulators.kit import normal, parts
from rocedu.simulators.kit.panel import Panel, obstacles, thin
from rocedu.simulators.kit.shapes import Marks, Path, Shape, Text, boxes
from rocedu.simulators.kit.widget import Control, Frame, Row, Simulator

ROC, PR, CROWD = Panel(54, 36, 176, 176), Panel(288, 36, 176, 176), Panel(492, 36, 176, 176)
BARS = Panel(14, 298, 350, 84)
ROWS = (Row(0, 260, (0, 243, 480, 680)), Row(260, 388, (0, 380, 680), is_numbers=True))
PERCENTS = (50, 40, 30, 25, 20, 15, 10, 7, 5, 4, 3, 2, 1.5, 1, 0.7, 0.5, 0.3, 0.2, 0.15, 0.1)
D, TPR, PEOPLE = 2, 0.8, 100_000
FPR = float(normal.share_above(D - NormalDist().inv_cdf(TPR)))


def prevalence() -> Widget:
    """Make the disease rarer: the ROC curve stays, and the precision-recall curve sinks."""
    fpr, tpr = normal.rates(D, 800)
    roc = [*parts.roc_axes(ROC), parts.curve(ROC.at(fpr, tpr))]
    at_half: list[Shape] = [
        Path(thin(PR.at(tpr, _precision(tpr, fpr, 0.5)), 3), style.MUTED, 1.5, opacity=0.4),
        Text(PR.right - 2, PR.top + 8, "50%", "end", 11, style.MUTED),
    ]
    in_pr = obstacles(at_half)

    def draw(share: float) -> Frame:
        precisions = _precision(tpr, fpr, share)
        ap = np.trapezoid(precisions, tpr)
        pr = [*parts.pr_no_skill(PR, share), parts.curve(PR.at(tpr, precisions), 3)]
        sick = round(share * PEOPLE)
        true, false = round(TPR * sick), round(FPR * (PEOPLE - sick))
        precision = true / (true + false)  # of whole people, so that all places show one number
        label = _("precision {precision}").format(precision=formatting.share(precision))
        shapes = [
            PR.title(_("Precision-recall, AP {ap}").format(ap=f"{ap:.3f}")),
            *pr,
            *PR.callout(PR.at(TPR, precision), label, np.r_[in_pr, obstacles(pr)]),
            *_crowd(round(100 * precision)),
            *_bar(True, sick, true, _("True alarms: {flagged} of {all}")),
            *_bar(False, PEOPLE - sick, false, _("False alarms: {flagged} of {all}")),
            *parts.fraction(412, 306, _("Precision"), true, true + false, 256),
        ]
        sentence = _(
            "When {prevalence} are sick, screening {people} people raises {true} true alarms and "
            "{false} false ones, so {precision} of the flagged are really sick. The test is the "
            "same: it flags {tpr} of the sick and {fpr} of the healthy."
        ).format(
            prevalence=stops[share],
            people=whole(PEOPLE),
            true=whole(true),
            false=whole(false),
            precision=formatting.percent(precision),
            tpr=f"{TPR:.0%}",
            fpr=f"{FPR:.1%}",
        )
        return Frame(shapes, sentence)

    heading = _("Of {people} people (the flagged in full colour)")
    backdrop = [
        parts.roc_title(ROC, normal.auc(D)),
        *roc,
        *ROC.callout(ROC.at(FPR, TPR), f"TPR {TPR:.2f}", obstacles(roc)),
        *parts.pr_axes(PR),
        *at_half,
        CROWD.title(_("Of every 100 flagged")),
        Text(14, 276, heading.format(people=whole(PEOPLE)), size=13, bold=True, room=360),
        *parts.class_label(BARS.left, BARS.top + 4, True, _("Sick"), 110),
        *parts.class_label(BARS.left, BARS.top + 48, False, _("Healthy"), 110),
    ]
    stops = {round(percent / 100, 6): f"{percent:g}%" for percent in PERCENTS}
    control = Control(_("Prevalence"), stops, 0.5, in_still=0.01)
    return Simulator([control], backdrop, draw, 388, ROWS)


def _precision(tpr: np.ndarray | float, fpr: np.ndarray | float, share: float) -> np.ndarray:
    return np.divide(tpr * share, tpr * share + fpr * (1 - share))


def _crowd(true: int) -> list[Shape]:
    line, column = np.divmod(np.arange(100), 10)
    seats = np.rint(CROWD.at((column + 0.5) / 10, 1 - (line + 0.5) / 10))
    x, y, room = CROWD.left + 4, CROWD.bottom + 13, CROWD.width
    return [
        Marks(seats[:true], *parts.look(True), radius=6),
        Marks(seats[true:], *parts.look(False), radius=6),
        *parts.class_label(x, y, True, _("True alarms: {n}").format(n=true), room),
        *parts.class_label(x, y + 17, False, _("False alarms: {n}").format(n=100 - true), room),
    ]


def _bar(sick: bool, people: int, flagged: int, caption: str) -> list[Shape]:
    middle, colour = BARS.top + (24 if sick else 68), parts.look(sick)[1]
    ends = BARS.left + np.maximum(1, BARS.width * np.array([people, flagged]) / PEOPLE)
    everyone, alarms = boxes(BARS.left, middle - 10, ends, middle + 10)
    words = caption.format(flagged=whole(flagged), all=whole(people))
    return [
        Path(everyone, fill=colour, opacity=0.25),
        Path(alarms, fill=colour),
        Text(BARS.right, middle - 20, words, "end", room=230),
    ]
