"""What a simulator shows, apart from the widgets that show it in a notebook."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from rocedu.formatting import decimal_marks
from rocedu.simulators.kit.shapes import WIDTH, Marks, Shape, Text
from rocedu.simulators.kit.svg import INHERITED, Box, svg

# Tiles shrink to this share of their size before they stack.
SHRINK = 0.85
# Once they stack, a row of numbers moves up beside the sliders. The site's styles have it too.
NUMBERS_FIRST = f"@container rocedu (width < {SHRINK * WIDTH:.0f}px){{.rocedu-numbers{{order:-1}}}}"
# One column, in few bytes: it is sent with every move.
_COLUMN = "display:grid;grid:none/100%;container:rocedu/inline-size"
_ROW = "display:flex;flex-wrap:wrap;justify-content:center;align-items:start"


@dataclass(frozen=True)
class Control:
    """A slider over a range of whole numbers, or over values and how each is written.

    Listed values reach the kernel as positions, so 0.3 is never 0.30000000000000004.
    """

    label: str
    stops: range | Mapping[float, str]
    start: float
    button: str = ""  # the label of a button that takes one step
    in_still: float | None = None  # for a simulator whose first picture is nearly empty

    def __post_init__(self) -> None:
        object.__setattr__(self, "label", decimal_marks(self.label))
        if not isinstance(self.stops, range):
            written = {value: decimal_marks(text) for value, text in self.stops.items()}
            object.__setattr__(self, "stops", written)

    @property
    def values(self) -> list[float]:
        return list(self.stops)

    def written(self, value: float) -> str:
        return str(value) if isinstance(self.stops, range) else self.stops[value]


@dataclass(frozen=True)
class Frame:
    """What depends on the sliders: shapes, and a sentence that reads them in words."""

    shapes: Sequence[Shape]
    sentence: str

    def __post_init__(self) -> None:
        object.__setattr__(self, "sentence", decimal_marks(self.sentence))


@dataclass(frozen=True)
class Row:
    """A band of the picture, cut at `edges` into tiles that stack in a narrow window."""

    top: int
    bottom: int
    edges: Sequence[int] = (0, WIDTH)
    is_numbers: bool = False  # It holds the numbers that the sliders move.

    @property
    def tiles(self) -> list[Box]:
        return [Box(a, self.top, b, self.bottom) for a, b in itertools.pairwise(self.edges)]


@dataclass(frozen=True)
class Scene:
    """`draw(*values)`, with one value per control, is laid over `backdrop`."""

    controls: Sequence[Control]
    backdrop: Sequence[Shape]
    draw: Callable[..., Frame]
    rows: Sequence[Row]

    @property
    def height(self) -> int:
        return self.rows[-1].bottom

    def settings(self) -> Iterator[tuple[float, ...]]:
        """Every position of the controls. The last control changes fastest."""
        return itertools.product(*(control.values for control in self.controls))

    def tiled(self, shapes: Iterable[Shape]) -> dict[Box, list[Shape]]:
        """Each tile, with the shapes that start in it or nearest to it."""
        tiles: dict[Box, list[Shape]] = {tile: [] for row in self.rows for tile in row.tiles}
        for shape in shapes:
            if start := _start(shape):
                x, y = start
                row = next((row for row in self.rows if y < row.bottom), self.rows[-1])
                *others, last = row.tiles
                tiles[next((tile for tile in others if x < tile.right), last)].append(shape)
        return tiles

    def html(self, shapes: Iterable[Shape]) -> str:
        """The shapes as one SVG per tile. Two such layers wrap alike, so they can be overlaid."""
        tiles = self.tiled(shapes)
        rows = []
        for row in self.rows:
            named = " class='rocedu-numbers'" if row.is_numbers else ""
            drawn = "".join(svg(tiles[tile], tile, _flexible(tile.width)) for tile in row.tiles)
            rows.append(f"<div{named} style='{_ROW}'>{drawn}</div>")
        return f"<div style='{_COLUMN};{INHERITED}'>{''.join(rows)}</div>"


def _start(shape: Shape) -> list[float]:
    if isinstance(shape, Text):
        return [shape.x, shape.y]
    points = shape.centres if isinstance(shape, Marks) else shape.parts
    return points.ravel()[:2].tolist()


def _flexible(width: int) -> str:
    return f"flex:{width} 1 {SHRINK * width:.0f}px;min-width:0;max-width:{width}px"
