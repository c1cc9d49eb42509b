"""Sliders over two layers of SVG: a backdrop that is sent once, and what moves."""

import base64
import os
from collections.abc import Callable, Sequence
from html import escape
from typing import Any

import ipywidgets
from IPython import get_ipython
from IPython.display import display

from rocedu import style
from rocedu.i18n import _, language, using
from rocedu.simulators.kit.scene import NUMBERS_FIRST, Control, Frame, Row, Scene
from rocedu.simulators.kit.shapes import WIDTH, Shape, ems
from rocedu.simulators.kit.svg import FONT

__all__ = ["Control", "Frame", "Row", "Simulator"]

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
SHORTEST_SLIDER = 230  # pixels, with its number; a label or a button moves to its own line first

# JupyterLab shows an error for a saved widget, and leaves the sliders of a restarted kernel
# moving to no effect. In both cases these rules put the output that follows in the widget's place.
_ASLEEP = (
    ".jp-OutputArea-child:has(.jupyter-widgets)"
    ":not(:has(.rocedu-simulator:not(.jupyter-widgets-disconnected)))"
)
_STAND_IN_RULES = (
    f"{_ASLEEP}:has(+ * .rocedu-stand-in){{display:none}}"
    f"{_ASLEEP} + * .rocedu-stand-in{{display:block!important}}"
)

# ipywidgets gives a slider's handle no name for screen readers, and has no setting for one.
# So this script copies each label onto its handle, once the front end has drawn them.
_NAME_SLIDERS = """
const name = (tries) => {
  const handles = this.closest(".rocedu-simulator")?.querySelectorAll(
    ".noUi-handle, .ui-slider-handle, .widget-readout") ?? [];
  for (const handle of handles) {
    handle.ariaLabel = handle.closest(".widget-hbox").querySelector(".widget-label").textContent;
  }
  if (tries) setTimeout(name, 300, tries - 1);
};
name(10);
"""


class Simulator(ipywidgets.VBox):
    """Shows `draw(*values)` over `backdrop`, with one value per control."""

    def __init__(
        self,
        controls: Sequence[Control],
        backdrop: Sequence[Shape],
        draw: Callable[..., Frame],
        height: int,
        rows: Sequence[Row] = (),
    ) -> None:
        self.scene = Scene(controls, backdrop, draw, rows or [Row(0, height)])
        self._language = language()
        label_width = max(ems(control.label) for control in controls) * 1.15
        self._sliders = [_slider(control) for control in controls]
        self._moving = _layer(self._html())
        extras = f"<style onload='{_NAME_SLIDERS}'>{NUMBERS_FIRST}</style>"
        fixed = _layer(extras + _on_paper(self.scene.html(backdrop)))
        picture = ipywidgets.GridBox(
            [fixed, self._moving], layout={"grid_template_columns": "100%", "padding": "4px 1px"}
        )
        lines = [_line(*pair, label_width) for pair in zip(controls, self._sliders, strict=True)]
        super().__init__([*lines, picture], layout={"max_width": f"{WIDTH + 2}px"})
        self.add_class("rocedu-simulator")
        for slider in self._sliders:
            slider.observe(self._move, "value")

    def _html(self) -> str:
        frame = self.scene.draw(*(slider.value for slider in self._sliders))
        return self.scene.html(frame.shapes) + _caption(frame.sentence, style.WASH)

    def _move(self, change: object) -> None:
        with using(self._language):
            try:
                self._moving.value = self._html()
            except Exception as error:
                # Front ends hide a callback's traceback, and the last picture would pass for new.
                message = _("This simulator failed: {error}. Run its cell again.")
                self._moving.value = _caption(message.format(error=repr(error)), style.HIGHLIGHT)
                raise

    def _still(self) -> tuple[list[Shape], str, str]:
        """The shapes, the sliders' settings and the sentence of a picture that does not move."""
        values, settings = [], []
        for control, slider in zip(self.scene.controls, self._sliders, strict=True):
            value = slider.value
            if value == control.start and control.in_still is not None:
                value = control.in_still
            values.append(value)
            settings.append(f"{control.label}: {control.written(value)}")
        with using(self._language):
            frame = self.scene.draw(*values)
        return [*self.scene.backdrop, *frame.shapes], "  ·  ".join(settings), frame.sentence

    @property
    def _ipython_display_(self) -> Callable[[], None] | None:
        """Where no one can move a slider, None leaves the display to `_repr_mimebundle_`."""
        live = hasattr(get_ipython(), "kernel") and not os.environ.get("NBGRADER_EXECUTION")
        return self._display_with_stand_in if live else None

    def _display_with_stand_in(self) -> None:
        data, metadata = self._repr_mimebundle_()
        display(data, metadata=metadata, raw=True)
        shapes, settings, sentence = self._still()
        with using(self._language):
            advice = _("To move the sliders, run the cells above and then this one again.")
        stand_in = (
            f"<style>{_STAND_IN_RULES}</style>"
            f"<div class='rocedu-stand-in' style='display:none;max-width:{WIDTH}px;margin:1px'>"
            f"{_note(advice, style.HIGHLIGHT)}{_on_paper(self.scene.html(shapes))}"
            f"{_note(f'{settings}. {sentence}', style.WASH)}</div>"
        )
        display({"text/html": stand_in, "text/plain": ""}, raw=True)

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        from rocedu.simulators.kit.still import png

        shapes, settings, sentence = self._still()
        still = png(shapes, self.scene.height, settings, sentence)
        data: dict[str, Any] = {
            "text/plain": sentence,
            "image/png": base64.b64encode(still).decode("ascii"),
        }
        if not os.environ.get("NBGRADER_EXECUTION"):
            data[WIDGET_VIEW] = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        return data, {"image/png": {"width": WIDTH}}


def _slider(control: Control) -> ipywidgets.ValueWidget:
    look = {
        "value": control.start,
        "layout": {"width": "auto", "flex": f"1 1 {SHORTEST_SLIDER}px"},
    }
    if isinstance(control.stops, range):
        return ipywidgets.IntSlider(min=control.stops[0], max=control.stops[-1], **look)
    options = [(written, value) for value, written in control.stops.items()]
    return ipywidgets.SelectionSlider(options=options, **look)


def _line(control: Control, slider: ipywidgets.ValueWidget, label_width: float) -> ipywidgets.HBox:
    label = ipywidgets.Label(control.label, layout={"width": f"{label_width:.1f}em"})
    button = [_step_button(control, slider)] if control.button else []
    return ipywidgets.HBox([label, slider, *button], layout={"flex_flow": "row wrap"})


def _step_button(control: Control, slider: ipywidgets.ValueWidget) -> ipywidgets.Button:
    values = control.values
    button = ipywidgets.Button(description=control.button, layout={"width": "auto", "flex": "none"})

    def step(button: ipywidgets.Button) -> None:
        slider.value = values[min(values.index(slider.value) + 1, len(values) - 1)]

    def rest_at_the_end(change: object) -> None:
        button.disabled = slider.value == values[-1]

    button.on_click(step)
    slider.observe(rest_at_the_end, "value")
    rest_at_the_end(None)
    return button


def _on_paper(html: str) -> str:
    return f"<div style='background:{style.PAPER};box-shadow:0 0 0 1px {style.RULE}'>{html}</div>"


def _layer(html: str) -> ipywidgets.HTML:
    return ipywidgets.HTML(html, layout={"grid_area": "1 / 1", "margin": "0", "width": "100%"})


def _caption(sentence: str, background: str) -> str:
    # Three lines are kept free, so that the page below does not jump as the sentence changes.
    return _note(sentence, background, lines=3, role="status")


def _note(text: str, background: str, lines: int = 1, role: str = "note") -> str:
    return (
        f"<p role='{role}' style='margin:0;padding:8px 14px;min-height:{20 * lines}px;"
        f"box-sizing:content-box;font:14px/20px {FONT};color:{style.INK};background:{background};"
        f"box-shadow:0 0 0 1px {style.RULE}'>{escape(text, quote=False)}</p>"
    )
