"""How far a number can be trusted: resamples, intervals and calibration."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from rocedu import style
from rocedu.i18n import _
from rocedu.inputs import labels_and_scores
from rocedu.plots.axes import (
    WIDE,
    baseline,
    legend,
    mark,
    names_to_draw,
    next_curve,
    note,
    ready,
    unit_square,
)


def spread(values: ArrayLike, xlabel: str, ax: Axes | None = None) -> Axes:
    """Draw a histogram of repeated measurements, with their middle 95% shaded."""
    numbers = np.asarray(values, dtype=float)
    ax = ready(ax, WIDE)
    # Few patients give few distinct values, and narrow bins would turn those into a comb.
    bins = int(np.clip(len(np.unique(numbers.round(9))) // 4, 5, 30))
    ax.hist(numbers, bins, color=style.MUTED, edgecolor=style.PAPER, zorder=2)
    low, high = np.quantile(numbers, [0.025, 0.975])
    ax.axvspan(low, high, color=style.HIGHLIGHT, alpha=0.6, linewidth=0)
    text = _("middle 95%: {low:.2f} to {high:.2f}").format(low=low, high=high)
    place = {"transform": ax.get_xaxis_transform(), "ha": "center", "va": "top"}
    note(ax, (low + high) / 2, 0.98, text, color=style.INK, **place)
    ax.margins(y=0.15)
    ax.set(xlabel=xlabel, ylabel=_("How often"))
    return ax


def intervals(
    estimates: Mapping[str, tuple[float, float, float]],
    xlabel: str,
    ax: Axes | None = None,
    *,
    reference: float | None = None,
) -> Axes:
    """Draw one bar for each `name: (value, low, high)`, and a dashed line at `reference`."""
    ax = ready(ax, (WIDE[0], 0.9 + 0.5 * len(estimates)))
    if reference is not None:
        ax.axvline(reference, color=style.MUTED, linestyle=(0, (4, 3)), linewidth=1)
    for row, (value, low, high) in enumerate(estimates.values()):
        ax.plot([low, high], [row, row], "|-", color=style.INK, linewidth=2, markersize=9)
        ax.plot(value, row, "o", color=style.INK)
        note(ax, value, row - 0.18, f"{value:.3f}", ha="center", color=style.INK)
    ax.set_yticks(range(len(estimates)), list(estimates), fontsize=10)
    ax.set(ylim=(len(estimates) - 0.5, -0.7), xlabel=xlabel)
    ax.grid(axis="x", color=style.WASH)
    return ax


def reliability(
    y: ArrayLike,
    prob: ArrayLike,
    ax: Axes | None = None,
    label: str | None = None,
    *,
    class_names: Sequence[str] | None = None,
) -> Axes:
    """Draw the share of sick cases against the probability that they were given, in ten bins.

    A bar shows each share's 95% interval, and so is long where a bin holds few cases.
    """
    bins = _bins(y, prob, np.arange(1, 10) / 10)
    ylabel = names_to_draw(class_names).say(
        _("Share who are sick"), _("Share that are “{positive}”")
    )
    ax = unit_square(ax, _("Probability given"), ylabel)
    if baseline(ax, (0, 1), "diagonal"):
        note(ax, 0.53, 0.46, _("calibrated"), rotation=45, ha="center", va="center")
    _draw_bins(ax, bins, label)
    if label is not None:
        legend(ax, "upper left")
    return ax


def log_reliability(
    y: ArrayLike, prob: ArrayLike, edges: Sequence[float], ax: Axes | None = None
) -> Axes:
    """Draw a reliability diagram on logarithmic axes, with bins that are cut at `edges`.

    Beside each bin stand the number of positives that the model expects, and the number found.
    """
    bins = _bins(y, prob, edges)
    ax = ready(ax, (5.2, 4.4))
    ax.set(xscale="log", yscale="log", xlim=(min(edges) / 10, 1), ylim=(min(edges) / 10, 1))
    ax.set(xlabel=_("Probability given"), ylabel=_("Share of positives"))
    ax.set_label(_("A reliability diagram on logarithmic axes."))
    for axis in (ax.xaxis, ax.yaxis):
        ticks = 10.0 ** np.arange(np.ceil(np.log10(min(edges))) - 1, 1)
        axis.set_ticks(ticks, [f"{tick:g}" for tick in ticks])
    ax.minorticks_off()
    ax.grid(color=style.WASH)
    ax.axline((0.1, 0.1), (1, 1), color=style.MUTED, linestyle=(0, (4, 3)), linewidth=1)
    note(ax, 0.1, 0.06, _("calibrated"), rotation=41, transform=ax.transAxes)
    _draw_bins(ax, bins, None)
    for one in bins:
        text = _("expects {expected:.1f}\nhas {found}").format(
            expected=one.mean_prob * one.size, found=one.positives
        )
        offset = (6, 20) if one.share > 2 * one.mean_prob else (8, -20)  # Away from the diagonal.
        mark(ax, one.mean_prob, one.share, text, offset, ring=False)
    return ax


class _Bin(NamedTuple):
    mean_prob: float
    positives: int
    size: int

    @property
    def share(self) -> float:
        return self.positives / self.size


def _bins(y: ArrayLike, prob: ArrayLike, edges: ArrayLike) -> list[_Bin]:
    """The bins that are not empty, lowest first. A bin includes its lower edge."""
    labels, scores = labels_and_scores(y, prob)
    if scores.min() < 0 or scores.max() > 1:
        raise ValueError(_("A reliability diagram needs probabilities, between 0 and 1."))
    numbers = np.digitize(scores, np.sort(edges))
    members = (numbers == number for number in np.unique(numbers))
    return [_Bin(float(scores[m].mean()), int(labels[m].sum()), int(m.sum())) for m in members]


def _draw_bins(ax: Axes, bins: list[_Bin], label: str | None) -> None:
    from scipy.stats import binomtest

    means, shares = [one.mean_prob for one in bins], [one.share for one in bins]
    bars = [binomtest(one.positives, one.size).proportion_ci(method="wilson") for one in bins]
    look = next_curve(ax)
    ax.vlines(means, *np.transpose(bars), color=look["color"], alpha=0.3, linewidth=3)
    ax.plot(means, shares, marker="o", markersize=5, label=label, **look)
