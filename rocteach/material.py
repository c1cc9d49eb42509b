"""Where the course's own notebooks are, in a checkout or in an installed wheel."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).parent
_PACKAGED = _PACKAGE / "packaged"

# Holds notebooks/, source/, release/, solutions/ and nbgrader_config.py.
ROOT = _PACKAGED if _PACKAGED.is_dir() else _PACKAGE.parent


def edition(lesson: str, language: str) -> str:
    """The assignment that is `lesson` in `language`: stage1, stage1-pt."""
    return lesson if language == "en" else f"{lesson}-{language.split('_')[0]}"


def notebook_path(root: Path, folder: str, assignment: str) -> Path:
    return root / folder / assignment / f"{assignment}.ipynb"


def course_of(master: Path) -> Path:
    """The folder that holds this master's source/, and the course's exercises/ and data/."""
    return master.absolute().parent.parent.parent


def course_in(resources: Mapping[str, Any]) -> Path:
    """The same, for the master that one of nbgrader's preprocessors is working on."""
    return resources.get("course") or course_of(Path(resources["metadata"]["path"], "master"))


def course_data(course: Path, lesson: str) -> Path:
    """The folder, if there is one, of the data files that a course gives this lesson."""
    return course / "data" / lesson


def course_data_files(course: Path, lesson: str) -> list[Path]:
    return sorted(path for path in course_data(course, lesson).glob("[!.]*") if path.is_file())


def assignments(root: Path = ROOT) -> list[str]:
    """Every assignment that has a master under `root`."""
    return sorted(path.name for path in (root / "source").glob("*") if any(path.glob("*.ipynb")))
