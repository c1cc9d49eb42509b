"""Mistakes that recur across exercises, each written once.

A mistake's name is stored in gradebooks and reports: never change one.
"""

from bisect import bisect_left
from collections.abc import Callable
from itertools import takewhile
from typing import Any

from rocedu.checking.patterns import CRASH
from rocedu.i18n import N_
from rocteach.exercises.model import Implementation, Mistake, any_of, each
from rocteach.exercises.naive import Tally, at, auc, tally, tie_orders
from rocteach.exercises.patients import Labels, Scores

STRICT = Mistake(
    N_("> for >="),
    N_("A patient scoring exactly the threshold was left out. Is a score equal to it flagged?"),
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
    N_("You divide by a number that fits the lesson's patients only. How can `y` give it to you?"),
    frozen=True,
)
ZERO_AS_MISSING = Mistake(
    N_("a threshold of 0 ignored"),
    N_("Python takes 0 for false, but it is a threshold like any other. Do you replace it?"),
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
    N_("Specificity counts the healthy who are cleared. Which healthy patients does FPR count?"),
)
CLASSES_SWAPPED = Mistake(
    N_("sick and healthy swapped"), N_("Which label marks a sick patient: 0 or 1?")
)
ASSUMES_SORTED = Mistake(
    N_("assumes sorted input"),
    N_("This works only if the patients come in order of score. What if they come in any order?"),
)
ASSUMES_UNIT = Mistake(
    N_("assumes scores within 0 to 1"),
    N_("A score can be any real number. Where does your code count on it lying between 0 and 1?"),
)
MERGES_CLOSE = Mistake(
    N_("close scores taken as equal"),
    N_("Scores that differ only slightly are still different. Do you round, or allow a margin?"),
)
LABELS_UNSORTED = Mistake(
    N_("labels left unsorted"),
    N_("The labels are read in the order they came. When scores are sorted, do the labels follow?"),
)
TIE_SPLIT = Mistake(
    N_("a tie split"),
    N_("You take tied patients one at a time. Can any threshold flag one of them but not another?"),
)
GRID = Mistake(
    N_("a fixed grid"),
    N_("Evenly spaced thresholds can step over a score. At which values does anything change?"),
)
HARD_LABELS = Mistake(
    N_("hard labels"),
    N_("The scores were cut at 0.5 first, which loses their order. Is any threshold needed here?"),
)
AXES_SWAPPED = Mistake(
    N_("axes swapped"), N_("Both lists are there. Which one does the exercise ask for first?")
)
TIES_LOST = Mistake(
    N_("ties counted as 0"),
    N_("A sick and a healthy patient with the same score earn nothing. What is a draw worth?"),
)
TIES_WON = Mistake(
    N_("ties counted as 1"),
    N_("A sick and a healthy patient with the same score earn a full point. What is a draw worth?"),
)
RANKS_NOT_AVERAGED = Mistake(
    N_("ranks not averaged"),
    N_("Tied patients do not get the middle of their ranks. Which rank is fair to all of them?"),
    broad=True,
)
FOLDED = Mistake(
    N_("max(A, 1 - A)"),
    N_("You turn a result below 0.5 round. What should a ranking worse than chance score?"),
)
BACKWARDS = Mistake(
    N_("the ranking read backwards"),
    N_("You count the pairs in the wrong order. Who should score higher, the sick or the healthy?"),
)
PERCENTAGE = Mistake(
    N_("a percentage"), N_("The result is 100 times too large. Should a share run to 100, or to 1?")
)
NO_BRACKETS = Mistake(
    N_("brackets left out"),
    N_("Python multiplies and divides before it adds. What belongs in brackets?"),
)
ROUNDED = Mistake(
    N_("a rounded result"),
    N_("The result is close, but rounded. Can rounding wait until printing?"),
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
    return [PERCENTAGE(on_each(oracle, lambda x: 100 * x)), rounding(oracle)]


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
    return MERGES_CLOSE(
        *(rescoring(oracle, f) for f in (lambda s: round(s, 6), lambda s: round(s, 1)))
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
