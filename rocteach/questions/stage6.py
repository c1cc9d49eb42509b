"""Both halves of the questions on stage6. They are in the exported bank, and in no notebook."""

from fractions import Fraction

from rocedu.i18n import N_
from rocedu.quiz.dice import Dice
from rocedu.quiz.variant import Variant, hundredths
from rocteach.questions.key import HUNDREDTH, Key, Mistake, shown
from rocteach.questions.words import _


def draw_hidden_class(dice: Dice) -> Variant:
    common = dice.sample(range(91, 100), 3)
    rare = dice.pick(n for n in range(45, 71) if (sum(common) + n) % 4 == 0)
    macro = (sum(common) + rare) // 4
    sizes = [*dice.sample(range(250, 451, 10), 3), dice.pick(range(20, 41, 5))]
    return Variant(
        _("Four kinds of lesion"),
        {"common": common, "macro": macro},
        _(
            "A model tells four kinds of lesion apart. Its makers report a macro AUC of {macro}, "
            "each kind against the rest, but their table leaves out the rare kind."
        ).format(macro=hundredths(macro)),
        _("What is the AUC for kind D?"),
        [
            (_("Kind"), *"ABCD"),
            (_("Cases"), *map(str, sizes)),
            ("AUC", *map(hundredths, common), "?"),
        ],
    )


def hidden_class(common: list[int], macro: int) -> Key:
    rare = 4 * macro - sum(common)
    return Key(
        Fraction(rare, 100),
        [
            _("The macro AUC is the plain mean of the four, however few cases a kind has."),
            _(
                "So kind D has 4 × {macro} − ({terms}) = {rare}. The average is good, but the "
                "model does poorly on the rare kind."
            ).format(
                macro=hundredths(macro),
                terms=" + ".join(map(hundredths, common)),
                rare=hundredths(rare),
            ),
        ],
        [
            Mistake(
                N_("the average taken for each class"),
                Fraction(macro, 100),
                _("The other three lie above the average, so the fourth must lie far below it."),
            ),
            Mistake(
                N_("the rare class taken to be like the rest"),
                Fraction(sum(common), 300),
                _("That is the mean of the three common kinds, which says nothing of the fourth."),
            ),
        ],
        HUNDREDTH,
    )


def draw_two_groups(dice: Dice) -> Variant:
    sick = dice.sample((100, 200, 300), 2)
    missed, alarms = dice.pick(range(5, 16)), dice.pick(range(4, 9))
    found = [100 - missed, 100 - missed - dice.pick(range(28, 46))]
    flagged = [alarms + dice.pick(range(15, 25)), alarms]
    numbers = {
        "sick": sick,
        "tp": [n * percent // 100 for n, percent in zip(sick, found, strict=True)],
        "healthy": [4 * n for n in sick],
        "fp": [4 * n * percent // 100 for n, percent in zip(sick, flagged, strict=True)],
    }
    headings = _("Sick"), _("Sick and flagged"), _("Healthy"), _("Healthy and flagged")
    return Variant(
        _("One threshold, two groups"),
        numbers,
        _("A clinic uses one model and one threshold for two groups of patients."),
        _(
            "Compare a sick patient of group B with one of group A. By how much is the chance of "
            "being missed higher in B?"
        ),
        [
            (_("Group"), "A", "B"),
            *((h, *map(str, row)) for h, row in zip(headings, numbers.values(), strict=True)),
        ],
    )


def two_groups(sick: list[int], tp: list[int], healthy: list[int], fp: list[int]) -> Key:
    fn = [n - found for n, found in zip(sick, tp, strict=True)]
    a, b = map(Fraction, fn, sick)
    return Key(
        b - a,
        [
            _(
                "The miss rate is the share of a group's sick who are not flagged: "
                "{fn[0]} / {sick[0]} = {a} in A, and {fn[1]} / {sick[1]} = {b} in B."
            ).format(fn=fn, sick=sick, a=shown(a), b=shown(b)),
            _(
                "The difference is {gap}. One threshold for all does not mean the same errors "
                "for all."
            ).format(gap=shown(b - a)),
        ],
        [
            Mistake(
                N_("divided by everybody"),
                Fraction(fn[1], sick[1] + healthy[1]) - Fraction(fn[0], sick[0] + healthy[0]),
                _("Only the sick can be missed, so divide by the sick of each group."),
            ),
            Mistake(
                N_("false alarms for misses"),
                Fraction(fp[0], healthy[0]) - Fraction(fp[1], healthy[1]),
                _("That is the gap between the false positive rates, which concern the healthy."),
            ),
            Mistake(
                N_("one group's rate for the gap"),
                b,
                _("That is the miss rate of B alone. Take away that of A."),
            ),
        ],
        HUNDREDTH,
    )


def draw_equal_precision(dice: Dice) -> Variant:
    a, b = dice.pick([(10, 25), (10, 40), (20, 40), (20, 50)])
    numbers = {
        "a": a,
        "b": b,
        "tpr": dice.pick(range(60, 96, 5)),
        "fpr": dice.pick(range(5, 11)),
        "size": dice.pick(range(1000, 5001, 1000)),
    }
    return Variant(
        _("Equal precision in two groups"),
        numbers,
        _(
            "Two groups have {size} people each. In group A, {a}% are sick, and in group B, {b}%. "
            "A model is adjusted until both groups have the same TPR, {tpr}%, and the same "
            "precision. In group A its FPR is then {fpr}%."
        ).format(**numbers),
        _("What is its FPR in group B?"),
    )


def equal_precision(a: int, b: int, tpr: int, fpr: int, size: int) -> Key:
    tp_a, tp_b = (Fraction(size * percent * tpr, 10_000) for percent in (a, b))
    fp_a = Fraction(size * (100 - a) * fpr, 10_000)
    fp_b, healthy_b = fp_a * tp_b / tp_a, size * (100 - b) // 100
    return Key(
        fp_b / healthy_b,
        [
            _(
                "Group A has TP = {tp_a} and FP = {fp_a}. Group B has TP = {tp_b}, so for the same "
                "precision it needs FP = {fp_a} × {tp_b} / {tp_a} = {fp_b}."
            ).format(tp_a=shown(tp_a), fp_a=shown(fp_a), tp_b=shown(tp_b), fp_b=shown(fp_b)),
            _(
                "Its FPR is {fp_b} / {healthy} = {fpr}. Where prevalence differs, an imperfect "
                "model cannot have precision and both error rates all equal."
            ).format(fp_b=shown(fp_b), healthy=healthy_b, fpr=shown(fp_b / healthy_b)),
        ],
        [
            Mistake(
                N_("all three taken to be equal"),
                Fraction(fpr, 100),
                _("With the same two rates, the group with more sick has the higher precision."),
            ),
            Mistake(
                N_("the healthy of the other group"),
                Fraction(fpr * b, 100 * a),
                _("Group B has fewer healthy people than A, so divide by its own number."),
            ),
        ],
        HUNDREDTH,
    )


def draw_worth_using(dice: Dice) -> Variant:
    sick = dice.pick(range(300, 401, 10))
    numbers = {
        "sick": sick,
        "tp": sick - dice.pick(range(20, 51, 5)),
        "fp": 1000 - sick - dice.pick(range(360, 481, 12)),
        "percent": dice.pick((20, 25)),
    }
    return Variant(
        _("Is the model worth using?"),
        numbers,
        _(
            "Of 1000 patients, {sick} are sick. The doctors think a treatment worthwhile when the "
            "risk is {percent}% or more. At that threshold a model flags {tp} sick and {fp} "
            "healthy patients. Without a model, they would treat everybody or nobody, whichever "
            "has the higher net benefit."
        ).format(**numbers),
        _("How much net benefit per patient does the model add to that?"),
        places=3,
    )


def worth_using(sick: int, tp: int, fp: int, percent: int) -> Key:
    healthy, odds = 1000 - sick, Fraction(percent, 100 - percent)

    def benefits(weight: Fraction) -> tuple[Fraction, Fraction]:
        return (tp - weight * fp) / 1000, (sick - weight * healthy) / 1000

    model, everybody = benefits(odds)
    slipped = benefits(Fraction(percent, 100))
    return Key(
        model - everybody,
        [
            _(
                "Net benefit is (TP − w × FP) / n, where w is the odds at the threshold: "
                "{percent} / {rest} = {odds}."
            ).format(percent=percent, rest=100 - percent, odds=odds),
            _(
                "The model has ({tp} − {odds} × {fp}) / 1000 = {model}. Treating everybody has "
                "({sick} − {odds} × {healthy}) / 1000 = {everybody}, which is above the 0 of "
                "treating nobody. The model adds {gain}."
            ).format(
                tp=tp,
                fp=fp,
                sick=sick,
                healthy=healthy,
                odds=odds,
                model=shown(model),
                everybody=shown(everybody),
                gain=shown(model - everybody),
            ),
        ],
        [
            Mistake(
                N_("compared with treating nobody"),
                model,
                _("That is the model's whole net benefit. Treating everybody earns part of it."),
            ),
            Mistake(
                N_("the threshold for its odds"),
                slipped[0] - slipped[1],
                _("A false alarm weighs t / (1 − t), not t."),
            ),
        ],
        Fraction(2, 1000),
    )
