"""What `report` was given, checked, or refused with the remedy."""

import math
import numbers
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rocedu.classes import LONGEST_NAME
from rocedu.i18n import _, whole
from rocedu.inputs import has_both_probabilities, labels_and_scores, require_same_order
from rocedu.reporting.sample import Sample

MOST_MODELS = 12
MOST_GROUPS = 100
USUAL_RECALL = 0.9


@dataclass(frozen=True)
class Options:
    """The questions that a report answers, beyond the usual ones."""

    cost_fp: float | None = None
    cost_fn: float | None = None
    threshold: float | None = None
    min_recall: float | None = None
    max_fpr: float | None = None
    prevalence: float | None = None

    def __post_init__(self) -> None:
        costs = (self.cost_fp, self.cost_fn)
        if any(c is not None for c in costs) and not all(
            isinstance(cost, numbers.Real) and 0 < float(cost) < math.inf for cost in costs
        ):
            raise ValueError(
                _(
                    "cost_fp is {cost_fp!r} and cost_fn is {cost_fn!r}. Pass both as positive "
                    "numbers, as in cost_fp=1, cost_fn=10, or pass neither."
                ).format(cost_fp=self.cost_fp, cost_fn=self.cost_fn)
            )
        for name, fits, wanted in (
            ("threshold", lambda x: not math.isnan(x), _("one number, such as 0.5")),
            ("min_recall", lambda x: 0 < x <= 1, _("a fraction above 0, such as 0.8 for 80%")),
            ("max_fpr", lambda x: 0 <= x <= 1, _("a fraction, such as 0.05 for 5%")),
            ("prevalence", lambda x: 0 < x < 1, _("a fraction between 0 and 1, such as 0.01")),
        ):
            value = getattr(self, name)
            if value is not None and not (isinstance(value, numbers.Real) and fits(value)):
                message = _("{name} is {value!r}. Pass {wanted}.")
                raise ValueError(message.format(name=name, value=value, wanted=wanted))

    @property
    def costs(self) -> tuple[float, float] | None:
        if self.cost_fp is None or self.cost_fn is None:
            return None
        return float(self.cost_fp), float(self.cost_fn)

    @property
    def recall(self) -> float:
        return float(self.min_recall or USUAL_RECALL)

    @property
    def asked(self) -> list[str]:
        """The keys of the operating points that were asked for."""
        keys = ("threshold", "min_recall", "max_fpr")
        return [key for key in keys if getattr(self, key) is not None]

    @property
    def shared(self) -> str:
        """The key of the operating point at which groups and models are compared."""
        return [*self.asked, "least_cost" if self.costs else "youden"][0]


@dataclass(frozen=True)
class Cases:
    """Each model's sample, and the positions of each group's cases. A lone model is named None."""

    samples: dict[Any, Sample]
    groups: dict[Any, np.ndarray]

    @property
    def positive(self) -> np.ndarray:
        return next(iter(self.samples.values())).positive


def cases(y: ArrayLike, score: Any, pos_label: object, groups: Any, clusters: Any) -> Cases:
    scores = _named(score)
    columns = {"score" if name is None else f"score[{name!r}]": s for name, s in scores.items()}
    require_same_order({"y": y, **columns, "groups": groups, "clusters": clusters})
    if pos_label is None:
        _require_known_labels(y)
    checked = {}
    for name, values in scores.items():
        try:
            positive, checked[name] = labels_and_scores(y, values, pos_label)
        except ValueError as error:
            raise error if name is None else ValueError(f"{name}: {error}") from None
        y, pos_label = positive, None  # The labels are read once.
    ids, codes = ([], None) if clusters is None else _distinct(clusters, "clusters", len(positive))
    samples = {name: Sample(positive, values, codes, len(ids)) for name, values in checked.items()}
    return Cases(samples, {} if groups is None else _members(groups, len(positive)))


def cases_of_test(test: Any, first: Cases, pos_label: object, groups: Any, clusters: Any) -> Cases:
    """The cases of `test=(y, score)`, with the models in the order of the `first` cases."""
    if not isinstance(test, tuple | list) or len(test) != 2:
        raise ValueError(_("test must be two things: test=(y_test, score_test)."))
    try:
        found = cases(test[0], test[1], pos_label, groups, clusters)
    except ValueError as error:
        raise ValueError(f"test: {error}") from None
    if set(found.samples) != set(first.samples):
        raise ValueError(_("test must hold the same models as score, under the same names."))
    if first.groups and groups is None:
        raise ValueError(_("Groups are measured on the test cases. Pass theirs as test_groups."))
    if clusters is None and any(sample.cluster_count for sample in first.samples.values()):
        raise ValueError(_("The test cases need their clusters too. Pass them as test_clusters."))
    return Cases({name: found.samples[name] for name in first.samples}, found.groups)


def _named(score: Any) -> Mapping[Any, Any]:
    if len(getattr(score, "columns", ())) > 1 and not has_both_probabilities(np.asarray(score)):
        if len(set(score.columns)) < len(score.columns):
            raise ValueError(_("Two columns of score have the same name. Give each model its own."))
        score = {name: score[name] for name in score.columns}
    if not isinstance(score, Mapping):
        return {None: score}
    if not 0 < len(score) <= MOST_MODELS:
        message = _("score holds {n} models. Pass 1 to {most}, each under its name.")
        raise ValueError(message.format(n=whole(len(score)), most=MOST_MODELS))
    return score


def _require_known_labels(y: ArrayLike) -> None:
    """Refuse two labels that do not say which is positive. Other faults are found later."""
    labels = np.asarray(y)
    if not labels.size or (labels.dtype.kind in "biuf" and np.isin(labels, (-1, 0, 1)).all()):
        return
    found = _distinct(y, "y", labels.size)[0]
    if has_text(y) or (len(found) == 2 and found not in ([0, 1], [-1, 1])):
        message = _(
            "y holds the labels {found}. Say which of them a high score points to, with "
            "pos_label=. The wrong one turns the curves upside down."
        )
        raise ValueError(message.format(found=", ".join(map(repr, found[:5]))))


def has_text(y: ArrayLike) -> bool:
    array = np.asarray(y)
    return array.dtype.kind in "OSUT" and any(isinstance(v, str | bytes) for v in array.flat)


def label_names(y: ArrayLike, positive: np.ndarray) -> list[str]:
    """The negative and the positive label as names, or plain words where they would not do."""
    labels = np.asarray(y).ravel()[[positive.argmin(), positive.argmax()]].tolist()
    names = [" ".join(str(label).split())[:LONGEST_NAME] for label in labels]
    return names if all(names) and names[0] != names[1] else [_("negative"), _("positive")]


def _members(groups: ArrayLike, size: int) -> dict[Any, np.ndarray]:
    names, codes = _distinct(groups, "groups", size)
    if len(names) > MOST_GROUPS:
        message = _(
            "groups holds {n} different values, and a report takes at most {most}. "
            "Cut a number such as age into bands first."
        )
        raise ValueError(message.format(n=whole(len(names)), most=MOST_GROUPS))
    return {name: np.flatnonzero(codes == code) for code, name in enumerate(names)}


def _distinct(values: ArrayLike, name: str, size: int) -> tuple[list[Any], np.ndarray]:
    """The different values in their natural order, and each case's position among them."""
    # As objects, or NumPy would turn a NaN in a list of text into the word "nan".
    array = np.asarray(values, dtype=object)
    if array.ndim == 0 or array.size != len(array):
        raise ValueError(
            _(
                "{name} has shape {shape}. Pass a list, array or column with one value per case."
            ).format(name=name, shape=array.shape)
        )
    if len(array) != size:
        message = _("{name} has {given} values and y has {cases}. Pass one value per case.")
        raise ValueError(message.format(name=name, given=whole(len(array)), cases=whole(size)))
    listed = array.ravel().tolist()
    found = set(listed)
    # NaN differs from itself, and pandas' NA will not even say so.
    if np.ma.is_masked(values) or any(
        value is None or not isinstance(same := value == value, bool | np.bool_) or not same
        for value in found
    ):
        message = _("{name} has missing values. Drop those cases, or fill them in.")
        raise ValueError(message.format(name=name))
    categories = getattr(getattr(values, "dtype", None), "categories", None)
    ordered = sorted(found, key=_natural) if categories is None else list(categories)
    ordered = [v.item() if isinstance(v, np.generic) else v for v in ordered if v in found]
    position = {value: code for code, value in enumerate(ordered)}
    return ordered, np.fromiter(map(position.__getitem__, listed), np.int32, size)


def _natural(value: object) -> tuple[list[Any], str]:
    """A key that sorts the numbers in a text by size, so that "5-18" comes before "18-65"."""
    if isinstance(value, numbers.Real):
        return ["", value], ""
    pieces = re.split(r"((?:(?<!\w)-)?\d+(?:\.\d+)?)", str(value))
    return [float(piece) if i % 2 else piece for i, piece in enumerate(pieces)], str(value)
