"""The same shapes as a PNG, for wherever widgets do not run.

Matplotlib's renderer is used without a figure, so a notebook's style cannot change the picture.
"""

import io
import textwrap
from collections.abc import Sequence
from pathlib import Path as File

import matplotlib
import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path as Outline
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D
from PIL import Image

from rocedu import style
from rocedu.simulators.kit.shapes import DASH, POLYGONS, WIDTH, Marks, Path, Shape, Text, boxes

SCALE = 1.5
_FONTS = File(matplotlib.get_data_path(), "fonts", "ttf")
_CONDENSE = 0.9  # Matplotlib's own font is wider than the browser's


def png(shapes: Sequence[Shape], height: int, setting: str, sentence: str) -> bytes:
    """The picture over a caption: where the sliders stand, and what that means."""
    lines = [setting, *textwrap.wrap(sentence, 104)]
    bottom = height + 18 * len(lines) + 16
    caption = [
        Text(14, height + 17 + 18 * i, line, size=13, bold=not i, room=WIDTH - 28)
        for i, line in enumerate(lines)
    ]
    paper = Path(boxes(0, 0, WIDTH, bottom), fill=style.PAPER)
    strip = Path(boxes(0, height, WIDTH, bottom), fill=style.WASH)
    renderer = RendererAgg(round(WIDTH * SCALE), round(bottom * SCALE), 72 * SCALE)
    to_device = Affine2D().scale(SCALE, -SCALE).translate(0, renderer.height)
    for shape in [paper, *shapes, strip, *caption]:
        _draw(renderer, shape, to_device)

    image = Image.fromarray(np.asarray(renderer.buffer_rgba())[..., :3])
    file = io.BytesIO()
    image.quantize(256).save(file, "png")
    return file.getvalue()


def _draw(renderer: RendererAgg, shape: Shape, to_device: Affine2D) -> None:
    stroke, width, opacity = None, 1.5, 1.0
    pen = renderer.new_gc()
    pen.set_snap(False)
    fill: str | None
    if isinstance(shape, Text):
        outlines, fill = [_letters(shape)], shape.colour
    elif isinstance(shape, Marks):
        outlines, fill, stroke = _markers(shape), shape.fill, shape.stroke
    else:
        outlines = [_polygon(part) if shape.fill else Outline(part) for part in shape.parts]
        fill, stroke, width, opacity = shape.fill, shape.stroke, shape.width, shape.opacity
        pen.set_dashes(0, DASH if shape.dashed else None)
    pen.set_linewidth(width if stroke else 0)
    pen.set_foreground(to_rgba(stroke or style.INK, opacity))
    for outline in outlines:
        renderer.draw_path(pen, outline, to_device, to_rgba(fill, opacity) if fill else None)


def _polygon(corners: np.ndarray) -> Outline:
    return Outline(np.r_[corners, corners[:1]], closed=True)


def _markers(marks: Marks) -> list[Outline]:
    if marks.marker in POLYGONS:
        return [_polygon(at + marks.radius * POLYGONS[marks.marker]) for at in marks.centres]
    return [Outline.circle(at, marks.radius) for at in marks.centres]


def _letters(text: Text) -> Outline:
    font = FontProperties(fname=_FONTS / f"DejaVuSans{'-Bold' * text.bold}.ttf")
    vertices, codes = text_to_path.get_text_path(font, text.text)
    points = np.reshape(vertices, (-1, 2))
    if not len(points):
        return Outline(points)
    tall = text.fitted_size / text_to_path.FONT_SCALE
    natural = points[:, 0].max()
    wide = min(_CONDENSE * tall, text.width / natural)
    lead = text.lead * wide * natural / text.width
    place = Affine2D().scale(wide, -tall).translate(-lead, text.drop).rotate_deg(-text.angle)
    return Outline(points, codes).transformed(place.translate(text.x, text.y))
