"""The student's curve over the right one, as inline SVG: importing pyplot would take too long."""

import math
from collections.abc import Sequence
from html import escape

from rocedu import style
from rocedu.i18n import _

SIDE, LEFT, TOP = 190, 50, 12
MAX_POINTS = 700
RIGHT_COLOUR, YOUR_COLOUR = style.CURVES[1], style.CURVES[2]

Curve = Sequence[Sequence[float]]
Points = list[tuple[float, float]]


def overlay(yours: Curve, right: Curve, axes: Sequence[str]) -> str:
    """Both curves on square axes, which stretch if the student's leaves 0 to 1."""
    mine, target = _points(yours), _points(right)
    values = [0.0, 1.0, *(value for point in mine for value in point)]
    low, high = min(values), max(values)

    def place(points: Points) -> Points:
        scale = SIDE / (high - low)
        return [(LEFT + (a - low) * scale, TOP + SIDE - (b - low) * scale) for a, b in points]

    bottom, middle, key = TOP + SIDE, TOP + SIDE / 2, LEFT + SIDE + 24
    parts = [
        f'<rect x="{LEFT}" y="{TOP}" width="{SIDE}" height="{SIDE}" fill="none" '
        f'stroke="{style.RULE}"/>',
        _right(place(target)),
        _yours(place(mine)),
        _text(LEFT + SIDE / 2, bottom + 36, _(axes[0])),
        f'<g transform="rotate(-90 14 {middle})">{_text(14, middle, _(axes[1]))}</g>',
        _right([(key, TOP + 14), (key + 28, TOP + 14)]),
        _text(key + 42, TOP + 18, _("the right points"), "start"),
        _yours([(key, TOP + 38), (key + 28, TOP + 38)]),
        _text(key + 42, TOP + 42, _("your points"), "start"),
    ]
    for value, offset in ((low, 0), (high, SIDE)):
        parts.append(_text(LEFT + offset, bottom + 20, f"{value:.3g}"))
        parts.append(_text(LEFT - 10, bottom - offset + 4, f"{value:.3g}", "end"))
    label = escape(_("Your curve drawn over the right one"))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="{label}" width="460" '
        f'height="{bottom + 44}" viewBox="0 0 460 {bottom + 44}" font-size="12" '
        f'style="max-width:100%;height:auto">{"".join(parts)}</svg>'
    )


def _points(curve: Curve) -> Points:
    drawable = [(a, b) for a, b in zip(*curve, strict=True) if math.hypot(a, b) < 1e100]
    return list(dict.fromkeys(drawable))[:MAX_POINTS]


def _right(points: Points) -> str:
    return _line(points, RIGHT_COLOUR, 'stroke-width="5" opacity="0.4"', 6.5, style.PAPER)


def _yours(points: Points) -> str:
    return _line(points, YOUR_COLOUR, 'stroke-width="2" stroke-dasharray="5 3"', 3, YOUR_COLOUR)


def _line(points: Points, colour: str, look: str, radius: float, fill: str) -> str:
    path = " ".join(f"{a:.1f},{b:.1f}" for a, b in points)
    dots = "".join(f'<circle cx="{a:.1f}" cy="{b:.1f}" r="{radius}"/>' for a, b in points)
    return (
        f'<g stroke="{colour}" fill="{fill}" stroke-width="1.5">'
        f'<polyline points="{path}" fill="none" {look}/>{dots}</g>'
    )


def _text(across: float, down: float, text: str, anchor: str = "middle") -> str:
    return (
        f'<text x="{across}" y="{down}" text-anchor="{anchor}" fill="{style.INK}">'
        f"{escape(text)}</text>"
    )
