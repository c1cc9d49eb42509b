"""The figures that feedback shows again, as the course's own edition of the lesson draws them."""

import base64
import io
from dataclasses import dataclass
from functools import lru_cache

from PIL import Image

from rocteach.building.releasing import solved
from rocteach.course.master import Master
from rocteach.errors import UserError
from rocteach.reports.quoting import HEADING

# At this many pixels to a figure's inch, its 10-point labels are 11 pixels high.
_LEGIBLE_DPI = 80


@dataclass(frozen=True)
class Figure:
    caption: str
    description: str
    png: str  # In base64.
    least_width: int  # In CSS pixels. Any narrower, and its labels are too small to read.


@lru_cache(maxsize=16)
def figures(master: Master) -> list[Figure]:
    """The solved notebook's figures outside the exercises, each under its heading."""
    if master.is_quiz:
        return []
    try:
        cells = solved(master.notebook, master.course).cells
    except UserError:
        return []  # The master does not run here, and feedback is worth having without figures.
    outputs = {cell.source.strip(): cell.get("outputs", []) for cell in cells}
    heading, found = "", []
    for cell in master.released.cells:
        if cell.cell_type == "markdown":
            heading = [heading, *HEADING.findall(cell.source)][-1]
        elif "rocedu" not in cell.metadata and "nbgrader" not in cell.metadata:
            shown = [output.get("data", {}) for output in outputs.get(cell.source.strip(), [])]
            found += [_figure(heading, data) for data in shown if "image/png" in data]
    return found


def _figure(caption: str, data: dict[str, str]) -> Figure:
    text, png = data.get("text/plain", ""), data["image/png"]
    image = Image.open(io.BytesIO(base64.b64decode(png)))
    inches = image.width / image.info.get("dpi", (100,))[0]
    description = "" if text.startswith("<") else text
    smallest = min(png, _with_a_palette(image), key=len)
    return Figure(caption, description, smallest, round(inches * _LEGIBLE_DPI))


def _with_a_palette(image: Image.Image) -> str:
    """Every student gets a copy of each picture, and a palette makes it much smaller."""
    buffer = io.BytesIO()
    reduced = image.convert("RGB").quantize(
        128, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE
    )
    reduced.save(buffer, "PNG")
    return base64.b64encode(buffer.getvalue()).decode()
