"""A report's panels: the two curves, and for probabilities the reliability and decision curves."""

import base64
import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rocedu import calibration, style
from rocedu.formatting import decimal_marks
from rocedu.i18n import _
from rocedu.plots import axes
from rocedu.plots.curves import MOST_DOTS
from rocedu.plots.usefulness import draw_net_benefit
from rocedu.reporting import estimates, tables
from rocedu.reporting.arguments import Options
from rocedu.reporting.measuring import Model

PANEL = (4.1, 3.9)


@dataclass(frozen=True)
class Panels:
    models: dict[Any, Model]
    options: Options
    class_names: Sequence[str] | None

    def together(self) -> Figure:
        """One pyplot figure, two panels to a row."""
        import matplotlib.pyplot as plt

        titles = self._titles()
        rows = len(titles) // 2
        size = (2 * PANEL[0], rows * PANEL[1])
        figure = plt.figure(figsize=size, layout="constrained", facecolor=style.PAPER)
        for i in range(len(titles)):
            self._draw(i, figure.add_subplot(rows, 2, i + 1))
        return figure

    def apart(self) -> list[tuple[str, str]]:
        """Each panel's title and base64 PNG, so that a page can stack them on a phone."""
        pictures = []
        for i, title in enumerate(self._titles()):
            figure, png = Figure(PANEL, layout="constrained", facecolor=style.PAPER), io.BytesIO()
            self._draw(i, figure.add_subplot())
            figure.savefig(png, format="png", dpi=130)
            pictures.append((title, base64.b64encode(png.getvalue()).decode()))
        return pictures

    def _titles(self) -> list[str]:
        titles = [_("ROC curve"), _("Precision-recall curve")]
        if any(model.brier is not None for model in self.models.values()):
            titles += [_("Reliability diagram"), _("Decision curve")]
        return titles

    def _draw(self, panel: int, ax: Axes) -> None:
        (self._roc, self._precision_recall, self._reliability, self._decisions)[panel](ax)
        ax.set_title(self._titles()[panel])
        curves = [line for line in ax.lines if line.get_gid() == "curve"]
        drawn = [
            (i, name)
            for i, (name, model) in enumerate(self.models.items())
            if panel < 2 or model.brier is not None
        ]
        # A model keeps its look in every panel, also where another model is left out.
        for line, (i, name) in zip(curves, drawn, strict=True):
            dashes = style.CURVE_DASHES[(i + i // len(style.CURVES)) % len(style.CURVE_DASHES)]
            line.set(color=_colour(i), linestyle=dashes)
            if name is not None:  # The space keeps a name like _old, which Matplotlib would hide.
                line.set_label(" " + str(name)[:30].replace("$", r"\$"))
        if panel == 3:
            axes.legend(ax, "best")
        elif panel == 0 and None not in self.models:
            axes.legend(ax, "lower right")

    @property
    def _prevalence(self) -> float:
        return self.options.prevalence or next(iter(self.models.values())).counts.prevalence

    def _roc(self, ax: Axes) -> None:
        axes.roc_square(ax, self.class_names)
        for model in self.models.values():
            _curve(ax, model.counts.fpr, model.counts.tpr)
        self._mark(ax, "fpr", "recall")

    def _precision_recall(self, ax: Axes) -> None:
        axes.pr_square(ax, self._prevalence, self.class_names)
        for model in self.models.values():
            counts = model.counts
            of_positive, of_negative = estimates.weights(counts, self.options.prevalence)
            true, false = of_positive * counts.tp[1:], of_negative * counts.fp[1:]
            precision = true / (true + false)
            _curve(ax, counts.tpr, np.r_[precision[0], precision], drawstyle="steps-pre")
        self._mark(ax, "recall", "precision")

    def _reliability(self, ax: Axes) -> None:
        say = axes.names_to_draw(self.class_names).say
        ylabel = say(_("Share who are sick"), _("Share that are “{positive}”"))
        axes.unit_square(ax, _("Probability given"), ylabel)
        limits = self._stretch(ax)
        look: dict[str, Any] = {"color": style.MUTED, "linestyle": (0, (4, 3)), "linewidth": 1}
        ax.plot(limits, limits, label=_("calibrated"), **look)
        axes.legend(ax, "upper left")  # A note would lie under a good model's curve.
        for i, model in enumerate(self.models.values()):
            if model.calibration:
                bins = [
                    (b.mean_probability, b.share, *b.share_interval) for b in model.calibration.bins
                ]
                said, found, low, high = np.transpose(bins).clip(*limits)
                ax.vlines(said, low, high, color=_colour(i), alpha=0.3, linewidth=3)
                _curve(ax, said, found, clip_on=False)

    def _stretch(self, ax: Axes) -> tuple[float, float]:
        """Give a rare class's narrow bins room, on log odds. Returns what the axes can show."""
        if min(self._prevalence, 1 - self._prevalence) >= calibration.RARE:
            return 0, 1
        edges = calibration.bin_edges(self._prevalence)
        limits = edges[0] / 10, 1 - (1 - edges[-1]) / 10
        powers = [10.0**-k for k in range(1, 10)]
        ticks = [t for t in (*powers, 0.5, *(1 - p for p in powers)) if limits[0] <= t <= limits[1]]
        labels = [decimal_marks(np.format_float_positional(tick, 9)) for tick in ticks]
        ax.set(xlim=limits, ylim=limits, xscale="logit", yscale="logit")
        ax.set_xticks(ticks, labels, rotation=30 if len(ticks) > 6 else 0)
        ax.set_yticks(ticks, labels)
        ax.minorticks_off()
        return limits

    def _decisions(self, ax: Axes) -> None:
        axes.ready(ax).set_box_aspect(1)
        for model in self.models.values():
            if model.brier is not None:
                draw_net_benefit(model.counts, self._prevalence, ax, _("the model"))

    def _mark(self, ax: Axes, across: str, up: str) -> None:
        """Letter a lone model's points. Of several models, ring the points that are compared."""

        def place(model: Model, key: str) -> complex:
            return complex(getattr(model.points[key], across), getattr(model.points[key], up))

        first, *others = self.models.values()
        if not others:
            places = {letter: place(first, key) for key, letter in tables.letters(first).items()}
            # Where nobody is flagged there is no precision to mark.
            _letter(ax, {letter: z for letter, z in places.items() if not np.isnan(z)})
            return
        for i, model in enumerate(self.models.values()):
            rings = np.array([place(model, k) for k in self.options.asked or [self.options.shared]])
            ax.plot(rings.real, rings.imag, "o", color=_colour(i), ms=10, mfc="none", mew=1.8)


def _colour(model: int) -> str:
    return style.CURVES[model % len(style.CURVES)]


def _curve(ax: Axes, x: np.ndarray, y: np.ndarray, **look: Any) -> None:
    ax.plot(x, y, marker="o" if len(x) <= MOST_DOTS else "", ms=4, **look, **axes.next_curve(ax))


def _letter(ax: Axes, places: dict[str, complex]) -> None:
    """Mark points of a curve, each letter in the clearest spot near its point.

    Complex numbers make distances short to write.
    """
    reach, points_per_unit = 0.1, 200
    taken = list(places.values())
    leaders: list[tuple[complex, complex]] = []  # A new one must not cross these.
    around = np.outer([reach, 1.7 * reach], np.exp(2j * np.pi * np.arange(16) / 16)).ravel()
    path = next(line.get_path() for line in ax.lines if line.get_gid() == "curve")
    drawn = np.asarray(path.vertices) @ [1, 1j]
    length = np.r_[0, np.cumsum(abs(np.diff(drawn)))]
    line = np.interp(np.linspace(0, length[-1], 200), length, drawn)
    for letter, place in places.items():
        spots = place + around
        spots = spots[(abs(spots.real - 0.5) < 0.48) & (abs(spots.imag - 0.5) < 0.48)]
        from_marks = abs(spots[:, None] - taken).min(axis=1)
        from_line = abs(spots[:, None] - line).min(axis=1)
        room = 3 * np.minimum(from_marks, reach) + np.minimum(from_line, reach)
        for start, end in leaders:
            room -= _separates(place, spots, start, end) & _separates(start, end, place, spots)
        best = spots[np.argmax(room - 0.3 * abs(spots - place))]
        taken.append(best)
        leaders.append((place, best))
        offset = (best - place) * points_per_unit
        axes.mark(ax, place.real, place.imag, letter, (offset.real, offset.imag))


def _separates(start: Any, end: Any, a: Any, b: Any) -> np.ndarray:
    """Whether `a` and `b` lie on opposite sides of the line through `start` and `end`."""
    turn = np.conj(end - start)
    return np.asarray(((a - start) * turn).imag * ((b - start) * turn).imag < 0)
