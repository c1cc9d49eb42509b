"""For a failure without a name: the smallest input that shows it, and when it happens."""

from collections.abc import Sequence
from itertools import combinations

from rocedu.checking.conditions import conditions
from rocedu.checking.growth import Observer
from rocedu.checking.outcome import FATAL, Outcome
from rocedu.checking.patterns import matches
from rocedu.checking.specs import Example, Spec

SECONDS = 0.3  # A slow answer is tried on fewer small inputs, so that nobody waits.


def shrink(
    spec: Spec, outcomes: Sequence[Outcome], observer: Observer
) -> tuple[Example, Outcome, tuple[str, ...]]:
    """The smallest failing input, its outcome, and one or two conditions behind every failure.

    `outcomes` are those of the examples. Without a clear pattern there are no conditions.
    """
    tried, seconds = list(zip(spec.examples, outcomes, strict=True)), 0.0
    for example in spec.small_examples():
        outcome = observer(example.args)
        if outcome.kind in FATAL:
            break
        tried.append((example, outcome))
        if (seconds := seconds + outcome.seconds) > SECONDS:
            break
    passed = [example for example, outcome in tried if matches(example.right, outcome)]
    failed = [(example, got) for example, got in tried if not matches(example.right, got)]
    example, outcome = min(failed, key=lambda pair: _complexity(spec, pair[0]))
    return example, outcome, conditions_of_failure(spec, passed, [pair[0] for pair in failed])


def _complexity(spec: Spec, example: Example) -> tuple[int, int]:
    size = sum(len(argument) for argument in example.args if isinstance(argument, list))
    return size, len(conditions(spec.parameters, example.args))


def conditions_of_failure(
    spec: Spec, passed: Sequence[Example], failed: Sequence[Example]
) -> tuple[str, ...]:
    """Of the conditions that cover every failure, the one or two that cover the fewest passes."""
    passes = [conditions(spec.parameters, example.args) for example in passed]
    failures = [conditions(spec.parameters, example.args) for example in failed]

    def covered(group: tuple[str, ...], inputs: list[list[str]]) -> int:
        return sum(any(condition in held for condition in group) for held in inputs)

    met = list(dict.fromkeys(condition for held in failures for condition in held))
    groups = [
        group
        for group in [*combinations(met, 1), *combinations(met, 2)]
        if covered(group, failures) == len(failed) and 2 * covered(group, passes) < len(passed) - 1
    ]
    # A second condition must halve the passes covered, or it may be there by chance.
    return min(groups, key=lambda group: (covered(group, passes) + 1) * len(group), default=())
