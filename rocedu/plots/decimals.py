"""The language's decimal mark in every text of a figure, whoever wrote that text."""

import math

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backend_bases import RendererBase
from matplotlib.text import Text
from matplotlib.ticker import Formatter

from rocedu import i18n
from rocedu.formatting import decimal_marks


def use_decimal_mark(ax: Axes) -> None:
    """Make all the text in the figure of `ax`, ticks included, use the current language's mark."""
    if decimal_marks("0.5") == "0.5":
        return
    if not any(isinstance(artist, _Texts) for artist in ax.figure.artists):
        ax.figure.add_artist(_Texts(i18n.language()))


class _Texts(Artist):
    """Draws nothing. Its turn comes first, when every title, legend and note has been added."""

    zorder = -math.inf

    def __init__(self, language: str) -> None:
        super().__init__()
        self.language = language
        self.set_in_layout(False)

    def draw(self, renderer: RendererBase) -> None:
        assert self.figure is not None
        for axis in self.figure.findobj(Axis):
            if not isinstance(formatter := axis.get_major_formatter(), _Ticks):
                axis.set_major_formatter(_Ticks(formatter, self.language))
        with i18n.using(self.language):
            for text in self.figure.findobj(Text):
                text.set_text(decimal_marks(text.get_text()))


class _Ticks(Formatter):
    """Matplotlib writes the ticks anew while it draws them, so their formatter is wrapped."""

    def __init__(self, wrapped: Formatter, language: str) -> None:
        self.wrapped, self.language = wrapped, language

    def __call__(self, x: float, pos: int | None = None) -> str:
        with i18n.using(self.language):
            return decimal_marks(str(self.wrapped(x, pos)))  # A label may be given as a number.

    def set_locs(self, locs: list[float]) -> None:
        self.wrapped.set_locs(locs)

    def get_offset(self) -> str:
        with i18n.using(self.language):
            return decimal_marks(self.wrapped.get_offset())
