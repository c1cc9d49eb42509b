"""Counts and rates at one threshold, and the ROC curve."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import permutations
from operator import itemgetter

from rocedu.checking.specs import Form
from rocedu.i18n import N_
from rocteach.exercises import common, curves
from rocteach.exercises.common import MISREAD_THRESHOLD, flagging, measuring, presentation, then
from rocteach.exercises.curves import reading, splitting
from rocteach.exercises.model import Exercise, Implementation, Mistake
from rocteach.exercises.naive import Tally, at, distinct, table, tally
from rocteach.exercises.patients import RANKINGS, THRESHOLDED, Labels, Scores
from rocteach.exercises.steps import Steps, unchanged
from rocteach.exercises.sweeping import corners_only

FLAG_FIRST = N_("First decide, for every patient, whether they are flagged at this threshold.")


def confusion_counts(y: Labels, score: Scores, t: float) -> Tally:
    return at(y, score, t)


_NAMED_ORDERS = ((0, 2, 1, 3), (2, 3, 0, 1))


def _ordered(*order: int) -> Implementation:
    return measuring(itemgetter(*order))


_MISCOUNTED = Mistake(
    N_("a score equal to t miscounted"),
    N_("The counts have the wrong total. Is a score equal to `t` counted once?"),
)


def _mixed_comparisons(y: Labels, score: Scores, t: float) -> list[Tally]:
    """Patients at the threshold counted on neither side, and on both."""
    loose, strict = at(y, score, t), tally(y, (s > t for s in score))
    return [Tally(*strict[:2], *loose[2:]), Tally(*loose[:2], *strict[2:])]


def _mixed(measure: Callable[[Tally, int], float]) -> Mistake:
    """`measure` takes the counts, and the true number of patients."""

    def way(side: int) -> Implementation:
        return lambda y, score, t: measure(_mixed_comparisons(y, score, t)[side], len(y))

    return replace(_MISCOUNTED, broad=True)(way(0), way(1))


def _with_a_count_of(place: int, group: Callable[[Tally], int]) -> Implementation:
    return measuring(lambda c: [group(c) if i == place else count for i, count in enumerate(c)])


CONFUSION_COUNTS = Exercise(
    confusion_counts,
    THRESHOLDED,
    [
        *flagging(tuple),
        *common.miscounting(tuple, *Tally._fields),
        common.AGREEMENTS(
            measuring(lambda c: c._replace(tp=c.tp + c.tn)),
            measuring(lambda c: c._replace(tp=c.tp + c.tn, tn=0)),
        ),
        Mistake(
            N_("one count takes the wrong patients"),
            N_("Three counts are right. Does the fourth test both the label and the flag?"),
            broad=True,
        )(*(_with_a_count_of(place, group) for place in range(4) for group in common.groups())),
        Mistake(
            N_("FP and FN swapped"),
            N_("A false positive is flagged, wrongly. Is that patient sick or healthy?"),
        )(_ordered(0, 2, 1, 3)),
        common.FLAGS_LOW(
            _ordered(2, 3, 0, 1), lambda y, score, t: tally(y, (s <= t for s in score))
        ),
        Mistake(
            N_("counts in another order"),
            N_("The four counts are right. In which order does the exercise ask for them?"),
        )(*(_ordered(*order) for order in permutations(range(4)) if order not in _NAMED_ORDERS)),
        _MISCOUNTED(
            then(_mixed_comparisons, itemgetter(0)), then(_mixed_comparisons, itemgetter(1))
        ),
        Mistake(
            N_("a matrix for four counts"),
            N_("You return a table of two rows. Can you return four separate numbers?"),
            sign="matrix",
        )(
            measuring(lambda c: [[c.tn, c.fp], [c.fn, c.tp]]),
            measuring(lambda c: [[c.tp, c.fp], [c.fn, c.tn]]),
            measuring(lambda c: [[c.tp, c.fn], [c.fp, c.tn]]),
        ),
        Mistake(
            N_("shares for counts"), N_("You return shares. How many patients are in each group?")
        )(
            measuring(lambda c: [k / c.n for k in c]),
            measuring(lambda c: [100 * k / c.n for k in c]),
            measuring(lambda c: [c.tpr, c.fpr, 1 - c.tpr, 1 - c.fpr]),
        ),
        Mistake(
            common.FIXED_COUNT.name,
            N_("You subtract from a number that fits one data set only. Can you use `y`?"),
            frozen=True,
        )(
            measuring(lambda c: [c.tp, c.fp, 10 - c.tp, 10 - c.fp]),
            measuring(lambda c: [c.tp, c.fp, c.fn, 20 - c.tp - c.fp - c.fn]),
        ),
    ],
    [
        FLAG_FIRST,
        N_("Each patient is sick or not, and flagged or not. That makes four groups."),
        N_("In NumPy, `&` joins two arrays of True and False, and a sum counts the True ones."),
    ],
    Form((4,), N_("The function should return four numbers: `tp, fp, fn, tn`.")),
    misreadings=MISREAD_THRESHOLD,
)


def accuracy_at(y: Labels, score: Scores, t: float) -> float:
    tp, fp, fn, tn = at(y, score, t)
    return (tp + tn) / (tp + fp + fn + tn)


ACCURACY_AT = Exercise(
    accuracy_at,
    THRESHOLDED,
    [
        *flagging(lambda c: c.accuracy),
        *presentation(accuracy_at),
        _mixed(lambda c, n: (c.tp + c.tn) / n),
        _mixed(lambda c, n: c.accuracy),
        *common.miscounting(lambda c: c.accuracy, "tp", "tn"),
        *common.misdividing(lambda c: c.tp + c.tn, lambda c: c.n),
        common.SKIPPED(
            lambda y, score, t: accuracy_at(y[1:], score[1:], t) * (1 - 1 / len(y)),
            lambda y, score, t: accuracy_at(y[:-1], score[:-1], t) * (1 - 1 / len(y)),
        ),
        common.COUNTS_FOR_RATES(measuring(lambda c: c.tp + c.tn)),
        common.NO_BRACKETS(
            measuring(lambda c: c.tp + c.tn / c.n),
            measuring(lambda c: c.tn + c.tp / c.n),
            measuring(lambda c: (c.tp + c.tn) / c.tp + c.fp + c.fn + c.tn),
        ),
        common.FIXED_COUNT(
            measuring(lambda c: (c.tp + c.tn) / 10),
            measuring(lambda c: (c.tp + c.tn) / 15),
            measuring(lambda c: (c.tp + c.tn) / 20),
        ),
        Mistake(
            N_("the error rate"),
            N_("This is the share of wrong decisions. Which are the right ones?"),
        )(measuring(lambda c: 1 - c.accuracy)),
        Mistake(
            N_("true negatives left out"),
            N_("You count only the true positives. Is a true negative a right decision too?"),
        )(
            measuring(lambda c: c.tp / c.n),
            measuring(lambda c: c.tpr),
            measuring(lambda c: c.precision),
        ),
        Mistake(
            N_("balanced accuracy"),
            N_("You give each class the same weight. What if each patient has the same weight?"),
        )(measuring(lambda c: (c.tpr + 1 - c.fpr) / 2)),
        Mistake(
            N_("the share flagged"),
            N_("This is the share who are flagged. Which two counts are right decisions?"),
        )(measuring(lambda c: (c.tp + c.fp) / c.n)),
    ],
    [
        FLAG_FIRST,
        N_("A decision is right when it agrees with the label. There are two ways to agree."),
    ],
    misreadings=MISREAD_THRESHOLD,
)


_LABELS_UNUSED = Mistake(
    N_("the share flagged"),
    N_("This is the share of all patients who are flagged. Where does your code use `y`?"),
)(measuring(lambda c: (c.tp + c.fp) / c.n))


def true_positive_rate(y: Labels, score: Scores, t: float) -> float:
    tp, _fp, fn, _tn = at(y, score, t)
    return tp / (tp + fn)


TRUE_POSITIVE_RATE = Exercise(
    true_positive_rate,
    THRESHOLDED,
    [
        *flagging(lambda c: c.tpr),
        *presentation(true_positive_rate),
        _mixed(lambda c, n: c.tpr),
        *common.miscounting(lambda c: c.tpr, "tp", "fn"),
        *common.misdividing(lambda c: c.tp, lambda c: c.tp + c.fn),
        common.AGREEMENTS(
            measuring(lambda c: (c.tp + c.tn) / (c.tp + c.fn)),
            measuring(lambda c: (c.tp + c.tn) / (c.tp + c.tn + c.fn)),
        ),
        common.COUNTS_FOR_RATES(measuring(lambda c: c.tp)),
        common.OVER_EVERYONE(measuring(lambda c: c.tp / c.n)),
        common.NO_BRACKETS(measuring(lambda c: c.tp / c.tp + c.fn)),
        common.FIXED_COUNT(measuring(lambda c: c.tp / 10), measuring(lambda c: c.tp / 5)),
        common.CLASSES_SWAPPED(measuring(lambda c: c.fpr)),
        _LABELS_UNUSED,
        Mistake(
            N_("precision for TPR"),
            N_("You divide by the patients who are flagged. Of which group is TPR a share?"),
        )(measuring(lambda c: c.precision)),
        Mistake(
            N_("the miss rate"),
            N_("This is the share of the sick who are missed. Which of them does TPR count?"),
        )(measuring(lambda c: 1 - c.tpr)),
        Mistake(
            N_("the wrong denominator"),
            N_("Which two counts make up all of the sick? Do you divide by their sum?"),
            broad=True,
        )(*common.over_any_group(lambda c: c.tp)),
    ],
    [
        N_("This rate does not use the healthy patients."),
        N_("Count the sick patients, then count how many of them are flagged."),
    ],
    misreadings=MISREAD_THRESHOLD,
    combinations=[common.any_share(lambda c: c.tp, lambda c: c.tp + c.fn)],
)


def false_positive_rate(y: Labels, score: Scores, t: float) -> float:
    _tp, fp, _fn, tn = at(y, score, t)
    return fp / (fp + tn)


FALSE_POSITIVE_RATE = Exercise(
    false_positive_rate,
    THRESHOLDED,
    [
        *flagging(lambda c: c.fpr),
        *presentation(false_positive_rate),
        _mixed(lambda c, n: c.fpr),
        *common.miscounting(lambda c: c.fpr, "fp", "tn"),
        *common.misdividing(lambda c: c.fp, lambda c: c.fp + c.tn),
        common.COUNTS_FOR_RATES(measuring(lambda c: c.fp)),
        common.OVER_EVERYONE(measuring(lambda c: c.fp / c.n)),
        common.NO_BRACKETS(measuring(lambda c: c.fp / c.fp + c.tn)),
        common.FIXED_COUNT(measuring(lambda c: c.fp / 10)),
        common.CLASSES_SWAPPED(measuring(lambda c: c.tpr)),
        _LABELS_UNUSED,
        common.SPECIFICITY(measuring(lambda c: 1 - c.fpr)),
        Mistake(
            N_("FP / (FP + TP)"),
            N_("You divide by the patients who are flagged. Of which group is FPR a share?"),
        )(measuring(lambda c: 1 - c.precision)),
        Mistake(
            N_("1 - TPR"),
            N_("This is the share of the sick who are missed. Is FPR about the sick at all?"),
        )(measuring(lambda c: 1 - c.tpr)),
        Mistake(
            N_("FP and FN swapped"),
            N_("A false positive is flagged, wrongly. Is that patient sick or healthy?"),
        )(measuring(lambda c: c.fn / (c.fn + c.tn))),
        Mistake(
            N_("the wrong denominator"),
            N_("Which two counts make up all of the healthy? Do you divide by their sum?"),
            broad=True,
        )(*common.over_any_group(lambda c: c.fp)),
    ],
    [
        N_("This rate does not use the sick patients."),
        N_("Count the healthy patients, then count how many of them are flagged."),
    ],
    misreadings=MISREAD_THRESHOLD,
    combinations=[common.any_share(lambda c: c.fp, lambda c: c.fp + c.tn)],
)


def _roc(rows: Sequence[Tally]) -> list[list[float]]:
    return [[0, *(row.fpr for row in rows)], [0, *(row.tpr for row in rows)]]


def _without_origin(rows: Sequence[Tally]) -> list[list[float]]:
    return [axis[1:] for axis in _roc(rows)]


def _counts_over(rows: Sequence[Tally], divisor: float) -> list[list[float]]:
    return [[0, *(row.fp / divisor for row in rows)], [0, *(row.tp / divisor for row in rows)]]


def _starting_at(top: float) -> Implementation:
    """Count on a threshold of `top` to flag nobody."""
    return curves.over(_without_origin, lambda score: [top, *distinct(score)])


def roc_points(y: Labels, score: Scores) -> list[list[float]]:
    return _roc(table(y, score))


_CORNER_TWICE = Mistake(
    N_("a corner added twice"),
    N_("A corner appears twice. Which corner does the lowest score already give you?"),
)


def _from_a_threshold_of(top: float) -> Implementation:
    def start(path: curves.Path, y: Labels, score: Scores) -> curves.Path:
        counts = at(y, score, top)
        return path._replace(before=((counts.fpr, counts.tpr),))

    return start


def _to_a_threshold_of_0(path: curves.Path, y: Labels, score: Scores) -> curves.Path:
    counts = at(y, score, 0)
    return path._replace(after=((counts.fpr, counts.tpr),))


_ROC_STEPS = Steps(
    *curves.sweep_for_a_curve(),
    [
        curves.plotting(lambda c: (c.fpr, c.tpr)),
        common.COUNTS_FOR_RATES(curves.plotting(lambda c: (c.fp, c.tp))),
        common.OVER_EVERYONE(curves.plotting(lambda c: (c.fp / c.n, c.tp / c.n))),
        common.SPECIFICITY(curves.plotting(lambda c: (1 - c.fpr, c.tpr))),
        Mistake(
            N_("the wrong denominator"),
            N_("You divide a count by the wrong group. Of which class is each rate a share?"),
        )(curves.plotting(lambda c: (c.fp / (c.tp + c.fn), c.tp / (c.fp + c.tn)))),
    ],
    [
        curves.starting((0, 0)),
        curves.from_the_origin,
        curves.NO_ORIGIN(unchanged),
        common.ASSUMES_UNIT(_from_a_threshold_of(1)),
    ],
    [unchanged, _CORNER_TWICE(curves.ending((1, 1)), _to_a_threshold_of_0)],
    curves.ORDERING,
)

ROC_POINTS = Exercise(
    roc_points,
    RANKINGS,
    [
        *curves.tracing(_roc, corners=[]),
        Mistake(
            N_("thresholds dropped"),
            N_("Points on a straight part are missing. Does every distinct score give one?"),
        )(then(table, lambda rows: _roc([rows[i] for i in corners_only(rows)]))),
        common.STRICT(reading(_roc, curves.strict_table)),
        curves.NO_ORIGIN(reading(_without_origin, table)),
        _CORNER_TWICE(
            then(roc_points, lambda curve: [[*axis, 1] for axis in curve]),
            then(roc_points, lambda curve: [[0, *axis] for axis in curve]),
        ),
        common.COUNTS_FOR_RATES(
            reading(lambda rows: _counts_over(rows, 1), table),
            splitting(lambda rows: _counts_over(rows, 1)),
        ),
        common.OVER_EVERYONE(reading(lambda rows: _counts_over(rows, rows[0].n), table)),
        common.FIXED_COUNT(reading(lambda rows: _counts_over(rows, 10), table)),
        common.SPECIFICITY(
            then(roc_points, lambda curve: [[1 - x for x in curve[0]], curve[1]]),
            then(roc_points, lambda curve: [[0, *(1 - x for x in curve[0][1:])], curve[1]]),
        ),
        common.assuming_unit(roc_points)(
            *map(_starting_at, (1, math.nextafter(1, 2), 2, 100)),
        ),
    ],
    [
        N_("Each point is the pair of rates at one threshold. Which thresholds do you need?"),
        N_("Loop over the distinct scores, highest first, and find both rates at each one."),
        N_("Start both lists with the point that flags nobody, then add one point per threshold."),
    ],
    Form(
        (2, None),
        N_("The function should return two lists or arrays of one length: `fpr, tpr`."),
        (N_("False positive rate"), N_("True positive rate")),
    ),
    combinations=[
        _ROC_STEPS,
        curves.misplotting([("fp", "fp tn"), ("tp", "tp fn")], starts=[(0, 0)]),
    ],
)
