"""Read a lesson from its jupytext Markdown. `docs/authoring.md` describes the marks."""

import hashlib
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import jupytext

from rocteach.errors import UserError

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
    return sorted(path.stem for path in (root / "notebooks").glob("*.md"))


def read_lesson(root: Path, name: str) -> list[Cell]:
    """The lesson's cells, with the common opening after its title and the closing at its end."""
    folder = root / "notebooks"
    title, *body = _read(folder / f"{name}.md", name)
    opening, closing = (_read(folder / "common" / f"{n}.md", "common") for n in ("open", "close"))
    cells = [title, *opening, *body, *closing]
    for key, n in Counter(cell.key for cell in cells).items():
        if n > 1:
            raise UserError(f"notebooks/{name}.md has {n} cells called {key!r}. Rename one.")
    return cells


def _read(path: Path, part: str) -> list[Cell]:
    cells = []
    seen: Counter[str] = Counter()
    for cell in jupytext.read(path, fmt="md").cells:
        role, name = cell.metadata.get("role", ""), cell.metadata.get("name", "")
        if role and role not in ROLES:
            raise UserError(f"{path.name}: unknown role {role!r}. Use one of {', '.join(ROLES)}.")
        if role == "answer":
            name = _function_name(cell.source, path)
        seen[cell.source] += 1
        plain = f"{path.name}\n{seen[cell.source]}\n{CLAIM.sub('', cell.source)}"
        key = f"{role}-{name}".rstrip("-")
        if role in ("", "use"):
            key = hashlib.sha256(plain.encode()).hexdigest()[:10]
        cells.append(Cell(cell.cell_type, cell.source.strip("\n"), role, name, key, part))
    return cells


def _function_name(source: str, path: Path) -> str:
    defined = re.search(r"^def (\w+)", source, re.MULTILINE)
    if not defined:
        raise UserError(f"{path.name}: this answer cell defines no function:\n{source}")
    return defined[1]
