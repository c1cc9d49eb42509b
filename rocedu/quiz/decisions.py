"""Questions on putting a model to use: a new population, costs, a budget, a choice of model."""

from functools import partial
from itertools import accumulate, pairwise

from rocedu.quiz import pictures
from rocedu.quiz.dice import Dice
from rocedu.quiz.pictures import GRID, Points
from rocedu.quiz.variant import Picture, Variant
from rocedu.quiz.words import _


def new_prevalence(dice: Dice) -> Variant:
    each = dice.pick(range(100, 501, 20))
    of_sick = dice.pick(range(70, 96, 5))
    of_healthy = dice.pick(n for n in (5, 10, 15, 20) if n + of_sick != 100)
    numbers = {
        "each": each,
        "tp": each * of_sick // 100,
        "fp": each * of_healthy // 100,
        "percent": dice.pick((2, 3, 4, 5, 6, 8, 10)),
    }
    return Variant(
        _("From the study to the town"),
        numbers,
        _(
            "In a study of {each} sick and {each} healthy people, a test flagged {tp} of the sick "
            "and {fp} of the healthy. The same test, with the same threshold, will now screen a "
            "town where {percent}% are sick. The town's sick and healthy people score like those "
            "in the study."
        ).format(**numbers),
        _("A person in the town is flagged. What is the chance that they are sick?"),
    )


def threshold_for_costs(dice: Dice) -> Variant:
    alarm = dice.pick(range(20, 91, 5))
    # The band that is left out would let two likely slips lead to one number.
    ratios = {n: 100 * n // alarm for n in range(30, 451, 10)}
    misses = (n for n, ratio in ratios.items() if 125 <= ratio < 150 or 220 <= ratio < 500)
    numbers = {"cost_fp": alarm, "cost_fn": dice.pick(misses), "percent": dice.pick(range(2, 10))}
    return Variant(
        _("A threshold from costs"),
        numbers,
        _(
            "A model's scores are calibrated probabilities of being sick, at a clinic where "
            "{percent}% of the patients are sick. A false alarm costs {cost_fp}, a miss costs "
            "{cost_fn}, and a right decision costs nothing."
        ).format(**numbers),
        _("Which threshold gives the lowest expected cost?"),
    )


def under_a_budget(dice: Dice) -> Variant:
    across = accumulate(dice.pick(steps) for steps in [(1, 2), *[(2, 3)] * 4])
    up = accumulate(dice.pick(steps) for steps in [(8, 9), (3, 4), (2, 3), (1, 2), (1,)])
    marked = list(zip(across, up, strict=True))
    healthy = dice.pick(range(200, 801, 100))
    numbers = {
        "marked": marked,
        "sick": dice.pick(range(40, 181, 20)),
        "healthy": healthy,
        "budget": healthy * dice.pick(marked[2:])[0] // GRID - healthy // 50,
    }
    curve = [(0, 0), *marked, (GRID, GRID)]
    return Variant(
        _("A budget for false alarms"),
        numbers,
        _(
            "Each month a clinic screens {sick} sick and {healthy} healthy patients. It wants to "
            "find as many of the sick as it can, but it can examine at most {budget} false "
            "alarms a month. It must use one of the five thresholds marked on its model's ROC "
            "curve. Each mark lies where two grid lines cross."
        ).format(**numbers),
        _("With the best threshold within that limit, how many sick patients a month are found?"),
        picture=Picture(
            partial(pictures.curves, {"": curve}),
            pictures.CURVES_WIDTH,
            _("A ROC curve with marks at these points (FPR; TPR): {points}.").format(
                points=pictures.listed(marked)
            ),
        ),
        places=0,
    )


def crossing_curves(dice: Dice) -> Variant:
    while True:
        height = dice.pick((16, 17, 18, 19))
        far, near = dice.pick(range(10, 15)), dice.pick(range(6, 10))
        one = [(0, 0), (1, dice.pick(range(13, height))), (far, height), (GRID, GRID)]
        other = [(0, 0), (2, dice.pick((5, 6, 7))), (near, height), (near + 5, 20), (GRID, GRID)]
        if _area(one) - _area(other) >= 16 and far - near >= 3 and far + near != GRID:
            break
    curves = dict(zip("AB", dice.shuffled([one, other]), strict=True))
    aucs = {name: _area(curve) / (2 * GRID * GRID) for name, curve in curves.items()}
    numbers = {
        "curves": curves,
        "percent": height * 100 // GRID,
        "sick": dice.pick(range(40, 161, 20)),
        "healthy": dice.pick(range(200, 901, 100)),
    }
    labelled = {
        _("Model {name}, AUC {auc:.2f}").format(name=name, auc=aucs[name]): curve
        for name, curve in curves.items()
    }
    return Variant(
        _("Two models for one job"),
        numbers,
        _(
            "A programme will screen {sick} sick and {healthy} healthy people. It must find at "
            "least {percent}% of the sick, with as few false alarms as possible. It can use either "
            "of these two models, at any threshold. Each mark lies where two grid lines cross."
        ).format(**numbers),
        _("Choose the model and the threshold. How many false alarms will there be?"),
        picture=Picture(
            partial(pictures.curves, labelled),
            pictures.CURVES_WIDTH,
            " ".join(
                _("{model}: straight lines through these points (FPR; TPR): {points}.").format(
                    model=label, points=pictures.listed(curve)
                )
                for label, curve in labelled.items()
            ),
        ),
        places=0,
    )


def _area(curve: Points) -> int:
    """The area under the curve in half squares of the grid, for the legend."""
    return sum((x1 - x0) * (y0 + y1) for (x0, y0), (x1, y1) in pairwise(curve))
