"""Read a lesson from its jupytext Markdown. `docs/authoring.md` describes the marks."""

import hashlib
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import jupytext

from rocteach.errors import UserError
from rocteach.lessons import lessons

ROLES = ("setup", "identity", "predict", "answer", "use", "written")

# A figure in the prose, and the expression that must give it: 0.86<!--= auc -->
CLAIM = re.compile(r"<!--=\s*(.*?)\s*-->", re.DOTALL)


@dataclass(frozen=True)
class Cell:
    kind: str  # "code" or "markdown"
    source: str
    role: str  # one of ROLES, or ""
    name: str  # a prediction's key, or an exercise's function
    key: str  # the same on every build and in every language
    part: str  # the file that it came from, which names its catalogue

    @property
    def text(self) -> str:
        """The source without the notes that only the tests read."""
        return CLAIM.sub("", self.source)


def lesson_names(root: Path) -> list[str]:
    return list(lessons(root))


def read_lesson(root: Path, name: str) -> list[Cell]:
    """The lesson's cells, with the common opening after its title and the closing at its end."""
    title, *body = _read(lessons(root)[name].text, name, f"{name}/lesson")
    opening, closing = _read_common(root, "open"), _read_common(root, "close")
    cells = [title, *opening, *body, *closing]
    for key, n in Counter(cell.key for cell in cells).items():
        if n > 1:
            raise UserError(f"notebooks/{name}/lesson.md has {n} cells called {key!r}. Rename one.")
    return cells


def _read_common(root: Path, name: str) -> list[Cell]:
    path = root / "notebooks" / "common" / f"{name}.md"
    return _read(path.read_text(encoding="utf-8-sig"), name, "common")


def _read(text: str, title: str, part: str) -> list[Cell]:
    cells = []
    seen: Counter[str] = Counter()
    for cell in jupytext.reads(text, fmt="md").cells:
        role, name = cell.metadata.get("role", ""), cell.metadata.get("name", "")
        if role and role not in ROLES:
            raise UserError(f"{title}: unknown role {role!r}. Use one of {', '.join(ROLES)}.")
        if role == "answer":
            name = _function_name(cell.source, title)
        seen[cell.source] += 1
        plain = f"{title}.md\n{seen[cell.source]}\n{CLAIM.sub('', cell.source)}"
        key = f"{role}-{name}".rstrip("-")
        if role in ("", "use"):
            key = hashlib.sha256(plain.encode()).hexdigest()[:10]
        cells.append(Cell(cell.cell_type, cell.source.strip("\n"), role, name, key, part))
    return cells


def _function_name(source: str, title: str) -> str:
    defined = re.search(r"^def (\w+)", source, re.MULTILINE)
    if not defined:
        raise UserError(f"{title}: this answer cell defines no function:\n{source}")
    return defined[1]
