"""Questions on a handful of patients, to be counted by hand. Scores are in hundredths."""

from collections.abc import Sequence
from itertools import combinations

from rocedu.quiz.dice import Dice
from rocedu.quiz.variant import Variant, hundredths
from rocedu.quiz.words import _

# In these lists the likely slips all lead to different numbers.
# How many of the other eight patients score higher and lower than the tie: sick, healthy of each.
_AROUND_FOR_RATE = ("1115", "1511", "2114", "2312", "2411", "3221")
_AROUND_FOR_COST = ("2213", "1313", "2312", "2132", "1133", "2321", "3212")
# The places of the four sick patients among ten, from the top.
_PLACES = (1345, 1346, 1347, 1356, 1357, 1389, 1456, 1457, 2345, 2346, 2347, 3456, 3457, 3459, 3567)

_SICK, _HEALTHY, _TIE = "s", "h", "sh"


def ten_patients(dice: Dice) -> Variant:
    numbers = _around_a_tie(dice, _AROUND_FOR_RATE)
    return Variant(
        _("Ten patients"),
        numbers,
        _(
            "A model gave these scores to ten patients. The clinic's threshold is {t}, and a "
            "patient is flagged when `score >= t`."
        ).format(t=hundredths(numbers["t"])),
        _("What is the false positive rate?"),
        _table(numbers),
    )


def auc_by_pairs(dice: Dice) -> Variant:
    while True:
        middle = dice.shuffled([_TIE, *_SICK * 2, *_HEALTHY * 3])
        # Where the two classes hardly overlap, there would be next to nothing to count.
        if 2 <= sum(_HEALTHY in a and _SICK in b for a, b in combinations(middle, 2)) <= 8:
            break
    numbers = _scored(dice, [_SICK, *middle, _HEALTHY])
    return Variant(
        _("Nine patients"),
        numbers,
        _("A model gave these scores to nine patients."),
        _("What is its AUC?"),
        _table(numbers),
    )


def ap_of_a_ranking(dice: Dice) -> Variant:
    places = [int(digit) for digit in str(dice.pick(_PLACES))]
    numbers = _scored(dice, [_SICK if place in places else _HEALTHY for place in range(1, 11)])
    return Variant(
        _("A waiting list"),
        numbers,
        _("Ten patients will be seen in the order of their scores, the highest first."),
        _("What is the average precision (AP) of this ranking?"),
        _table(numbers),
    )


def cost_of_a_threshold(dice: Dice) -> Variant:
    numbers = _around_a_tie(dice, _AROUND_FOR_COST)
    costs = {"cost_fp": dice.pick(range(10, 31, 5)), "cost_fn": dice.pick(range(70, 151, 10))}
    return Variant(
        _("The total cost"),
        numbers | costs,
        _(
            "A clinic flags a patient when `score >= {t}`. Each false alarm costs it {cost_fp}, "
            "each miss costs {cost_fn}, and a right decision costs nothing."
        ).format(t=hundredths(numbers["t"]), **costs),
        _("What is the total cost for these ten patients?"),
        _table(numbers),
        places=0,
    )


def _around_a_tie(dice: Dice, layouts: Sequence[str]) -> dict:
    """Ten patients, of whom one sick and one healthy score exactly the threshold `t`."""
    a, b, c, d = map(int, dice.pick(layouts))
    higher, lower = dice.shuffled(_SICK * a + _HEALTHY * b), dice.shuffled(_SICK * c + _HEALTHY * d)
    numbers = _scored(dice, [*higher, _TIE, *lower])
    return numbers | {"t": numbers["sick"][a]}


def _scored(dice: Dice, ranking: Sequence[str]) -> dict:
    """The scores of the `sick` and of the `healthy`, who stand in `ranking` from the top down."""
    scores = sorted(dice.sample(range(4, 98), len(ranking)), reverse=True)
    return {
        name: [score for score, who in zip(scores, ranking, strict=True) if kind in who]
        for name, kind in (("sick", _SICK), ("healthy", _HEALTHY))
    }


def _table(numbers: dict) -> list[tuple[str, str]]:
    return [
        (heading, "\u2003".join(map(hundredths, numbers[name])))
        for heading, name in ((_("Sick"), "sick"), (_("Healthy"), "healthy"))
    ]
