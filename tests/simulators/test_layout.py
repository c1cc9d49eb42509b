"""At any position, on any data and in a wordier language: all fits, and a move is small."""

import gettext
import itertools
import json
import re
from xml.etree import ElementTree

import numpy as np
import pytest

from rocedu import i18n, simulators
from rocedu.simulators.kit.shapes import Marks, Text
from tests.simulators.driving import DATA, WITH_DATA, moving, positions, sliders

CASES = [(name, None) for name in simulators.__all__] + list(itertools.product(WITH_DATA, DATA))


class Wordy(gettext.NullTranslations):
    def gettext(self, message):
        words = re.sub("{.*?}", "", message)
        return message if message in ("1,000", "0.5") else message + "e" * round(0.3 * len(words))


def corners(text: Text) -> np.ndarray:
    along = np.array([0, 1, 1, 0]) * text.width - text.lead
    across = np.array([-1, -1, 1, 1]) * text.fitted_size * 0.45
    cos, sin = np.cos(np.radians(text.angle)), np.sin(np.radians(text.angle))
    return np.c_[text.x + along * cos + across * sin, text.y - along * sin + across * cos]


def overlap(a: np.ndarray, b: np.ndarray) -> bool:
    """Two rectangles are apart exactly when they are apart along one of their sides."""
    sides = np.array([a[1] - a[0], a[2] - a[1], b[1] - b[0], b[2] - b[1]]).T
    a, b = a @ sides, b @ sides
    return bool(((a.min(0) < b.max(0)) & (b.min(0) < a.max(0))).all())


def collisions(texts: list[Text]) -> list[tuple[str, str]]:
    boxes = np.array([corners(text) for text in texts])
    near = (boxes.min(1)[:, None] < boxes.max(1)).all(-1)
    pairs = np.argwhere(np.triu(near & near.T, 1))
    return [(texts[i].text, texts[j].text) for i, j in pairs if overlap(boxes[i], boxes[j])]


@pytest.mark.slow
@pytest.mark.parametrize("wordy", [False, True], ids=["English", "wordy"])
@pytest.mark.parametrize(("name", "data"), CASES)
def test_nothing_overlaps_or_is_cut_off(name, data, wordy, monkeypatch):
    if wordy:
        monkeypatch.setattr(i18n, "_catalogue", lambda domain, locale: Wordy())
    widget = getattr(simulators, name)(*DATA.get(data, ()))
    most = (12 if data else 101) if len(sliders(widget)) == 1 else (3 if data else 8)
    for values in positions(widget, most):
        shapes = [*widget.scene.backdrop, *widget.scene.draw(*values).shapes]
        texts = [shape for shape in shapes if isinstance(shape, Text) and shape.text]
        assert not collisions(texts), values
        if not data:
            assert min(text.fitted_size for text in texts) >= 9, values
        for tile, inside in widget.scene.tiled(shapes).items():
            points = np.concatenate([_extent(shape).reshape(-1, 2) for shape in inside])
            assert ((points >= tile[:2]) & (points <= tile[2:])).all(), (values, tile)
            # On a phone's 358 pixels, the smallest lettering then keeps 10 of its 11.
            assert tile.width <= 390

        assert len(json.dumps(moving(widget))) < 9_000, values  # 1 KB is left for the envelope
        assert "nan" not in moving(widget).lower()
    assert not ElementTree.fromstring(f"<div>{moving(widget)}</div>").findall(".//*[@id]")


def _extent(shape) -> np.ndarray:
    if isinstance(shape, Text):
        return corners(shape)
    if isinstance(shape, Marks):
        return np.r_[shape.centres - shape.radius, shape.centres + shape.radius]
    return shape.parts
