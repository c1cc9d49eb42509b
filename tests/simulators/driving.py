"""Move a simulator's sliders and read what it shows, through the widgets alone."""

import html
import itertools
import re
from collections.abc import Iterator

import ipywidgets
import numpy as np

import rocedu

WITH_DATA = ["threshold", "staircase", "order", "costs", "price_of_recall"]


def descendants(widget, kinds) -> list:
    own = [widget] if isinstance(widget, kinds) else []
    children = getattr(widget, "children", ())
    return own + [found for child in children for found in descendants(child, kinds)]


def sliders(widget) -> list:
    return descendants(widget, (ipywidgets.SelectionSlider, ipywidgets.IntSlider))


def stops(slider) -> list:
    if isinstance(slider, ipywidgets.IntSlider):
        return list(range(slider.min, slider.max + 1))
    return [value for _, value in slider.options]


def move(widget, *values) -> None:
    for slider, value in zip(sliders(widget), values, strict=True):
        slider.value = value


def positions(widget, most: int = 12) -> Iterator[tuple]:
    """Visit about `most` settings of each slider, both ends included."""
    spread = []
    for values in map(stops, sliders(widget)):
        chosen = np.unique(np.linspace(0, len(values) - 1, most).round().astype(int))
        spread.append([values[i] for i in chosen])
    for values in itertools.product(*spread):
        move(widget, *values)
        yield values


def moving(widget) -> str:
    return descendants(widget, ipywidgets.HTML)[-1].value


def texts(widget) -> list[str]:
    """The words and numbers of the picture, the backdrop's first."""
    page = "".join(layer.value for layer in descendants(widget, ipywidgets.HTML))
    return [html.unescape(text) for text in re.findall("<text [^>]*>([^<]*)", page)]


def after(widget, label: str, n: int = 1) -> list[str]:
    """The texts that follow the last `label`."""
    shown = texts(widget)
    start = len(shown) - shown[::-1].index(label)
    return shown[start : start + n]


def sentence(widget) -> str:
    return html.unescape(re.search("<p [^>]*>(.*)</p>", moving(widget))[1])


def numbers(text: str) -> list[float]:
    found = re.findall(r"-?\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]\d+)?", text)
    return [float(number.replace(",", "")) for number in found]


def data_sets() -> dict[str, tuple[np.ndarray, np.ndarray]]:
    y, score = rocedu.load_simulated()
    few, model_a, _ = rocedu.load_two_models()
    X, rare = rocedu.load_mammography()
    return {
        "simulated": (y, score),
        "patients": rocedu.load_patients(),
        "ties": (few, model_a),
        "float32": (few, np.round(model_a, 1).astype(np.float32)),
        "mammography": (rare, 1 / (1 + np.exp(6 - X[:, 3] - X[:, 4]))),
        "hard labels": (y, (score >= 0.5).astype(int)),
        "constant": (y, np.full(len(y), 0.3)),
        "constant below zero": (few, np.full(len(few), -7.0)),
        "reversed": (y, 1 - score),
        "perfect": (y, (y + score) / 2),
        "mostly sick": (1 - rare, -X[:, 4]),
        "negative": (y, 100 * score - 170),
        "huge": (y, (score - 0.5) * 1.7e308 * 2),
        "tiny": (y, score * 1e-200),
        "close": (y, 0.5 + score * 1e-9),
        "outlier": (y, np.r_[1e9, score[1:]]),
        "two cases": (np.array([0, 1]), np.array([1.0, np.nextafter(1, 2)])),
    }


DATA = data_sets()
