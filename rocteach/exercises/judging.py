"""Try a function on the visible examples and the hidden cases, aspect by aspect."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from rocedu.checking.arguments import LARGE, rows_in
from rocedu.checking.diagnosis import (
    Finding,
    diagnose,
    finding_for,
    sparing,
    try_examples,
    try_further,
)
from rocedu.checking.general import QUADRATIC
from rocedu.checking.growth import SECONDS_FOR_LARGE, Observer, is_quadratic
from rocedu.checking.observing import Outcome, observe
from rocedu.checking.outcome import FATAL
from rocedu.checking.patterns import matches
from rocedu.checking.shrinking import conditions_of_failure
from rocedu.checking.specs import Example, Spec
from rocteach.exercises.lookup import Definition, find
from rocteach.exercises.verdict import Verdict

# Hidden cases allow a larger error than visible ones, so that the seed never decides a near miss.
_SLACK = 1e-5


class StandIn(ABC):
    """A student's function that lives in another process."""

    @abstractmethod
    def observe(self, args: Sequence[Any], forbidden: Collection[str]) -> Outcome:
        """What `rocedu.checking.observing.observe` gives there, or `Outcome.stopped`."""


def judge(name: str, function: Any, seed: int, course: Path | None = None) -> Verdict:
    """Mark `function`, a callable or a `StandIn`, as an answer to the exercise `name`.

    `course` is the folder of a course that may have exercises of its own.
    """
    definition = find(name, course)
    spec, hidden = definition.spec, _hidden_cases(definition, seed)
    run = function.observe if isinstance(function, StandIn) else partial(observe, function)
    fatal: list[Outcome] = []

    @sparing
    def observer(args: Sequence[Any]) -> Outcome:
        outcome = fatal[0] if fatal else run(args, spec.rule.forbidden)
        if outcome.kind in FATAL:
            fatal.append(outcome)
        return outcome

    # The visible examples count too, so whatever the check refuses also loses points.
    visible, missed = _try_visible(spec, observer)
    finding = visible
    cases = [case for case in hidden if case.aspect not in (*missed, "speed")]
    if visible.status == "right":
        finding, missed = _try_hidden(spec, cases, observer)
    else:
        missed |= _memorised(cases, observer)
    every_aspect = dict.fromkeys(case.aspect for case in [*spec.examples, *hidden])
    if fatal:
        finding, missed = finding_for(spec, spec.examples[0], fatal[0]), set(every_aspect)
    elif spec.large:
        # The speed case comes last. To be stopped there costs only its own points.
        failure = _try_speed(spec, hidden[-1], observer, is_right="ordinary" not in missed)
        if failure and failure.status == "forbidden":
            finding, missed = failure, set(every_aspect)
        elif failure:
            missed.add("speed")
            finding = failure if finding.status == "right" else finding
            if failure.mistake == QUADRATIC and visible.status == "right":
                visible = failure
    aspects = {aspect: aspect not in missed for aspect in every_aspect}
    return Verdict.of(spec, aspects, finding, visible)


def _try_visible(spec: Spec, observer: Observer) -> tuple[Finding, set[str]]:
    """What the check finds, and the aspects in which one of its examples fails."""
    outcomes = try_examples(spec, observer)
    finding = diagnose(spec, outcomes, observer)
    tried = zip(spec.examples, outcomes, strict=False)
    missed = {example.aspect for example, got in tried if not matches(example.right, got)}
    for example in spec.further:
        if example.aspect not in missed and (failure := try_further(spec, example, observer)):
            missed.add(example.aspect)
            finding = failure if finding.status == "right" else finding
    return finding, missed


def _try_hidden(spec: Spec, cases: list[Example], observer: Observer) -> tuple[Finding, set[str]]:
    """For an answer that passes the check: the first failure, and the aspects with any."""
    tried = [(case, observer(case.args)) for case in cases]
    failures = [(case, got) for case, got in tried if not matches(case.right, got, _SLACK)]
    if not failures:
        return Finding("right"), set()
    failed = [case for case, _outcome in failures]
    passed = [case for case in cases if case not in failed]
    until = conditions_of_failure(spec, passed, failed)
    return replace(finding_for(spec, *failures[0]), until=until), {case.aspect for case in failed}


def _memorised(cases: list[Example], observer: Observer) -> set[str]:
    """For an answer that the check refuses: the aspects in which most small hidden cases fail.

    If one failure were enough, a fault that shows only now and then would cost points under one
    course's seed and not under another's.
    """
    passes = defaultdict(list)
    for case in cases:
        if rows_in(case.args) <= LARGE:
            passes[case.aspect].append(matches(case.right, observer(case.args), _SLACK))
    return {aspect for aspect, results in passes.items() if 3 * sum(results) <= len(results)}


def _try_speed(spec: Spec, case: Example, observer: Observer, is_right: bool) -> Finding | None:
    # Speed is worth nothing without the right result, and a quadratic answer is never given the
    # large input, which could take hours or all of the memory.
    if not is_right:
        return Finding("wrong")
    if is_quadratic(observer):
        return Finding("too slow", QUADRATIC)
    outcome = observer(case.args)
    overdue = (outcome.kind, outcome.detail) == ("stopped", "time")
    if overdue or outcome.seconds > SECONDS_FOR_LARGE:
        return Finding("too slow")
    return None if matches(case.right, outcome, _SLACK) else finding_for(spec, case, outcome)


@lru_cache(maxsize=512)
def _hidden_cases(definition: Definition, seed: int) -> list[Example]:
    return definition.exercise.hidden_cases(seed)
