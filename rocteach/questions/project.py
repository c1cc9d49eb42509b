"""Both halves of the questions on the project. They are only in the exported bank."""

from fractions import Fraction
from itertools import combinations

from rocedu.i18n import N_
from rocedu.quiz.dice import Dice
from rocedu.quiz.variant import Variant, hundredths
from rocteach.questions.key import HUNDREDTH, Key, Mistake, shown
from rocteach.questions.words import _


def draw_leaking_step(dice: Dice) -> Variant:
    # Each step as it leaks, and as it is done soundly.
    steps = {
        "copies": (
            _("We copied the unpaid loans until they were half of the rows, then split the rows."),
            _("We split the rows, then copied the unpaid loans until they were half of training."),
        ),
        "column": (
            _("One input is the number of reminders that the bank sent about this loan."),
            _("One input is the number of reminders that the customer had before applying."),
        ),
        "selection": (
            _("We kept the inputs that predict the label best in all rows, before the split."),
            _("We kept the inputs that predict the label best in the training rows."),
        ),
        "threshold": (
            _("We chose the threshold from the scores and labels of the test rows."),
            _("We chose the threshold from out-of-fold scores of the training rows."),
        ),
    }
    leaking = dice.pick(steps)
    options = {key: leaks if key == leaking else sound for key, (leaks, sound) in steps.items()}
    numbers = {"loans": dice.pick(range(2000, 9901, 50)), "percent": dice.pick(range(4, 13))}
    return Variant(
        _("Where is the leakage?"),
        {"leaking": leaking},
        _(
            "A bank wants to predict, on the day that a customer applies, whether a loan will not "
            "be paid back. Its team has {loans} past loans, {percent}% of them unpaid. They split "
            "the rows into a training set and a test set, and fit a model."
        ).format(**numbers),
        _("Which step makes their test results look better than the results will be in use?"),
        options=dict(dice.shuffled(options.items())) | {"none": _("None of these steps.")},
    )


def leaking_step(leaking: str) -> Key:
    # For each step: why it leaks, the mistake of blaming its sound form, and why that is sound.
    steps = {
        "copies": (
            _(
                "Copies of one loan are now in both sets, so the model is tested on rows that it "
                "has seen. Split first, then oversample the training rows."
            ),
            N_("oversampling after the split blamed"),
            _("The copies stay in the training set, so the test rows are still new to the model."),
        ),
        "column": (
            _(
                "Reminders about a loan are sent after the day of the prediction, and mostly when "
                "it is unpaid. That input gives away the label (target leakage)."
            ),
            N_("an input from the past blamed"),
            _("Earlier reminders are known on the day of the prediction, so they can be used."),
        ),
        "selection": (
            _(
                "The labels of the test rows helped to choose the inputs. Every step that learns "
                "from the data must use the training rows alone."
            ),
            N_("selection on the training rows blamed"),
            _("The test rows had no part in choosing the inputs."),
        ),
        "threshold": (
            _(
                "The threshold was fitted to the test rows, so its results on those rows are too "
                "optimistic. Choose it without the test set."
            ),
            N_("a threshold from out-of-fold scores blamed"),
            _("Out-of-fold scores come from the training rows, so the test set stays unused."),
        ),
    }
    leak = steps.pop(leaking)[0]
    blamed = [Mistake(name, key, why) for key, (_leak, name, why) in steps.items()]
    return Key(
        leaking,
        [leak, _("The other three steps use nothing from the test rows or from the future.")],
        [*blamed, Mistake(N_("the leakage overlooked"), "none", leak)],
    )


def draw_corrected_probability(dice: Dice) -> Variant:
    while True:
        numbers = {
            "score": dice.pick(range(60, 96)),
            "trained": dice.pick((25, 40, 50)),
            "real": dice.pick(range(4, 16)),
        }
        key = corrected_probability(**numbers)
        values = [Fraction(value) for value in (key.right, *(m.value for m in key.mistakes))]
        # Each likely slip must lead to a number of its own, however it is rounded.
        if all(abs(a - b) > 3 * HUNDREDTH for a, b in combinations(values, 2)):
            break
    return Variant(
        _("Probabilities after rebalancing"),
        numbers,
        _(
            "Of a shop's customers, {real}% accept an offer. An analyst removed at random some of "
            "those who refused, until {trained}% of the training rows had accepted. The model is "
            "calibrated for those rows. It gives a new customer the score {score}."
        ).format(**numbers | {"score": hundredths(numbers["score"])}),
        _("What is the real probability that this customer accepts?"),
    )


def corrected_probability(score: int, trained: int, real: int) -> Key:
    odds = Fraction(score, 100 - score)
    factor = Fraction(real, 100 - real) / Fraction(trained, 100 - trained)
    corrected = odds * factor
    right = corrected / (1 + corrected)
    return Key(
        right,
        [
            _(
                "A change of prevalence multiplies every customer's odds by one factor: the real "
                "odds of accepting, divided by the odds in training."
            ),
            _(
                "So this customer's odds are ({score} / {rest}) × ({real} / {real_rest}) / "
                "({trained} / {trained_rest}) = {odds}. The probability is odds / (1 + odds), "
                "which is {right}."
            ).format(
                score=score,
                rest=100 - score,
                real=real,
                real_rest=100 - real,
                trained=trained,
                trained_rest=100 - trained,
                odds=shown(corrected),
                right=shown(right),
            ),
        ],
        [
            Mistake(
                N_("the score left as it is"),
                Fraction(score, 100),
                _("The score is calibrated for the training rows, where many more had accepted."),
            ),
            Mistake(
                N_("the probability scaled, not the odds"),
                Fraction(score * real, 100 * trained),
                _("The share of those who refuse changes too. Multiply the odds instead."),
            ),
            Mistake(
                N_("the score ignored"),
                Fraction(real, 100),
                _("That is the probability for a customer of whom we know nothing."),
            ),
        ],
        HUNDREDTH,
    )
