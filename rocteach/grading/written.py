"""Finding a written answer, wherever near its question the student typed it."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from nbformat import NotebookNode
from rapidfuzz import fuzz

from rocteach.building.stubs import text_stubs
from rocteach.grading.cells import Cell
from rocteach.grading.master import Master, lines_of
from rocteach.grading.statements import is_remark, parse_cell

_STUBS = [*text_stubs(), "# YOUR CODE HERE", "raise NotImplementedError()"]
_STUB = re.compile("|".join(map(re.escape, _STUBS)), re.I)
_ALIKE = 75  # Per cent. A cell this close to one of the lesson's is that cell, edited.
_SENTENCE = re.compile(r"\b(?!for |def |import |from )(?:[^\W\d_]+,? ){3}[^\W\d_]")


@dataclass(frozen=True)
class Written:
    text: str  # Empty if the student wrote nothing.
    note: str = ""
    doubt: str = ""


def find_written(cells: list[Cell], master: Master, grade_id: str) -> Written:
    position = master.written[grade_id]
    lesson = master.released.cells
    stub = lesson[position]
    homes = _homes(cells, master, position)
    inside = _joined(_typed_over(cells[index].source, stub) for index in homes)
    if stub.cell_type == "code":
        lost = "" if homes else f"the cell of {grade_id} is gone; look for it in the hand-in"
        return Written(inside, doubt=lost)

    question = _find(cells, lesson[position - 1])
    following = _find(cells, lesson[position + 1]) if position + 1 < len(lesson) else None
    landmarks = homes if question is None else [question]
    others = {grade_id: _homes(cells, master, at) for grade_id, at in master.written.items()}
    taken = {question, following, *(index for found in others.values() for index in found)}
    start = min(landmarks, default=len(cells))
    end = max([*homes, start if following is None else following])
    if following is None and position + 1 == len(lesson):
        end = len(cells)
    reworded = _is_reworded(cells, master)

    def new_text(first: int, last: int) -> list[str]:
        indices = (index for index in range(max(first, 0), min(last, len(cells))))
        return [_own_prose(cells[index], master) for index in indices if index not in taken]

    # A new cell just after the stub is part of the answer even when nothing marks the end.
    beside = _joined(new_text(start, max(end, max(homes, default=start) + 2)))
    if not inside and question is not None:
        added = _added(cells, question, lesson[position - 1], reworded)
        beside = _joined([added, beside])
    if not (inside or beside):
        further = new_text(start - 1 if landmarks else 0, len(cells))
        if reworded:  # Its own sections, which ours lacks, are not the student's.
            further = [text for text in further if landmarks and not text.startswith("#")]
        if following is not None:
            further.insert(0, _added(cells, following, lesson[position + 1], reworded))
        beside = _joined(further)
    if beside:
        note = f"{grade_id}: text was recovered from outside the answer's cell"
        return Written(_joined([inside, beside]), note)
    if not inside and not landmarks and reworded:
        return Written("", doubt=f"neither the question nor the cell of {grade_id} was found")
    if not inside and not reworded and _joined(new_text(0, start)):
        return Written("", f"{grade_id} is blank; the student wrote text earlier in the notebook")
    return Written(inside)


def _homes(cells: list[Cell], master: Master, position: int) -> list[int]:
    """The answer's cell and its copies, known by metadata or by the label that opens it."""
    stub = master.released.cells[position]
    label = lines_of(stub.source)[0].strip("*").casefold()
    if sum(master.released.cells[at].source == stub.source for at in master.written.values()) > 1:
        label = ""  # It does not tell one answer from another.
    return [
        index
        for index, cell in enumerate(cells)
        if cell.grade_id == stub.metadata.nbgrader.grade_id
        or cell.id == stub.get("id")
        or (label and not cell.grade_id and cell.source.lstrip("* \n").casefold().startswith(label))
    ]


def _find(cells: list[Cell], wanted: NotebookNode) -> int | None:
    """The cell that is `wanted`, though its metadata be gone or its text added to."""
    for index, cell in enumerate(cells):
        if cell.id == wanted.get("id"):
            return index
    likeness = [_likeness(cell.source, wanted.source) for cell in cells]
    return likeness.index(max(likeness)) if max(likeness, default=0) >= _ALIKE else None


def _likeness(text: str, original: str) -> float:
    if original.strip() and original.strip() in text:
        return 100
    return fuzz.ratio(text[: len(original)], original, score_cutoff=_ALIKE)


def _typed_over(text: str, stub: NotebookNode) -> str:
    """The text of the answer's cell without the stub, or "" if nothing else is there."""
    given = lines_of(_STUB.sub("", stub.source))
    if stub.cell_type == "code":
        return "" if set(lines_of(_STUB.sub("", text))) <= set(given) else text
    text = _STUB.sub("", text)
    for line in given:
        text = text.replace(line, "", 1)
    # The label may have lost its asterisks, or be that of an earlier release.
    is_label = _plain(text) in map(_plain, given) or re.fullmatch(r"\s*\*\*[^*]+:\*\*\s*", text)
    return "" if is_label or not _plain(text) else text.strip()


def _own_prose(cell: Cell, master: Master) -> str:
    """The text of a cell that the student added; in a code cell, only text that is not code."""
    if cell.grade_id or set(lines_of(cell.source)) <= master.lines:
        return ""
    if cell.is_code:
        statements = parse_cell(cell.source)
        is_prose = all(s.error or is_remark(s.node) or "print" in s.calls for s in statements)
        return cell.source if is_prose and _SENTENCE.search(cell.source) else ""
    for original in master.released.cells:
        if cell.id == original.get("id") or fuzz.ratio(cell.source, original.source) >= _ALIKE:
            return ""
    return cell.source


def _added(cells: list[Cell], index: int, original: NotebookNode, reworded: bool) -> str:
    """What was typed into one of the lesson's own cells."""
    text = _STUB.sub("", cells[index].source)
    if not reworded:
        given = lines_of(original.source)
        for line in original.source.splitlines():
            text = text.replace(line.strip(), "", 1)
        new = (line for line in text.splitlines() if _plain(line))
        return "\n".join(line for line in new if all(fuzz.ratio(line, g) < _ALIKE for g in given))
    # In another release the question's own words differ: count only paragraphs beyond its length.
    elsewhere = {line for at, c in enumerate(cells) if at != index for line in lines_of(c.source)}
    paragraphs = [p for p in _paragraphs(text) if not set(lines_of(p)) <= elsewhere]
    return _joined(paragraphs[len(_paragraphs(original.source)) :])


def _is_reworded(cells: list[Cell], master: Master) -> bool:
    """Whether the prose is that of another release: several cells differ from the master's."""
    prose = {cell.source.strip() for cell in master.released.cells if cell.cell_type != "code"}
    found = Counter(cell.source.strip() in prose for cell in cells if not cell.is_code)
    return min(found[False], len(prose) - found[True]) > 3


def _paragraphs(text: str) -> list[str]:
    return re.split(r"\n\s*\n", text.strip())


def _plain(text: str) -> str:
    return re.sub(r"[\W_]+", "", text).casefold()


def _joined(texts: Iterable[str]) -> str:
    return "\n\n".join(dict.fromkeys(text.strip() for text in texts if text.strip()))
