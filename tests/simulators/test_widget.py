"""The shared mechanism: stock widgets, the still picture, failures, and other versions."""

import base64
import io
import json
import re
import sys
import tracemalloc

import ipywidgets
import matplotlib
import nbformat
import numpy as np
import pytest
from IPython.core.formatters import DisplayFormatter
from nbconvert import HTMLExporter
from PIL import Image, ImageColor

from rocedu import i18n, simulators, style
from rocedu.simulators.kit.panel import thin
from rocedu.simulators.kit.widget import WIDGET_VIEW, Control, Frame, Simulator
from tests.project.pythons import ROOT, colab_python, run
from tests.simulators import driving
from tests.simulators.driving import DATA, WITH_DATA, descendants, move, sentence, sliders


def displayed(widget) -> tuple[dict, dict]:
    return DisplayFormatter().format(widget)


@pytest.mark.slow
@pytest.mark.parametrize("name", simulators.__all__)
def test_each_is_made_of_stock_widgets_and_leaves_a_still(name):
    widget = getattr(simulators, name)()
    modules = {part._model_module for part in descendants(widget, ipywidgets.Widget)}
    assert modules == {"@jupyter-widgets/controls"}
    data, _ = displayed(widget)
    assert data[WIDGET_VIEW]["model_id"] == widget.model_id
    png = base64.b64decode(data["image/png"])
    assert len(png) < 70_000
    pixels = np.asarray(Image.open(io.BytesIO(png)).convert("RGB"), dtype=int)
    assert np.sum(np.abs(pixels - ImageColor.getrgb(style.INK)).max(-1) < 20) > 5000


def test_the_still_is_the_same_bytes_whatever_the_notebooks_style():
    plain = displayed(simulators.threshold())[0]["image/png"]
    with matplotlib.rc_context({"font.family": "serif", "font.size": 30, "lines.linewidth": 9}):
        assert displayed(simulators.threshold())[0]["image/png"] == plain


def test_the_still_follows_the_slider():
    widget = simulators.staircase()
    first, _ = displayed(widget)
    assert "Flagged so far" in first["text/plain"]
    move(widget, 3)
    moved, _ = displayed(widget)
    assert moved["text/plain"] == sentence(widget)
    assert moved["image/png"] != first["image/png"]


def test_grading_shows_only_the_still(monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    assert set(displayed(simulators.threshold())[0]) == {"image/png", "text/plain"}


def test_an_exported_page_shows_the_still():
    data, metadata = displayed(simulators.separation())
    output = nbformat.v4.new_output("display_data", data, metadata=metadata)
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(outputs=[output])])
    page, _ = HTMLExporter(template_name="basic").from_notebook_node(notebook)
    assert f"data:image/png;base64,{data['image/png']}" in page


def test_a_failure_replaces_the_picture_and_is_raised():
    widget = Simulator([Control("n", range(3), 1)], [], lambda n: Frame([], f"<{1 / n}>"), 50)
    with pytest.raises(ZeroDivisionError):
        move(widget, 0)
    assert "ZeroDivisionError" in sentence(widget)
    assert "<svg" not in driving.moving(widget)
    move(widget, 2)
    assert "&lt;0.5&gt;" in driving.moving(widget)


def test_the_button_takes_one_step_and_rests_at_the_end():
    widget = simulators.staircase([0, 1], [1, 2])
    (button,), (slider,) = descendants(widget, ipywidgets.Button), sliders(widget)
    assert [button.click() or slider.value for _ in range(4)] == [1, 2, 2, 2]
    assert button.disabled
    slider.value = 0
    assert not button.disabled


@pytest.mark.parametrize("name", WITH_DATA)
def test_bad_input_is_refused_at_once(name):
    simulator = getattr(simulators, name)
    with pytest.raises(ValueError, match="both y and score"):
        simulator([0, 1])
    with pytest.raises(ValueError, match="one class"):
        simulator([1, 1], [0.2, 0.4])


@pytest.mark.slow
@pytest.mark.parametrize("name", WITH_DATA)
def test_a_move_makes_no_pass_over_the_rows(name):
    def memory_of_a_move(rows: int) -> int:
        random = np.random.default_rng(0)
        y = random.integers(2, size=rows)
        widget = getattr(simulators, name)(y, 1 / (1 + np.exp(-random.normal(y))))
        slider = sliders(widget)[0]
        elsewhere = driving.stops(slider)[-3]
        tracemalloc.start()
        slider.value = elsewhere
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert len(json.dumps(driving.moving(widget))) < 9_000
        return peak

    # One more array of floats, a value per row, would take 2.4 MB.
    assert memory_of_a_move(300_000) < memory_of_a_move(600) + 500_000


@pytest.mark.parametrize("name", simulators.__all__)
def test_portuguese_has_decimal_commas_everywhere(name):
    data = DATA["ties"] if name in WITH_DATA else ()
    with i18n.using("pt"):
        widget = getattr(simulators, name)(*data)
    shown = [control.label for control in widget.scene.controls]
    shown += [one.written(value) for one in widget.scene.controls for value in one.values]
    for _values in driving.positions(widget, 3):
        shown += [*driving.texts(widget), sentence(widget)]
    assert [text for text in shown if re.search(r"\d\.\d|\d,\d+, \d", text)] == []
    assert any(re.search(r"\d,\d", text) for text in shown)


def test_a_rare_class_fills_its_histogram():
    widget = simulators.threshold(*DATA["mammography"])
    bars = [shape for shape in widget.scene.draw(0.0).shapes if getattr(shape, "opacity", 0) == 1]
    tallest = {bar.fill: np.ptp(bar.parts[..., 1]) for bar in bars}
    assert tallest[style.SICK] == tallest[style.HEALTHY] > 50


def test_thinning_keeps_ends_corners_and_turns_back():
    line = np.array([(0, 0), (0, 0.2), (0, 5), (0, 9), (0, 4), (6, 4), (9, 4)])
    assert thin(line).tolist() == [[0, 0], [0, 9], [0, 4], [9, 4]]


TOUR = """
import json, sys
from IPython.core.formatters import DisplayFormatter
from rocedu import simulators
sys.path.append("tests/simulators")
from driving import positions, texts
seen = {}
for name in simulators.__all__:
    # The default fits a model, whose last digits depend on the version of scikit-learn.
    data = ([0, 1, 1, 0, 1], [1, 2, 3, 3, 5]) if name == "price_of_recall" else ()
    widget = getattr(simulators, name)(*data)
    kinds = sorted(DisplayFormatter().format(widget)[0])
    seen[name] = [kinds, [texts(widget) for _ in positions(widget, 4)]]
print(json.dumps(seen))
"""


@pytest.mark.slow
def test_colabs_versions_show_the_same():
    pythons = (colab_python(), sys.executable)
    there, here = (json.loads(run(python, "-c", TOUR, cwd=ROOT)) for python in pythons)
    assert there == here
    assert there["costs"][0] == [WIDGET_VIEW, "image/png", "text/plain"]


def test_the_manuals_example_works():
    manual = (ROOT / "docs" / "simulators.md").read_text(encoding="utf-8")
    names = {}
    exec(manual.split("```python")[-1].split("```")[0], names)
    widget = names["coin"]()
    move(widget, 30)
    assert "finds 30% of the sick" in displayed(widget)[0]["text/plain"]
