"""Turn the exercises into the data behind `rocedu.check`. No code and no hidden case goes in."""

import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from rocedu.checking.patterns import ANYTHING, Pattern
from rocedu.checking.specs import FORMAT, Example, Signature, Spec
from rocteach.errors import UserError
from rocteach.exercises import EXERCISES
from rocteach.exercises.model import Implementation, Mistake, as_pattern


def write_checks(root: Path) -> None:
    """Write `rocedu/generated/checks.json` under `root`, one exercise to a line."""
    lines = ",\n".join(json.dumps(vars(spec_of(name)), separators=(",", ":")) for name in EXERCISES)
    path = root / "rocedu" / "generated" / "checks.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    text = f'{{"format":{FORMAT},"exercises":[\n{lines}\n]}}\n'
    path.write_text(text, encoding="utf-8", newline="\n")


@cache
def spec_of(name: str) -> Spec:
    exercise = EXERCISES[name]
    examples = exercise.visible_cases()
    return Spec(
        name,
        exercise.parameters,
        exercise.form,
        exercise.rule,
        examples,
        [_signature(name, mistake, examples) for mistake in _merged(exercise.mistakes)],
        list(exercise.hints),
        exercise.large,
    )


def _merged(mistakes: Iterable[Mistake]) -> Iterable[Mistake]:
    """A mistake that is listed again gains the further implementations."""
    by_name: dict[str, Mistake] = {}
    for mistake in mistakes:
        first = by_name.get(mistake.name)
        by_name[mistake.name] = first(*mistake.variants) if first else mistake
    return by_name.values()


def _signature(name: str, mistake: Mistake, examples: list[Example]) -> Signature:
    variants = {}
    for wrong in mistake.variants:
        shows = [
            (i, pattern)
            for i, example in enumerate(examples)
            # Compared as text, since NaN is not equal to itself.
            if repr(pattern := _behaviour(wrong, example.args)) != repr(example.right)
        ]
        if any(pattern != ANYTHING for _i, pattern in shows):
            variants[repr(shows)] = shows
    if not variants:
        raise UserError(
            f"No visible case of {name} shows the mistake {mistake.name!r}. Add one that does."
        )
    found = tuple(variants.values())
    return Signature(mistake.name, mistake.question, found, mistake.broad, mistake.frozen)


def _behaviour(wrong: Implementation, args: tuple[Any, ...]) -> Pattern:
    try:
        return as_pattern(wrong(*args))
    except (ZeroDivisionError, IndexError):
        return ANYTHING
