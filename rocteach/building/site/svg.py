"""A figure as a small SVG file that looks as it does in a notebook."""

import io
import re

import matplotlib
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from rocedu.plots.axes import HALO

_HALO_POINTS = 3
_GLYPH_UNITS = 6400  # to the font's size, in Matplotlib's outlines


def svg_of(figure: Figure, crop: Bbox) -> str:
    # With a halo, Matplotlib would write out each letter twice, and the file would treble.
    for number, text in enumerate(figure.findobj(Text)):
        if text.get_path_effects() == HALO:
            stroke = _HALO_POINTS * _GLYPH_UNITS / float(text.get_fontsize())
            text.set(path_effects=[], gid=f"halo-{number}-{stroke:.0f}")
    file = io.StringIO()
    with matplotlib.rc_context({"svg.hashsalt": "rocedu"}):
        unsigned = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        figure.savefig(file, format="svg", bbox_inches=crop, metadata=unsigned, dpi=200)
    return _shortened(_with_visible_hatching(_with_halos(file.getvalue())))


def _with_halos(svg: str) -> str:
    behind = r'<use xlink:href="#\1" stroke="#fff" stroke-width="\2"/>'
    return re.sub(r'<g id="(halo-\d+-(\d+))">', behind + r"\g<0>", svg)


def _with_visible_hatching(svg: str) -> str:
    """Matplotlib fades a hatch with its fill, so that lines of the fill's colour vanish."""
    faded = re.findall(r"(fill: url\(#(\w+)\); fill-opacity: ([\d.]+))", svg)
    for fill, name, opacity in dict.fromkeys(faded):
        svg = svg.replace(fill, f"fill: url(#{name})")
        ground = rf'(<pattern id="{name}"[^>]*>\s*<rect) (?!fill-opacity)'
        svg = re.sub(ground, rf'\1 fill-opacity="{opacity}" ', svg)
    return svg


def _shortened(svg: str) -> str:
    """Places to a hundredth of a point, short names for the letters, and no indentation."""

    def short_path(path: re.Match[str]) -> str:
        return re.sub(r"\s*([MLQCz])\s*", r"\1", path[0])

    places = r' [dxy]="[^"]*"|translate\([^)]*\)'
    svg = re.sub(places, lambda place: re.sub(r"(\.\d\d)\d+", r"\1", place[0]), svg)
    svg = re.sub(r' d="[^"]*"', short_path, svg)
    svg = re.sub(r'(id="|href="#)DejaVuSans-', r"\1_", svg).replace("xlink:href", "href")
    return re.sub(r" *\n *", "\n", svg)
