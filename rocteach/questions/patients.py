"""The second halves of `rocedu.quiz.patients`."""

from fractions import Fraction

from rocedu.i18n import N_
from rocedu.quiz.variant import hundredths
from rocteach.questions.key import HUNDREDTH, Key, Mistake, shown
from rocteach.questions.words import _

Scores = list[int]


def ten_patients(sick: Scores, healthy: Scores, t: int) -> Key:
    tp, fp, fn, tn = _counts(sick, healthy, t)
    fpr = Fraction(fp, fp + tn)
    return Key(
        fpr,
        [
            _counting(sick, healthy, t),
            _("FPR = FP / (FP + TN) = {fp} / {healthy} = {fpr}.").format(
                fp=fp, healthy=fp + tn, fpr=shown(fpr)
            ),
        ],
        [
            _tie_left_out(Fraction(fp - 1, fp + tn)),
            Mistake(
                N_("specificity for FPR"),
                1 - fpr,
                _("That is the share of the healthy who are not flagged. FPR is the opposite."),
            ),
            Mistake(
                N_("divided by the flagged"),
                Fraction(fp, fp + tp),
                _("That is the share of the flagged who are healthy. FPR divides by the healthy."),
            ),
            Mistake(
                N_("divided by everybody"),
                Fraction(fp, len(sick + healthy)),
                _("The sick cannot be false alarms, so they do not belong in the denominator."),
            ),
            Mistake(
                N_("TPR for FPR"),
                Fraction(tp, tp + fn),
                _("That is the share of the sick who are flagged. FPR is about the healthy."),
            ),
        ],
        HUNDREDTH,
    )


def auc_by_pairs(sick: Scores, healthy: Scores) -> Key:
    beaten = [sum(s > h for h in healthy) for s in sick]
    wins, pairs = sum(beaten), len(sick) * len(healthy)
    auc = (wins + Fraction(1, 2)) / pairs
    return Key(
        auc,
        [
            _(
                "The AUC is the share of pairs, one sick and one healthy, in which the sick "
                "patient scores higher. There are {sick} × {healthy} = {pairs} pairs."
            ).format(sick=len(sick), healthy=len(healthy), pairs=pairs),
            _(
                "Take the sick one by one, and count the healthy below each: {terms} = {wins}. One "
                "more pair is tied, and counts a half. AUC = {wins}.5 / {pairs} = {auc}."
            ).format(terms=" + ".join(map(str, beaten)), wins=wins, pairs=pairs, auc=shown(auc)),
        ],
        [
            Mistake(
                N_("a tie counted as lost"),
                Fraction(wins, pairs),
                _("The tied pair is not in the wrong order. It counts a half."),
            ),
            Mistake(
                N_("a tie counted as won"),
                Fraction(wins + 1, pairs),
                _("The tied pair is not in the right order. It counts a half."),
            ),
            Mistake(
                N_("pairs in the wrong order"),
                1 - auc,
                _("That is the share of pairs in which the healthy patient scores higher."),
            ),
        ],
        HUNDREDTH,
    )


def ap_of_a_ranking(sick: Scores, healthy: Scores) -> Key:
    ranking = sorted(sick + healthy, reverse=True)
    places = [ranking.index(score) + 1 for score in sick]
    # By the length of the list so far. The curve starts from a precision of 1.
    precision = [Fraction(1)]
    precision += [Fraction(sum(p <= n for p in places), n) for n in range(1, len(ranking) + 1)]
    total = sum((precision[place] for place in places), Fraction(0))
    before = sum((precision[place - 1] for place in places), Fraction(0))
    ap = total / len(sick)
    return Key(
        ap,
        [
            _("From the highest score down, the sick stand in places {places}.").format(
                places=", ".join(map(str, places))
            ),
            _(
                "Take the precision each time that a sick patient is reached, and average: "
                "AP = ({terms}) / {sick} = {ap}."
            ).format(
                terms=" + ".join(f"{found}/{place}" for found, place in enumerate(places, 1)),
                sick=len(sick),
                ap=shown(ap),
            ),
        ],
        [
            Mistake(
                N_("the trapezoid for AP"),
                (total + before) / (2 * len(sick)),
                _("That is the area under straight lines between the points. AP uses steps."),
            ),
            Mistake(
                N_("the mean over all thresholds"),
                sum(precision[1:], Fraction(0)) / len(ranking),
                _("A healthy patient adds no recall, so the precision there is not counted."),
            ),
            Mistake(
                N_("divided by everybody"),
                total / len(ranking),
                _("The sum has one term for each sick patient, so divide by their number."),
            ),
            Mistake(
                N_("AUC for AP"),
                Fraction(sum(s > h for s in sick for h in healthy), len(sick) * len(healthy)),
                _("That is the share of pairs in the right order. AP is a mean of precisions."),
            ),
        ],
        HUNDREDTH,
    )


def cost_of_a_threshold(sick: Scores, healthy: Scores, t: int, cost_fp: int, cost_fn: int) -> Key:
    _tp, fp, fn, _tn = _counts(sick, healthy, t)
    cost = fp * cost_fp + fn * cost_fn
    return Key(
        Fraction(cost),
        [
            _counting(sick, healthy, t),
            _(
                "False alarms and misses together cost {fp} × {cost_fp} + {fn} × {cost_fn} = "
                "{cost}."
            ).format(fp=fp, fn=fn, cost_fp=cost_fp, cost_fn=cost_fn, cost=cost),
        ],
        [
            _tie_left_out(Fraction(cost - cost_fp + cost_fn)),
            Mistake(
                N_("costs swapped"),
                Fraction(fp * cost_fn + fn * cost_fp),
                _("A false alarm is a healthy patient flagged. A miss is a sick one sent home."),
            ),
            Mistake(
                N_("mistakes counted, not priced"),
                Fraction(fp + fn),
                _("That is the number of wrong decisions. Each kind has its own cost."),
            ),
        ],
    )


def _counts(sick: Scores, healthy: Scores, t: int) -> tuple[int, int, int, int]:
    tp, fp = sum(score >= t for score in sick), sum(score >= t for score in healthy)
    return tp, fp, len(sick) - tp, len(healthy) - fp


def _counting(sick: Scores, healthy: Scores, t: int) -> str:
    tp, fp, fn, tn = _counts(sick, healthy, t)
    return _(
        "Everyone who scores {t} or more is flagged, the two patients at exactly {t} included. "
        "That gives TP = {tp}, FP = {fp}, FN = {fn} and TN = {tn}."
    ).format(t=hundredths(t), tp=tp, fp=fp, fn=fn, tn=tn)


def _tie_left_out(value: Fraction) -> Mistake:
    return Mistake(
        N_("a score on the threshold left out"),
        value,
        _("Two patients score exactly the threshold, and `>=` flags them both."),
    )
