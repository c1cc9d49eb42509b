"""The notebook that formgrader shows: what the student handed in, made inert, with the grades."""

import html
import re
from collections.abc import Sequence
from typing import Any

from nbformat import NotebookNode

from rocteach.course.grades import Grade
from rocteach.course.master import Master, grade_id_of
from rocteach.handins.cells import Cell, inside, listed, output_text, picture_in, read_json
from rocteach.handins.submission import Submission

_LONGEST = 20_000  # Characters of one cell, or of its outputs, that are shown.
_MOST_OUTPUTS = 50
_MOST_PICTURES = 10 * 2**20  # Characters in one notebook.
_COLOURS = re.compile(r"\x1b\[[\d;]*[a-zA-Z]")
_LEFT_OUT = "[A picture is left out here. See the file in submitted/.]"

Json = dict[str, Any]


def graded_notebook(
    master: Master, submission: Submission, data: bytes, grades: Sequence[Grade]
) -> Json:
    """Each of the master's nbgrader cells is there once, with the master's metadata."""
    raw = read_json(data)[0]
    view = _View(master)
    shown = [view.cell(cell, saved) for cell, saved in zip(submission.cells, raw, strict=True)]
    placed = [((at, 0), cell) for at, cell in enumerate(shown)]
    by_id, taken, previous = {grade.grade_id: grade for grade in grades}, set[int](), -1
    for original in master.released.cells:
        grade_id = grade_id_of(original)
        at = _find(original, submission, taken)
        if at is not None:
            taken.add(previous := at)
        if not grade_id:
            continue
        if at is None:
            placed.append(((previous, 1), cell := _copy(original)))
        else:
            cell = shown[at]
        cell["metadata"] = dict(original.metadata)
        if grade_id in master.written:
            # The marker reads all of the answer beside the box for its points.
            parts = [submission.cells[i] for i in submission.written_in.get(grade_id, ())]
            text = submission.written.get(grade_id, "")
            is_code = original.cell_type == "code"
            cell["source"] = _capped(text) if is_code else view.text(text, parts)
        elif "outputs" in cell and (grade := by_id.get(grade_id)):
            cell["outputs"] = [*cell["outputs"], _stream(_summary(grade))]
    cells = [cell for _, cell in sorted(placed, key=lambda pair: pair[0])]
    return {
        "cells": [{**cell, "id": f"cell-{at}"} for at, cell in enumerate(cells)],
        "metadata": dict(master.released.metadata),
        "nbformat": 4,
        "nbformat_minor": 5,
    }


class _View:
    """Only the master's own text is rendered. Of outputs, only plain text and pictures are kept."""

    def __init__(self, master: Master) -> None:
        self._prose = {c.source for c in master.released.cells if c.cell_type == "markdown"}
        self._room = _MOST_PICTURES

    def cell(self, cell: Cell, saved: Any) -> Json:
        if not cell.is_code:
            text = cell.source if cell.source in self._prose else self.text(cell.source, [cell])
            return {"cell_type": "markdown", "metadata": {}, "source": text}
        return {
            "cell_type": "code",
            "execution_count": None,
            "metadata": {},
            "source": _capped(cell.source),
            "outputs": self._outputs(listed(inside(saved, "outputs"))),
        }

    def text(self, text: str, cells: list[Cell]) -> str:
        """Markdown that shows `text` letter for letter, and below it the pictures of `cells`."""
        escaped = html.escape(_capped(text), quote=False).replace("\n", "&#10;")
        escaped = escaped.replace("$", "&#36;").replace("\\", "&#92;")
        look = "white-space:pre-wrap;word-break:normal;font:inherit;margin:0"
        pictures = [
            f'<img alt="The student\'s picture" src="{found}">' if self._fits(found) else _LEFT_OUT
            for cell in cells
            for _address, found in cell.pictures
        ]
        return "\n\n".join([f'<pre style="{look}">{escaped}</pre>', *pictures])

    def _outputs(self, saved: list[Any]) -> list[Json]:
        outputs, room = [], _LONGEST
        for output in saved[:_MOST_OUTPUTS]:
            if found := picture_in(inside(output, "data")):
                shown = {"output_type": "display_data", "metadata": {}, "data": dict([found])}
                outputs.append(shown if self._fits(found[1]) else _stream(_LEFT_OUT))
            elif room > 0 and (text := output_text(output)):
                outputs.append(_stream(_COLOURS.sub("", _capped(text, room))))
                room -= len(text)
        if len(saved) > _MOST_OUTPUTS:
            outputs.append(_stream("[...]"))
        return outputs

    def _fits(self, encoded: str) -> bool:
        if len(encoded) > self._room:
            return False
        self._room -= len(encoded)
        return True


def _find(original: NotebookNode, submission: Submission, taken: set[int]) -> int | None:
    """The position of the student's cell that stands for one of the master's."""
    grade_id = grade_id_of(original)
    free = [
        (at, cell)
        for at, cell in enumerate(submission.cells)
        if at not in taken and cell.is_code == (original.cell_type == "code")
    ]
    written = submission.written_in.get(grade_id, ())
    for matches in (
        lambda at, cell: grade_id and cell.grade_id == grade_id,
        lambda at, cell: cell.id == original.get("id") or cell.source == original.source,
        lambda at, cell: at in written and not cell.grade_id,
        lambda at, cell: grade_id and not cell.grade_id and f"def {grade_id}(" in cell.source,
    ):
        if found := [at for at, cell in free if matches(at, cell)]:
            return found[0]
    return None


def _copy(original: NotebookNode) -> Json:
    return {**original, **({"outputs": []} if original.cell_type == "code" else {})}


def _summary(grade: Grade) -> str:
    score = f"Autograder: {grade.auto_score or 0:g} / {grade.max_score:g}"
    return "\n".join([score, *grade.explanation]).replace("`", "")


def _stream(text: str) -> Json:
    return {"output_type": "stream", "name": "stdout", "text": text.rstrip("\n") + "\n"}


def _capped(text: str, most: int = _LONGEST) -> str:
    return text if len(text) <= most else f"{text[:most]}\n[...]"
