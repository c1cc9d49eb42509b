"""The site in one language: where its files go, and the notebooks that it is made from."""

import hashlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from rocedu.i18n import ENGLISH
from rocteach import material
from rocteach.building import catalogues
from rocteach.building.lesson import lesson_names
from rocteach.building.site.sources import Block
from rocteach.building.texts import rewrite
from rocteach.errors import UserError


def subfolder(language: str) -> str:
    """Where a language's pages are within the site: "" for English, "pt/" for Portuguese."""
    return "" if language == ENGLISH else f"{language.split('_')[0]}/"


def lessons_in_order(root: Path) -> list[str]:
    return lesson_names(root)


@dataclass(frozen=True, eq=False)
class Edition:
    root: Path  # holds notebooks/, source/, release/ and docs/
    language: str
    folder: Path  # receives this language's pages
    lessons: list[str]
    colab: str = ""  # the address under which Colab opens release/
    runtime: dict[str, object] | None = None

    @property
    def to_top(self) -> str:
        """The way from this language's pages to the top of the site."""
        return "../" * subfolder(self.language).count("/")

    def path(self, folder: str, lesson: str) -> Path:
        """The lesson's notebook in `source` or `release`."""
        path = material.notebook_path(self.root, folder, material.edition(lesson, self.language))
        if not path.exists():
            raise UserError(f"{path} is missing. Run `rocteach build` first.")
        return path

    def notebook(self, folder: str, lesson: str) -> NotebookNode:
        return nbformat.read(self.path(folder, lesson), 4)

    def title(self, lesson: str) -> str:
        return str(self.notebook("release", lesson).cells[0].source).split("\n")[0].lstrip("# ")

    def translate(self, block: Block) -> str:
        known = _translations(self, block.part)
        return rewrite(block.cell, lambda text: known.get(text, text))

    def write(self, name: str, text: str) -> None:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")

    def add_picture(self, text: str, suffix: str) -> str:
        """Save a file under a name that changes with it, so that no browser keeps a stale one."""
        name = f"pictures/{hashlib.sha256(text.encode()).hexdigest()[:12]}{suffix}"
        self.write(name, text)
        return name


@cache
def _translations(edition: Edition, part: str) -> dict[str, str]:
    if edition.language == ENGLISH:
        return {}
    return catalogues.usable(edition.root, edition.language, part)
