"""The grade sheet with the marks in it, ready to upload."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rocteach.course.notes import Note, note
from rocteach.platforms.platform import Sheet
from rocteach.platforms.table import number


@dataclass(frozen=True)
class FilledSheet:
    data: bytes  # The file to upload.
    marks: dict[int, float]  # The marks in it, by row.
    row_notes: dict[int, list[Note]]  # For every student's row.
    notes: list[Note]  # About the whole sheet.
    held: dict[int, float | None]  # The number that each student's row had in the sheet as given.


def fill_sheet(
    sheet: Sheet,
    scores: Mapping[int, tuple[float, float]],
    earlier: Mapping[int, Sequence[float]],
) -> FilledSheet:
    """The sheet with a mark for each row that has a score and its maximum in `scores`.

    `earlier` holds every mark that a row was given before. It tells a mark of ours that has come
    back in a new export, and is now stale, from one that the instructor gave.
    """
    cells: dict[int, str] = {}
    marks: dict[int, float] = {}
    texts = {listed.row: sheet.table.cell(listed.row, sheet.column) for listed in sheet.students}
    row_notes: dict[int, list[Note]] = {row: [] for row in texts}
    for row, text in texts.items():
        ours, notes = earlier.get(row, ()), row_notes[row]
        foreign = not sheet.rules.is_unmarked(text) and number(text) not in ours
        if row in scores and row in sheet.closed:
            notes.append(sheet.closed[row])
        elif row in scores:
            marks[row] = _scaled(sheet, row, *scores[row], notes)
            cells[row] = f"{marks[row]:.2f}".replace(".", sheet.decimal_mark)
            if foreign and number(text) != marks[row]:
                notes.append(note("mark_replaced", held=text))
        elif foreign:
            notes.append(note("mark_left", held=text))
        elif number(text) is not None and sheet.rules.blank_erases:
            cells[row] = ""
            notes.append(note("mark_erased", held=text))
        elif ours and sheet.rules.takes_uploads:
            notes.append(note("mark_withdrawn", mark=number(text) or ours[-1]))
    held = {row: number(text) for row, text in texts.items()}
    summary = _summary(sheet, scores, marks, row_notes)
    changed = sum(mark != held[row] for row, mark in marks.items())
    summary += sheet.rules.advice(sheet, changed)
    return FilledSheet(sheet.rules.upload(sheet, cells), marks, row_notes, summary, held)


def _scaled(sheet: Sheet, row: int, score: float, max_score: float, notes: list[Note]) -> float:
    maximum = sheet.maximum.get(row, max_score)
    if score > max_score and not sheet.rules.takes_extra_credit:
        notes.append(note("mark_capped"))
        return maximum
    return round(score / max_score * maximum if max_score else 0, 2)


def _summary(
    sheet: Sheet,
    scores: Mapping[int, tuple[float, float]],
    marks: Mapping[int, float],
    row_notes: Mapping[int, list[Note]],
) -> list[Note]:
    maxima = {*sheet.maximum.values()} or {max_score for _, max_score in scores.values()}
    total = len(sheet.students)
    summary = [note("sheet_filled", column=sheet.title, filled=len(marks), total=total)]
    if marks:
        summary.append(note("sheet_out_of", maximum=sorted(maxima)))
    if total > len(scores):
        summary.append(note("sheet_ungraded", count=total - len(scores)))
    counts = Counter(
        each.code
        for row, notes in row_notes.items()
        for each in notes
        if each.code == "mark_replaced" or each is sheet.closed.get(row)
    )
    return summary + [note(f"count_{code}", count=count) for code, count in counts.items()]
