"""The marking guides: for each written answer, the points that a marker looks for."""

import re
from dataclasses import dataclass
from pathlib import Path

from rocedu import i18n
from rocedu.i18n import N_, _
from rocteach import material
from rocteach.course.folder import Course
from rocteach.course.grades import Tick
from rocteach.course.master import Master, role_of
from rocteach.course.names import digest
from rocteach.course.text import decode
from rocteach.errors import UserError

MOST_TICKS = 9  # One for each number key.

_WITHOUT_GUIDE = N_("Answers the question.")
# Any line that opens with a value, whatever its bullet, so that none is lost to a word processor.
_POINT = re.compile(r"\s*(?:[-*+•–]|\d+[.)])?\s*\((\d*[.,]?\d+)\)(.*)")
_BULLET = re.compile(r"[-*•]\s+\S")
_NUMBER = re.compile(r"\d+[.)]\s+\S")


@dataclass(frozen=True)
class Guide:
    opening: str  # All that is not a point. Only the marker reads it.
    ticks: list[Tick]
    key: str = ""  # Equal for a guide and its translations, until the guide is edited.


def load_guide(course: Course, master: Master, grade_id: str) -> Guide:
    """The guide to a written answer, with values that add up to the cell's points.

    One in the course's own guides/ comes before ours, and is in the master's language if a
    translation lies beside it. Without any guide, there is a single tick.
    """
    if path := _find(course, master, grade_id):
        original = read_guide(path)
        worded = _translation(path, master.language, original)
    else:
        original = Guide("", [Tick(_WITHOUT_GUIDE, 1)])
        with i18n.using(master.language):
            worded = Guide("", [Tick(_(_WITHOUT_GUIDE), 1)])
    scale = master.points[grade_id] / sum(tick.value for tick in original.ticks)
    ticks = [
        Tick(words.text, tick.value * scale)
        for tick, words in zip(original.ticks, worded.ticks, strict=True)
    ]
    return Guide(worded.opening, ticks, digest(grade_id, scale, repr(original.ticks))[:16])


def _find(course: Course, master: Master, grade_id: str) -> Path | None:
    endings = [f"-{grade_id}.md"]
    if role_of(master.notebook.cells[master.written[grade_id]]) == "written":
        endings.append(".md")
    ours = material.ROOT / "notebooks" / master.lesson
    paths = [course.root / "guides" / f"{master.lesson}{ending}" for ending in endings]
    paths += [ours / f"guide{ending}" for ending in endings]
    return next((path for path in paths if path.is_file()), None)


def _translation(path: Path, language: str, original: Guide) -> Guide:
    beside = path.with_suffix(f".{language}.md")
    guide = read_guide(beside) if beside.is_file() else original
    if len(guide.ticks) != len(original.ticks):
        raise UserError(f"{beside} must list the same {len(original.ticks)} points as {path.name}.")
    return guide


def read_guide(path: Path) -> Guide:
    """The guide in a file. A point ends at the next point, an empty line or a heading."""
    points: list[tuple[float, list[str]]] = []
    remarks: list[str] = []
    paragraph = remarks  # Where a line goes that only continues the one before it.
    in_remark = False  # Whether a remark follows the last point. It may have a list of its own.
    for line in decode(path.read_bytes()).splitlines():
        is_item = _BULLET.match(line) or (points and _NUMBER.match(line))
        if point := _POINT.match(line):
            paragraph, in_remark = [point[2]], False
            points.append((float(point[1].replace(",", ".")), paragraph))
        elif is_item and not in_remark:
            raise UserError(f"In {path}, {line!r} must begin with its value, as in '- (1) Says'.")
        else:
            if not line.strip() or line.startswith("#"):
                paragraph = remarks
            paragraph.append(line)
            if points and paragraph is remarks and line.strip():
                in_remark = True
    ticks = [Tick(" ".join(" ".join(lines).split()), value) for value, lines in points]
    has_words = all(tick.text for tick in ticks)
    if len(ticks) > MOST_TICKS or not has_words or not any(tick.value for tick in ticks):
        raise UserError(
            f"{path} must list from 1 to {MOST_TICKS} points, each on a line like '- (1) Says'."
        )
    return Guide("\n".join(remarks).strip(), ticks)
