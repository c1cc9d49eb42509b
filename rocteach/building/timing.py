"""How long a lesson takes, estimated by one rule. `docs/teaching.md` says where the rule is from.

A section whose heading ends in "(optional)" is optional, and the rest of a lesson is its core.
The common opening and closing, and the readings, are not timed.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from rocteach.building.lesson import Cell
from rocteach.errors import UserError

MINUTES = {
    "words": 1 / 100,
    "cells": 0.25,
    "lines to read": 0.1,
    "predictions": 0.75,
    "simulator tasks": 2,
    "exercises": 3,
    "lines to write": 1,
    "written answers": 4,
}

_HEADING = re.compile(r"(#+) (?:(\d+)\. )?(.*)")
STATED = re.compile(r'\{\{ minutes\((?:"(core|optional)"|([\d, ]+))\) \}\}')


@dataclass(frozen=True)
class Piece:
    """A cell, or what lies between two headings in a cell of prose."""

    cell: Cell
    part: str  # "core", "optional" or "readings"
    step: int | None  # the number in the heading of its section


def pieces(cells: list[Cell]) -> Iterator[Piece]:
    """The lesson's own cells, cut at their headings."""
    part, level, step = "core", 0, None
    for cell in cells:
        if cell.part == "common":
            continue
        prose = cell.kind == "markdown" and not cell.role
        for source in re.split(r"\n(?=#+ )", cell.source) if prose else [cell.source]:
            if prose and (heading := _HEADING.match(source)):
                marks, number, title = heading.groups()
                if len(marks) <= 2:
                    step = int(number) if number else None
                if part == "core" or len(marks) <= level:
                    part, level = _part(title), len(marks)
            yield Piece(replace(cell, source=source), part, step)


def _part(title: str) -> str:
    if title == "Further reading":
        return "readings"
    return "optional" if title.endswith("(optional)") else "core"


def workload(cells: list[Cell]) -> Counter[str]:
    """How much there is of each thing in `MINUTES`."""
    counts: Counter[str] = Counter()
    for before, cell in zip([None, *cells], cells, strict=False):
        if cell.role == "answer":
            solution = cell.source.partition("BEGIN SOLUTION")[2].rpartition("### END")[0]
            counts.update({"exercises": 1, "lines to write": _lines(solution)})
        elif cell.role == "written":
            counts["written answers"] += 1
        elif cell.role == "predict":
            asked = re.sub(r"\n +>.*|- \[[ x]\]", "", cell.text)
            counts.update(predictions=1, words=len(asked.split()))
        elif cell.kind == "markdown":
            counts["words"] += len(STATED.sub("0", cell.text).split())
        elif cell.role != "identity":
            counts.update({"cells": 1, "lines to read": _lines(cell.source)})
            if "rocedu.simulators." in cell.source:
                listed = re.findall(r"^\d+\. ", before.text if before else "", re.MULTILINE)
                counts["simulator tasks"] += max(1, len(listed))
    return counts


def _lines(code: str) -> int:
    return sum(bool(line.strip()) for line in code.splitlines())


def minutes(counts: Mapping[str, int]) -> float:
    return sum(MINUTES[thing] * n for thing, n in counts.items())


def estimate(cells: list[Cell], part: str, steps: tuple[int, ...] = ()) -> float:
    """The minutes that the core or the optional parts take, in all or in these numbered steps."""
    chosen = [p for p in pieces(cells) if p.part == part and (not steps or p.step in steps)]
    return minutes(workload([piece.cell for piece in chosen]))


def fill_in(text: str, cells: list[Cell]) -> str:
    """The text, with a number in place of each field that asks for the lesson's minutes.

    `{{ minutes("core") }}` is rounded up to five minutes, and so is "optional".
    `{{ minutes(1, 2) }}` is the core of steps 1 and 2, to the nearest minute.
    """

    def number(field: re.Match[str]) -> str:
        part, steps = field.groups()
        if part:
            return str(5 * math.ceil(estimate(cells, part) / 5))
        return str(round(estimate(cells, "core", tuple(map(int, re.findall(r"\d+", steps))))))

    text = STATED.sub(number, text)
    if misspelt := re.search(r"\{\{\s*minutes.*?\}", text):
        raise UserError(f'Write {misspelt[0]}}} in the form {{{{ minutes("core") }}}}.')
    return text


def check(lesson: str, cells: list[Cell]) -> None:
    """Refuse a lesson that grades something outside its core."""
    for piece in pieces(cells):
        if piece.cell.role in ("answer", "written") and piece.part != "core":
            raise UserError(
                f"notebooks/{lesson}/lesson.md: {piece.cell.key} is graded, so it cannot be in an "
                "optional part."
            )
