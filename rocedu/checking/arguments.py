"""Arguments travel as lists and small recipes, and become arrays and models just before a call."""

import copy
from collections.abc import Sequence
from functools import lru_cache
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np

_MODELS: dict[str, tuple[str, dict[str, Any]]] = {
    "LogisticRegression": ("linear_model", {}),
    "KNeighborsClassifier": ("neighbors", {"n_neighbors": 3, "algorithm": "kd_tree"}),
    "RandomForestClassifier": ("ensemble", {"n_estimators": 8, "random_state": 0}),
}

LARGE = 100  # An input with more rows than this is as large as the lessons' data.


class Rows(NamedTuple):
    """Stands for both `y` and `score`: `n` patients, about half of them sick, without ties."""

    n: int
    seed: int = 0
    weighed: bool = False  # whether to measure the memory that each line allocates

    def build(self) -> tuple[np.ndarray, np.ndarray]:
        rng = np.random.default_rng(self.seed)
        y = rng.permutation(self.n) % 2
        return y, rng.normal(y * rng.uniform(0.5, 1.5))


def fitted(model: str, rows: list[list[float]], labels: list[int]) -> dict[str, Any]:
    """Stands for a scikit-learn classifier fitted to these rows."""
    return {"model": model, "rows": rows, "labels": labels}


def rows_in(args: Sequence[Any]) -> int:
    """The length of the longest list among the arguments."""
    return max((len(argument) for argument in args if isinstance(argument, list)), default=0)


def build(args: Sequence[Any]) -> list[Any]:
    """Fresh arguments, which the function is free to change."""
    if args and isinstance(args[0], Rows):
        return list(args[0].build())
    return [_build(argument) for argument in args]


def _build(argument: Any) -> Any:
    if isinstance(argument, dict):
        rows = tuple(map(tuple, argument["rows"]))
        argument = _fit(argument["model"], rows, tuple(argument["labels"]))
    return np.array(argument) if isinstance(argument, list) else copy.deepcopy(argument)


@lru_cache(maxsize=32)
def _fit(model: str, rows: tuple[tuple[float, ...], ...], labels: tuple[int, ...]) -> Any:
    module, settings = _MODELS[model]
    return getattr(import_module(f"sklearn.{module}"), model)(**settings).fit(rows, labels)
