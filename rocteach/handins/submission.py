"""One hand-in, known by its content. None of its code runs here."""

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from rapidfuzz import fuzz

from rocteach.course.master import Master, lines_of
from rocteach.course.names import fold
from rocteach.course.notes import Note, note
from rocteach.course.outline import Block, blocks, needed
from rocteach.handins import choices, repairs
from rocteach.handins.cells import Cell, Unreadable, read_cells, read_json
from rocteach.handins.earlier import was_released
from rocteach.handins.written import WrittenAnswer, as_released, find_written, is_lesson_id

__all__ = ["Cell", "Submission", "Unreadable", "read_submission"]


@dataclass(frozen=True, eq=False)
class Submission:
    assignment: str  # The edition, such as stage1-pt.
    lesson: str
    language: str
    ids: tuple[str, ...]  # As typed in `student_id` or `team`.
    attempted: bool
    fingerprint: str  # Equal for two files that hold the same work.
    predictions: dict[str, str]  # The letter chosen, by the prediction's key.
    written: dict[str, str] = field(repr=False)  # The text of each written answer, by grade id.
    answers: dict[str, str] = field(repr=False)  # A digest of the work for each graded cell.
    cells: tuple[Cell, ...] = field(repr=False)
    notes: tuple[Note, ...] = ()
    doubts: tuple[Note, ...] = ()
    written_in: dict[str, tuple[int, ...]] = field(default_factory=dict)  # Positions in `cells`.
    shown_for: frozenset[tuple[str, str]] = frozenset()  # In a quiz: see `marking.shown_for`.
    is_script: bool = False  # Colab's Download .py, in which no written answer is looked for.

    @property
    def code(self) -> list[Block]:
        return _code(self.cells)

    def answer(self, name: str) -> list[Block]:
        """Every try at defining `name`, and the helpers that those name. Stubs are left out."""
        return _answer(name, self.code)

    def renamed(self, name: str, master: Master) -> list[str]:
        """Functions that no answer uses, in the place of `name` or with a name like it."""
        used = {n for asked in master.asked for block in self.answer(asked) for n in block.binds}
        stubbed = any(block.name == name for block in self.code)
        return [
            block.name
            for cell in self.cells
            if cell.own and cell.is_code
            for block in blocks(cell.source)
            if block.name and not block.is_stub and block.name not in {*master.asked, *used}
            if (cell.grade_id == name and not stubbed) or fuzz.ratio(block.name.lower(), name) >= 85
        ]

    def spells_out(self, name: str) -> bool:
        """Whether any cell, a text cell too, holds a function `name` that returns something."""
        function = re.compile(rf"^([ \t]*)def {name}\(.*(?:\n\1[ \t].*|\n(?=\n))*", re.MULTILINE)
        found = (match[0] for cell in self.cells for match in function.finditer(cell.source))
        return any(re.search(r"^[ \t]+return\b", text, re.MULTILINE) for text in found)


def read_submission(data: bytes, masters: Sequence[Master]) -> Submission:
    """What `data` is and holds. Raises `Unreadable` if it is no notebook of one of `masters`."""
    raw, about, notes = read_json(data)
    cells = read_cells(raw)
    master = _recognise(cells, about, masters)
    cells = _with_own(cells, master)
    code = _code(cells)
    doubts = [found for found in notes if found.code == "colab_script"]
    is_script = bool(doubts)
    written = {
        grade_id: WrittenAnswer("") if is_script else find_written(cells, master, grade_id)
        for grade_id in master.written
    }
    used = {name: _answer(name, code) for name in master.asked}
    notes = [] if is_script else [*notes, *repairs.on_cells(cells, master)]
    notes += [n for name in used for n in repairs.on_answer(cells, master, name, used[name])]
    notes += [answer.note for answer in written.values() if answer.note]
    doubts += [answer.doubt for answer in written.values() if answer.doubt]

    sources = [cell.source for cell in cells if cell.is_code]
    identities = choices.quiz_ids(sources) if master.is_quiz else choices.identities(code)
    if len(set(map(_comparable, identities))) > 1:
        doubts.append(note("ids_differ", ids=[" + ".join(ids) for ids in identities]))
    ids = identities[-1] if identities else ()
    predictions = choices.predictions(code)
    answers = {grade_id: _digest(answer.text.split()) for grade_id, answer in written.items()}
    for test in master.tests:
        texts = [block.text for name in master.names_of(test) for block in used.get(name, ())]
        if test.question:
            texts = choices.quiz_answers(sources, test.question)
        answers[test.grade_id] = _digest(list(dict.fromkeys(texts)))
    answers = {grade_id: answers.get(grade_id, _digest([])) for grade_id in master.points}
    work = sorted(set(answers.values()) - {_digest([])})
    submission = Submission(
        master.assignment,
        master.lesson,
        master.language,
        ids,
        attempted=bool(work),
        fingerprint=_digest([master.lesson, work, predictions, _comparable(ids)]),
        predictions=predictions,
        written={grade_id: answer.text for grade_id, answer in written.items()},
        answers=answers,
        cells=tuple(cells),
        notes=tuple(notes),
        doubts=tuple(doubts),
        written_in={grade_id: answer.cells for grade_id, answer in written.items()},
        shown_for=choices.quiz_shown(raw) if master.is_quiz else frozenset(),
        is_script=is_script,
    )
    astray = (submission.spells_out(n) or submission.renamed(n, master) for n in master.asked)
    return submission if work else replace(submission, attempted=any(astray))


def _code(cells: Sequence[Cell]) -> list[Block]:
    return [block for cell in cells if cell.is_code for block in blocks(cell.source)]


def _answer(name: str, code: Sequence[Block]) -> list[Block]:
    # `accuracy_at = accuracy_at(y, score, 0.5)` keeps a result. It is no try at the function.
    tries = [b for b in code if not b.is_stub and (b.name or name not in b.binds & b.uses)]
    return needed([name], tries)


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def _comparable(ids: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(sorted(set(map(fold, ids))))


def _with_own(cells: list[Cell], master: Master) -> list[Cell]:
    given = {tuple(cell.source.split()) for cell in master.released.cells}
    ids = {cell.get("id") for cell in master.released.cells}

    def is_own(cell: Cell) -> bool:
        if cell.role == "setup" or cell.grade_id == "setup":  # The master's has no archive.
            setup = next((c.source for c in master.released.cells if c.get("id") == "setup"), "")
            return cell.source.split()[-2:] != setup.split()[-2:] and not as_released(
                cell.source, cell
            )
        if was_released(cell.source):
            return False
        if tuple(cell.source.split()) in given or as_released(cell.source, cell):
            return False
        is_other_release = is_lesson_id(cell.id) and cell.id not in ids
        return bool(cell.role == "use" or not is_other_release)

    return [replace(cell, own=is_own(cell)) for cell in cells]


def _recognise(cells: list[Cell], about: dict[str, Any], masters: Sequence[Master]) -> Master:
    """The master that shares most with the notebook. Metadata, which may be stale, counts least."""
    lines = {line for cell in cells for line in lines_of(cell.source)}
    defined = {found[1] for line in lines if (found := re.match(r"(?:def )?(\w+) ?[(=]", line))}
    named = defined | {cell.grade_id.removeprefix("test_") for cell in cells}
    spoken = re.findall(r'set_language\("(\w+)"\)', "\n".join(lines))
    language = about.get("language") or "".join(spoken[:1])

    def shared(master: Master) -> tuple[int, bool, bool]:
        count = len(lines & master.lines) + 10 * len(named.intersection(master.exercises))
        count += 3 * (about.get("lesson") == master.lesson) + 3 * (language == master.language)
        return count, master.language == "en", master.assignment == master.lesson

    candidates = [
        master
        for master in masters
        if named.intersection(master.exercises) or len(lines & master.lines) > len(master.lines) / 2
    ]
    if not candidates:
        raise Unreadable(note("no_exercise"))
    return max(candidates, key=shared)
