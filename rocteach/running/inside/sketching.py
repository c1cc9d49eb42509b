"""In the lesson's own cells, our figures and simulators skip their drawing."""

import functools
from collections.abc import Callable
from typing import Any

import rocedu
from rocedu import lab, plots, simulators


class Sketches:
    """Making one wraps our drawing functions. Outside the lesson's cells they draw as ever."""

    def __init__(self) -> None:
        self.in_lesson = False
        self.used = False  # Whether other code met a sketch. Then only real figures will do.
        drawing = [(module, name) for module in (plots, simulators) for name in module.__all__]
        drawing += [(rocedu, "staircase"), (rocedu, "precision_recall_plot")]
        drawing += [(lab, "roc_curves"), (lab, "precision_recall_curves")]
        for module, name in drawing:
            setattr(module, name, self._skipping(getattr(module, name)))

    def _skipping(self, draw: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(draw)
        def drawn_or_skipped(*args: Any, **options: Any) -> Any:
            if not self.in_lesson:
                return draw(*args, **options)
            if draw.__name__ == "panels":
                return [_Sketch(self)] * [*args, options.get("n", 2)][0]
            return _Sketch(self)

        return drawn_or_skipped


class _Sketch:
    """In the place of axes or a widget, and of all that is got from them."""

    def __init__(self, sketches: Sketches) -> None:
        self._sketches = sketches

    def __call__(self, *args: Any, **options: Any) -> "_Sketch":
        self._sketches.used |= not self._sketches.in_lesson
        return self

    def __getattr__(self, name: str) -> "_Sketch":
        if name.startswith("_"):
            raise AttributeError(name)
        return self()

    __getitem__ = __call__

    def __iter__(self) -> Any:
        return iter((self(), self))
