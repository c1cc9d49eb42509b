"""Sliders over two layers of SVG: a backdrop that is sent once, and what moves."""

import base64
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import ipywidgets

from rocedu import style
from rocedu.i18n import _, language, using
from rocedu.simulators.kit.shapes import WIDTH, Shape, ems
from rocedu.simulators.kit.svg import FONT, svg

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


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


@dataclass(frozen=True)
class Frame:
    """What depends on the sliders: shapes, and a sentence that reads them in words."""

    shapes: Sequence[Shape]
    sentence: str


class Simulator(ipywidgets.VBox):
    """Shows `draw(*values)` over `backdrop`, with one value per control."""

    # ipywidgets 7 displays itself through this hook, which would leave out the still picture.
    _ipython_display_ = None

    def __init__(
        self,
        controls: Sequence[Control],
        backdrop: Sequence[Shape],
        draw: Callable[..., Frame],
        height: int,
    ) -> None:
        self._controls, self._backdrop, self._draw, self._height = controls, backdrop, draw, height
        self._language = language()
        label_width = max(ems(control.label) for control in controls) * 1.2
        self._sliders = [_slider(control, label_width) for control in controls]
        self._moving = _layer(self._html())
        paper = f"background:{style.PAPER};box-shadow:0 0 0 1px {style.RULE}"
        fixed = _layer(f"<div style='{paper}'>{svg(backdrop, height)}</div>")
        picture = ipywidgets.GridBox(
            [fixed, self._moving], layout={"grid_template_columns": "100%", "padding": "4px 1px"}
        )
        rows = map(_row, controls, self._sliders)
        super().__init__([*rows, picture], layout={"max_width": f"{WIDTH + 2}px"})
        for slider in self._sliders:
            slider.observe(self._move, "value")

    def _html(self) -> str:
        frame = self._draw(*(slider.value for slider in self._sliders))
        return svg(frame.shapes, self._height) + _caption(frame.sentence, style.WASH)

    def _move(self, change: object) -> None:
        with using(self._language):
            try:
                self._moving.value = self._html()
            except Exception as error:
                # Front ends hide a callback's traceback, and the last picture would pass for new.
                message = _("This simulator failed: {error}. Run its cell again.")
                self._moving.value = _caption(message.format(error=repr(error)), style.HIGHLIGHT)
                raise

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        from rocedu.simulators.kit.still import png

        values, settings = [], []
        for control, slider in zip(self._controls, self._sliders, strict=True):
            value = slider.value
            if value == control.start and control.in_still is not None:
                value = control.in_still
            written = value if isinstance(control.stops, range) else control.stops[value]
            values.append(value)
            settings.append(f"{control.label}: {written}")
        with using(self._language):
            frame = self._draw(*values)
        shapes = [*self._backdrop, *frame.shapes]
        still = png(shapes, self._height, "  ·  ".join(settings), frame.sentence)
        data: dict[str, Any] = {
            "text/plain": frame.sentence,
            "image/png": base64.b64encode(still).decode("ascii"),
        }
        if not os.environ.get("NBGRADER_EXECUTION"):
            data[WIDGET_VIEW] = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        return data, {"image/png": {"width": WIDTH}}


def _slider(control: Control, label_width: float) -> ipywidgets.ValueWidget:
    look = {
        "description": control.label,
        "value": control.start,
        "style": {"description_width": f"{label_width:.1f}em"},
        "layout": {"width": "auto", "flex": "1 1 auto"},
    }
    if isinstance(control.stops, range):
        return ipywidgets.IntSlider(min=control.stops[0], max=control.stops[-1], **look)
    options = [(written, value) for value, written in control.stops.items()]
    return ipywidgets.SelectionSlider(options=options, **look)


def _row(control: Control, slider: ipywidgets.ValueWidget) -> ipywidgets.Widget:
    if not control.button:
        return ipywidgets.HBox([slider])

    def step(button: ipywidgets.Button) -> None:
        stops = list(control.stops)
        slider.value = stops[(stops.index(slider.value) + 1) % len(stops)]

    button = ipywidgets.Button(description=control.button, layout={"width": "auto", "flex": "none"})
    button.on_click(step)
    return ipywidgets.HBox([slider, button])


def _layer(html: str) -> ipywidgets.HTML:
    return ipywidgets.HTML(html, layout={"grid_area": "1 / 1", "margin": "0", "width": "100%"})


def _caption(sentence: str, background: str) -> str:
    # Three lines are kept free, so that the page below does not jump as the sentence changes.
    return (
        f"<p role='status' style='margin:0;padding:8px 14px;min-height:60px;box-sizing:content-box;"
        f"font:14px/20px {FONT};color:{style.INK};background:{background};"
        f"box-shadow:0 0 0 1px {style.RULE}'>{escape(sentence, quote=False)}</p>"
    )
