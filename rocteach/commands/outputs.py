"""Writing what a run gives out, and working out what has changed since the last one."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from rocteach import platforms
from rocteach.course import storage
from rocteach.course.folder import Course
from rocteach.course.notes import note
from rocteach.course.record import Record, content_of
from rocteach.course.students import Enrolment
from rocteach.grading.grader import LessonGrader
from rocteach.grading.results import ChangedMark, ClassResults, Status
from rocteach.reports.feedback import feedback_notebook, feedback_page
from rocteach.reports.marks import write_marks
from rocteach.reports.totals import set_totals_aside


@dataclass(frozen=True)
class OutputOptions:
    """How much a run writes. A command writes everything; the desk, which runs often, less."""

    # Without this, no mark counts as given for upload, and the old sheet and zip are removed.
    for_upload: bool = True
    # What each feedback page on the disk was made from, as far as that is known.
    pages: dict[Path, object] = field(default_factory=dict)


def feedback_zip(course: Course, lesson: str) -> Path:
    return course.root / "marks" / f"{lesson}-feedback.zip"


def write_outputs(
    grader: LessonGrader,
    sheet: platforms.Sheet | None,
    results: ClassResults,
    new_sheet: bool,
    outputs: OutputOptions,
) -> dict[str, Path]:
    """Write the sheet, the feedback and the marks, and return where they are."""
    lesson, for_upload = results.master.lesson, outputs.for_upload
    places = {"Feedback": results.course.folder("feedback")}
    zipped = feedback_zip(results.course, lesson)
    # The name says whether it can be uploaded, and only one of the two ever exists.
    final, early = (zipped.with_name(f"{lesson}-sheet{end}.csv") for end in ("", "-provisional"))
    if not for_upload:
        for path in (final, early, zipped):
            storage.remove(path)
    if results.digest != grader.lesson.totalled and set_totals_aside(results.course):
        results.notes.append(note("totals_outdated"))
    given = {r.student.enrolment: r.score for r in results.having(Status.GRADED)}
    if sheet:
        data, given = _fill(sheet, results, grader.store.record, new_sheet, for_upload)
        if results.pending:
            results.notes.append(note("provisional"))
    _compare_with_last_run(grader.lesson.enrolments, results, given, for_upload)
    if sheet and for_upload:
        places["Sheet"], outdated = (early, final) if results.pending else (final, early)
        storage.remove(outdated)
        storage.write(places["Sheet"], data)
        # Given back as the sheet, it knows no more of who was late than the one it was made from.
        known = grader.lesson.sheet_files
        known.setdefault(content_of(data), known.get(grader.lesson.sheet or "", []))
    pages = _write_feedback(grader, results, outputs)
    if for_upload:
        places["Feedback zip"] = zipped
        results.notes += platforms.write_feedback_zip(zipped, lesson, pages, sheet)
    return write_marks(results) | places


def _fill(
    sheet: platforms.Sheet, results: ClassResults, record: Record, new_sheet: bool, for_upload: bool
) -> tuple[bytes, dict[Enrolment, float | None]]:
    """The sheet to upload, and the mark that it gives each student."""
    rows = {listed.row: result for result in results.results for listed in result.student.listed}
    scores = {
        row: (result.score or 0, result.max_score)
        for row, result in rows.items()
        if result.status == Status.GRADED
    }
    enrolments = {row: result.student.enrolment for row, result in rows.items()}
    ours: dict[str, list[float]] = defaultdict(list)
    # A plain list that we filled for one lesson may be given for the next, with its marks.
    is_reused = not sheet.rules.takes_uploads and sheet.title != results.master.lesson
    for name, lesson in record.lessons.items():
        for enrolment in lesson.enrolments if is_reused or name == results.master.lesson else ():
            ours[enrolment.key] += enrolment.uploads
    filled = platforms.fill_sheet(
        sheet, scores, {row: ours[e.key] for row, e in enrolments.items()}
    )
    results.notes += filled.notes
    for row, enrolment in enrolments.items():
        rows[row].notes += filled.row_notes[row]
        erased = any(told.code == "mark_erased" for told in filled.row_notes[row])
        if row in filled.marks:
            if for_upload and filled.marks[row] not in enrolment.uploads:
                enrolment.uploads.append(filled.marks[row])
        elif (erased and for_upload) or (new_sheet and filled.held[row] not in enrolment.uploads):
            enrolment.uploaded = None
    return filled.data, {enrolments[row]: mark for row, mark in filled.marks.items()}


def _compare_with_last_run(
    enrolments: list[Enrolment],
    results: ClassResults,
    given: dict[Enrolment, float | None],
    for_upload: bool,
) -> None:
    """List the changed marks, and those given for upload that no longer stand."""
    present = {result.student.enrolment: result for result in results.results}
    is_regrade = any(enrolment.reported is not None for enrolment in enrolments)
    for enrolment in sorted(enrolments, key=lambda enrolment: enrolment.label.casefold()):
        result, label = present.get(enrolment), enrolment.label
        score = result.score if result else None
        was_just_marked = result and result.student.file_code in results.marked_now
        if is_regrade and _rounded(enrolment.reported) != _rounded(score) and not was_just_marked:
            name = "" if results.blind else next(iter(enrolment.identity.names), "")
            results.changes.append(ChangedMark(label, name, enrolment.reported, score))
        if enrolment not in given and enrolment.uploaded is not None:
            results.take_back[label] = enrolment.uploaded
        # A student who is no longer in the class is told of once. The others, until it is mended.
        if for_upload:
            enrolment.uploaded = given.get(enrolment, enrolment.uploaded if result else None)
        enrolment.reported = score


def _rounded(score: float | None) -> float | None:
    return score and round(score, 4)


def _write_feedback(
    grader: LessonGrader, results: ClassResults, outputs: OutputOptions
) -> list[platforms.Feedback]:
    """Write the pages, and return those to upload. Work that may be another student's has none."""
    scored = [result for result in results.results if result.grades]
    # A platform gives a group one file, so partners with one mark must have the very same page.
    teams = defaultdict(list)
    for result in scored:
        if not result.is_contested:
            teams[result.student.file_code, result.score].append(result.student)
    to_upload = []
    for result in grader.track(scored, len(scored), "Feedback"):
        path = results.course.path("feedback", result.student.key, result.master.assignment)
        if result.is_contested:
            storage.remove(path)
            continue
        team = teams[result.student.file_code, result.score]
        names = [] if results.blind else [(student.name, student.label) for student in team]
        made_from = result.master, result.submission, result.grades, result.penalty, names
        if not outputs.for_upload and outputs.pages.get(path) == made_from and path.exists():
            continue
        page = feedback_page(result, results.blind, team)
        storage.write(path, page)
        outputs.pages[path] = made_from
        if outputs.for_upload and result.status == Status.GRADED:
            notebook = partial(feedback_notebook, result, results.blind, team)
            to_upload.append(platforms.Feedback(result.student, page, notebook))
    return to_upload
