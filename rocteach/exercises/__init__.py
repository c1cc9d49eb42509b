"""Every exercise of the course. To add one, define an `Exercise` in its lesson's module."""

from importlib import import_module

from rocteach.exercises.model import Exercise

__all__ = ["EXERCISES", "Exercise"]

_LESSONS = ("stage1", "stage2", "stage3", "stage4", "lab", "stage5")

EXERCISES: dict[str, Exercise] = {
    exercise.name: exercise
    for lesson in _LESSONS
    for exercise in vars(import_module(f"{__name__}.{lesson}")).values()
    if isinstance(exercise, Exercise)
}
