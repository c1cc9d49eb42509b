"""The site in one language: what it holds, and where its files go."""

import hashlib
import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from rocedu.i18n import ENGLISH
from rocteach import material
from rocteach.building import catalogues
from rocteach.building.site.sources import Block
from rocteach.building.site.syllabus import Assignment, Syllabus
from rocteach.building.texts import rewrite


def subfolder(language: str, top_language: str = ENGLISH) -> str:
    """Where a language's pages are within the site: "" at the top, "pt/" for Portuguese."""
    return "" if language == top_language else f"{language.split('_')[0]}/"


@dataclass(frozen=True, eq=False)
class Edition:
    syllabus: Syllabus
    language: str
    site: Path  # the top of the site
    colab: str = ""  # the address under which Colab opens release/
    runtime: dict[str, object] | None = None
    solutions: bool = False
    root: Path = material.ROOT  # holds notebooks/ and docs/

    @property
    def assignments(self) -> list[Assignment]:
        return [one for one in self.syllabus.assignments if one.language == self.language]

    @property
    def lessons(self) -> list[str]:
        return [assignment.lesson for assignment in self.assignments]

    def subfolder(self, language: str) -> str:
        return subfolder(language, self.syllabus.languages[0])

    @property
    def folder(self) -> Path:
        return self.site / self.subfolder(self.language)

    @property
    def to_top(self) -> str:
        """The way from this language's pages to the top of the site."""
        return "../" if self.subfolder(self.language) else ""

    def translate(self, block: Block) -> str:
        known = _translations(self, block.part)
        return rewrite(block.cell, lambda text: known.get(text, text))

    def write(self, name: str, text: str) -> None:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")

    def add(self, folder: str, content: bytes, suffix: str) -> str:
        """Save a file, and give its address. That changes with it, so no stale copy is used."""
        name = f"{folder}/{hashlib.sha256(content).hexdigest()[:12]}{suffix}"
        (self.folder / folder).mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(content)
        return name

    def add_json(self, folder: str, value: object) -> str:
        return self.add(folder, json.dumps(value, ensure_ascii=False).encode(), ".json")


@cache
def _translations(edition: Edition, part: str) -> dict[str, str]:
    if edition.language == ENGLISH:
        return {}
    return catalogues.usable(edition.root, edition.language, part)
