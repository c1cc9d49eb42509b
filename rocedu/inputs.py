"""Labels and scores as people pass them, turned into arrays or refused with the remedy."""

import numbers

import numpy as np
from numpy.typing import ArrayLike

from rocedu.i18n import _, whole


def labels_and_scores(y: ArrayLike, score: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Give `sick` as booleans and `score` as numbers, one of each per case."""
    labels, scores = _column(y, "y"), _column(score, "score")
    if len(labels) != len(scores):
        raise ValueError(
            _(
                "y has {labels} values and score has {scores}: the lengths must be equal. "
                "Pass the labels and the scores of the same cases, in the same order."
            ).format(labels=whole(len(labels)), scores=whole(len(scores)))
        )
    if not len(labels):
        raise ValueError(_("y and score are empty. Pass one label and one score per case."))
    return _sick(labels), scores


def _column(values: ArrayLike, name: str) -> np.ndarray:
    if np.ma.is_masked(values):
        raise _missing(name)
    array = np.asarray(values)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim == 2 and array.shape[1] == 2 and name == "score":
        raise ValueError(
            _(
                "score has two columns. Pass the positive class's column alone, "
                "as in predict_proba(X)[:, 1]."
            )
        )
    if array.ndim != 1:
        raise ValueError(
            _(
                "{name} has shape {shape}. Pass a list, array or column with one value per case."
            ).format(name=name, shape=array.shape)
        )
    if array.dtype.kind not in "biuf":
        array = _numbers(array.tolist(), name)
    if np.isnan(array).any():
        raise _missing(name)
    if np.isinf(array).any():
        raise ValueError(
            _("{name} holds an infinite value. Make it finite, for example with np.clip.").format(
                name=name
            )
        )
    return array.astype(np.int8) if array.dtype.kind == "b" else array


def _numbers(values: list[object], name: str) -> np.ndarray:
    """Python objects, as from a pandas column of mixed or nullable type, as numbers."""
    text = next((value for value in values if isinstance(value, str | bytes)), None)
    if text is not None and name == "y":
        raise ValueError(
            _(
                "y holds text labels, such as {text!r}. Say which one is the positive class, "
                "as in np.asarray(y) == {text!r}."
            ).format(text=text)
        )
    if text is not None:
        raise ValueError(
            _(
                "score holds text, such as {text!r}. Pass numbers, as from predict_proba(X)[:, 1]."
            ).format(text=text)
        )
    if not all(
        isinstance(value, numbers.Number | np.bool_) and not isinstance(value, complex)
        for value in values
    ):
        raise _missing(name)
    return np.array(values, dtype=float)


def _missing(name: str) -> ValueError:
    return ValueError(
        _(
            "{name} holds NaN, or a value that is missing or not a real number. "
            "Drop those cases from both y and score, or fill them in."
        ).format(name=name)
    )


def _sick(labels: np.ndarray) -> np.ndarray:
    sick = labels == 1
    others = labels[~sick]
    if not ((others == 0).all() or (others == -1).all()):
        found = ", ".join(f"{value:g}" for value in np.unique(labels)[:5])
        raise ValueError(
            _(
                "y must hold 0 and 1, -1 and 1, or booleans, but its values include {found}. "
                "Pass the labels first and the scores second, and say which class is positive, "
                "as in y == 2."
            ).format(found=found)
        )
    if sick.all() or not sick.any():
        raise ValueError(
            _(
                "y holds only one class. Pass both positive and negative cases; "
                "when you split the data, use stratify=y."
            )
        )
    return sick
