"""Questions on what a curve, an AUC or a report does and does not say."""

from functools import partial
from itertools import accumulate, permutations, product

from rocedu.quiz import pictures
from rocedu.quiz.dice import Dice
from rocedu.quiz.pictures import GRID
from rocedu.quiz.variant import Picture, Variant, hundredths
from rocedu.quiz.words import _


def two_histograms(dice: Dice) -> Variant:
    # One class has an end of the scale to itself, and the other end is shared.
    alone, near = dice.pick(range(9, 12)), dice.pick((2, 3, 4))
    one = [alone, near, 2, GRID - alone - near - 2]
    near, far = dice.pick((2, 3, 4)), dice.pick(range(4, 8))
    other = [0, near, far, GRID - near - far]
    sick, healthy = dice.pick([(one[::-1], other[::-1]), (other, one)])
    bars = {"sick": sick, "healthy": healthy}
    curves = {"diagonal": [(0, 0), (GRID, GRID)], "corner": [(0, 0), (0, GRID), (GRID, GRID)]}
    for (across, up), (start, way) in product(permutations(bars), [("low", 1), ("high", -1)]):
        sides = (accumulate(bars[name][::way], initial=0) for name in (across, up))
        curves[f"{up} up, from {start}"] = list(zip(*sides, strict=True))
    order = dice.shuffled(curves)
    by_letter = {letter: curves[key] for letter, key in zip("abcdef", order, strict=True)}
    times = dice.pick(range(1, 6))
    counts = {name: [n * times for n in heights] for name, heights in bars.items()}
    return Variant(
        _("From histograms to a curve"),
        counts,
        _(
            "The histograms count the scores that a model gave to {n} sick and {n} healthy "
            "patients. The threshold is tried at each edge of a bar."
        ).format(n=GRID * times),
        _("Which is the model's ROC curve?"),
        picture=Picture(
            partial(
                pictures.histograms_and_curves,
                counts["sick"],
                counts["healthy"],
                [*by_letter.values()],
            ),
            pictures.HISTOGRAMS_WIDTH,
            _(
                "From the lowest scores to the highest, the bars count {sick} sick patients and "
                "{healthy} healthy ones. Six ROC curves go through these points (FPR; TPR): "
                "{curves}."
            ).format(
                **{name: ", ".join(map(str, heights)) for name, heights in counts.items()},
                curves=". ".join(f"({k}) {pictures.listed(c)}" for k, c in by_letter.items()),
            ),
        ),
        options={
            key: _("Curve {letter}").format(letter=letter)
            for key, letter in zip(order, by_letter, strict=True)
        },
    )


def rescaled_scores(dice: Dice) -> Variant:
    changes = {
        (2, 1): _("its square"),
        (3, 1): _("its cube"),
        (1, 2): _("its square root"),
        (1, 3): _("its cube root"),
    }
    numbers: dict = {
        "power": dice.pick(changes),
        "auc": dice.pick(range(72, 94)),
        "t": dice.pick((30, 40, 50, 60)),
        "flagged": dice.pick(range(120, 301, 10)),
    }
    options = {
        "same, same": _("The AUC stays the same, and so do the patients flagged."),
        "same, more": _("The AUC stays the same, and more patients are flagged."),
        "same, fewer": _("The AUC stays the same, and fewer patients are flagged."),
        "changes, same": _("The AUC changes, and the same patients are flagged."),
        "changes, more": _("The AUC changes, and more patients are flagged."),
        "changes, fewer": _("The AUC changes, and fewer patients are flagged."),
    }
    return Variant(
        _("A software update"),
        numbers,
        _(
            "A model's scores for 800 patients are spread over the whole range from 0 to 1. Its "
            "AUC is {auc}, and the threshold {t} flags {flagged} patients. An update replaces "
            "every score by {change}. The threshold stays the same."
        ).format(
            auc=hundredths(numbers["auc"]),
            t=hundredths(numbers["t"]),
            flagged=numbers["flagged"],
            change=changes[numbers["power"]],
        ),
        _("What happens?"),
        options=dict(dice.shuffled(options.items())),
    )


def low_auc(dice: Dice) -> Variant:
    numbers = {"auc": dice.pick(range(8, 34)), "patients": dice.pick(range(400, 991, 10))}
    return Variant(
        _("A disappointing model"),
        numbers,
        _(
            "A model reaches an AUC of {auc} on {patients} validation patients, half of them sick. "
            "Their labels have been checked and are right. One colleague wants to move the "
            "threshold, and another says that random scores would do better. You cannot retrain "
            "the model, but you may change how its scores are used."
        ).format(auc=hundredths(numbers["auc"]), patients=numbers["patients"]),
        _("Make the one simple change that helps most. What is the AUC then?"),
    )


def two_models(dice: Dice) -> Variant:
    """AUCs and their errors are in thousandths."""
    first, gap = dice.pick(range(780, 861)), dice.pick(range(20, 31))
    low, high = dice.pick([(11, 15), (26, 36)])
    numbers = {
        "a": first,
        "b": first + gap,
        "margin": dice.pick(range(42, 56)),
        "error": dice.pick(n for n in range(5, 30) if low * n <= 10 * gap <= high * n),
    }
    options = {
        "without zero": _("B is better: the 95% interval of the difference leaves out zero."),
        "higher": _("B is better: on the same patients, any higher AUC is a real gain."),
        "with zero": _("We cannot tell: the 95% interval of the difference includes zero."),
        "overlap": _("We cannot tell: the two models' own intervals overlap."),
        "small": _("They are equally good: their AUCs differ by less than 0.05."),
        "equal": _("They are equally good: each AUC lies inside the other's interval."),
    }
    return Variant(
        _("Is the new model better?"),
        numbers,
        _(
            "Two models scored the same test patients. Model A has an AUC of {a} and model B of "
            "{b}. Each AUC's 95% interval is that AUC ± {margin}. DeLong's paired test "
            "gives the difference a standard error of {error}."
        ).format(**{name: f"{n / 1000:.3f}" for name, n in numbers.items()}),
        _("Which conclusion is right, and for the right reason?"),
        options=dict(dice.shuffled(options.items())),
    )


def short_report(dice: Dice) -> Variant:
    sentences = {
        "balance": [
            _("We dropped healthy patients from the training set until half of it was sick."),
            _("We dropped healthy patients from the test set until half of it was sick."),
        ],
        "auc": [
            _("The AUC is {auc}, from `roc_auc_score(y_test, model.predict(X_test))`."),
            _("The AUC is {auc}, from `roc_auc_score(y_test, model.decision_function(X_test))`."),
        ],
        "threshold": [
            _("We kept the threshold with the best F1 on the test set. Its test F1 is {f1}."),
            _("We kept the threshold with the best F1 on the validation set. Its test F1 is {f1}."),
        ],
        "ap": [
            _(
                "The test AP is {ap}: we multiplied each step in recall by the precision reached "
                "there, and added up."
            ),
            _(
                "The test AP is {ap}: we joined the precision-recall points by straight lines, and "
                "took the area below."
            ),
        ],
    }
    wording = dict(zip(sentences, dice.pick(["1110", "0010", "0100", "0111"]), strict=True))
    # The figures fit the test set that the report describes: one that is half sick gives more.
    auc = dice.pick(range(78, 93))
    f1, ap = {"0": (48, 45), "1": (auc - 10, auc - 4)}[wording["balance"]]
    drawn = {"auc": auc, "f1": f1 + dice.pick(range(6)), "ap": ap + dice.pick(range(8))}
    figures = {name: hundredths(n) for name, n in drawn.items()}
    numbers = {"patients": dice.pick(range(2000, 9901, 50)), "percent": dice.pick(range(3, 9))}
    options = {key: both[int(wording[key])].format(**figures) for key, both in sentences.items()}
    return Variant(
        _("A short report"),
        {"wording": wording},
        _(
            "A team split {patients} patients, {percent}% of them sick, into training, validation "
            "and test sets, and fitted a logistic regression. Their report is meant to say how the "
            "model will do on new patients of the same clinic."
        ).format(**numbers),
        _("Which statement from the report shows a mistake in their method?"),
        options=options | {"none": _("None of them.")},
    )
