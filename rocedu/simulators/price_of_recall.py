"""What each further case costs in false alarms."""

import math
from collections.abc import Sequence

import numpy as np
from ipywidgets import Widget
from numpy.typing import ArrayLike

from rocedu import formatting, style
from rocedu.classes import ClassNames
from rocedu.counting import Counts
from rocedu.data import load_mammography
from rocedu.i18n import _, ngettext, whole
from rocedu.simulators.kit import parts
from rocedu.simulators.kit.panel import Panel, Ticks, obstacles, thin
from rocedu.simulators.kit.scores import counted, round_step
from rocedu.simulators.kit.shapes import Path, Shape, boxes
from rocedu.simulators.kit.widget import Control, Frame, Row, Simulator

TOTAL, NEXT = Panel(66, 36, 256, 220), Panel(404, 36, 256, 220)
RECALLS: Ticks = [(i / 4, f"{i / 4:.0%}") for i in range(5)]


def price_of_recall(
    y: ArrayLike | None = None,
    score: ArrayLike | None = None,
    *,
    class_names: Sequence[str] | None = None,
) -> Widget:
    """Ask for more cases, and see the false alarms: in all, and for the next case found.

    Without arguments it shows a logistic regression's scores on the mammography data.
    """
    counts = counted(y, score, _mammography_scores)
    names = ClassNames.of(class_names)
    sick, healthy = counts.positives, counts.negatives
    # The rows where a case is found: to stop anywhere else would only add false alarms.
    rows = np.r_[0, 1 + np.flatnonzero(np.diff(counts.tp))]
    found, alarms = counts.tp[rows], counts.fp[rows]
    recall, prices = found / sick, np.diff(alarms)
    decades = max(1, math.ceil(math.log10(max(1, prices.max()))))

    def height(price: ArrayLike) -> np.ndarray:
        """A scale of powers of ten, with room for 0 below them."""
        return (np.log10(np.maximum(price, 10**-0.5)) + 0.5) / (decades + 0.5)

    steps = TOTAL.at(np.repeat(recall, 2)[:-1], np.repeat(alarms, 2)[1:] / healthy)
    total, diagonal = parts.curve(steps), parts.diagonal(TOTAL)
    skyline = thin(NEXT.at(np.repeat(recall, 2)[1:-1], np.repeat(height(prices), 2)))
    in_total, in_next = obstacles([total, *diagonal]), obstacles([Path(skyline, style.HEALTHY)])

    def draw(wanted: int) -> Frame:
        i = int(np.searchsorted(found, wanted))
        tp, fp = int(found[i]), int(alarms[i])
        shapes = [
            _veil(TOTAL, recall[i]),
            _veil(NEXT, recall[min(i + 1, len(rows) - 1)]),
            *diagonal,
        ]
        shapes += TOTAL.callout(TOTAL.at(recall[i], fp / healthy), whole(fp), in_total)
        price = "–"
        if tp < sick:
            price = f"+{whole(int(prices[i]))}"
            top = NEXT.at((recall[i] + recall[i + 1]) / 2, height(prices[i]))
            shapes.append(Path(np.array([top, (top[0], NEXT.bottom)]), style.INK, 2))
            shapes += NEXT.callout(top, price, in_next)
        shapes += [
            *parts.fraction(20, 318, _("Recall"), tp, sick, 154),
            *parts.readout(184, 318, _("False alarms in all"), whole(fp), "", 154),
            *parts.readout(348, 318, _("For the next case"), price, "", 154),
            *parts.fraction(512, 318, _("Precision"), tp, tp + fp, 154),
        ]
        return Frame(shapes, f"{_so_far(counts, rows[i], wanted)} {_next(counts, rows[i : i + 2])}")

    step = max(1, int(round_step(healthy, 6)))
    powers = [0, *(10**n for n in range(decades + 1))]
    backdrop = [
        TOTAL.title(_("False alarms in all")),
        *TOTAL.y_ticks([(n / healthy, whole(n)) for n in range(0, healthy + 1, step)]),
        TOTAL.y_label(_("False alarms"), 52),
        *TOTAL.x_axis(_("Recall (share of the cases found)"), RECALLS),
        parts.shade(TOTAL, thin(steps), style.HEALTHY, 0.75),
        total,
        NEXT.title(_("False alarms for the next case")),
        *NEXT.y_ticks([(float(height(n)), whole(n)) for n in powers]),
        NEXT.y_label(_("False alarms (log scale)"), 52),
        *NEXT.x_axis(_("Recall (share of the cases found)"), RECALLS),
        parts.shade(NEXT, skyline, style.HEALTHY, 0.75),
    ]
    label = names.say(_("Cases to find"), _("Cases of “{positive}” to find"))
    control = Control(label, range(sick + 1), (sick + 1) // 2, _("Find one more"))
    halves = (0, 342, 680)
    tiles = [Row(0, 302, halves), Row(302, 362, halves, is_numbers=True)]
    return Simulator([control], backdrop, draw, 362, tiles)


def _mammography_scores() -> tuple[np.ndarray, np.ndarray]:
    from sklearn.linear_model import LogisticRegression

    X, y = load_mammography()
    return y, LogisticRegression().fit(X, y).predict_proba(X)[:, 1]


def _veil(panel: Panel, recall: float) -> Shape:
    """Fades what has not been paid for yet."""
    x = panel.left + recall * panel.width
    return Path(
        boxes(x, panel.top - 1, panel.right + 1, panel.bottom - 1), fill=style.PAPER, opacity=0.6
    )


def _so_far(counts: Counts, row: int, wanted: int) -> str:
    if not row:
        return _("With nothing flagged, no case is found and there is no false alarm.")
    tp, fp = int(counts.tp[row]), int(counts.fp[row])
    sentence = ngettext(
        "Threshold {t} finds {tp} of the {cases} cases ({recall}) for {fp} false alarm.",
        "Threshold {t} finds {tp} of the {cases} cases ({recall}) for {fp} false alarms.",
        fp,
    ).format(
        t=formatting.threshold_text(counts, counts.thresholds[row]),
        tp=whole(tp),
        cases=whole(counts.positives),
        recall=formatting.percent(tp / counts.positives),
        fp=whole(fp),
    )
    if tp > wanted:
        tie = _("Tied scores move together, so no threshold finds exactly {wanted}.")
        return f"{sentence} {tie.format(wanted=whole(wanted))}"
    return sentence


def _next(counts: Counts, rows: np.ndarray) -> str:
    if len(rows) == 1:
        return _("No case is left to find.")
    cases, price = int(np.diff(counts.tp[rows])[0]), int(np.diff(counts.fp[rows])[0])
    if cases > 1:
        sentence = ngettext(
            "The next {cases} cases share one score, and together cost {price} more false alarm.",
            "The next {cases} cases share one score, and together cost {price} more false alarms.",
            price,
        )
    elif price:
        sentence = ngettext(
            "The next case costs {price} more false alarm.",
            "The next case costs {price} more false alarms.",
            price,
        )
    else:
        sentence = _("The next case is free: it costs no further false alarm.")
    return sentence.format(cases=whole(cases), price=whole(price))
