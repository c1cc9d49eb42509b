"""The second halves of `rocedu.quiz.claims`."""

from fractions import Fraction
from itertools import accumulate

from rocedu.i18n import N_
from rocedu.quiz.variant import hundredths
from rocteach.questions.key import HUNDREDTH, Key, Mistake, shown
from rocteach.questions.words import _


def two_histograms(sick: list[int], healthy: list[int]) -> Key:
    flagged = zip(accumulate(healthy[::-1]), accumulate(sick[::-1]), strict=True)
    points = ", ".join(f"({shown(x / sum(healthy))}; {shown(y / sum(sick))})" for x, y in flagged)
    return Key(
        "sick up, from high",
        [
            _(
                "Start above the highest score, at (0; 0), and lower the threshold one bar at a "
                "time. The healthy in each bar move the point right, and the sick move it up."
            ),
            _("That gives these points (FPR; TPR): {points}.").format(points=points),
        ],
        [
            Mistake(
                N_("the overlap at the wrong end"),
                "healthy up, from low",
                _(
                    "That curve has the same AUC, but another shape. The highest scores make the "
                    "start of a curve, and the lowest make its end."
                ),
            ),
            Mistake(
                N_("axes swapped"),
                "healthy up, from high",
                _("That curve goes up for the healthy and right for the sick."),
            ),
            Mistake(
                N_("low scores flagged"),
                "sick up, from low",
                _("That curve starts from the lowest scores. The highest are flagged first."),
            ),
            Mistake(
                N_("overlap taken for no skill"),
                "diagonal",
                _("The diagonal needs two histograms of the same shape."),
            ),
            Mistake(
                N_("the overlap ignored"),
                "corner",
                _("A curve reaches the corner only if all the sick score above all the healthy."),
            ),
        ],
    )


def rescaled_scores(power: tuple[int, int], auc: int, t: int, flagged: int) -> Key:
    top, bottom = power
    way, other_way = ("fewer", "more") if top > bottom else ("more", "fewer")
    moved = (
        _("Each score between 0 and 1 becomes smaller, so fewer reach the threshold.")
        if way == "fewer"
        else _("Each score between 0 and 1 becomes larger, so more reach the threshold.")
    )
    order = _("The order of the patients stays the same, and the AUC depends on the order alone.")
    return Key(
        f"same, {way}",
        [
            order,
            moved,
            _(
                "To flag the same {flagged} patients, give the threshold the same update: from "
                "{t} to about {new}."
            ).format(flagged=flagged, t=hundredths(t), new=shown((t / 100) ** (top / bottom))),
        ],
        [
            Mistake(N_("the threshold forgotten"), "same, same", moved),
            Mistake(N_("the scores moved the wrong way"), f"same, {other_way}", moved),
            Mistake(N_("AUC tied to the scale"), f"changes, {way}", order),
            Mistake(N_("AUC and threshold confused"), "changes, same", f"{order} {moved}"),
            Mistake(
                N_("AUC tied to the scale, and the scores moved the wrong way"),
                f"changes, {other_way}",
                f"{order} {moved}",
            ),
        ],
    )


def low_auc(auc: int, patients: int) -> Key:
    before = Fraction(auc, 100)
    return Key(
        1 - before,
        [
            _(
                "With {patients} patients, an AUC so far below 0.5 is not due to chance. The model "
                "ranks well, but backwards, as when the wrong column of `predict_proba` is taken."
            ).format(patients=patients),
            _(
                "Reverse the scores, and every pair changes sides: AUC = 1 − {before} = {after}. "
                "Then find out why they were backwards."
            ).format(before=hundredths(auc), after=hundredths(100 - auc)),
        ],
        [
            Mistake(
                N_("the model thrown away"),
                Fraction(1, 2),
                _("Random scores give 0.5. A model that is usually wrong has more information."),
            ),
            Mistake(
                N_("only the threshold moved"),
                before,
                _("No threshold changes the AUC, but a change in the order of the scores does."),
            ),
            Mistake(
                N_("reversed taken for perfect"),
                Fraction(1),
                _("The pairs that were in the right order are in the wrong order afterwards."),
            ),
        ],
        HUNDREDTH,
    )


def two_models(a: int, b: int, margin: int, error: int) -> Key:
    gap, reach = (b - a) / 1000, 2 * error / 1000
    real = gap > reach
    interval = _(
        "The 95% interval of the difference is about {gap} ± 2 × {error}, from {low} to {high}."
    ).format(
        gap=shown(gap), error=shown(error / 1000), low=shown(gap - reach), high=shown(gap + reach)
    )
    paired = _(
        "Both models scored the same patients, so the errors of their AUCs are correlated. Only "
        "the paired standard error includes that. The two separate intervals decide nothing."
    )
    return Key(
        "without zero" if real else "with zero",
        [
            paired,
            interval,
            _("It leaves out zero, so chance alone is unlikely to explain B's higher AUC.")
            if real
            else _("It includes zero, so these patients do not show which model is better."),
        ],
        [
            Mistake(
                N_("the interval miscalculated"), "with zero" if real else "without zero", interval
            ),
            Mistake(N_("separate intervals for paired data"), "overlap", paired),
            Mistake(
                N_("chance ignored"),
                "higher",
                _("Other patients would give another difference. Compare it with its error."),
            ),
            Mistake(
                N_("a difference taken for a p-value"),
                "small",
                _("The level 0.05 is for a p-value. A small difference in AUC can be real."),
            ),
            Mistake(
                N_("no evidence taken for equality"),
                "equal",
                _("A wide interval says that we know little, never that two models are equal."),
            ),
        ],
    )


def short_report(wording: dict[str, str]) -> Key:
    # For each statement: the wording that is flawed, why it is, and why the other is sound.
    statements = {
        "balance": (
            "1",
            _(
                "The test set was rebalanced. Precision, F1 and AP depend on the prevalence, so "
                "they will all be lower in the clinic than in the report."
            ),
            N_("a rebalanced training set blamed"),
            _("The training set may be rebalanced, as long as the test set is like the clinic."),
        ),
        "auc": (
            "0",
            _(
                "`predict` gives labels, where the AUC needs scores. The number reported is the "
                "balanced accuracy at one threshold."
            ),
            N_("sound scores blamed"),
            _("`decision_function` gives scores. The AUC needs their order, not probabilities."),
        ),
        "threshold": (
            "0",
            _(
                "The threshold was tuned on the test set, so the F1 measured there is too high. "
                "It should be chosen on the validation set."
            ),
            N_("a threshold from validation blamed"),
            _("Choosing on the validation set and measuring on the test set is the right way."),
        ),
        "ap": (
            "1",
            _(
                "That is the trapezoid, not AP. No threshold reaches the straight line between two "
                "precision-recall points, and its area can be far too high."
            ),
            N_("the step sum blamed"),
            _("Steps in recall times precision is just how AP is defined."),
        ),
    }
    (flawed,) = (key for key, statement in statements.items() if wording[key] == statement[0])
    flaw = statements.pop(flawed)[1]
    blamed = [Mistake(name, key, why) for key, (*_flaw, name, why) in statements.items()]
    return Key(
        flawed,
        [flaw, _("The other three statements describe correct methods.")],
        [*blamed, Mistake(N_("the flaw overlooked"), "none", flaw)],
    )
