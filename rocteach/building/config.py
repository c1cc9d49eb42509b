"""How nbgrader makes releases and solutions in this course."""

from copy import deepcopy

from alembic.script import ScriptDirectory
from nbgrader import api
from nbgrader.dbutil import ALEMBIC_DIR
from traitlets.config import Config

_OURS = "rocteach.building."
_THEIRS = "nbgrader.preprocessors."

RELEASE_STEPS = [
    _THEIRS + "IncludeHeaderFooter",
    _OURS + "own_exercises.AddTests",
    _THEIRS + "InstantiateTests",
    _THEIRS + "LockCells",
    _OURS + "stubs.ClearSolutionsInLanguage",
    _OURS + "quiz.BlankAnswers",
    _THEIRS + "ClearOutput",
    _THEIRS + "CheckCellMetadata",
    _THEIRS + "ComputeChecksums",
    _THEIRS + "SaveCells",
    _THEIRS + "ClearHiddenTests",
    _THEIRS + "ClearMarkScheme",
    # After SaveCells, so that the gradebook keeps the short set-up cell.
    _OURS + "archive.EmbedArchive",
    _OURS + "colab.HideColabAI",
    _THEIRS + "ComputeChecksums",
    _THEIRS + "CheckCellMetadata",
]
SOLUTION_STEPS = [
    _THEIRS + "IncludeHeaderFooter",
    _OURS + "own_exercises.AddTests",
    _THEIRS + "ClearOutput",
    _THEIRS + "ClearHiddenTests",
    _THEIRS + "ClearMarkScheme",
    _OURS + "solutions.Solve",
    _OURS + "solutions.Run",
]

_MARKERS = ("ClearSolutions", "ClearHiddenTests", "ClearMarkScheme")


def without_markers(config: Config) -> Config:
    """A copy without a course's own markers, which would leave our solutions in a release."""
    return Config({key: deepcopy(value) for key, value in config.items() if key not in _MARKERS})


def configure_release(c: Config) -> None:
    c.CourseDirectory.solution_directory = "solutions"
    c.GenerateAssignment.preprocessors = RELEASE_STEPS
    c.GenerateSolution.preprocessors = SOLUTION_STEPS
    run_alembic_in_process()


def run_alembic_in_process() -> None:
    """To make a gradebook, nbgrader runs `alembic` from PATH, which only activation puts there."""
    api.get_alembic_version = lambda: ScriptDirectory(ALEMBIC_DIR).get_current_head() or ""
