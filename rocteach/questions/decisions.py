"""The second halves of `rocedu.quiz.decisions`."""

from fractions import Fraction

from rocedu.i18n import N_
from rocedu.quiz.pictures import GRID, Points
from rocteach.questions.key import HUNDREDTH, Key, Mistake, shown
from rocteach.questions.words import _


def new_prevalence(each: int, tp: int, fp: int, percent: int) -> Key:
    tpr, fpr, sick = Fraction(tp, each), Fraction(fp, each), 20 * percent
    found, alarms = tpr * sick, fpr * (2000 - sick)
    precision = found / (found + alarms)
    return Key(
        precision,
        [
            _(
                "The two rates stay as in the study: TPR = {tp} / {each} = {tpr}, and "
                "FPR = {fp} / {each} = {fpr}. Precision changes."
            ).format(tp=tp, fp=fp, each=each, tpr=shown(tpr), fpr=shown(fpr)),
            _(
                "Of 2000 people in the town, {sick} are sick, and {found} of them are flagged. "
                "Of the {healthy} healthy, {alarms} are flagged. So the precision is "
                "{found} / ({found} + {alarms}) = {precision}."
            ).format(
                sick=sick,
                healthy=2000 - sick,
                found=shown(found),
                alarms=shown(alarms),
                precision=shown(precision),
            ),
        ],
        [
            Mistake(
                N_("the study's precision kept"),
                Fraction(tp, tp + fp),
                _("Half of the study was sick. In the town, far more of the people are healthy."),
            ),
            Mistake(
                N_("recall for precision"),
                tpr,
                _("That is the chance that a sick person is flagged: the question in reverse."),
            ),
            Mistake(
                N_("the flag ignored"),
                Fraction(percent, 100),
                _("That is the chance before the test. Being flagged raises it."),
            ),
        ],
        HUNDREDTH,
    )


def threshold_for_costs(cost_fp: int, cost_fn: int, percent: int) -> Key:
    t = Fraction(cost_fp, cost_fp + cost_fn)
    return Key(
        t,
        [
            _(
                "Take a patient whose chance of being sick is p. Flagging them costs "
                "(1 − p) × {cost_fp} on average, and sending them home costs p × {cost_fn}."
            ).format(cost_fp=cost_fp, cost_fn=cost_fn),
            _(
                "Flagging is the cheaper from p = {cost_fp} / ({cost_fp} + {cost_fn}) = {t} "
                "upwards. The prevalence is already in calibrated scores, so it is not needed."
            ).format(cost_fp=cost_fp, cost_fn=cost_fn, t=shown(t)),
        ],
        [
            Mistake(
                N_("costs swapped"),
                1 - t,
                _("A miss costs more here, so the threshold must lie below a half."),
            ),
            Mistake(
                N_("the ratio of the costs"),
                Fraction(cost_fp, cost_fn),
                _("That ratio is the odds at the threshold. For a probability, divide by the sum."),
            ),
            Mistake(
                N_("the default threshold"),
                Fraction(1, 2),
                _("A half is best only when the two mistakes cost the same."),
            ),
            Mistake(
                N_("the prevalence as threshold"),
                Fraction(percent, 100),
                _("Calibrated scores already include the prevalence. Only the costs matter."),
            ),
        ],
        HUNDREDTH,
    )


def under_a_budget(marked: Points, sick: int, healthy: int, budget: int) -> Key:
    rates = [(Fraction(x, GRID), Fraction(y, GRID)) for x, y in marked]
    limit = Fraction(budget, healthy)
    fpr, tpr = max(point for point in rates if point[0] <= limit)
    next_fpr, next_tpr = min(point for point in rates if point[0] > limit)
    return Key(
        tpr * sick,
        [
            _(
                "The budget allows an FPR of at most {budget} / {healthy} = {limit}. The highest "
                "mark within it has FPR {fpr} and TPR {tpr}."
            ).format(
                budget=budget, healthy=healthy, limit=shown(limit), fpr=shown(fpr), tpr=shown(tpr)
            ),
            _("It finds {tpr} × {sick} = {found} sick patients a month.").format(
                tpr=shown(tpr), sick=sick, found=shown(tpr * sick)
            ),
        ],
        [
            Mistake(
                N_("over the budget"),
                next_tpr * sick,
                _("That mark is the nearest, but it gives {alarms} false alarms.").format(
                    alarms=shown(next_fpr * healthy)
                ),
            ),
            _rate_for_count(tpr),
            Mistake(
                N_("the missed for the found"),
                (1 - tpr) * sick,
                _("That is how many are missed. The curve's height is the share found."),
            ),
        ],
    )


def crossing_curves(curves: dict[str, Points], percent: int, sick: int, healthy: int) -> Key:
    (fpr, best), (other_fpr, other) = sorted(
        (Fraction(min(x for x, y in curve if 100 * y >= GRID * percent), GRID), name)
        for name, curve in curves.items()
    )
    return Key(
        fpr * healthy,
        [
            _(
                "Follow the line TPR = {tpr} across. Model {best} reaches it at an FPR of {fpr}, "
                "and model {other} only at {other_fpr}. So {best} suits this job, although its "
                "AUC is lower."
            ).format(
                tpr=shown(percent / 100),
                best=best,
                other=other,
                fpr=shown(fpr),
                other_fpr=shown(other_fpr),
            ),
            _("It gives {fpr} × {healthy} = {alarms} false alarms.").format(
                fpr=shown(fpr), healthy=healthy, alarms=shown(fpr * healthy)
            ),
        ],
        [
            Mistake(
                N_("chosen by AUC"),
                other_fpr * healthy,
                _(
                    "The AUC averages over all thresholds. Where curves cross, compare them at "
                    "the point that you will use."
                ),
            ),
            _rate_for_count(fpr),
            Mistake(
                N_("specificity for FPR"),
                (1 - fpr) * healthy,
                _("That is how many healthy people are not flagged."),
            ),
            Mistake(
                N_("FPR applied to the sick"),
                fpr * sick,
                _("Only a healthy person can be a false alarm, so multiply by their number."),
            ),
        ],
    )


def _rate_for_count(rate: Fraction) -> Mistake:
    return Mistake(
        N_("a rate for a count"),
        rate,
        _("That is the right point on the curve. Multiply its rate by the size of the group."),
    )
