"""Refuse an exercise that would mark wrongly or fail while marking, before students meet it."""

from contextlib import suppress
from random import Random
from typing import Any

import numpy as np

from rocedu.checking.patterns import Pattern
from rocteach.errors import UserError
from rocteach.exercises.model import ByAspect, Exercise

_ASPECTS = ("ordinary", "ties", "edges")
_SEEDS = range(3)


def vet(exercise: Exercise) -> None:
    """Raise an error that says what is wrong with `exercise`, if anything is."""
    name = exercise.name
    if not name.isidentifier():
        raise UserError("Write the right answer with `def`: it gives the exercise its name.")
    if isinstance(exercise.hints, str):
        raise UserError(f'The hints of {name} must be a list: ["like this"].')
    shows_nan = "nan" in repr(_results(exercise, exercise.cases.visible))
    for seed in _SEEDS:
        hidden = _results(exercise, exercise.cases.hidden(Random(seed)))
        if "nan" in repr(hidden) and not shows_nan:
            raise UserError(
                f"{name} gives nan on a hidden case, and on no visible one. Say what students "
                "should return where it divides 0 by 0, and add a visible case of that."
            )


def _results(exercise: Exercise, cases: ByAspect) -> list[Any]:
    _vet_aspects(exercise, cases)
    return [_result(exercise, args) for group in cases.values() for args in group]


def _vet_aspects(exercise: Exercise, cases: ByAspect) -> None:
    if not cases.get("ordinary") or not set(exercise.cases.visible) <= set(cases) <= set(_ASPECTS):
        raise UserError(
            f'The cases of {exercise.name} go under "ordinary", and if you like "ties" and '
            '"edges". Each of these that has visible cases needs hidden ones too.'
        )


def _result(exercise: Exercise, args: tuple[Any, ...]) -> Any:
    call = f"{exercise.name}{args!r:.300}"
    try:
        result = exercise.oracle(*args)
    except Exception as error:
        error.add_note(f"The right answer must work on plain lists, and fails on {call}.")
        raise
    if isinstance(result, Pattern):
        return result
    if result is None or isinstance(result, np.ndarray | dict | str):
        raise UserError(f"{call} gives {result!r}. It must give a number, or lists of numbers.")
    # On a list, NumPy's `y == 1` is simply False, and would make a wrong answer the right one.
    if _differs_on_arrays(exercise, args, result):
        raise UserError(
            f"{call} gives another result on lists than on arrays. The right answer is given "
            "lists, so begin it with a line such as `y = np.asarray(y)`."
        )
    return result


def _differs_on_arrays(exercise: Exercise, args: tuple[Any, ...], result: Any) -> bool:
    arrays = [np.array(arg) if isinstance(arg, list) else arg for arg in args]
    with suppress(Exception), np.errstate(all="ignore"):  # It need not work on arrays.
        return not np.allclose(exercise.oracle(*arrays), result, equal_nan=True)
    return False
