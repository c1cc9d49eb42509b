"""What exercises are made of. `docs/exercises.md` shows how to write one with these names."""

from rocedu.checking.specs import Form
from rocteach.exercises.lookup import ours
from rocteach.exercises.mistake import Mistake
from rocteach.exercises.model import NUMPY_ONLY, WITH_SKLEARN, Cases, Exercise
from rocteach.exercises.naive import at
from rocteach.exercises.patients import RANKINGS, THRESHOLDED

__all__ = [
    "EXERCISES",
    "NUMPY_ONLY",
    "RANKINGS",
    "THRESHOLDED",
    "WITH_SKLEARN",
    "Cases",
    "Exercise",
    "Form",
    "Mistake",
    "at",
]

# The exercises of our own lessons, by name.
EXERCISES = {name: definition.exercise for name, definition in ours().items()}
