"""What is special about an input, in words that can end "It is wrong only when ..."."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from rocedu.checking.arguments import LARGE, rows_in
from rocedu.i18n import N_

TIED = N_("two scores are equal")
AT_THE_THRESHOLD = N_("a score equals the threshold")
OUTSIDE_UNIT = N_("a score lies outside 0 to 1")
VERY_CLOSE = N_("two numbers are very close")


def conditions(parameters: Sequence[str], args: Sequence[Any]) -> list[str]:
    """The conditions that hold for these arguments, the more telling ones first."""
    return [text for text, holds in _tests(dict(zip(parameters, args, strict=True))) if holds]


def _tests(given: dict[str, Any]) -> Iterator[tuple[str, bool]]:
    y, score = given.get("y"), given.get("score", given.get("prob"))
    yield N_("there are hundreds of rows"), rows_in(list(given.values())) > LARGE
    if "fpr" in given and isinstance(given["fpr"], list):
        strips = list(pairwise(zip(given["fpr"], given["tpr"], strict=True)))
        yield N_("the curve slopes"), any(a != c and b != d for (a, b), (c, d) in strips)
        yield N_("the curve has a vertical step"), any(a == c for (a, _b), (c, _d) in strips)
    if "values" in given:
        yield N_("two values are equal"), len(set(given["values"])) < len(given["values"])
        yield N_("the values are not in rising order"), given["values"] != sorted(given["values"])
    if not (y and score):
        return
    if isinstance(score[0], list):  # One column per class.
        columns = zip(*score, strict=True)
        yield TIED, any(len(set(column)) < len(y) for column in columns)
        return
    marks = sorted([*score, *([given["t"]] if "t" in given else [])])
    if "t" in given:
        yield AT_THE_THRESHOLD, given["t"] in score
        yield N_("nobody is flagged"), given["t"] > max(score)
    if "n_bins" in given:
        places = [p * given["n_bins"] for p in score if 0 < p < 1]
        yield N_("a probability lies on the edge of a bin"), any(p % 1 == 0 for p in places)
        used = {min(int(p * given["n_bins"]), given["n_bins"] - 1) for p in score}
        yield N_("a bin is empty"), len(used) < given["n_bins"]
    if "prob" in given:
        yield N_("a probability is exactly 0 or 1"), bool({0, 1} & set(score))
    if "min_recall" in given:
        yield N_("a recall equals the target exactly"), given["min_recall"] * sum(y) % 1 == 0
    yield TIED, len(set(score)) < len(score)
    yield OUTSIDE_UNIT, not 0 <= min(score) <= max(score) <= 1
    yield VERY_CLOSE, any(0 < b - a < 1e-6 for a, b in pairwise(marks))
    yield N_("the scores are not in falling order"), score != sorted(score, reverse=True)
    patients = list(zip(y, score, strict=True))
    yield N_("a healthy patient has the highest score"), (0, max(score)) in patients
    yield N_("a sick patient has the lowest score"), (1, min(score)) in patients
    yield N_("there is more than one sick patient"), y.count(1) > 1
    yield N_("there is more than one healthy patient"), y.count(0) > 1
    yield N_("the two classes differ in size"), y.count(0) != y.count(1)
