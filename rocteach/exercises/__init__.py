"""Every exercise of the course. To add one, define an `Exercise` in any module of this package."""

from importlib import import_module

from rocteach.exercises.model import Exercise

__all__ = ["EXERCISES", "Exercise"]

_LESSONS = ("stage1",)

EXERCISES: dict[str, Exercise] = {
    exercise.name: exercise
    for lesson in _LESSONS
    for exercise in vars(import_module(f"{__name__}.{lesson}")).values()
    if isinstance(exercise, Exercise)
}
