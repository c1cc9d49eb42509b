"""What a report says, and in what order. A sentence judges only what `evidence` has shown."""

import math
from collections.abc import Iterator
from typing import Any

from rocedu.formatting import decimal_marks, percent
from rocedu.i18n import _, whole
from rocedu.reporting import tables
from rocedu.reporting.arguments import Options
from rocedu.reporting.evidence import RISK, Calibration, Difference
from rocedu.reporting.layout import Block, Note
from rocedu.reporting.measuring import ENOUGH_CASES, Model
from rocedu.reporting.tables import Models, ends, general, number


def warnings(models: Models) -> list[Note]:
    """Signs that the wrong thing was passed, or that the numbers say little."""
    notes = [
        Note(text, _of(name, lead))
        for name, model in models.items()
        for lead, text in _suspicions(model)
    ]
    model = next(iter(models.values()))
    counts = model.counts
    if min(counts.positives, counts.negatives) < ENOUGH_CASES:
        few_positives = counts.positives < ENOUGH_CASES
        text = _(
            "There are {positives} positive and {negatives} negative cases. With fewer than "
            "{enough} in a class, one case can move the curves, and the intervals are wide."
        ).format(
            positives=whole(counts.positives),
            negatives=whole(counts.negatives),
            enough=ENOUGH_CASES,
        )
        notes += [Note(text, _("Too few positives.") if few_positives else _("Too few negatives."))]
    elif model.fewest < ENOUGH_CASES:
        text = _("One class is in fewer than {enough} clusters, so the intervals are wide.")
        notes += [Note(text.format(enough=ENOUGH_CASES), _("Too few clusters."))]
    return notes


def _suspicions(model: Model) -> Iterator[tuple[str, str]]:
    distinct = len(model.counts.thresholds) - 1
    if distinct == 1:
        text = _("They rank nobody. Check that you passed the model's scores.")
        yield _("All scores are equal."), text
    elif distinct == 2:
        text = _(
            "With only two values, the curves show one threshold. Pass predict_proba(X)[:, 1] "
            "or decision_function(X), never predict(X)."
        )
        yield _("The scores look like hard labels."), text
    if model.is_reversed:
        text = _(
            "Negatives tend to score above positives: read backwards, AUC would be {auc}. "
            "Check which class is positive, and which class the scores are for."
        )
        yield _("The scores look reversed."), text.format(auc=number(1 - model.auc, 3))


def findings(models: Models, differences: dict[Any, Difference], options: Options) -> list[Block]:
    """Everything that a report says below its warnings."""
    first, *others = models.values()
    blocks: list[Block] = [*_settings(first, options)]
    if others:
        blocks += _side_by_side(models, differences, options)
    else:
        blocks += [*_summary(first, options), *_criteria(first, options)]
    for key in options.asked or ([options.shared] if others else []):
        blocks += _point(models, key, options)
        if key == "min_recall":
            blocks += _safe_point(models, options)
    for name, model in models.items():
        blocks += _groups(name, model, options) if model.groups else []
    for name, model in models.items():
        blocks += _probabilities(name, model, options)
    return blocks


def _settings(model: Model, options: Options) -> Iterator[Note]:
    if model.is_tested:
        text = _(
            "The thresholds were chosen on the first {first} cases. All else is measured on the "
            "{cases} test cases."
        )
        chosen = model.counts_where_chosen
        first = whole(chosen.positives + chosen.negatives)
        yield Note(text.format(first=first, cases=_cases(model)), _("With a test set."))
    if model.cluster_count:
        text = _(
            "The cases come in {clusters} clusters. The intervals and tests allow for cases of "
            "one cluster being alike."
        )
        yield Note(text.format(clusters=whole(model.cluster_count)), _("With clusters."))
    if options.prevalence is not None:
        text = _(
            "Precision, NPV, F1, AP, cost and calibration are as they would be for {cases} cases "
            "of that population, if each class scores there as it does here. TP, FP, FN and TN "
            "count your own cases, of which {own} are positive."
        ).format(cases=_cases(model), own=decimal_marks(percent(model.counts.prevalence)))
        odds = options.prevalence / (1 - options.prevalence)
        if model.counts.negatives * odds < min(ENOUGH_CASES, model.counts.positives):
            text += " " + _(
                "For so rare a class these are few negatives, so AP and the precision at high "
                "thresholds are likely to be too good."
            )
        lead = _("At a prevalence of {prevalence}.")
        yield Note(text, lead.format(prevalence=general(options.prevalence)))


def _summary(model: Model, options: Options) -> list[Note]:
    if interval := model.auc_interval:
        spread = _("(95% interval: {ends}). No skill gives 0.5.").format(ends=ends(interval, 3))
    else:
        spread = _("(no interval: that needs at least 2 independent cases of each class).")
    floor = _("against a prevalence of {prevalence} ({positives} of {cases} cases).").format(
        prevalence=general(model.counts.prevalence, 3),
        positives=whole(model.counts.positives),
        cases=_cases(model),
    )
    if options.prevalence is not None:
        floor = _("against a prevalence of {prevalence}.")
        floor = floor.format(prevalence=general(options.prevalence, 3))
    if model.ap_interval:
        floor += " " + _("Its 95% interval is {ends}.").format(ends=ends(model.ap_interval, 3))
    return [Note(spread, f"AUC {number(model.auc, 3)}"), Note(floor, f"AP {number(model.ap, 3)}")]


def _side_by_side(models: Models, found: dict[Any, Difference], options: Options) -> list[Block]:
    first, model = next(iter(models.items()))
    text = _(
        "{positives} of the {cases} cases are positive. No skill gives an AUC of 0.5 and an AP of "
        "{prevalence}. In brackets are 95% intervals."
    ).format(
        positives=whole(model.counts.positives),
        cases=_cases(model),
        prevalence=general(options.prevalence or model.counts.prevalence, 3),
    )
    blocks: list[Block] = [Note(text), tables.of_models(models)]
    for name, test in found.items():
        verdict = _("These cases cannot tell the two apart.")
        if test.p_value < RISK:
            verdict = _("{name} ranks better, by more than chance explains.")
            verdict = verdict.format(name=name if test.delong.difference > 0 else first)
        text = _("AUC {difference} (95% interval: {low} to {high}), paired test {p}.").format(
            difference=_signed(test.delong.difference),
            low=_signed(test.interval.low),
            high=_signed(test.interval.high),
            p=f"p < {general(0.001)}" if test.p_value < 0.001 else f"p = {number(test.p_value)}",
        )
        lead = _("{name} minus {first}:").format(name=name, first=first)
        blocks.append(Note(f"{text} {verdict}", lead))
    if len(found) > 1:
        text = _("These intervals and p-values allow for making {n} comparisons.")
        blocks.append(Note(text.format(n=len(found))))
    return blocks


def _criteria(model: Model, options: Options) -> list[Block]:
    if model.is_tested:
        text = _("Each arrow leads from the first cases to the test cases.")
    else:
        text = _(
            "A threshold looks too good on the cases where it was chosen. Each arrow leads from "
            "these cases to what you can expect on as many new ones, estimated by resampling."
        )
    text += " " + _(
        "NPV is the negative predictive value: the share of negatives among the cases that are "
        "not flagged."
    )
    if "cost_formula" in model.points:
        text += " " + _("The cost formula holds only for calibrated probabilities.")
    counts, rates = (
        tables.counts_of_criteria(model, options),
        tables.rates_of_criteria(model, options),
    )
    return [counts, Note(text), rates]


def _point(models: Models, key: str, options: Options) -> list[Block]:
    if key == "threshold":
        text = _("Its rates and their 95% intervals hold if it was not chosen on these cases.")
        if len(models) > 1:
            text += " " + _("It means the same for two models only if their scores share a scale.")
    elif next(iter(models.values())).is_tested:
        text = _("In brackets are 95% intervals.")
    else:
        text = _(
            "This threshold was chosen on these cases, so quote the rates for new cases. They "
            "are estimated by resampling, with 95% intervals in brackets."
        )
    lead = f"{tables.criterion(key, options)}."
    return [Note(text, lead), *tables.of_point(models, key, options)]


def _safe_point(models: Models, options: Options) -> list[Block]:
    recall, lead = general(options.recall), f"{tables.criterion('safe_recall', options)}."
    blocks: list[Block] = []
    if any("safe_recall" in model.points for model in models.values()):
        text = _(
            "With 95% confidence, this threshold keeps a recall of at least {recall} on new cases."
        )
        blocks += [Note(text.format(recall=recall), lead)]
        blocks += tables.of_point(models, "safe_recall", options)
    for name, model in models.items():
        if "safe_recall" in model.points or not model.positives_needed:
            continue
        if math.isinf(model.positives_needed):
            text = _("No number of positives can promise a recall of 1 on new cases.")
        else:
            text = _(
                "No threshold keeps a recall of {recall} with 95% confidence. That would take at "
                "least {needed} positives, and there are {positives}."
            ).format(
                recall=recall,
                needed=whole(model.positives_needed),
                positives=whole(model.counts_where_chosen.positives),
            )
        blocks.append(Note(text, _of(name, lead)))
    return blocks


def _groups(name: object, model: Model, options: Options) -> list[Block]:
    text = _("All groups share one threshold, {threshold} ({criterion}).").format(
        threshold=tables.threshold(model, options.shared),
        criterion=tables.criterion(options.shared, options),
    )
    if model.points[options.shared].expected:
        text += " " + _("It was chosen on these cases, so its rates may look too good.")
    text += " " + _("In brackets are 95% intervals.")
    blocks: list[Block] = [Note(text, _of(name, _("By group."))), tables.of_groups(model, options)]
    sentences = {
        "auc": _("AUC is lower in “{lower}” than in “{higher}”."),
        "recall": _("Recall is lower in “{lower}” than in “{higher}”."),
        "fpr": _("FPR is higher in “{higher}” than in “{lower}”."),
    }
    if model.gaps:
        gaps = [sentences[key].format(lower=a, higher=b) for key, (a, b) in model.gaps.items()]
        blocks.append(Note(" ".join(gaps), _("The groups differ by more than chance explains.")))
    elif len(model.groups) > 1:
        text = _(
            "Chance can explain the gaps between groups in AUC, recall and FPR. That does not "
            "show that the groups are treated equally."
        )
        blocks.append(Note(text))
    if any(group.too_small for group in model.groups.values()):
        text = _(
            "With fewer than {enough} independent positives or negatives, a group's numbers can "
            "differ from the others' by chance alone, or hide a real gap."
        ).format(enough=ENOUGH_CASES)
        blocks.append(Note(text, "* " + _("Too small to tell.")))
    return blocks


def _probabilities(name: object, model: Model, options: Options) -> list[Note]:
    highest, lowest = model.counts.thresholds[1], model.counts.thresholds[-1]
    extent = _("The scores run from {low} to {high}.")
    extent = extent.format(low=general(lowest, 7), high=general(highest, 7))
    if model.brier is None or model.calibration is None:
        text = _("Calibration and net benefit need probabilities, between 0 and 1.")
        return [Note(f"{extent} {text}", _of(name, _("Not read as probabilities.")))]
    prevalence = options.prevalence or model.counts.prevalence
    brier = _("(lower is better). Giving every case the prevalence would score {floor}.").format(
        floor=number(prevalence * (1 - prevalence), 3)
    )
    if lowest < 0 or highest > 1:
        brier += f" {extent} " + _("Those just outside 0 to 1 are read as 0 or 1.")
    if useful := model.useful_range:
        benefit = _(
            "At thresholds from {low} to {high}, the scores give more net benefit than flagging "
            "everybody or nobody, by more than chance explains."
        ).format(low=general(useful.low), high=general(useful.high))
    else:
        benefit = _(
            "These cases do not show that the scores do better than flagging everybody or nobody, "
            "at any threshold."
        )
    calibration = [*_fit(model.calibration), *_miscalibration(model.calibration)]
    return [
        Note(brier, _of(name, _("Brier score {brier}").format(brier=number(model.brier, 3)))),
        Note(" ".join(calibration), _of(name, _("Calibration."))),
        Note(benefit, _of(name, _("Net benefit."))),
    ]


def _fit(found: Calibration) -> Iterator[str]:
    if found.slope_interval:
        text = _("The slope is {value} (95% interval: {ends}); the ideal is 1.")
        yield text.format(value=number(found.slope), ends=ends(found.slope_interval, 2))
    else:
        yield _("There is no slope: too few positives and negatives have overlapping scores.")
    if found.intercept_interval:
        text = _("The intercept is {value} (95% interval: {ends}); the ideal is 0.")
        yield text.format(value=number(found.intercept), ends=ends(found.intercept_interval, 2))
    if found.left_out:
        text = _("Scores of exactly 0 or 1 are left out of the slope and intercept: {n} here.")
        yield text.format(n=whole(found.left_out))


def _miscalibration(found: Calibration) -> Iterator[str]:
    wrong = [one for one in found.bins if one.miscalibrated]
    if not (wrong or found.intercept_differs or found.slope_differs):
        yield _("Allowing for all the checks made, chance can explain the gaps from the ideal.")
        return
    yield _("The probabilities are miscalibrated, by more than chance explains.")
    if found.intercept_differs:
        too_low = found.intercept > 0
        yield _("On average they are too low.") if too_low else _("On average they are too high.")
    if found.slope_differs:
        if found.slope < 1:
            yield _("They vary more than the real risks do.")
        else:
            yield _("They vary less than the real risks do.")
    if wrong:
        worst = max(wrong, key=lambda one: abs(one.share - one.mean_probability))
        yield _("Among cases given about {given}, the share of positives is {share}.").format(
            given=number(worst.mean_probability), share=number(worst.share)
        )


def _signed(difference: float) -> str:
    return ("" if difference < 0 else "+") + number(difference, 3)


def _cases(model: Model) -> str:
    return whole(model.counts.positives + model.counts.negatives)


def _of(name: object, lead: str) -> str:
    return lead if name is None else f"{name}: {lead}"
