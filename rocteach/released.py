"""The released lessons of one language, in the order in which they are taught."""

import json
from dataclasses import dataclass
from pathlib import Path

from rocedu import i18n
from rocteach import material
from rocteach.errors import UserError
from rocteach.lessons import lessons


@dataclass(frozen=True)
class Release:
    assignment: str
    title: str
    path: Path


def releases(language: str, root: Path | None = None) -> list[Release]:
    """The lessons by their places, then the quiz: those of the course at `root`, or else ours."""
    remedy = "rocteach update" if root else "rocteach build"
    root = root or material.ROOT
    try:
        locale = i18n.resolve(language)
    except ValueError as error:
        raise UserError(str(error)) from None
    found = []
    taught = [material.edition(lesson, locale) for lesson in lessons()]
    for assignment in dict.fromkeys([*taught, *material.assignments(root)]):
        path = material.notebook_path(root, "release", assignment)
        if path.exists():
            notebook = json.loads(path.read_bytes())
            if notebook["metadata"].get("rocedu", {}).get("language", i18n.ENGLISH) == locale:
                found.append(Release(assignment, _title(notebook) or assignment, path))
    if not found:
        raise UserError(f"{root / 'release'} holds no lesson in {locale}. Run `{remedy}` first.")
    return found


def _title(notebook: dict) -> str | None:
    texts = (
        "".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == "markdown"
    )
    lines = (line for text in texts for line in text.splitlines())
    return next((line[2:].strip() for line in lines if line.startswith("# ")), None)
