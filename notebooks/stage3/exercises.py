"""Precision, its curve and its average, and what prevalence does to it."""

import math
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random

from rocedu.checking.patterns import ANYTHING, CRASH, Pattern
from rocedu.checking.specs import Form
from rocedu.i18n import N_
from rocteach.exercises import common, curves, naive, sweeping
from rocteach.exercises.common import measuring, then
from rocteach.exercises.curves import reading, splitting
from rocteach.exercises.model import ByAspect, Cases, Exercise, Implementation, Mistake
from rocteach.exercises.naive import Tally, at, table, trapezoid
from rocteach.exercises.patients import RANKINGS, THRESHOLDED, Labels, Scores
from rocteach.exercises.steps import Steps, unchanged

RECALL_FOR_PRECISION = Mistake(
    N_("recall for precision"),
    N_("This is a share of the sick patients. Of which group is precision a share?"),
)
FALSE_ALARM_SHARE = Mistake(
    N_("the share of false alarms"),
    N_("This is the share of the flagged who are healthy. Which of them does precision count?"),
)


def _precision_or(otherwise: object) -> Implementation:
    return measuring(lambda c: c.precision if c.tp + c.fp else otherwise)


def _of_the_flagged(measure: Callable[[Tally], float]) -> Implementation:
    """However the case of nobody flagged is handled."""
    return measuring(lambda c: measure(c) if c.tp + c.fp else ANYTHING)


def precision_at(y: Labels, score: Scores, t: float) -> float:
    counts = at(y, score, t)
    return counts.precision if counts.tp + counts.fp else math.nan


PRECISION_AT = Exercise(
    precision_at,
    THRESHOLDED,
    [
        *common.flagging(lambda c: c.precision if c.tp + c.fp else math.nan),
        *common.miscounting(lambda c: c.precision, "tp", "fp"),
        *common.misdividing(lambda c: c.tp, lambda c: c.tp + c.fp),
        common.AGREEMENTS(
            measuring(lambda c: (c.tp + c.tn) / (c.tp + c.fp)),
            _of_the_flagged(lambda c: (c.tp + c.tn) / (c.tp + c.tn + c.fp)),
        ),
        Mistake(
            N_("the wrong denominator"),
            N_("You divide by the wrong group. Of which people is precision a share?"),
            broad=True,
        )(*common.over_any_group(lambda c: c.tp)),
        *common.presentation(measuring(lambda c: c.precision)),
        RECALL_FOR_PRECISION(_of_the_flagged(lambda c: c.tpr)),
        FALSE_ALARM_SHARE(measuring(lambda c: 1 - c.precision)),
        common.FLAGS_LOW(measuring(lambda c: c.fn / (c.fn + c.tn))),
        common.OVER_EVERYONE(_of_the_flagged(lambda c: c.tp / c.n)),
        common.COUNTS_FOR_RATES(_of_the_flagged(lambda c: c.tp)),
        common.NO_BRACKETS(measuring(lambda c: c.tp / c.tp + c.fp)),
        common.FIXED_COUNT(_of_the_flagged(lambda c: c.tp / 10)),
        Mistake(
            N_("a crash when nobody is flagged"),
            N_("Nobody is flagged here. What does the exercise ask for in that case?"),
        )(_precision_or(CRASH)),
        Mistake(
            N_("0 when nobody is flagged"),
            N_("Nobody is flagged, so precision is 0 / 0. Which value says 'not defined'?"),
        )(_precision_or(0)),
        Mistake(
            N_("no NaN when nobody is flagged"),
            N_("Nobody is flagged, so precision is 0 / 0. Which value says 'not defined'?"),
        )(*map(_precision_or, (1, Pattern("nothing"), Pattern("other")))),
        common.NAN_WITHOUT_TRUE_ALARMS(measuring(lambda c: c.precision if c.tp else math.nan)),
    ],
    [
        N_("Look only at the flagged patients."),
        N_("Before you divide, test whether anybody is flagged. NumPy has a name for NaN."),
    ],
    misreadings=common.MISREAD_THRESHOLD,
    combinations=[common.any_share(lambda c: c.tp, lambda c: c.tp + c.fp)],
)


def _pr(rows: Sequence[Tally]) -> list[list[float]]:
    return [[row.tpr for row in rows], [row.precision for row in rows]]


def pr_points(y: Labels, score: Scores) -> list[list[float]]:
    return _pr(table(y, score))


def _from_no_recall(start: float) -> Implementation:
    return then(pr_points, lambda curve: [[0, *curve[0]], [start, *curve[1]]])


def _flagging_nobody_gives(value: float) -> curves.Reader:
    return lambda rows: [
        [row.tpr for row in rows],
        [row.precision if row.tp + row.fp else value for row in rows],
    ]


def _plotting(point: Callable[[Tally], tuple[float, float]]) -> Implementation:
    return reading(lambda rows: list(zip(*map(point, rows), strict=True)), table)


_POINT_ADDED = Mistake(
    N_("a point added"),
    N_("There is an extra point at one end of the curve. Which score does it belong to?"),
)


def _guarded(point: Callable[[Tally, float], curves.Point]) -> list[Implementation]:
    """`point(counts, precision)`, with each usual value for precision when nobody is flagged."""

    def way(otherwise: float) -> Implementation:
        return curves.plotting(lambda c: point(c, c.precision if c.tp + c.fp else otherwise))

    return [way(otherwise) for otherwise in (math.nan, 0, 1)]


def _level_start(path: curves.Path, *args: object) -> curves.Path:
    return path._replace(before=((0, path.points[0][1]),))


def _until_full_recall(path: curves.Path, *args: object) -> curves.Path:
    short = sum(recall < 1 for recall, _precision in path.points)
    return path._replace(points=path.points[: short + 1])


_PR_STEPS = Steps(
    *curves.sweep_for_a_curve(),
    [
        *_guarded(lambda c, precision: (c.tpr, precision)),
        common.OVER_EVERYONE(
            *_guarded(lambda c, precision: (c.tp / c.n, precision)),
            curves.plotting(lambda c: (c.tpr, c.tp / c.n)),
        ),
        common.COUNTS_FOR_RATES(curves.plotting(lambda c: (c.tp, c.precision))),
    ],
    [
        unchanged,
        Mistake(
            N_("thresholds dropped"),
            N_("The curve stops once every sick patient is found. Does each score give a point?"),
        )(_until_full_recall),
    ],
    [
        unchanged,
        _POINT_ADDED(
            *(curves.starting((0, start)) for start in (0, 1, math.nan)),
            curves.ending((1, 0)),
            curves.ending((0, 1)),
            lambda path, *args: path._replace(before=((0, 1),), after=((1, 0),)),
        ),
    ],
    curves.ORDERING,
)

PR_POINTS = Exercise(
    pr_points,
    RANKINGS,
    [
        *curves.tracing(_pr, corners=[(0, 0), (0, 1)]),
        common.STRICT(
            *(reading(_flagging_nobody_gives(v), curves.strict_table) for v in (math.nan, 0, 1)),
        ),
        _POINT_ADDED(
            *map(_from_no_recall, (0, 1, math.nan)),
            then(pr_points, lambda curve: [[0, *curve[0]], [curve[1][0], *curve[1]]]),
        ),
        RECALL_FOR_PRECISION(_plotting(lambda c: (c.tpr, c.tpr))),
        FALSE_ALARM_SHARE(_plotting(lambda c: (c.tpr, 1 - c.precision))),
        common.OVER_EVERYONE(
            _plotting(lambda c: (c.tp / c.n, c.precision)), _plotting(lambda c: (c.tpr, c.tp / c.n))
        ),
        common.COUNTS_FOR_RATES(_plotting(lambda c: (c.tp, c.precision))),
        common.FIXED_COUNT(_plotting(lambda c: (c.tp / 10, c.precision))),
        common.assuming_unit(pr_points),
    ],
    [
        N_("The thresholds are those of the ROC curve, without the one that flags nobody."),
        N_("At each one you need two counts: the flagged, and the sick among them."),
    ],
    Form(
        (2, None),
        N_("The function should return two lists or arrays of one length: `recall, precision`."),
        (N_("Recall"), N_("Precision")),
    ),
    combinations=[
        _PR_STEPS,
        curves.misplotting([("tp", "tp fn"), ("tp", "tp fp")], starts=[(0, 1), (0, 0)]),
    ],
)


def _steps(recall: Sequence[float], heights: Sequence[float]) -> float:
    """Each rise in recall, from 0, times its height."""
    starts = [0, *recall]
    return sum((r - start) * h for r, start, h in zip(recall, starts, heights, strict=False))


def _ap(rows: Sequence[Tally]) -> float:
    return _steps(*_pr(rows))


def average_precision(y: Labels, score: Scores) -> float:
    return _ap(table(y, score))


Summary = Callable[[list[float], list[float]], float]


def _summarising(*summaries: Summary) -> list[Implementation]:
    """The step from a `Path` to each summary of its `recall, precision`."""

    def way(summary: Summary) -> Implementation:
        return lambda path, *args: summary(*curves.axes(path))

    return [way(summary) for summary in summaries]


def _last_step(recall: list[float], precision: list[float]) -> float:
    return (recall[-1] - [0, *recall][-2]) * precision[-1]


def _envelope(precision: list[float]) -> list[float]:
    return [max(precision[i:]) for i in range(len(precision))]


def _at_levels(levels: list[float]) -> Summary:
    """The mean, over these levels of recall, of the best precision at or beyond each."""

    def mean(recall: list[float], precision: list[float]) -> float:
        best = [*_envelope(precision), 0]
        return sum(best[bisect_left(recall, level)] for level in levels) / len(levels)

    return mean


def _counting_from(first: int) -> Implementation:
    """The mean of TP / k over the sick, with the first patient's k mistaken."""

    def read(rows: Sequence[Tally]) -> float:
        return _steps(
            [c.tpr for c in rows], [c.tp / k if k else 0 for k, c in enumerate(rows, first)]
        )

    def wrong(y: Labels, score: Scores) -> object:
        top_is_sick = at(y, score, max(score)).tp
        return ANYTHING if first == 0 and top_is_sick else splitting(read)(y, score)

    return wrong


def _once_per_rise(recall: list[float], precision: list[float]) -> float:
    risen = [p for r, before, p in zip(recall, [0, *recall], precision, strict=False) if r > before]
    return sum(risen) / len(risen)


_TRAPEZOID = Mistake(
    N_("the trapezoid"),
    N_("You join the points with slopes. Which precision goes with each rise in recall?"),
)
_MEAN = Mistake(
    N_("the mean over all thresholds"),
    N_("Every threshold has the same weight. What if one adds no recall?"),
)
_OFF_BY_ONE = Mistake(
    N_("an index off by one"),
    N_("Each rise is multiplied by the wrong precision. Which goes with the first rise?"),
)
_ENVELOPE = Mistake(
    N_("the interpolated envelope"),
    N_("You smooth the zigzag (interpolation). What is each threshold's own precision?"),
)
_AP_STEPS = Steps(
    *curves.sweep_for_an_area(sweeping.TIE_SPLIT),
    _guarded(lambda c, precision: (c.tpr, precision))[1:],
    [
        *_summarising(_steps),
        _TRAPEZOID(
            *_summarising(
                trapezoid,
                lambda r, p: trapezoid([0, *r], [1, *p]),
                lambda r, p: trapezoid([0, *r], [0, *p]),
                lambda r, p: trapezoid([0, *r], [p[0], *p]),
            )
        ),
        _MEAN(
            *_summarising(lambda r, p: sum(p) / len(p), lambda r, p: (1 + sum(p)) / (1 + len(p)))
        ),
        _OFF_BY_ONE(
            *_summarising(
                lambda r, p: _steps(r, [0, *p]),
                lambda r, p: _steps(r, [1, *p]),
                lambda r, p: _steps(r, [p[0], *p]),
                lambda r, p: _steps(r, p[1:]),
            )
        ),
        Mistake(
            N_("the starting recall left out"),
            N_("Recall starts from 0, which is not in your list. How large is the first rise?"),
        )(
            *_summarising(
                lambda r, p: _steps(r, [0, *p[1:]]), lambda r, p: _steps(r, p) - r[-1] * p[0]
            )
        ),
        _ENVELOPE(
            *_summarising(
                lambda r, p: _steps(r, _envelope(p)),
                *map(_at_levels, ([i / 10 for i in range(11)], [i / 100 for i in range(101)])),
            )
        ),
    ],
    [
        unchanged,
        common.NEGATIVE_AREA(lambda ap, *args: -ap),
        common.OVER_EVERYONE(lambda ap, y, score: ap * sum(y) / len(y)),
    ],
)

AVERAGE_PRECISION = Exercise(
    average_precision,
    RANKINGS,
    [
        _MEAN(lambda y, score: sum(at(y, score, t).precision for t in score) / len(y)),
        _OFF_BY_ONE(*map(_counting_from, (0, 2))),
        # Levels of recall are often evenly spaced too, so here such a list alone proves no grid.
        replace(common.GRID, sign="unit grid"),
        Mistake(
            N_("the sum for the mean"),
            N_("You add a whole precision for each sick patient. How much recall does one add?"),
        )(
            lambda y, score: average_precision(y, score) * sum(y),
            splitting(lambda rows: _ap(rows) * rows[-1].tp),
        ),
        replace(common.TIE_SPLIT, broad=True)(splitting(_ap)),
        Mistake(
            N_("a tie counted once"),
            N_("One threshold finds several sick patients here. How large is that rise in recall?"),
        )(then(pr_points, lambda curve: _once_per_rise(*curve))),
        Mistake(N_("AUC for AP"), N_("This is the area under the ROC curve. Where is precision?"))(
            naive.auc
        ),
        common.OVERWRITING(then(pr_points, lambda curve: _last_step(*curve))),
        curves.ASCENDING(
            reading(lambda rows: _ap(rows[::-1]), table),
            common.rescoring(average_precision, lambda s: -s),
            common.rescoring(splitting(_ap), lambda s: -s),
        ),
        curves.LAST_MISSED(reading(lambda rows: _ap(rows[:-1]), table)),
        common.OVER_EVERYONE(lambda y, score: average_precision(y, score) * sum(y) / len(y)),
        common.FIXED_COUNT(lambda y, score: average_precision(y, score) * sum(y) / 10),
        *curves.unsorted(_ap),
        common.hardening(average_precision),
        common.merging(average_precision),
        common.assuming_unit(average_precision),
        *common.presentation(average_precision),
    ],
    [
        N_("Start from the points of the precision-recall curve, one per distinct score."),
        N_("Multiply each point's precision by the recall that it adds. Recall starts at 0."),
    ],
    combinations=[_AP_STEPS],
)


def precision_from_rates(tpr: float, fpr: float, prevalence: float) -> float:
    return tpr * prevalence / (tpr * prevalence + fpr * (1 - prevalence))


def _rates(rng: Random) -> ByAspect:
    def draw(low: float = 0.05, high: float = 0.95) -> float:
        return rng.uniform(low, high)

    return {
        "ordinary": [(draw(0.5), draw(high=0.4), draw()) for _ in range(6)],
        "edges": [
            (draw(), 0.0, draw()),
            (0.0, draw(), draw()),
            (1.0, 1.0, draw()),
            (draw(high=0.3), draw(0.6), draw()),
            (draw(), draw(), draw(0.0005, 0.002)),
            (draw(), draw(), draw(0.99, 0.999)),
        ],
    }


def _in_whole_people(town: int, cut: Callable[[float], int]) -> Implementation:
    def wrong(tpr: float, fpr: float, prevalence: float) -> object:
        counts = (town * prevalence * tpr, town * (1 - prevalence) * fpr)
        if any(count and abs(count - round(count)) < 1e-6 for count in counts):
            return ANYTHING  # `int` may give one less, by the order of the multiplications.
        return cut(counts[0]) / sum(map(cut, counts))

    return wrong


PRECISION_FROM_RATES = Exercise(
    precision_from_rates,
    Cases(
        {
            "ordinary": [
                (0.8, 0.1, 0.2),
                (0.9, 0.3, 0.1),
                (0.7, 0.2, 0.6),
                (0.777, 0.123, 0.00731),
            ],
            "edges": [(0.5, 0.0, 0.1), (0.0, 0.2, 0.3), (1.0, 1.0, 0.25), (0.3, 0.7, 0.001)],
        },
        _rates,
    ),
    [
        Mistake(
            N_("prevalence left out"),
            N_("The two rates are shares of groups of different sizes. How large is each group?"),
        )(
            lambda tpr, fpr, p: tpr / (tpr + fpr),
            lambda tpr, fpr, p: tpr / (tpr + fpr * (1 - p)),
            lambda tpr, fpr, p: tpr / (tpr * p + fpr * (1 - p)),
        ),
        Mistake(
            N_("1 - prevalence left out"),
            N_("FPR is a share of the healthy only. What share of all people are healthy?"),
        )(lambda tpr, fpr, p: tpr * p / (tpr * p + fpr)),
        common.SPECIFICITY(lambda tpr, fpr, p: precision_from_rates(tpr, 1 - fpr, p)),
        Mistake(
            N_("prevalence on the wrong class"),
            N_("Prevalence is the share of people who are sick. Which rate is about them?"),
        )(lambda tpr, fpr, p: precision_from_rates(tpr, fpr, 1 - p)),
        Mistake(
            N_("the wrong denominator"),
            N_("You divide by the wrong group. Of which people is precision a share?"),
        )(lambda tpr, fpr, p: tpr * p, lambda tpr, fpr, p: tpr * p / (fpr * (1 - p))),
        RECALL_FOR_PRECISION(lambda tpr, fpr, p: tpr),
        FALSE_ALARM_SHARE(then(precision_from_rates, lambda share: 1 - share)),
        *common.presentation(precision_from_rates),
        common.ROUNDED(
            *(_in_whole_people(10**n, cut) for n in (3, 4, 5, 6) for cut in (int, round))
        ),
        common.NO_BRACKETS(
            lambda tpr, fpr, p: tpr * p / (tpr * p + fpr - p),
            lambda tpr, fpr, p: tpr * p / tpr * p + fpr * (1 - p),
            lambda tpr, fpr, p: tpr * p / (tpr * p) + fpr * (1 - p),
        ),
    ],
    [
        N_("Imagine 1,000 people. How many are sick, and how many are healthy?"),
        N_(
            "Each rate says how many of one group are flagged. Precision compares those two counts."
        ),
    ],
    misreadings=[common.SPECIFICITY(lambda tpr, fpr, p: (tpr, 1 - fpr, p))],
)
