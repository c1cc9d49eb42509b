"""Four criteria for a threshold, and the formula for calibrated scores."""

import math
from collections.abc import Callable
from dataclasses import replace
from random import Random

from rocedu.checking.patterns import CRASH, Pattern
from rocedu.i18n import N_
from rocteach.exercises import common
from rocteach.exercises.choosing import (
    BARRED,
    NEVER_EVERYBODY,
    RETURNING,
    THRESHOLD,
    Search,
    best_by,
    choosing_by,
    like,
    sweep_for_a_choice,
    with_threshold,
)
from rocteach.exercises.model import ByAspect, Cases, Exercise, Implementation, Mistake
from rocteach.exercises.naive import Tally, at, distinct
from rocteach.exercises.patients import Labels, Scores
from rocteach.exercises.recall import (
    A_QUANTILE,
    FIXED_RECALL,
    MORE_THAN,
    NEAREST_RECALL,
    QUANTILES,
    first_with_recall,
)
from rocteach.exercises.steps import Steps, unchanged
from rocteach.exercises.sweeping import Table, midpoints
from rocteach.exercises.targets import CHOICES, COSTS, RECALLS

CANDIDATES = N_("The only thresholds that you need are the scores. Try each one.")
KEEP_THE_BEST = N_("Store the best value so far, and the threshold that gave it.")

OTHER_CRITERION = Mistake(
    N_("another criterion"),
    N_("This threshold is the best by a different measure. How does the lesson define this one?"),
)
_QUANTILE = replace(
    A_QUANTILE,
    question=N_("A quantile does not look for the best threshold. Can you try them all?"),
)
COSTS_SWAPPED = Mistake(
    N_("costs swapped"), N_("Which error costs `cost_fp`: a false alarm, or a missed case?")
)
FIXED_COSTS = Mistake(
    N_("fixed costs"),
    N_("The result does not change with the costs. Do you use both arguments?"),
    frozen=True,
)


def _f1(c: Tally) -> float:
    return 2 * c.tp / (2 * c.tp + c.fp + c.fn)


def _youden(c: Tally) -> float:
    return c.tpr - c.fpr


def best_f1_threshold(y: Labels, score: Scores) -> Pattern:
    return Search(_f1)(y, score)


def _where_f1_is_undefined(result: Callable[[Scores, Scores], Pattern]) -> Implementation:
    """From precision and recall, F1 is 0 / 0 while only healthy patients are flagged."""

    def wrong(y: Labels, score: Scores) -> Pattern:
        undefined = [t for t in distinct(score) if not at(y, score, t).tp]
        return result(score, undefined) if undefined else best_f1_threshold(y, score)

    return wrong


_F1_IS_NAN = Mistake(
    N_("argmax landing on NaN"),
    N_("F1 is 0 / 0 at some threshold, and argmax picks that NaN. What should F1 be?"),
)
_F1_CRASHES = Mistake(
    N_("a division by zero"),
    N_("At the top threshold, precision and recall are both 0. What should F1 be there?"),
)


def _crashing_unless(defined: Callable[[Tally], int]) -> Implementation:
    def best(table: Table, *args: object) -> object:
        return best_by(_f1)(table, *args) if all(map(defined, table.rows)) else CRASH

    return best


def _precision(c: Tally) -> float:
    return c.precision if c.tp else 0


_F1_STEPS = Steps(
    *sweep_for_a_choice(),
    [
        *choosing_by(_f1),
        _F1_IS_NAN(
            best_by(lambda c: _f1(c) if c.tp else math.nan),
            best_by(lambda c: _f1(c) if c.tp + c.fp else math.nan),
        ),
        _F1_CRASHES(_crashing_unless(lambda c: c.tp), _crashing_unless(lambda c: c.tp + c.fp)),
        OTHER_CRITERION(
            best_by(_youden),
            best_by(lambda c: c.accuracy),
            best_by(lambda c: _precision(c) + c.tpr),
            best_by(lambda c: 5 * c.tp / (5 * c.tp + c.fp + 4 * c.fn)),
            best_by(lambda c: 5 * c.tp / (5 * c.tp + 4 * c.fp + c.fn)),
            best_by(lambda c: _f1(c) + _f1(Tally(c.tn, c.fn, c.fp, c.tp))),
            best_by(lambda c: _precision(c) * c.tpr),
            best_by(lambda c: -abs(_precision(c) - c.tpr) if c.tp else BARRED),
        ),
    ],
    RETURNING,
)

BEST_F1_THRESHOLD = Exercise(
    best_f1_threshold,
    CHOICES,
    [
        *Search(_f1, extra=()).mistakes(_f1),
        _QUANTILE,
        _F1_IS_NAN(_where_f1_is_undefined(like), lambda y, score: like(score, [math.inf])),
        _F1_CRASHES(_where_f1_is_undefined(lambda score, undefined: CRASH)),
        OTHER_CRITERION(
            Search(_youden, ()),
            Search(lambda c: c.accuracy, ()),
            Search(lambda c: c.precision + c.tpr, ()),
            Search(lambda c: c.precision * c.tpr, ()),
        ),
    ],
    [
        CANDIDATES,
        N_("F1 can be written with TP, FP and FN alone. In that form it never divides by zero."),
        KEEP_THE_BEST,
    ],
    THRESHOLD,
    combinations=[_F1_STEPS],
)


def youden_threshold(y: Labels, score: Scores) -> Pattern:
    return Search(_youden)(y, score)


def _starting_from(start: object) -> Implementation:
    def wrong(y: Labels, score: Scores) -> object:
        beaten = any(_youden(at(y, score, t)) > 1e-9 for t in score)
        return youden_threshold(y, score) if beaten else start

    return wrong


_YOUDEN_STEPS = Steps(
    *sweep_for_a_choice(),
    [unchanged, with_threshold(math.inf)],
    [
        *choosing_by(_youden),
        common.COUNTS_FOR_RATES(best_by(lambda c: c.tp - c.fp)),
        common.SPECIFICITY(best_by(lambda c: c.tpr + c.fpr)),
        Mistake(
            N_("the sign of J ignored"),
            N_("You pick a point far below the diagonal. Is that a good threshold?"),
        )(best_by(lambda c: abs(_youden(c)))),
        OTHER_CRITERION(
            best_by(lambda c: -math.hypot(c.fpr, 1 - c.tpr)),
            best_by(lambda c: c.tpr * (1 - c.fpr)),
            best_by(_f1),
            best_by(lambda c: -abs(c.tpr - (1 - c.fpr))),
        ),
    ],
    RETURNING,
)

YOUDEN_THRESHOLD = Exercise(
    youden_threshold,
    CHOICES,
    [
        *Search(_youden).mistakes(_youden),
        _QUANTILE,
        common.COUNTS_FOR_RATES(Search(lambda c: c.tp - c.fp), Search(lambda c: c.tp - c.fp, ())),
        common.SPECIFICITY(Search(lambda c: c.tpr + c.fpr)),
        Mistake(
            N_("a starting value returned"),
            N_("No threshold is better than your starting value. Can the best J be 0?"),
        )(*map(_starting_from, (Pattern("nothing"), 0, 0.5, 1))),
        OTHER_CRITERION(Search(_f1), Search(lambda c: -math.hypot(c.fpr, 1 - c.tpr))),
    ],
    [CANDIDATES, N_("J is the height of a ROC point above the diagonal."), KEEP_THE_BEST],
    THRESHOLD,
    combinations=[_YOUDEN_STEPS],
)


def _precision_if(enough: Callable[[float, float], bool]) -> Search:
    return Search(lambda c, target: c.precision if enough(c.tpr, target) else BARRED, ())


_MOST_PRECISE = _precision_if(lambda recall, target: recall >= target)


def threshold_for_recall(y: Labels, score: Scores, min_recall: float) -> Pattern:
    return _MOST_PRECISE(y, score, min_recall)


def _short_as_nan(y: Labels, score: Scores, target: float) -> Pattern:
    short = [t for t in score if at(y, score, t).tpr < target]
    return like(score, short) if short else threshold_for_recall(y, score, target)


def _with_target(way: Implementation) -> Implementation:
    return lambda given, y, score, target: way(given[0], y, score, given[1])


def _as_threshold(way: Implementation) -> Implementation:
    return lambda y, score, target: like(score, [way(y, score, target)])


_FIRST_ENOUGH = Mistake(
    N_("the first threshold with enough recall"),
    N_("You stop as soon as recall is high enough. Can precision rise again further down?"),
)
_RECALL_STEPS = Steps(
    *sweep_for_a_choice(),
    [
        lambda table, y, score, target: (table, target),
        MORE_THAN(lambda table, y, score, target: (table, target + 1e-9)),
    ],
    [
        _with_target(best_by(_MOST_PRECISE.gain)),
        _FIRST_ENOUGH(_with_target(best_by(first_with_recall))),
        NEAREST_RECALL(_with_target(best_by(lambda c, target: -abs(c.tpr - target)))),
        OTHER_CRITERION(
            _with_target(best_by(lambda c, target: _f1(c) if c.tpr >= target else BARRED))
        ),
    ],
    RETURNING,
)

THRESHOLD_FOR_RECALL = Exercise(
    threshold_for_recall,
    RECALLS,
    [
        *_MOST_PRECISE.mistakes(lambda c, target: c.precision),
        MORE_THAN(_precision_if(lambda recall, target: recall > target)),
        NEAREST_RECALL(Search(lambda c, target: -abs(c.tpr - target), ())),
        FIXED_RECALL(
            _precision_if(lambda recall, target: recall >= 0.9),
            _precision_if(lambda recall, target: True),
        ),
        _FIRST_ENOUGH(Search(first_with_recall, ())),
        A_QUANTILE(*(_as_threshold(way) for way in QUANTILES)),
        Mistake(
            N_("argmax landing on NaN"),
            N_("You pick a threshold with too little recall. What does argmax do with NaN?"),
            broad=True,
        )(_short_as_nan),
        Mistake(
            N_("the lowest threshold"),
            N_("Your threshold flags everybody. Of all with enough recall, which is most precise?"),
        )(lambda y, score, target: min(score)),
        Mistake(
            N_("'at most' for 'at least'"),
            N_("The recall at your threshold is too low. Which side of the target is allowed?"),
        )(_precision_if(lambda recall, target: recall <= target)),
    ],
    [
        CANDIDATES,
        N_("First remove the thresholds whose recall is too low."),
        N_("Precision goes up and down, so compare all the thresholds that are left."),
    ],
    THRESHOLD,
    combinations=[_RECALL_STEPS],
)


def _cost(c: Tally, cost_fp: float, cost_fn: float) -> float:
    return cost_fp * c.fp + cost_fn * c.fn


def _saving(c: Tally, cost_fp: float, cost_fn: float) -> float:
    return -_cost(c, cost_fp, cost_fn)


def min_cost_threshold(y: Labels, score: Scores, cost_fp: float, cost_fn: float) -> Pattern:
    return Search(_saving)(y, score, cost_fp, cost_fn)


def _with_and_without_nobody(gain: Callable[[Tally, float, float], float]) -> list[Search]:
    return [Search(gain), Search(gain, extra=())]


_RATES_FOR_COUNTS = Mistake(
    N_("rates for counts"),
    N_("You multiply the costs by rates. Is a cost paid per rate, or per patient?"),
)
_NEVER_NOBODY = Mistake(
    N_("never flagging nobody"),
    N_("Here it is cheapest to flag nobody. Does any of your thresholds do that?"),
)
_COST_STEPS = Steps(
    *sweep_for_a_choice(),
    [with_threshold(math.inf), _NEVER_NOBODY(unchanged), common.ASSUMES_UNIT(with_threshold(1.0))],
    [
        *choosing_by(_saving),
        COSTS_SWAPPED(best_by(lambda c, fp, fn: _saving(c, fn, fp))),
        FIXED_COSTS(
            best_by(lambda c, fp, fn: _saving(c, 1, 10)),
            best_by(lambda c, fp, fn: _saving(c, 1, 1)),
        ),
        _RATES_FOR_COUNTS(best_by(lambda c, fp, fn: -fp * c.fpr - fn * (1 - c.tpr))),
    ],
    RETURNING,
)


MIN_COST_THRESHOLD = Exercise(
    min_cost_threshold,
    COSTS,
    [
        *Search(_saving).mistakes(_cost),
        _QUANTILE,
        COSTS_SWAPPED(*_with_and_without_nobody(lambda c, fp, fn: _saving(c, fn, fp))),
        FIXED_COSTS(
            *_with_and_without_nobody(lambda c, fp, fn: _saving(c, 1, 10)),
            *_with_and_without_nobody(lambda c, fp, fn: _saving(c, 1, 1)),
        ),
        _RATES_FOR_COUNTS(
            *_with_and_without_nobody(lambda c, fp, fn: -fp * c.fpr - fn * (1 - c.tpr))
        ),
        _NEVER_NOBODY(Search(_saving, extra=()), Search(_saving).over(midpoints)),
        NEVER_EVERYBODY(Search(_saving).over(lambda score: [math.inf, *midpoints(score)])),
        common.ASSUMES_UNIT(
            *(Search(_saving, extra=(top,)) for top in (1.0, 1.01, 2.0)),
            Search(_saving).over(lambda score: [2 * max(score), *score]),
        ),
        Mistake(
            N_("the formula for the search"),
            N_("The formula is for calibrated scores only. What does each threshold cost here?"),
        )(lambda y, score, fp, fn: cost_formula_threshold(fp, fn)),
    ],
    [
        N_("At each threshold, count both kinds of error and multiply each by its cost."),
        N_("The scores alone are not enough as thresholds: each of them flags somebody."),
        KEEP_THE_BEST,
    ],
    THRESHOLD,
    combinations=[_COST_STEPS],
)


def cost_formula_threshold(cost_fp: float, cost_fn: float) -> float:
    return cost_fp / (cost_fp + cost_fn)


def _cost_pairs(rng: Random) -> ByAspect:
    return {
        "ordinary": [(rng.randint(1, 9), rng.randint(10, 99)) for _ in range(6)],
        "edges": [
            (rng.uniform(0.01, 0.4), rng.uniform(0.01, 0.4)),
            (rng.uniform(10, 99), rng.uniform(1, 9)),
            (rng.uniform(1, 2), rng.uniform(1000, 5000)),
        ],
    }


COST_FORMULA_THRESHOLD = Exercise(
    cost_formula_threshold,
    Cases(
        {"ordinary": [(1, 3), (2, 5), (1, 10)], "edges": [(4, 1), (2, 2), (0.1, 0.3)]}, _cost_pairs
    ),
    [
        COSTS_SWAPPED(lambda fp, fn: cost_formula_threshold(fn, fp)),
        Mistake(
            N_("the ratio of costs"),
            N_("A ratio can exceed 1, but a probability cannot. What should equal costs give?"),
        )(lambda fp, fn: fp / fn, lambda fp, fn: fn / fp),
        common.NO_BRACKETS(lambda fp, fn: fp / fp + fn),
        FIXED_COSTS(
            lambda fp, fn: 0.5,
            lambda fp, fn: 1 / 11,
            lambda fp, fn: 1 / (1 + fn),
            lambda fp, fn: 1 / (fp + fn),
        ),
        *common.presentation(cost_formula_threshold),
    ],
    [
        N_("A patient is sick with probability p. What is the expected cost of each decision?"),
        N_("The threshold is the p at which both decisions have the same cost."),
    ],
    THRESHOLD,
    misreadings=[COSTS_SWAPPED(lambda fp, fn: (fn, fp))],
)
