"""Read the decks in the lessons' folders and the site's own pages in `notebooks/site/`.

Both are Markdown with Python fences and `::marks`, as `docs/site.md` describes.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from rocteach.building.lesson import Cell
from rocteach.errors import UserError

DECK_MARKS = ("lesson", "predict", "step", "beside", "notes")
PAGE_MARKS = ("lessons", "work", "practice", "decks", "guide", "sorted", "project", "end")

# A number that the lesson's code gives: {{ auc_pairs(y, score):.2f }}
FIELD = re.compile(r"\{\{ (?P<expression>.+?)(?::(?P<format>[+,]*(?:\.\d+)?[df%g]?))? \}\}")

_BLOCK = re.compile(
    r"""
    ^```python(?P<shown>[ ]show)?[ ]*\n(?P<code>(?s:.*?))\n```[ ]*$
    | ^::(?P<mark>\S*)[ ]*(?P<argument>.*)
    | ^(?P<text>```(?s:.*?)\n```[ ]*$ | \#+[ ].* | .*\S.*(?:\n(?!::|```|\#+[ ]).*\S.*)*)
    """,
    re.MULTILINE | re.VERBOSE,
)


@dataclass(frozen=True)
class Block:
    kind: str  # "text" (one paragraph), "code", "shown code", or the name of a mark
    source: str
    part: str  # names its catalogue
    place: str  # file and line, for messages

    @property
    def is_code(self) -> bool:
        return self.kind in ("code", "shown code")

    @property
    def cell(self) -> Cell:
        """The block in the form that the catalogues take."""
        kind = "code" if self.is_code else "markdown"
        return Cell(kind, self.source, "", "", self.place, self.part)


def deck_names(root: Path) -> list[str]:
    return sorted(path.parent.name for path in (root / "notebooks").glob("*/slides.md"))


def page_names(root: Path) -> list[str]:
    return sorted(path.stem for path in (root / "notebooks" / "site").glob("*.md"))


def read_deck(root: Path, lesson: str) -> list[Block]:
    return _read(root, f"notebooks/{lesson}/slides.md", f"{lesson}/slides", DECK_MARKS)


def read_page(root: Path, name: str) -> list[Block]:
    return _read(root, f"notebooks/site/{name}.md", "site", PAGE_MARKS)


def site_cells(root: Path) -> Iterator[Cell]:
    """Everything in the decks and the site's own pages that may need translating."""
    files = [read_deck(root, name) for name in deck_names(root)]
    files += [read_page(root, name) for name in page_names(root)]
    for blocks in files:
        yield from (block.cell for block in blocks if block.is_code or block.kind == "text")


def _read(root: Path, file: str, part: str, marks: tuple[str, ...]) -> list[Block]:
    try:
        text = (root / file).read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise UserError(f"{file} is not in UTF-8: {error}") from error
    blocks = []
    for found in _BLOCK.finditer(text):
        line = text.count("\n", 0, found.start()) + 1
        place = f"{file}, line {line}"
        if found["code"] is not None:
            kind, source = "shown code" if found["shown"] else "code", found["code"]
        elif found["text"]:
            kind, source = "text", found["text"].rstrip()
        elif found["mark"] in marks:
            kind, source = found["mark"], found["argument"].strip()
        else:
            known = ", ".join(f"::{mark}" for mark in marks)
            raise UserError(f"{place}: unknown mark ::{found['mark']}. Use one of {known}.")
        blocks.append(Block(kind, source, part, place))
    return blocks
