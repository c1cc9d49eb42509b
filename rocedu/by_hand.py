"""The threshold table, AUC and AP, each showing its working when a notebook displays it."""

import base64
import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from html import escape

import numpy as np
from numpy.typing import ArrayLike

from rocedu import markup, style
from rocedu.classes import ClassNames
from rocedu.counting import Counts, count
from rocedu.formatting import decimal_marks, share, threshold_text
from rocedu.i18n import _, whole
from rocedu.inputs import labels_and_scores

MOST_ROWS = 25
MOST_TERMS = 12


@dataclass(frozen=True, eq=False, repr=False)
class ThresholdTable(Counts):
    """One row per threshold, from nobody flagged to everybody.

    The columns are arrays: `thresholds`, `tp`, `fp`, `fn`, `tn`, `tpr`, `fpr` and `precision`.
    """

    _class_names: Sequence[str] | None = None

    def __len__(self) -> int:
        return len(self.thresholds)

    def threshold_text(self, row: int) -> str:
        """The row's threshold in few digits, but enough that typing it in gives the same row."""
        return threshold_text(self, self.thresholds[row])

    def _cells(self) -> tuple[list[str], list[list[str]], str]:
        shown = np.unique(np.linspace(0, len(self) - 1, MOST_ROWS).round().astype(int))
        names = [_("above all"), *(decimal_marks(self.threshold_text(r)) for r in shown[1:])]
        classes = ClassNames.of(self._class_names)
        header = [_("threshold"), _("newly flagged"), "TP", "FP", "FN", "TN", "TPR", "FPR"]
        counts, rates = (self.tp, self.fp, self.fn, self.tn), (self.tpr, self.fpr)
        sick, healthy = (np.diff(column[shown], prepend=0) for column in (self.tp, self.fp))
        rows = [
            [name, _newcomers(sick[i], healthy[i], classes)]
            + [whole(column[row]) for column in counts]
            + [decimal_marks(share(column[row], 3)) for column in rates]
            for i, (name, row) in enumerate(zip(names, shown, strict=True))
        ]
        note = _("{shown} of {total} rows, evenly spaced.").format(
            shown=len(shown), total=whole(len(self))
        )
        return header, rows, note if len(shown) < len(self) else ""

    def __repr__(self) -> str:
        header, rows, note = self._cells()
        return f"{markup.plain_table(header, rows)}\n{note}".rstrip()

    def _repr_html_(self) -> str:
        header, rows, note = self._cells()
        return markup.card(markup.table(header, rows) + markup.paragraph(note))


def _newcomers(sick: int, healthy: int, names: ClassNames) -> str:
    parts = [
        (_("▲ {n} sick"), "▲ {n} {positive}", sick),
        (_("● {n} healthy"), "● {n} {negative}", healthy),
    ]
    return ", ".join(names.say(usual, named, n=whole(n)) for usual, named, n in parts if n)


@dataclass(frozen=True, eq=False, repr=False)
class Working:
    """A number, in `value`, with the sums and the picture that lead to it."""

    value: float
    _lines: list[tuple[str, str]]
    _pictures: tuple[str, ...]
    _cases: tuple[np.ndarray, np.ndarray] = field(repr=False)
    _class_names: Sequence[str] | None

    def __float__(self) -> float:
        return self.value

    def __repr__(self) -> str:
        return "\n".join(f"{lead} {text}" for lead, text in self._lines)

    def _repr_html_(self) -> str:
        # Side by side where there is room, and one above the other in a narrow window.
        pictures = "".join(map(self._picture, self._pictures))
        picture = f'<div style="display:flex;flex-wrap:wrap;align-items:start">{pictures}</div>'
        return markup.card(picture + "".join(markup.paragraph(t, lead) for lead, t in self._lines))

    def _picture(self, name: str) -> str:
        from matplotlib.figure import Figure

        from rocedu import plots

        figure = Figure((4.0, 4.1), layout="constrained", facecolor=style.PAPER)
        draw: Callable[..., object] = getattr(plots, name)
        draw(*self._cases, ax=figure.subplots(), class_names=self._class_names)
        png = io.BytesIO()
        figure.savefig(png, format="png", dpi=100, metadata={"Software": None})
        return (
            f'<img alt="{escape(repr(self))}" style="flex:1 1 300px;min-width:0;max-width:400px" '
            f'src="data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}">'
        )


def threshold_table(
    y: ArrayLike, score: ArrayLike, *, class_names: Sequence[str] | None = None
) -> ThresholdTable:
    """The confusion counts and rates at every threshold that makes a difference."""
    counts = count(y, score)
    ClassNames.of(class_names)  # Bad names are refused now, and not when the table is shown.
    return ThresholdTable(counts.thresholds, counts.tp, counts.fp, class_names)


def auc_by_hand(
    y: ArrayLike, score: ArrayLike, *, class_names: Sequence[str] | None = None
) -> Working:
    """AUC, worked out twice: as an area, and as the share of pairs in the right order."""
    cases = labels_and_scores(y, score)
    counts = count(*cases)
    heights = (counts.tpr[1:] + counts.tpr[:-1]) / 2
    area = _sum_of_strips(np.diff(counts.fp), counts.negatives, heights)
    right = int(np.diff(counts.fp) @ counts.tp[:-1])
    tied = int(np.diff(counts.fp) @ np.diff(counts.tp))
    pairs = ClassNames.of(class_names).say(
        _(
            "{sick} sick × {healthy} healthy = {pairs} pairs: {right} in the right order, "
            "{tied} tied. ({right} + {tied} / 2) / {pairs} = {value:.4g}"
        ),
        _(
            "{sick} “{positive}” × {healthy} “{negative}” = {pairs} pairs: {right} in the right "
            "order, {tied} tied. ({right} + {tied} / 2) / {pairs} = {value:.4g}"
        ),
        sick=whole(counts.positives),
        healthy=whole(counts.negatives),
        pairs=whole(counts.positives * counts.negatives),
        right=whole(right),
        tied=whole(tied),
        value=counts.auc,
    )
    lines = [
        (_("AUC as an area:"), decimal_marks(f"{area} = {counts.auc:.4g}")),
        (_("AUC as pairs:"), decimal_marks(pairs)),
    ]
    return Working(counts.auc, lines, ("auc_area_strips", "pair_grid"), cases, class_names)


def ap_by_hand(
    y: ArrayLike, score: ArrayLike, *, class_names: Sequence[str] | None = None
) -> Working:
    """Average precision: each step in recall, times the precision at which it was reached."""
    cases = labels_and_scores(y, score)
    counts = count(*cases)
    ClassNames.of(class_names)
    total = _sum_of_strips(np.diff(counts.tp), counts.positives, counts.precision[1:])
    lines = [(_("Average precision:"), decimal_marks(f"{total} = {counts.ap:.4g}"))]
    return Working(counts.ap, lines, ("ap_area",), cases, class_names)


def _sum_of_strips(steps: np.ndarray, total: int, heights: np.ndarray) -> str:
    """Such as (0.4 + 0.6 + 2 × 0.9) / 4: each height, times the cases that make its width."""
    wide = np.flatnonzero(steps)

    def terms(strips: np.ndarray) -> list[str]:
        return [
            f"{heights[i]:.3g}" if steps[i] == 1 else f"{whole(steps[i])} × {heights[i]:.3g}"
            for i in strips
        ]

    short = len(wide) <= MOST_TERMS
    shown = terms(wide) if short else [*terms(wide[:5]), "…", *terms(wide[-3:])]
    return f"({' + '.join(shown)}) / {whole(total)}"
