"""Mistakes that recur across exercises, each written once.

A mistake's name is stored in gradebooks and reports: never change one.
"""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace
from itertools import combinations, takewhile
from typing import Any

from rocedu.checking import general
from rocedu.checking.patterns import ANYTHING, CRASH
from rocedu.i18n import N_
from rocteach.exercises import formulas
from rocteach.exercises.model import Implementation, Mistake, any_of, each
from rocteach.exercises.naive import Tally, at, auc, tally, tie_orders
from rocteach.exercises.patients import Labels, Scores
from rocteach.exercises.steps import Steps

STRICT = Mistake(
    N_("> for >="),
    N_("A patient scoring exactly the threshold was left out. Is a score equal to it flagged?"),
    unless="at least",
)
FLAGS_LOW = Mistake(
    N_("low scores flagged"), N_("Which patients look sick: those above the threshold, or below?")
)
FIXED_HALF = Mistake(
    N_("a fixed 0.5"),
    N_("The result is the one for a threshold of 0.5. Where does your code use `t`?"),
    frozen=True,
)
FIXED_COUNT = Mistake(
    N_("a fixed number of patients"),
    N_("You divide by a number that fits the lesson's data only. Can you get it from `y`?"),
    frozen=True,
)
ZERO_AS_MISSING = Mistake(
    N_("a threshold of 0 ignored"),
    N_("Python treats 0 as False, but 0 is a valid threshold. Do you replace it?"),
)
OVER_EVERYONE = Mistake(
    N_("dividing by n"),
    N_("You divide by the number of all patients. Which group is it a share of?"),
)
COUNTS_FOR_RATES = Mistake(
    N_("counts for rates"), N_("You count patients, but a rate is a share. A share of which group?")
)
SPECIFICITY = Mistake(
    N_("specificity for FPR"),
    N_("Specificity counts the true negatives. Which healthy patients does FPR count?"),
)
CLASSES_SWAPPED = Mistake(
    N_("sick and healthy swapped"), N_("Which label marks a sick patient: 0 or 1?")
)
ASSUMES_SORTED = Mistake(
    N_("assumes sorted input"),
    N_("This works only if the patients come in order of score. What if they come in any order?"),
)
ASSUMES_UNIT = Mistake(general.ASSUMES_UNIT.name, general.ASSUMES_UNIT.question)
MERGES_CLOSE = Mistake(general.MERGES_CLOSE.name, general.MERGES_CLOSE.question, unless="grid")
LABELS_UNSORTED = Mistake(
    N_("labels left unsorted"),
    N_("The labels stay in their first order. When you sort the scores, do they move too?"),
)
TIE_SPLIT = Mistake(
    N_("a tie split"),
    N_("You take tied patients one at a time. Can any threshold flag one of them but not another?"),
)
GRID = Mistake(
    N_("a fixed grid"),
    N_("A grid can skip a score, or end before it. At which values does anything change?"),
    sign="grid",
    unless="rounding",
)
HARD_LABELS = Mistake(
    N_("hard labels"),
    N_("The scores were cut at 0.5 first, which loses their order. Is any threshold needed here?"),
)
AXES_SWAPPED = Mistake(
    N_("axes swapped"),
    N_("Both lists are there. Which one does the exercise ask for first?"),
    undo="swapped",
)
TIES_LOST = Mistake(
    N_("ties counted as 0"),
    N_("A sick and a healthy patient with the same score count 0. What does a tie count?"),
)
TIES_WON = Mistake(
    N_("ties counted as 1"),
    N_("A sick and a healthy patient with the same score count 1. What does a tie count?"),
)
RANKS_NOT_AVERAGED = Mistake(
    N_("ranks not averaged"),
    N_("Tied patients must all get the same rank. What is the mean of their places?"),
    broad=True,
)
FOLDED = Mistake(
    N_("max(A, 1 - A)"),
    N_("You return 1 - AUC when AUC is below 0.5. Can a ranking be worse than chance?"),
)
BACKWARDS = Mistake(
    N_("the ranking read backwards"),
    N_("You count the pairs in the wrong order. Who should score higher, the sick or the healthy?"),
)
PERCENTAGE = Mistake(general.PERCENTAGE.name, general.PERCENTAGE.question, undo="percentage")
NO_BRACKETS = formulas.BRACKETS
ROUNDED = Mistake(general.ROUNDED.name, general.ROUNDED.question, undo="rounded")
EPSILON = Mistake(
    N_("an epsilon added"),
    N_("A small constant changes every result a little. Can you use an `if` instead?"),
    undo="epsilon",
)
OVERWRITING = Mistake(
    N_("= for +="),
    N_("Only one iteration counts. Does each one add to the total, or replace it?"),
)
SKIPPED = Mistake(
    N_("a patient skipped"),
    N_("The first or the last patient is skipped. Where does your loop start and end?"),
)
FLOORED = Mistake(N_("// for /"), N_("The decimals are lost. Which division keeps them?"))
AGREEMENTS = Mistake(
    N_("every agreement counted as a true positive"),
    N_("You count every right decision. Is an unflagged healthy patient a true positive?"),
)
WRONG_NUMERATOR = Mistake(
    N_("the wrong numerator"),
    N_("You count the wrong patients in the numerator. Which ones belong there?"),
    broad=True,
)
NAN_WITHOUT_TRUE_ALARMS = Mistake(
    N_("NaN when every alarm is false"),
    N_("Somebody is flagged here, but wrongly. When exactly is precision undefined?"),
)
NEGATIVE_AREA = Mistake(
    N_("negative area"), N_("Only the sign is wrong. Which end of a strip do you subtract?")
)


def then(implementation: Implementation, change: Callable[[Any], Any]) -> Implementation:
    return lambda *args: change(implementation(*args))


def on_each(implementation: Implementation, change: Callable[[float], float]) -> Implementation:
    return then(implementation, lambda result: each(change, result))


def rescoring(oracle: Implementation, change: Callable[[float], float]) -> Implementation:
    return lambda y, score, *rest: oracle(y, [change(s) for s in score], *rest)


def relabelling(oracle: Implementation) -> Implementation:
    return lambda y, *rest: oracle([1 - label for label in y], *rest)


def hardening(oracle: Implementation) -> Mistake:
    return HARD_LABELS(
        rescoring(oracle, lambda s: float(s >= 0.5)), rescoring(oracle, lambda s: float(s > 0.5))
    )


def in_any_tie_order(of_labels: Callable[[Labels], Any]) -> Implementation:
    """Sort, then forget the scores. NumPy's sort may leave tied patients in any order."""
    return lambda y, score: any_of([of_labels(labels) for labels in tie_orders(y, score)])


def presentation(oracle: Implementation) -> list[Mistake]:
    """For any result made of shares."""
    return [PERCENTAGE(on_each(oracle, lambda x: 100 * x)), rounding(oracle), EPSILON]


def rounding(oracle: Implementation) -> Mistake:
    def to(digits: int) -> Implementation:
        return on_each(oracle, lambda x: round(x, digits))

    return ROUNDED(*map(to, (2, 3, 4, 5)))


def clip(s: float) -> float:
    return min(max(s, 0.0), 1.0)


def assuming_unit(oracle: Implementation) -> Mistake:
    """For any function of `y, score`: clipping the scores, or refusing them."""

    def refusing(y: Labels, score: Scores, *rest: Any) -> Any:
        return oracle(y, score, *rest) if all(0 <= s <= 1 for s in score) else CRASH

    return ASSUMES_UNIT(rescoring(oracle, clip), refusing)


def merging(oracle: Implementation) -> Mistake:
    def in_buckets(y: Labels, score: Scores, *rest: Any) -> Any:
        """As in a histogram of scores, which makes anything of those outside its range."""
        inside = all(0 <= s < 1 for s in score)
        return oracle(y, [round(s, 6) for s in score], *rest) if inside else ANYTHING

    return MERGES_CLOSE(
        in_buckets, *(rescoring(oracle, f) for f in (lambda s: round(s, 6), lambda s: round(s, 1)))
    )


def measuring(measure: Callable[[Tally], Any]) -> Implementation:
    return lambda y, score, t: measure(at(y, score, t))


def flagging(measure: Callable[[Tally], Any]) -> list[Mistake]:
    """The ways to flag the wrong patients, for any measure taken at one threshold."""
    right = measuring(measure)

    def by(flags: Callable[[float, float], bool]) -> Implementation:
        return lambda y, score, t: measure(tally(y, (flags(s, t) for s in score)))

    def rows(chosen: Callable[[Scores, float], range]) -> Implementation:
        return lambda y, score, t: measure(tally(y, (i in chosen(score, t) for i in range(len(y)))))

    return [
        STRICT(by(lambda s, t: s > t)),
        FIXED_HALF(by(lambda s, t: s >= 0.5), by(lambda s, t: s > 0.5)),
        ZERO_AS_MISSING(by(lambda s, t: s >= (t or 0.5))),
        MERGES_CLOSE(by(lambda s, t: s >= t - 1e-8)),
        ASSUMES_SORTED(
            rows(lambda score, t: range(sum(s >= t for s in score))),
            rows(lambda score, t: range(len(list(takewhile(lambda s: s >= t, score))))),
            rows(
                lambda score, t: range(bisect_left([-s for s in score], True, key=lambda s: s > -t))
            ),
            rows(lambda score, t: range(bisect_left(score, t), len(score))),
        ),
        assuming_unit(right)(
            by(lambda s, t: s >= clip(t)),
            by(lambda s, t: clip(s) >= clip(t)),
            by(lambda s, t: t <= s <= 1),
            lambda y, score, t: right(y, score, t) if 0 <= t <= 1 else CRASH,
        ),
    ]


def _moving(threshold: Callable[[float], float]) -> Implementation:
    return lambda y, score, t: (y, score, threshold(t))


def _overwriting_scores(flagged_first: bool) -> Implementation:
    """Cut the scores in place, one side after the other, so that the first cut is cut again."""

    def cut(s: float, t: float) -> float:
        return float(s >= t and t <= 1) if flagged_first else float(s >= t or t <= 0)

    return lambda y, score, t: (y, [cut(s, t) for s in score], 0.5)


_JUST_ABOVE_HALF = math.nextafter(0.5, 1)
# For `Exercise.misreadings`, where the arguments are `y, score, t`.
MISREAD_THRESHOLD = [
    STRICT(_moving(lambda t: math.nextafter(t, math.inf))),
    FIXED_HALF(
        _moving(lambda t: 0.5),
        _moving(lambda t: _JUST_ABOVE_HALF),
        lambda y, score, t: (y, [float(round(s) == 1) for s in score], 0.5),
    ),
    Mistake(
        N_("scores overwritten while being cut"),
        N_("You replace some scores by 1 or 0, then compare them again. Can you use a new array?"),
        broad=True,
    )(_overwriting_scores(True), _overwriting_scores(False)),
]


def miscounting(measure: Callable[[Tally], Any], *cells: str) -> list[Mistake]:
    """Slips in a loop that counts the four groups. `cells` are those that `measure` reads."""
    right = measuring(measure)

    def at_most_one(*fields: str) -> Implementation:
        return measuring(
            lambda c: measure(c._replace(**{f: min(getattr(c, f), 1) for f in fields}))
        )

    return [
        OVERWRITING(at_most_one(*cells), *map(at_most_one, cells)),
        SKIPPED(
            lambda y, score, t: right(y[1:], score[1:], t),
            lambda y, score, t: right(y[:-1], score[:-1], t),
        ),
    ]


def groups() -> list[Callable[[Tally], int]]:
    """The size of every group that can be made of the four counts."""

    def size(places: tuple[int, ...]) -> Callable[[Tally], int]:
        return lambda c: sum(c[place] for place in places)

    return [size(places) for k in (1, 2, 3, 4) for places in combinations(range(4), k)]


def over_any_group(top: Callable[[Tally], int]) -> list[Implementation]:
    """This count over every group but itself: a result that is always 1 could have any cause."""

    def share(bottom: Callable[[Tally], int]) -> Implementation:
        return measuring(lambda c: top(c) / bottom(c))

    return [share(group) for group in groups() if group(_DISTINCT) != top(_DISTINCT)]


_ANOTHER_MEASURE = Mistake(
    N_("another measure"),
    N_("You calculate a different measure. How does the lesson define this one?"),
    broad=True,
)
# Those that are not one group of patients over another.
_MEASURES: list[Callable[[Tally], float]] = [
    lambda c: (c.tpr + 1 - c.fpr) / 2,
    lambda c: (c.precision + c.tn / (c.tn + c.fn)) / 2,
    lambda c: 2 * c.tp / (2 * c.tp + c.fp + c.fn),
    lambda c: c.tpr - c.fpr,
]


def misdividing(top: Callable[[Tally], int], bottom: Callable[[Tally], int]) -> list[Mistake]:
    """For a share of patients: any other group above the line, and slips in dividing."""

    def share(above: Callable[[Tally], int]) -> Implementation:
        return measuring(lambda c: above(c) / bottom(c))

    return [
        # With the whole group on top the result is always 1, which could have any cause.
        WRONG_NUMERATOR(*(share(g) for g in groups() if g(_DISTINCT) != bottom(_DISTINCT))),
        OVERWRITING(measuring(lambda c: min(top(c), 1) / bottom(c))),
        _ANOTHER_MEASURE(*map(measuring, _MEASURES)),
        FLOORED(measuring(lambda c: top(c) // bottom(c))),
        formulas.UPSIDE_DOWN(measuring(lambda c: bottom(c) / top(c))),
    ]


def any_share(top: Callable[[Tally], int], bottom: Callable[[Tally], int]) -> Steps:
    """For a share of patients: a wrong group of one or two counts over any wrong group."""

    def over(group: Callable[[Tally], int]) -> Implementation:
        return lambda count, y, score, t: count / group(at(y, score, t))

    def others(right: Callable[[Tally], int], most: int) -> list[Callable[[Tally], int]]:
        small = (group for group in groups() if group(Tally(1, 1, 1, 1)) <= most)
        return [group for group in small if group(_DISTINCT) != right(_DISTINCT)]

    return Steps(
        [WRONG_NUMERATOR(*map(measuring, others(top, 2)))],
        [replace(formulas.DENOMINATOR, broad=True)(*map(over, others(bottom, 4)))],
    )


_DISTINCT = Tally(1, 2, 4, 8)  # No two groups of these have one size.


def ranking(auc_of: Callable[[Callable[[Labels, Scores], float]], Implementation]) -> list[Mistake]:
    """For anything built on AUC. `auc_of` makes the exercise's result from a way to find AUC."""
    right = auc_of(auc)
    return [
        TIES_LOST(auc_of(lambda y, score: auc(y, score, tie=0))),
        TIES_WON(auc_of(lambda y, score: auc(y, score, tie=1))),
        FOLDED(on_each(right, lambda a: max(a, 1 - a))),
        BACKWARDS(on_each(right, lambda a: 1 - a), auc_of(lambda y, s: 1 - auc(y, s, tie=1))),
        hardening(right),
        merging(right),
        assuming_unit(right),
        *presentation(right),
    ]
