"""`rocteach grade`: from a download to marks, feedback and a report."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from rich.console import Console

from rocteach import platforms
from rocteach.commands.outputs import OutputOptions, write_outputs
from rocteach.commands.progress import tracker
from rocteach.course.folder import Course
from rocteach.course.notes import note
from rocteach.course.record import Store
from rocteach.course.students import Student
from rocteach.errors import UserError
from rocteach.grading.autograder import Autograder
from rocteach.grading.grader import LessonGrader, evidence_of_term
from rocteach.grading.manual import Overruling
from rocteach.grading.marks_file import MarksFile, read_marks_file
from rocteach.grading.migration import open_store
from rocteach.grading.page_marks import compare_ticks
from rocteach.grading.results import ClassResults
from rocteach.handins.classes import Class
from rocteach.handins.downloads import read_download, refuse_another_sheet, take_download
from rocteach.handins.rulings import named_student, reopen, take_ruling
from rocteach.reports import terminal
from rocteach.running.consent import give_consent


@dataclass(frozen=True)
class Options:
    """The command's options, under the same names."""

    sheet: Path | None = None
    column: str | None = None
    give: Sequence[str] = ()
    accept: Sequence[str] = ()
    marks: Sequence[Path] = ()
    late_penalty: float | None = None
    excuse: Sequence[str] = ()
    reopen: Sequence[str] = ()
    no_sandbox: bool = False


def grade(
    assignment: str,
    handins: Path | None,
    course: Path,
    options: Options = Options(),  # noqa: B008
    console: Console | None = None,
    trusted: bool = False,
) -> ClassResults:
    """Grade every edition of `assignment`'s lesson, write the files in marks/, and sum up.

    `trusted` is for hand-ins that we made up ourselves, which need no sandbox.
    """
    opened, console = Course.open(course), console or Console()
    _refuse_the_clone(opened)
    lesson = opened.master(assignment).lesson
    marks = [read_marks_file(path, lesson) for path in options.marks]
    with open_store(opened) as store, Autograder(opened, trusted=trusted) as autograder:
        grader = LessonGrader(opened, assignment, store, autograder, tracker(console))
        if options.no_sandbox:
            give_consent(opened.root)
            if not (handins or grader.lesson.files):  # As someone does who uses only nbgrader.
                terminal.say(console, "Remembered for this course on this machine.")
                return ClassResults(opened, grader.master, [], [])
        with graded(grader, handins, options, marks) as (results, places):
            terminal.tell(console, results, places)
    return results


@contextmanager
def graded(
    grader: LessonGrader,
    handins: Path | None,
    options: Options,
    marks: Sequence[MarksFile] = (),
    overrulings: Sequence[Overruling] = (),
    outputs: OutputOptions | None = None,
) -> Iterator[tuple[ClassResults, dict[str, Path]]]:
    """Take in what is new, grade, and write the outputs. Gives the results and the outputs' paths.

    The caller tells the instructor. If it is stopped first, the next run has the same news.
    """
    store, master, last_sheet = grader.store, grader.master, grader.lesson.sheet
    try:
        class_, accepted = take_in(grader, handins, options)
        results = grader.grade(class_, accepted, marks, overrulings)
    except UserError:
        Store(grader.course.root).discard_unused()
        raise
    if marks:
        results.warnings += compare_ticks(results)
    if class_.evidence.sheet and not options.sheet:
        results.notes.append(note("remembered_sheet"))
    if master.assignment != master.lesson:
        results.notes.append(note("edition", assignment=master.assignment, lesson=master.lesson))
    new_sheet = grader.lesson.sheet != last_sheet
    yield (
        results,
        write_outputs(
            grader, class_.evidence.sheet, results, new_sheet, outputs or OutputOptions()
        ),
    )
    store.save()
    store.discard_unused()
    grader.cache.discard_unless(store.has)


def take_in(
    grader: LessonGrader, handins: Path | None, options: Options
) -> tuple[Class, list[Student]]:
    """The class, and those whose marks are accepted. The record is changed, and not yet saved."""
    store, lesson, name = grader.store, grader.lesson, grader.master.lesson
    if not (handins or lesson.files):
        raise UserError(
            f"No hand-ins of {name} have been graded yet. Give the download: "
            f"rocteach grade {name} DOWNLOAD"
        )
    if options.late_penalty is not None:
        if not 0 <= options.late_penalty <= 100:
            raise UserError("--late-penalty is a percentage, from 0 to 100.")
        lesson.late_penalty = options.late_penalty
    if options.column and not (options.sheet or lesson.sheet):
        raise UserError("--column names a column of the sheet. Give the sheet with --sheet.")
    if options.sheet:
        lesson.sheet, lesson.column = store.keep(_read_sheet_file(options.sheet)), None
    lesson.column = options.column or lesson.column

    lesson.runs += 1
    grader.read_again()
    files = lesson.current_files
    if handins:
        reading = read_download(handins, grader.course, name, grader.submissions)
        new = list(grader.track(reading, None, "Reading"))
        take_download(new, handins, grader.course, evidence_of_term(grader.course, store)[name])
        # The sheet is as old as the download, so it may not know a sender's later files.
        origins = {file.origin for file in new}
        files = [*new, *(file for file in files if file.origin not in origins)]
    if lesson.sheet and options.sheet:
        evidence = evidence_of_term(grader.course, store)[name]
        refuse_another_sheet(new if handins else files, evidence, store.record)
        lesson.sheet_files.setdefault(lesson.sheet, [file.code for file in files])

    class_ = grader.find_class()
    for label in options.reopen:
        reopen(named_student("--reopen", label, class_.students), class_)
    for ruling in options.give:
        take_ruling(ruling, class_, with_download=bool(handins))
    if options.reopen or options.give:
        grader.read_again()
        class_ = grader.find_class()
    for label in options.excuse:
        named_student("--excuse", label, class_.students).enrolment.excused = True
    accepted = [named_student("--accept", label, class_.students) for label in options.accept]
    for student in accepted:
        if student.is_placeholder:
            raise UserError(f"--accept {student.label}: name the partner with --give.")
    # A command that is repeated with a new download accepts nothing that has only now come.
    with_new_work = [s for s in accepted if s.file and s.file.first_run == lesson.runs]
    return class_, [s for s in accepted if not (s in with_new_work and s.enrolment.acceptance)]


def is_unused_clone(root: Path) -> bool:
    """The project's own folder looks like a course, but its masters are the public ones."""
    is_clone = all((root / name).is_dir() for name in ("notebooks", "rocedu", "rocteach"))
    return is_clone and not any((root / name).exists() for name in ("course.toml", "marks"))


def _refuse_the_clone(course: Course) -> None:
    if is_unused_clone(course.root):
        raise UserError(
            f"{course.root} is the project's own folder, not your course. Did you mean to add "
            "--course with the folder that `rocteach init` made? To keep your course here, run "
            "`rocteach init .` first. Nothing was changed."
        )


def _read_sheet_file(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            data = stream.read(platforms.MAX_SHEET + 1)
    except OSError as error:
        raise UserError(f"Cannot read the sheet {path}: {error.strerror}.") from error
    if len(data) > platforms.MAX_SHEET:
        limit = platforms.MAX_SHEET // 10**6
        raise UserError(f"{path} is over the limit of {limit} MB for a sheet.")
    return data
