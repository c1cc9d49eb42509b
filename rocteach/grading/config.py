"""What nbgrader_config.py sets."""

from pathlib import Path

from traitlets.config import Config

from rocedu import i18n
from rocteach import material
from rocteach.building.config import configure_release
from rocteach.questions.bank import RESIT

_CONVERTERS = ("GenerateAssignment", "GenerateSolution", "Autograde", "GenerateFeedback")


def configure(c: Config) -> None:
    """Make nbgrader's commands, and formgrader, treat our lessons as `rocteach` does.

    Only the exporters are replaced, and each passes any other assignment on to nbgrader.
    """
    for converter in _CONVERTERS:
        c[converter].exporter_class = f"rocteach.commands.hooks.{converter}Exporter"

    configure_release(ours := Config())
    # A course has one folder for solutions, so it moves only if every assignment is ours.
    folder = c.CourseDirectory
    source = Path(folder.get("root", ""), folder.get("source_directory", "source"))
    resits = (material.edition(RESIT, language) for language in i18n.languages())
    if {path.parent.name for path in source.glob("*/*.ipynb")} <= {
        *material.assignments(),
        *resits,
    }:
        folder.setdefault("solution_directory", ours.CourseDirectory.solution_directory)
