"""Finding a written answer, wherever near its question the student typed it.

An answer is blank only if the student added nothing at the question. Whatever they did add there,
code included, goes to the marker.

A mark by hand is tied to the text, so the text must stay the same when the master is reworded.
The hand-in's own ids and checksums therefore say which words are the lesson's. The master is asked
only where those are gone.
"""

import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from nbformat import NotebookNode
from rapidfuzz import fuzz

from rocteach.building.stubs import text_stubs
from rocteach.course.master import Master, grade_id_of, lines_of, role_of
from rocteach.course.notes import Note, note
from rocteach.course.outline import blocks
from rocteach.handins.cells import Cell
from rocteach.handins.earlier import was_released

# The labels and stubs of format 1 come first: notebooks that were released with them stay in use.
_LABEL = re.compile(r"[*\s]*(?:your answer|a sua resposta):(?:\*\*)?", re.IGNORECASE)
_STUBS = list(dict.fromkeys(["YOUR ANSWER HERE", "SUA RESPOSTA AQUI", *sorted(text_stubs())]))
_STUB = re.compile("|".join(map(re.escape, _STUBS)), re.IGNORECASE)
_ANY_LABEL = re.compile(r"\s*\*\*[^*\n]+:\*\*[ \t]*(?:\n|\Z)")
_LESSON_ID = re.compile(r"[0-9a-f]{10}|(?:ask|predict)-\w+")
_SENTENCE = re.compile(r"\b(?!for |def |import |from )(?:[^\W\d_]+,? ){3}[^\W\d_]")
_TOKEN = re.compile(r"\w+|\S")
_ALIKE = 75  # Per cent. A cell this close to one of the lesson's is that cell, edited.
_LONGEST_LABEL = 2000


@dataclass(frozen=True)
class WrittenAnswer:
    text: str  # Empty if the student wrote nothing.
    cells: tuple[int, ...] = ()  # The positions of the cells that hold it.
    note: Note | None = None
    doubt: Note | None = None


def find_written(cells: Sequence[Cell], master: Master, grade_id: str) -> WrittenAnswer:
    """The answer to one question: its own cell's text, with what was added around that cell."""
    position = master.written[grade_id]
    stub, asked = master.released.cells[position], master.released.cells[position - 1]
    homes = _homes(cells, master, stub)
    texts = {index: _typed_over(cells[index], stub) for index in homes}
    wants_code = stub.cell_type == "code"
    if wants_code and (any(texts.values()) or not homes):
        return _written(texts, doubt=None if homes else note("written_lost", cell=grade_id))

    question = _question(cells, master, asked, homes)
    landmarks = [*homes, *([] if question is None else [question])]
    others = (master.released.cells[at] for at in master.written.values())
    taken = {question, *(index for other in others for index in _homes(cells, master, other))}
    has_ids = any(_LESSON_ID.fullmatch(cell.id) for cell in cells)

    def is_new(index: int) -> bool:
        return index not in taken and not _is_lessons(cells[index], master, has_ids)

    def new_text(indices: Iterable[int]) -> dict[int, str]:
        return {i: _as_markdown(cells[i]) for i in indices if is_new(i) and _has_prose(cells[i])}

    def next_of_lesson(after: int) -> int:
        return next((i for i in range(after + 1, len(cells)) if not is_new(i)), len(cells))

    # The answer runs from the question to the lesson's next cell, past the advice on how to type.
    start = min(landmarks, default=len(cells))
    end = next_of_lesson(max(landmarks, default=len(cells)))
    neighbours = {} if question is None else {question: asked}
    if end < len(cells) and position + 1 < len(master.released.cells):
        neighbours[end] = following = master.released.cells[position + 1]
        if role_of(following) == "instructions" and not _is_section(cells[end]):
            end = next_of_lesson(end)
    beside = {
        index: cells[index].source if wants_code else _as_markdown(cells[index])
        for index in range(start, end)
        if is_new(index) and cells[index].source.strip()
    }
    if not any(texts.values()):
        typed_in = {i: _added(cells[i], original) for i, original in neighbours.items()}
        beside = {index: text for index, text in typed_in.items() if text} | beside
        # Sums at the question may have their sentences further down.
        if landmarks and not wants_code and not any(_has_prose(cells[i]) for i in beside):
            beside |= new_text(range(max(start - 1, 0), len(cells)))
    if beside:
        return _written(texts | beside, remark=note("written_recovered", cell=grade_id))
    if any(texts.values()):
        return _written(texts)
    elsewhere = new_text(range(start))
    if not landmarks and elsewhere:
        return WrittenAnswer("", doubt=note("written_lost", cell=grade_id))
    return WrittenAnswer(
        "", note=note("written_elsewhere", cell=grade_id) if elsewhere and has_ids else None
    )


def is_lesson_id(cell_id: str) -> bool:
    """Whether this is an id of the form that our releases have, and no editor makes."""
    return bool(_LESSON_ID.fullmatch(cell_id))


def as_released(source: str, cell: Cell) -> bool:
    """Whether the cell's own checksum says that it was released with `source`."""
    checksum, rest = cell.checksum
    return hashlib.md5((source + rest).encode(), usedforsecurity=False).hexdigest() == checksum


def _written(
    texts: dict[int, str], remark: Note | None = None, doubt: Note | None = None
) -> WrittenAnswer:
    kept = {index: text.strip() for index, text in texts.items() if text.strip()}
    return WrittenAnswer("\n\n".join(dict.fromkeys(kept.values())), tuple(kept), remark, doubt)


def _homes(cells: Sequence[Cell], master: Master, stub: NotebookNode) -> list[int]:
    """The answer's cell and its copies, known by metadata or by the label that opens it."""
    label = _letters(_STUB.sub("", stub.source))
    alike = [
        at for at in master.written.values() if master.released.cells[at].source == stub.source
    ]

    def is_labelled(cell: Cell) -> bool:
        known = len(master.written) == 1 and (
            _LABEL.match(cell.source) or _STUB.search(cell.source)
        )
        own = label and len(alike) == 1 and _letters(cell.source[:_LONGEST_LABEL]).startswith(label)
        return bool(known or own) and not (cell.grade_id or cell.role or is_lesson_id(cell.id))

    return [
        index
        for index, cell in enumerate(cells)
        if cell.grade_id == grade_id_of(stub) or cell.id == stub.get("id") or is_labelled(cell)
    ]


def _question(
    cells: Sequence[Cell], master: Master, asked: NotebookNode, homes: list[int]
) -> int | None:
    """The cell that asks the question, though its metadata be gone or its text added to."""
    by_role = [index for index, cell in enumerate(cells) if cell.role == "question"]
    if by_role and len(master.written) == 1:
        return by_role[0]
    for index, cell in enumerate(cells):
        if cell.id == asked.get("id"):
            return index
    for index, cell in enumerate(cells):
        if (
            not cell.is_code
            and fuzz.ratio(cell.source[: len(asked.source)], asked.source) >= _ALIKE
        ):
            return index
    headed = (i for i in range(min(homes, default=0)) if _is_section(cells[i]))
    return max(headed, default=None)


def _typed_over(cell: Cell, stub: NotebookNode) -> str:
    """The text of the answer's cell without its label and stub, or "" if nothing else is there."""
    given = lines_of(_STUB.sub("", stub.source))
    if stub.cell_type == "code":
        untouched = as_released(cell.source, cell) or set(lines_of(cell.source)) <= set(given)
        return "" if untouched else cell.source
    text = _STUB.sub("", cell.source[_label_length(cell, given) :])
    is_blank = not text.strip("*_ \t\n\xa0") or _letters(text) in map(_letters, given)
    return "" if is_blank or _LABEL.fullmatch(text.strip()) else text


def _label_length(cell: Cell, given: list[str]) -> int:
    source = cell.source
    if cell.checksum[0]:
        for word in re.finditer(r"\*\*|\S(?!\S)", source[:_LONGEST_LABEL]):
            label = source[: word.end()]
            if any(as_released(label + gap + s, cell) for gap in ("\n\n", "\n") for s in _STUBS):
                return len(label)
    known = _LABEL.match(source)
    if known and known[0].count("*") == 4:
        return known.end()
    if given and source.startswith(given[0]):
        return len(given[0])
    other = _ANY_LABEL.match(source)
    return other.end() if other and not cell.checksum[0] else 0


def _is_lessons(cell: Cell, master: Master, has_ids: bool) -> bool:
    if cell.grade_id or cell.role or is_lesson_id(cell.id) or was_released(cell.source):
        return True
    if cell.source.strip() and set(lines_of(cell.source)) <= master.lines:
        return True
    return not has_ids and (
        _is_section(cell)
        or any(fuzz.ratio(cell.source, other.source) >= _ALIKE for other in master.released.cells)
    )


def _is_section(cell: Cell) -> bool:
    return not cell.is_code and cell.source.startswith("## ")


def _has_prose(cell: Cell) -> bool:
    """Whether this is a text cell, or a code cell that holds a sentence and defines no function."""
    if not cell.is_code:
        return bool(cell.source.strip())
    return bool(_SENTENCE.search(cell.source)) and not any(b.name for b in blocks(cell.source))


def _as_markdown(cell: Cell) -> str:
    """The cell's text. Code is fenced, unless it is all sentences: bare, quoted or in comments."""
    if not cell.is_code:
        return cell.source.strip()
    if _has_prose(cell) and all(
        block.text.startswith(("print", '"', "'"))
        or _SENTENCE.match(block.text)
        or (not block.binds and _SENTENCE.search(block.text))
        for block in blocks(cell.source)
    ):
        return cell.source
    fence = "```" + max(re.findall("`*", cell.source), key=len)
    return f"{fence}python\n{cell.source.strip()}\n{fence}"


def _added(cell: Cell, original: NotebookNode) -> str:
    """What was typed into one of the lesson's own cells, if that can be told from its rewording."""
    text, given = _STUB.sub("", cell.source), lines_of(original.source)
    # Under another id it is another release's cell, which may have had a paragraph more.
    if cell.id in ("", original.get("id")) and not cell.is_code:
        if cell.id and fuzz.partial_ratio(text[:_LONGEST_LABEL], original.source) < _ALIKE:
            return text.strip()
        if inserted := _inserted(text, original.source):
            return inserted
    lines = cell.source.splitlines()
    ends = [i for i, line in enumerate(lines) if given and fuzz.ratio(line, given[-1]) >= _ALIKE]
    return "\n".join(lines[ends[-1] + 1 :]).strip() if ends else ""


def _inserted(text: str, original: str) -> str:
    """What `text` has beyond `original`, provided that it still has all of `original`."""
    tokens = list(_TOKEN.finditer(text))
    before, after = _TOKEN.findall(_STUB.sub("", original)), [token[0] for token in tokens]
    changes = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    if any(kind in ("delete", "replace") for kind, *_ in changes):
        return ""
    return "\n".join(
        text[tokens[first].start() : tokens[last - 1].end()]
        for kind, _, _, first, last in changes
        if kind == "insert"
    )


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text).casefold()
