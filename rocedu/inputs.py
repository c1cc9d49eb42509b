"""Labels and scores as people pass them, turned into arrays or refused with the remedy."""

import numbers
from collections.abc import Mapping
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rocedu.i18n import _, whole


def labels_and_scores(
    y: ArrayLike, score: ArrayLike, pos_label: object = None
) -> tuple[np.ndarray, np.ndarray]:
    """Give `sick` as booleans and `score` as numbers, one of each per case.

    With `pos_label`, `y` may hold any two labels, of which that one is the positive class.
    """
    require_same_order({"y": y, "score": score})
    if pos_label is not None:
        label_names(y, pos_label)
        y = [label == pos_label for label in _labels(y)]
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


def require_same_order(columns: Mapping[str, Any]) -> None:
    """Refuse pandas columns of the same rows in different orders: cases pair up by position."""
    indexes = {name: column.index for name, column in columns.items() if hasattr(column, "iloc")}
    for (first, a), (second, b) in combinations(indexes.items(), 2):
        if len(a) == len(b) and not a.equals(b) and b.isin(a).all() and a.isin(b).all():
            raise ValueError(
                _(
                    "{first} and {second} have the same pandas index, in different orders. To "
                    "match the cases by index, pass {second}.loc[{first}.index]. If they already "
                    "match by position, pass {second}.to_numpy()."
                ).format(first=first, second=second)
            )


def label_names(y: ArrayLike, pos_label: object) -> tuple[str, str]:
    """The negative label and the positive one, as text. `y` must hold `pos_label` and one other."""
    found = list(dict.fromkeys(_labels(y)))
    if len(found) != 2 or pos_label not in found:
        raise ValueError(
            _(
                "y must hold two labels, one of them pos_label={pos_label!r}, "
                "but its values include {found}."
            ).format(pos_label=pos_label, found=_listed(found))
        )
    positive = found.index(pos_label)
    return str(found[1 - positive]), str(found[positive])


def _labels(y: ArrayLike) -> list[object]:
    # As objects, or NumPy would turn a NaN among texts into the label "nan".
    labels = _flat(y, "y", object).tolist()
    for label in set(labels):
        if not isinstance(label, str | bytes | numbers.Real | np.bool_) or label != label:
            raise _missing("y")
    return labels


def _listed(labels: list[object]) -> str:
    """The first few, sorted, so that their order hints at no positive class."""
    plain = (label.item() if isinstance(label, np.generic) else label for label in labels)
    return ", ".join(sorted(set(map(repr, plain)))[:5])


def has_both_probabilities(score: np.ndarray) -> bool:
    """Whether these are the two columns of `predict_proba`, which add up to 1."""
    two_columns = score.shape[1:] == (2,) and score.dtype.kind == "f"
    return two_columns and np.allclose(score.sum(axis=1), 1, atol=1e-3)


def _flat(values: ArrayLike, name: str, dtype: type | None = None) -> np.ndarray:
    if np.ma.is_masked(values):
        raise _missing(name)
    array = np.asarray(values, dtype)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if name == "score" and has_both_probabilities(array):
        raise ValueError(
            _(
                "score has two columns. Pass the positive class's column alone, "
                "as in predict_proba(X)[:, 1]."
            )
        )
    if name == "score" and array.ndim == 2 and array.shape[0] > array.shape[1] > 1:
        raise ValueError(
            _(
                "score has {n} columns. Pass one of them. To compare models, give rocedu.report "
                "a DataFrame or a dict, with each model's scores under its name."
            ).format(n=array.shape[1])
        )
    if array.ndim != 1:
        raise ValueError(
            _(
                "{name} has shape {shape}. Pass a list, array or column with one value per case."
            ).format(name=name, shape=array.shape)
        )
    return array


def _column(values: ArrayLike, name: str) -> np.ndarray:
    array = _flat(values, name)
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
                "y holds text labels: {found}. Only you know which is the positive class, the one "
                "that a high score points to. Pass np.asarray(y) == that label."
            ).format(found=_listed(values))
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
    array = np.array(values)
    return array if array.dtype.kind in "iu" else np.array(values, dtype=float)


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
    if not ((others == 0).all() or (others == -1).all() or (labels == labels[0]).all()):
        values = np.unique(labels).tolist()
        found = ", ".join(f"{value:g}" for value in values[:5])
        if len(values) == 2:
            raise ValueError(
                _(
                    "y holds the labels {found}. Only you know which is the positive class, the "
                    "one that a high score points to. If it is {last}, pass "
                    "np.asarray(y) == {last}."
                ).format(found=found, last=values[1])
            )
        raise ValueError(
            _(
                "y must hold 0 and 1, -1 and 1, or booleans, but its values include {found}. "
                "Pass the labels first and the scores second, and say which class is positive: "
                "pass np.asarray(y) == the label that a high score points to."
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
