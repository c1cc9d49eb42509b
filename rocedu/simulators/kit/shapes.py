"""The three things that a picture is made of. Lengths are pixels, from the top left corner."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from rocedu import style
from rocedu.formatting import decimal_marks

WIDTH = 680
DASH = (5, 4)

# Markers under Matplotlib's names, as polygons of radius 1. The circle, "o", needs none.
_PLUS = np.array([(3, 1), (1, 1), (1, 3), (-1, 3), (-1, 1), (-3, 1)]) / 2.6
_PLUS = np.r_[_PLUS, -_PLUS]
POLYGONS = {
    "^": np.array([(0, -1.1), (1.1, 0.9), (-1.1, 0.9)]),
    "v": np.array([(0, 1.2), (1.1, -0.8), (-1.1, -0.8)]),
    "s": np.array([(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)]),
    "D": np.array([(0, -1.25), (1.25, 0), (0, 1.25), (-1.25, 0)]),
    "P": _PLUS,
    "X": _PLUS @ np.array([(1, 1), (-1, 1)]) / np.sqrt(2),
}


@dataclass(frozen=True, eq=False)
class Path:
    """Points of shape (n, 2), or (parts, n, 2) for several lines or polygons that look alike."""

    points: ArrayLike
    stroke: str | None = None
    width: float = 1
    dashed: bool = False
    fill: str | None = None
    opacity: float = 1

    @property
    def parts(self) -> np.ndarray:
        points = np.asarray(self.points, dtype=float)
        return points if points.ndim == 3 else points[None]


@dataclass(frozen=True, eq=False)
class Marks:
    """One marker at each of the points."""

    points: ArrayLike
    marker: str = "o"
    fill: str | None = style.INK
    stroke: str | None = None
    radius: float = 5

    @property
    def centres(self) -> np.ndarray:
        return np.asarray(self.points, dtype=float).reshape(-1, 2)


@dataclass(frozen=True)
class Text:
    """One line, with its middle at height `y`. It shrinks rather than grow wider than `room`."""

    x: float
    y: float
    text: str
    anchor: Literal["start", "middle", "end"] = "start"
    size: float = 12
    colour: str = style.INK
    bold: bool = False
    angle: float = 0
    room: float = WIDTH

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", decimal_marks(self.text))

    @property
    def width(self) -> float:
        return min(self.room, self.size * ems(self.text, self.bold))

    @property
    def fitted_size(self) -> float:
        return min(self.size, self.room / (ems(self.text, self.bold) or 1))

    @property
    def drop(self) -> float:
        """From the middle of the line down to its baseline."""
        return 0.35 * self.fitted_size

    @property
    def lead(self) -> float:
        """From the start of the line to its anchor."""
        return self.width * {"start": 0, "middle": 0.5, "end": 1}[self.anchor]


Shape = Path | Marks | Text

_EMS = {
    **dict.fromkeys("ijlí'", 0.23),
    **dict.fromkeys(" .,:;!/ftI", 0.28),
    **dict.fromkeys("r()-", 0.34),
    **dict.fromkeys("cksvxyzç", 0.5),
    **dict.fromkeys("mwMW%", 0.87),
}


@lru_cache(maxsize=4096)
def ems(text: str, bold: bool = False) -> float:
    """About how wide `text` is in Helvetica or Arial. The kernel cannot ask the browser."""
    plain = sum(_EMS.get(letter, 0.71 if letter.isupper() else 0.57) for letter in text)
    return plain * (1.09 if bold else 1)


def boxes(left: ArrayLike, top: ArrayLike, right: ArrayLike, bottom: ArrayLike) -> np.ndarray:
    """The corners of one rectangle, or of many if any side is an array."""
    x0, y0, x1, y1 = np.broadcast_arrays(left, top, right, bottom)
    return np.array([x0, y0, x1, y0, x1, y1, x0, y1]).T.reshape(-1, 4, 2)
