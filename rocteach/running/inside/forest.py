"""The lab's random forest, fitted once for a whole class.

It has a fixed seed, so the same data and the same libraries give the same forest. A notebook gets
its own copy of that one only if both are unchanged. Otherwise it fits one as ever.
"""

import operator
import sys
import warnings
from typing import Any

import numpy as np

import rocedu
from rocedu import lab

_LIBRARIES = ("sklearn", "joblib", "numpy")


def fit_ahead() -> None:
    """Do this before any student's code has run."""
    import sklearn
    import sklearn.linear_model
    import sklearn.neighbors

    fit, data = lab.random_forest, lab.split(*rocedu.load_mammography())[:2]
    # A fit that gives no warning is the same whatever a notebook does about warnings.
    with warnings.catch_warnings(record=True) as warned, np.errstate(all="warn"):
        warnings.simplefilter("always")
        unused = [fit(*data)]
    if warned:
        return
    libraries, config = _Snapshot(), sklearn.get_config()

    def random_forest(X: Any, y: Any) -> Any:
        is_usual = _same(X, data[0]) and _same(y, data[1]) and sklearn.get_config() == config
        if unused and is_usual and libraries.is_unchanged():
            return unused.pop()
        return fit(X, y)

    lab.random_forest = random_forest


def _same(given: Any, usual: np.ndarray) -> bool:
    return (
        type(given) is np.ndarray
        and (given.dtype, given.shape) == (usual.dtype, usual.shape)
        and given.tobytes() == usual.tobytes()
    )


class _Snapshot:
    """What each name stands for, in the libraries' modules and in their classes."""

    def __init__(self) -> None:
        modules = [m for name, m in sys.modules.items() if name.partition(".")[0] in _LIBRARIES]
        values = (value for module in modules for value in vars(module).values())
        classes = {id(value): value for value in values if isinstance(value, type)}.values()
        self._modules = [(vars(module), dict(vars(module))) for module in modules]
        self._classes = [(vars(kind), dict(vars(kind))) for kind in classes]

    def is_unchanged(self) -> bool:
        # A module gains a name at each import of a part of it. A class gains one to override.
        if any(now.keys() - then.keys() - {"__slotnames__"} for now, then in self._classes):
            return False
        return all(
            all(map(operator.is_, map(now.get, then), then.values()))
            for now, then in [*self._modules, *self._classes]
        )
