"""The ROC curve, built one patient at a time."""

from collections.abc import Sequence

import numpy as np
from ipywidgets import Widget
from numpy.typing import ArrayLike

from rocedu import formatting, style
from rocedu.classes import ClassNames
from rocedu.counting import Counts
from rocedu.data import load_patients
from rocedu.i18n import _, whole
from rocedu.simulators.kit import parts
from rocedu.simulators.kit.panel import Panel, obstacles, thinned
from rocedu.simulators.kit.scores import counted
from rocedu.simulators.kit.shapes import Marks, Path, Shape, Text
from rocedu.simulators.kit.widget import Control, Frame, Row, Simulator

ROC = Panel(372, 60, 292, 292)
ROWS, TOP, PITCH = 21, 40, 17
COLUMNS = [(76, 66), (196, 36), (236, 36), (274, 34), (312, 34)]
WHO = 90


def staircase(
    y: ArrayLike | None = None,
    score: ArrayLike | None = None,
    *,
    class_names: Sequence[str] | None = None,
) -> Widget:
    """Walk down the table of thresholds: up for a sick patient, right for a healthy one.

    Without arguments it shows the twenty patients. A tie is one diagonal step.
    """
    counts = counted(y, score, load_patients)
    names = ClassNames.of(class_names)
    last = len(counts.tp) - 1
    fpr, tpr = counts.fpr, counts.tpr
    points = ROC.at(fpr, tpr)
    corners = thinned(points, 4)
    few = counts.positives + counts.negatives <= 2 * ROWS
    axes = parts.roc_axes(ROC, (counts.negatives, counts.positives) if few else (4, 4))
    avoid = obstacles([*axes, parts.curve(points)])

    def cells(row: int, reached: bool) -> list[str]:
        t = formatting.threshold_text(counts, counts.thresholds[row]) if row else "∞"
        if not reached:
            return [t]
        tp, fp = whole(int(counts.tp[row])), whole(int(counts.fp[row]))
        return [t, tp, fp, f"{tpr[row]:.2f}", f"{fpr[row]:.2f}"]

    def draw(step: int) -> Frame:
        first = max(0, min(step - ROWS // 2, last + 1 - ROWS))
        shown = range(first, min(first + ROWS, last + 1))
        walked = points[np.append(corners[: np.searchsorted(corners, step)], step)]
        shapes = [
            parts.band(8, 318, TOP + PITCH * (step - first), PITCH),
            *parts.table(COLUMNS, TOP, PITCH, [cells(row, row <= step) for row in shown]),
            *_who(counts, shown),
            Path(walked, style.INK, 2),
        ]
        if few:
            shapes += _treads(counts, points[: step + 1])
        # Translators: a point. Where decimals have a comma, part the two with a semicolon.
        label = _("({x}, {y})").format(x=formatting.share(fpr[step]), y=formatting.share(tpr[step]))
        shapes += ROC.callout(points[step], label, avoid)
        return Frame(shapes, _sentence(counts, step, names))

    headings = [_("Threshold"), "TP", "FP", "TPR", "FPR"]
    backdrop = [
        *parts.table(COLUMNS, 18, 0, [headings], style.MUTED),
        Text(WHO - 4, 18, names.say(_("Patient"), _("Case")), colour=style.MUTED, room=72),
        Path([(8, 29), (318, 29)], style.MUTED),
        *parts.class_label(
            ROC.left, 18, True, names.say(_("Sick: one step up"), _("{positive}: one step up")), 290
        ),
        *parts.class_label(
            ROC.left,
            37,
            False,
            names.say(_("Healthy: one step right"), _("{negative}: one step right")),
            290,
        ),
        *axes,
    ]
    control = Control(_("Steps taken"), range(last + 1), 0, _("Next step"), (last + 2) // 2)
    return Simulator([control], backdrop, draw, 400, [Row(0, 400, (0, 324, 680))])


def _joining(counts: Counts, row: int) -> tuple[int, int]:
    """How many sick and healthy patients have exactly this row's score."""
    return int(counts.tp[row] - counts.tp[row - 1]), int(counts.fp[row] - counts.fp[row - 1])


def _who(counts: Counts, rows: range) -> list[Shape]:
    marks: dict[bool, list[tuple[float, float]]] = {True: [], False: []}
    tallies: list[Shape] = []
    for row in filter(None, rows):
        y = TOP + PITCH * (row - rows[0])
        for sick, n, x in zip((True, False), _joining(counts, row), (WHO, WHO + 30), strict=True):
            marks[sick] += [(x, y)] * bool(n)
            if n > 1:
                tallies.append(Text(x + 7, y, f"×{whole(n)}", size=11, room=18 if sick else 32))
    return [*(Marks(at, *parts.look(sick), radius=4) for sick, at in marks.items()), *tallies]


def _treads(counts: Counts, walked: np.ndarray) -> list[Shape]:
    """Each step that one class took alone, in its colour and with its marker."""
    treads = np.stack([walked[:-1], walked[1:]], axis=1)
    shapes: list[Shape] = []
    for sick, others in ((True, counts.fp), (False, counts.tp)):
        own = treads[np.diff(others[: len(walked)]) == 0]
        marker, colour = parts.look(sick)
        shapes += [Path(own, colour, 3), Marks(own.mean(axis=1), marker, colour)]
    return shapes


def _sentence(counts: Counts, step: int, names: ClassNames) -> str:
    if not step:
        return _(
            "The threshold is above every score, so nobody is flagged and the walk starts at "
            "(0, 0). Each step lowers the threshold to the next score."
        )
    sick, healthy = _joining(counts, step)
    if sick and healthy:
        move = (
            _("A tie at {t}: {sick} sick and {healthy} healthy cross together, diagonally."),
            _("A tie at {t}: {sick} “{positive}” and {healthy} “{negative}” cross diagonally."),
        )
    elif sick > 1:
        move = (
            _("A tie at {t}: {sick} sick patients cross together, so the curve goes up."),
            _("A tie at {t}: {sick} “{positive}” cases cross together, so the curve goes up."),
        )
    elif healthy > 1:
        move = (
            _("A tie at {t}: {healthy} healthy patients cross together, so it goes right."),
            _("A tie at {t}: {healthy} “{negative}” cases cross together, so it goes right."),
        )
    elif sick:
        move = (
            _("The patient who scores {t} is sick, so the curve goes up."),
            _("The case that scores {t} is “{positive}”, so the curve goes up."),
        )
    else:
        move = (
            _("The patient who scores {t} is healthy, so the curve goes right."),
            _("The case that scores {t} is “{negative}”, so the curve goes right."),
        )
    so_far = names.say(
        _("Flagged so far: {tp} of the {sick} sick and {fp} of the {healthy} healthy."),
        _(
            "Flagged so far: {tp} of the {sick} “{positive}” "
            "and {fp} of the {healthy} “{negative}”."
        ),
        tp=whole(int(counts.tp[step])),
        sick=whole(counts.positives),
        fp=whole(int(counts.fp[step])),
        healthy=whole(counts.negatives),
    )
    t = formatting.threshold_text(counts, counts.thresholds[step])
    return f"{names.say(*move, t=t, sick=whole(sick), healthy=whole(healthy))} {so_far}"
