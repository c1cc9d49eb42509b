"""Where the course's own notebooks are, in a checkout or in an installed wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_PACKAGED = _PACKAGE / "packaged"

# Holds notebooks/, source/, release/, solutions/ and nbgrader_config.py.
ROOT = _PACKAGED if _PACKAGED.is_dir() else _PACKAGE.parent


def edition(lesson: str, language: str) -> str:
    """The assignment that is `lesson` in `language`: stage1, stage1-pt."""
    return lesson if language == "en" else f"{lesson}-{language.split('_')[0]}"


def notebook_path(root: Path, folder: str, assignment: str) -> Path:
    return root / folder / assignment / f"{assignment}.ipynb"


def assignments(root: Path = ROOT) -> list[str]:
    """Every assignment that has a master under `root`."""
    return sorted(path.name for path in (root / "source").glob("*") if any(path.glob("*.ipynb")))
