"""Empty axes in the course's style, and notes on them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patheffects import AbstractPathEffect, withStroke

from rocedu import style
from rocedu.classes import ClassNames
from rocedu.i18n import _
from rocedu.plots.decimals import use_decimal_mark

SQUARE = (4.3, 4.1)
WIDE = (7.0, 3.0)
SMALL_TEXT = 9
# A white edge keeps a note legible where it crosses a line.
HALO: list[AbstractPathEffect] = [withStroke(linewidth=3, foreground=style.PAPER)]


def panels(n: int = 2) -> list[Axes]:
    """A new figure with `n` panels side by side."""
    width = min(SQUARE[0], 10.5 / n)
    figure = _figure((width * n, width - 0.2))
    return [ready(ax) for ax in figure.subplots(1, n, squeeze=False)[0]]


def mark(
    ax: Axes,
    x: float,
    y: float,
    text: str,
    offset: tuple[float, float] = (16, -20),
    *,
    ring: bool = True,
) -> Axes:
    """Point at (x, y), with or without a ring, and write `text` at `offset` from it, in points."""
    if ring:
        look: dict[str, Any] = {"markersize": 11, "markerfacecolor": "none", "markeredgewidth": 1.8}
        ax.plot(x, y, "o", color=style.INK, zorder=5, clip_on=False, **look)
    ax.annotate(
        text,
        (x, y),
        xytext=offset,
        textcoords="offset points",
        ha="left" if offset[0] > 0 else "right" if offset[0] < 0 else "center",
        va="bottom" if offset[1] > 0 else "top" if offset[1] < 0 else "center",
        color=style.INK,
        fontsize=SMALL_TEXT,
        path_effects=HALO,
        zorder=6,
        arrowprops={
            "arrowstyle": "-",
            "color": style.MUTED,
            "shrinkB": 6 if ring else 2,
            "relpos": (float(offset[0] < 0), float(offset[1] < 0)),
        },
    )
    return ax


def _figure(size: tuple[float, float]) -> Figure:
    import matplotlib.pyplot as plt

    return plt.figure(figsize=size, layout="constrained", facecolor=style.PAPER)


def ready(ax: Axes | None, size: tuple[float, float] = SQUARE) -> Axes:
    """`ax`, or the axes of a new figure, without the frame's top and right."""
    ax = ax or _figure(size).subplots()
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color(style.MUTED)
    ax.tick_params(color=style.MUTED, labelsize=SMALL_TEXT)
    ax.set_axisbelow(True)
    use_decimal_mark(ax)
    return ax


def unit_square(ax: Axes | None, xlabel: str, ylabel: str) -> Axes:
    ax = ready(ax)
    ax.set(xlim=(-0.03, 1.03), ylim=(-0.03, 1.03), xlabel=xlabel, ylabel=ylabel, aspect="equal")
    ax.grid(color=style.WASH)
    return ax


def names_to_draw(class_names: Sequence[str] | None) -> ClassNames:
    """The names, safe from Matplotlib, which reads what lies between two $ as a formula."""
    names = ClassNames.of(class_names)
    negative, positive = (name.replace("$", r"\$") for name in (names.negative, names.positive))
    return replace(names, negative=negative, positive=positive)


def roc_square(ax: Axes | None, class_names: Sequence[str] | None = None) -> Axes:
    say = names_to_draw(class_names).say
    ax = unit_square(
        ax,
        say(
            _("False positive rate\n(healthy flagged)"),
            _("False positive rate\n(“{negative}” flagged)"),
        ),
        say(
            _("True positive rate\n(sick flagged)"), _("True positive rate\n(“{positive}” flagged)")
        ),
    )
    if baseline(ax, (0, 1), "diagonal"):
        note(ax, 0.56, 0.51, _("no skill"), rotation=45, ha="center", va="center")
    return ax


def pr_square(ax: Axes | None, prevalence: float, class_names: Sequence[str] | None = None) -> Axes:
    say = names_to_draw(class_names).say
    ax = unit_square(
        ax,
        say(_("Recall\n(sick who are flagged)"), _("Recall\n(“{positive}” flagged)")),
        say(
            _("Precision\n(flagged who are sick)"), _("Precision\n(“{positive}” among the flagged)")
        ),
    )
    if baseline(ax, (prevalence, prevalence), f"level {prevalence}"):
        text = _("no skill: {prevalence:.2g}").format(prevalence=prevalence)
        below = prevalence > 0.2
        height = prevalence + (-0.015 if below else 0.01)
        note(ax, 0.27 if below else 0.01, height, text, va="top" if below else "bottom")
    return ax


def baseline(ax: Axes, heights: tuple[float, float], name: str) -> bool:
    """Draw the dashed line called `name` across `ax`, unless it is there. True if it is new."""
    if any(line.get_gid() == name for line in ax.lines):
        return False
    ax.plot((0, 1), heights, color=style.MUTED, linestyle=(0, (4, 3)), linewidth=1, gid=name)
    return True


def note(ax: Axes, x: float, y: float, text: str, **look: Any) -> None:
    look = {"color": style.MUTED, "fontsize": SMALL_TEXT, "path_effects": HALO, **look}
    ax.text(x, y, text, **look)


def next_curve(ax: Axes) -> dict[str, Any]:
    """The look of one more model's curve on `ax`."""
    i = sum(line.get_gid() == "curve" for line in ax.lines) % len(style.CURVES)
    return {"color": style.CURVES[i], "ls": style.CURVE_DASHES[i], "lw": 2, "gid": "curve"}


def legend(ax: Axes, where: Literal["best", "lower right", "upper left"]) -> None:
    ax.legend(loc=where, fontsize=SMALL_TEXT, framealpha=0.9, edgecolor=style.RULE)


def legend_beside(ax: Axes) -> None:
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1), fontsize=SMALL_TEXT, frameon=False)


def legend_above(ax: Axes) -> None:
    ax.legend(
        loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, fontsize=SMALL_TEXT, frameon=False
    )
