"""Turn the exercises into the data behind `rocedu.check`. No code and no hidden case goes in."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations
from typing import Any

from rocedu.checking.conditions import conditions
from rocedu.checking.patterns import ANYTHING, Pattern, digest, has_shape
from rocedu.checking.specs import FORMAT, RIGHT, Behaviour, Example, Signature, Spec, keeping
from rocteach.errors import UserError
from rocteach.exercises.mistake import Mistake
from rocteach.exercises.model import Exercise, any_of, as_pattern
from rocteach.exercises.steps import Steps

# How many small inputs to keep with 2, 3 and 4 rows.
_SMALLER = {2: 16, 3: 24, 4: 12}


def checks_text(specs: Sequence[Spec]) -> str:
    """The text of a `checks.json`, with one exercise to a line.

    The larger examples follow all the rest. Exercises share their inputs, and a release
    compresses repeated text only where the repeats lie close together.
    """
    entries = [{key: v for key, v in vars(spec).items() if key != "further"} for spec in specs]
    exercises = ",\n".join(map(_compact, entries))
    further = ",\n".join(f"{_compact(spec.name)}:{_compact(spec.further)}" for spec in specs)
    return f'{{"format":{FORMAT},"exercises":[\n{exercises}\n],"further":{{\n{further}\n}}}}\n'


def _compact(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def spec_of(exercise: Exercise) -> Spec:
    name = exercise.name
    examples, mistakes = exercise.visible_cases(), exercise.named_mistakes()
    slips = [slip for slip in exercise.slips if slip not in mistakes]
    behaviours, wrong_results = _tabulate(exercise, examples, [*mistakes, *slips])
    shown = {number for behaviour in behaviours for number in behaviour.mistakes}
    for number, mistake in enumerate(mistakes):
        if not (number in shown or mistake.undo or mistake.sign):
            raise UserError(
                f"No visible case of {name} shows the mistake {mistake.name!r}. Add one that does."
            )
    mistakes += slips
    return Spec(
        name,
        exercise.parameters,
        exercise.form,
        exercise.rule,
        examples,
        [Signature(m.name, m.question, m.frozen, m.undo, m.sign, m.unless) for m in mistakes],
        list(exercise.hints),
        exercise.large,
        behaviours,
        wrong_results,
        list(_smaller(exercise, examples)),
        exercise.further_cases(),
    )


def _tabulate(
    exercise: Exercise, examples: list[Example], mistakes: list[Mistake]
) -> tuple[list[Behaviour], list[list[Any]]]:
    """What every mistake and combination gives, with each distinct result stored once."""
    # Results are compared as text, since NaN is not equal to itself.
    codes = [{repr(_stored(example.right)): RIGHT} for example in examples]
    wrong_results: list[list[Any]] = [[] for _example in examples]

    @cache
    def code(i: int, results: tuple[Any, ...], digested: bool) -> str:
        pattern = any_of(results)
        if digested and repr(_stored(pattern)) not in codes[i]:
            pattern = _digested(pattern)
        if (text := repr(stored := _stored(pattern))) not in codes[i]:
            codes[i][text] = chr(ord(RIGHT) + len(codes[i]))
            wrong_results[i].append(stored)
        return codes[i][text]

    rows: dict[str, set[tuple[int, int, tuple[int, ...]]]] = {}
    listed, slips = Steps(exercise.mistakes), Steps(exercise.slips)
    for steps in [listed, *exercise.all_steps(), slips]:
        in_steps = steps is not listed
        for made, reached in steps.run([example.args for example in examples]):
            digested = in_steps and bool(exercise.form.axes)
            row = "".join(code(i, results, digested) for i, results in enumerate(reached))
            told = [c for c, results in zip(row, reached, strict=True) if ANYTHING not in results]
            # Steps that mostly divide by zero, or always give one result, could have any cause.
            is_vague = 2 * len(told) < len(row) or len(set(reached) - {(ANYTHING,)}) == 1
            if set(told) - {RIGHT} and not (in_steps and is_vague):
                numbers = tuple(sorted(map(mistakes.index, made)))
                # A mistake that is listed whole is preferred to one that comes out of steps,
                # and any of the exercise's own to a slip that applies to every formula.
                doubt = 4 if steps is slips else 2 * sum(m.broad for m in made) + in_steps
                rows.setdefault(row, set()).add((len(made), doubt, numbers))
    behaviours = [
        Behaviour(numbers, doubt, row)
        for row, options in rows.items()
        for size, doubt, numbers in sorted(options)
        if (size, doubt) == min(options)[:2]
    ]
    return behaviours, wrong_results


def _digested(pattern: Pattern) -> Pattern:
    """Combinations make thousands of curves, so each is stored as a few letters."""
    options = pattern.data if pattern.kind == "any of" else [pattern]
    if all(kind == "close to" and has_shape(curve, (2, None)) for kind, curve in options):
        return Pattern("digest", " ".join(sorted({digest(curve) for _kind, curve in options})))
    return pattern


def _stored(pattern: Pattern) -> Any:
    bare = pattern.kind in ("close to", "digest") and not isinstance(pattern.data, list | tuple)
    return pattern.data if bare else json.loads(json.dumps(pattern))


def _smaller(
    exercise: Exercise, examples: Sequence[Example]
) -> Iterator[tuple[int, list[int], Any]]:
    """Parts of the examples, as varied as can be, where rows can simply be left out."""
    first, lists = exercise.parameters[0], [a for a in examples[0].args if isinstance(a, list)]
    if first not in ("y", "values") or any(not has_shape(a, (len(lists[0]),)) for a in lists):
        return
    for size, most in _SMALLER.items():
        alike: Counter[Any] = Counter()
        found = {}
        for number, example in enumerate(examples):
            for rows in combinations(range(min(len(example.args[0]), 8)), size):
                args = keeping(rows, example.args)
                if len(set(args[0])) < 2 or repr(args) in found:
                    continue
                try:
                    right = as_pattern(exercise.oracle(*args))
                except (ArithmeticError, LookupError, ValueError):
                    continue  # too few rows for this exercise
                kind = tuple(conditions(exercise.parameters, args))
                alike[kind] += 1
                found[repr(args)] = (alike[kind], len(kind), number, list(rows), right)
        yield from (entry[2:] for entry in sorted(found.values(), key=lambda e: e[:4])[:most])
