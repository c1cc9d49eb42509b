"""What exercises are made of. Each lesson defines its own, in its folder's `exercises.py`."""

import runpy

from rocteach.exercises.model import Exercise
from rocteach.lessons import lessons

__all__ = ["EXERCISES", "Exercise"]

_FILES = [lesson.folder / "exercises.py" for lesson in lessons().values()]

EXERCISES: dict[str, Exercise] = {
    exercise.name: exercise
    for path in _FILES
    if path.exists()
    for exercise in runpy.run_path(str(path), run_name=f"{__name__}.lesson").values()
    if isinstance(exercise, Exercise)
}
