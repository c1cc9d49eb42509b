"""The language's decimal mark in every text of a figure, whoever wrote that text."""

import math

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.text import Text
from matplotlib.ticker import ScalarFormatter

from rocedu import i18n
from rocedu.formatting import decimal_marks


def use_decimal_mark(ax: Axes) -> None:
    """Make the ticks of `ax`, and all the text in its figure, use the current language's mark."""
    if decimal_marks("0.5") == "0.5":
        return
    for axis in (ax.xaxis, ax.yaxis):
        if type(axis.get_major_formatter()) is ScalarFormatter:
            axis.set_major_formatter(_Ticks())
    if not any(isinstance(artist, _Texts) for artist in ax.figure.artists):
        ax.figure.add_artist(_Texts())


class _Ticks(ScalarFormatter):
    """Matplotlib writes the ticks anew while it draws them, so they need their own formatter."""

    def __init__(self) -> None:
        super().__init__()
        self.language = i18n.language()

    def __call__(self, x: float, pos: int | None = None) -> str:
        with i18n.using(self.language):
            return decimal_marks(super().__call__(x, pos))


class _Texts(Artist):
    """Draws nothing. Its turn comes first, when every title, legend and note has been added."""

    zorder = -math.inf

    def __init__(self) -> None:
        super().__init__()
        self.language = i18n.language()
        self.set_in_layout(False)

    def draw(self, renderer: RendererBase) -> None:
        assert self.figure is not None
        with i18n.using(self.language):
            for text in self.figure.findobj(Text):
                text.set_text(decimal_marks(text.get_text()))
