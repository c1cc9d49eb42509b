"""The quiz's figures, as PNG. They read in black and white too, for the paper exam."""

import io
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from rocedu import style
from rocedu.formatting import decimal_marks
from rocedu.quiz.words import _

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Rates are in twentieths, so that every point to be read lies where two grid lines cross.
GRID = 20
Points = Sequence[tuple[int, int]]

CURVES_WIDTH = 420
HISTOGRAMS_WIDTH = 620
RANGES = ("0–0.25", "0.25–0.5", "0.5–0.75", "0.75–1")

# The axes' places in the figure. A class needs hundreds, and a layout engine is slow.
CURVES_BOX = (0.13, 0.11, 0.85, 0.85 * CURVES_WIDTH / 410)
_HISTOGRAMS = {"left": 0.045, "right": 0.41, "bottom": 0.13, "top": 0.98, "hspace": 0.06}
_OPTIONS = {"left": 0.505, "right": 0.99, "bottom": 0.14, "top": 0.93, "wspace": 0.1, "hspace": 0.1}
_LIMITS = (-0.04, 1.04)


def curves(by_label: Mapping[str, Points]) -> bytes:
    """ROC curves on a fine grid, with a marker at each point between the two ends."""
    figure = _figure(CURVES_WIDTH, 410)
    ax = figure.add_axes(CURVES_BOX)
    _square(ax)
    ax.set(xlabel=_("False positive rate"), ylabel=_("True positive rate"))
    tenths = [n / 10 for n in range(11)]
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_ticks(tenths, [decimal_marks(f"{tenth:.1f}") for tenth in tenths])
    ax.grid(color="#B4BCC4", linewidth=0.7)
    for draw in (ax.hlines, ax.vlines):
        draw([n / GRID for n in range(1, GRID, 2)], *_LIMITS, style.RULE, lw=0.6, zorder=0)
    ax.text(0.63, 0.57, _("no skill"), rotation=45, ha="center", va="center", color=style.MUTED)
    looks = zip(style.CURVES, style.CURVE_DASHES, "osD^", strict=True)
    for (label, points), (colour, dashes, marker) in zip(by_label.items(), looks, strict=False):
        marks: dict[str, Any] = {"marker": marker, "markevery": slice(1, len(points) - 1)}
        ax.plot(*_rates(points), color=colour, ls=dashes, lw=2, label=decimal_marks(label), **marks)
    if len(by_label) > 1:
        ax.legend(loc="lower right", framealpha=1, edgecolor=style.RULE, handlelength=3)
    return _png(figure)


def histograms_and_curves(
    sick: Sequence[int], healthy: Sequence[int], options: Sequence[Points]
) -> bytes:
    """Two histograms on the left, and six small ROC curves, (a) to (f), on the right."""
    figure = _figure(HISTOGRAMS_WIDTH, 310)
    upper, lower = figure.subplots(2, 1, gridspec_kw=_HISTOGRAMS)
    for ax, name, counts, colour, hatch in [
        (upper, _("Sick"), sick, style.SICK, style.SICK_HATCH),
        (lower, _("Healthy"), healthy, style.HEALTHY, None),
    ]:
        heights = [n / max(*sick, *healthy) for n in counts]
        bars = ax.bar(range(4), heights, 0.96, color=colour, hatch=hatch, edgecolor=style.PAPER)
        ax.bar_label(bars, [str(n) for n in counts], fontsize=9)
        ax.set(ylabel=name, xticks=[], yticks=[], xlim=(-0.55, 3.55), ylim=(-0.02, 1.2))
        ax.spines[["top", "right", "left"]].set_visible(False)
    lower.tick_params(labelsize=8, length=0)
    lower.set_xticks(range(4), [*map(decimal_marks, RANGES)])
    lower.set_xlabel(_("Score"))
    panels = figure.subplots(2, 3, gridspec_kw=_OPTIONS).flat
    for ax, letter, points in zip(panels, "abcdef", options, strict=True):
        _square(ax)
        ax.set(xticks=[0, 1] if letter in "def" else [], yticks=[0, 1] if letter in "ad" else [])
        ax.set_title(f"({letter})", y=1, fontsize=10, fontweight="bold")
        ax.plot(*_rates(points), color=style.INK, lw=1.8)
    figure.text(0.75, 0.03, _("False positive rate"), ha="center")
    figure.text(0.445, 0.53, _("True positive rate"), va="center", rotation=90)
    return _png(figure)


def listed(points: Points) -> str:
    """The points in words, for a picture's description."""
    return ", ".join(f"({x / GRID:g}; {y / GRID:g})" for x, y in points)


def _png(figure: "Figure") -> bytes:
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from PIL import Image

    pixels, size = FigureCanvasAgg(figure).print_to_buffer()
    image, file = Image.frombuffer("RGBA", size, pixels).convert("RGB"), io.BytesIO()
    # With a palette, the file has a third of the size.
    image = image.quantize(128, Image.Quantize.FASTOCTREE)
    # The palette's white is a little grey, which a printer would dot.
    image.putpalette([255 if level > 250 else level for level in image.getpalette() or ()])
    image.save(file, "png")
    return file.getvalue()


def _figure(width: int, height: int) -> "Figure":
    from matplotlib.figure import Figure

    return Figure((width / 100, height / 100), 170, facecolor=style.PAPER)


def _square(ax: "Axes") -> None:
    ax.set(xlim=_LIMITS, ylim=_LIMITS, aspect="equal", axisbelow=True)
    ax.tick_params(color=style.MUTED, labelsize=9)
    ax.spines[:].set_color(style.MUTED)
    ax.plot((0, 1), (0, 1), color=style.MUTED, linestyle=(0, (4, 3)), linewidth=1)


def _rates(points: Points) -> list[list[float]]:
    return [[n / GRID for n in side] for side in zip(*points, strict=True)]
