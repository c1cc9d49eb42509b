"""`rocteach mark`, `totals` and `join`, which work on the hand-ins that the course already has."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from rich.console import Console

from rocteach.commands.progress import tracker
from rocteach.course.folder import Course
from rocteach.course.record import Store
from rocteach.course.settings import load_settings
from rocteach.errors import UserError
from rocteach.grading.autograder import Autograder
from rocteach.grading.cache import Track, untracked
from rocteach.grading.gradebook import written_lessons
from rocteach.grading.grader import LessonGrader, classes_of_term
from rocteach.grading.migration import open_store
from rocteach.grading.results import ClassResults
from rocteach.handins.downloads import Submissions
from rocteach.handins.joining import join_people, undo_join
from rocteach.reports import terminal
from rocteach.reports.marking import write_pages
from rocteach.reports.totals import Totals, add_up, set_totals_aside, weights_of, write_totals


def mark(assignment: str, course: Path, split: int | None = None) -> list[Path]:
    """Write the lesson's marking page, or one for each of `split` markers."""
    opened, console = Course.open(course), Console()
    lesson = opened.master(assignment).lesson
    with open_store(opened) as store, Autograder(opened) as autograder:
        if not store.lesson(lesson).files:
            raise UserError(f"Grade {lesson} first: rocteach grade {lesson} DOWNLOAD")
        grader = LessonGrader(opened, assignment, store, autograder, tracker(console))
        grader.read_again()
        results = grader.grade(grader.find_class())
        paths = write_pages(results, split)
    terminal.warn(console, results)
    for path in paths:
        terminal.say(console, str(path), "Marking page  ")
    terminal.say(
        console,
        "Open it in a browser. When you have finished, download the marks and run "
        f"`rocteach grade {lesson} --marks FILE`.",
    )
    return paths


def totals(course: Path, weights: Sequence[str] = (), missing_as_zero: bool = False) -> Path:
    """Write marks/totals.csv, from the gradebook as it is now."""
    opened, console = Course.open(course), Console()
    given = _weights(weights)
    with open_store(opened) as store:
        added = term_totals(opened, store, given, missing_as_zero, tracker(console))
        path = save_totals(opened, store, added)
    for results in added.lessons.values():
        terminal.warn(console, results)
    terminal.tell_totals(console, added, path)
    return path


def term_totals(
    course: Course,
    store: Store,
    weights: Mapping[str, float],
    missing_as_zero: bool,
    track: Track = untracked,
    submissions: Submissions | None = None,
) -> Totals:
    """Grade every lesson as it stands, on one roster, and add them up."""
    graded = [name for name, lesson in store.record.lessons.items() if lesson.files]
    taught = {master.lesson for master in course.masters.values()}
    if lost := sorted((written_lessons(course) & taught) - store.record.lessons.keys()):
        raise UserError(
            f"The gradebook has marks for {', '.join(lost)}, of which {store.folder} knows "
            "nothing. Put back the newer .rocteach folder, or grade each download again."
        )
    counted = weights_of(course, graded, load_settings(course.root).weights, weights)
    with Autograder(course) as autograder:
        graders = {
            name: LessonGrader(
                course, course.edition_of(name), store, autograder, track, submissions
            )
            for name in graded
        }
        for grader in graders.values():
            grader.read_again()
        classes = classes_of_term(course, store)
        lessons: dict[str, ClassResults] = {
            name: grader.grade(classes[name]) for name, grader in graders.items()
        }
    return add_up(lessons, classes[graded[0]].roster, counted, missing_as_zero)


def save_totals(course: Course, store: Store, added: Totals) -> Path:
    """Write marks/totals.csv, and record which marks it was made from."""
    path = write_totals(course, added)
    for results in added.lessons.values():
        store.lesson(results.master.lesson).totalled = results.digest
    store.save()
    return path


def join(course: Path, one: str, other: str, undo: bool = False, apart: bool = False) -> str:
    """Make two rows of the totals one person, say that they are two, or undo either.

    Returns what was done, in a sentence.
    """
    if undo and apart:
        raise UserError("Give --undo or --apart, not both.")
    opened = Course.open(course)
    with open_store(opened) as store:
        if undo:
            undo_join(one, other, store.record.joins)
        else:
            classes = classes_of_term(opened, store).values()
            join_people(one, other, not apart, classes, store.record.joins)
        store.save()
        set_totals_aside(opened)
    if undo:
        return f"What you said of {one} and {other} is undone."
    return f"{one} and {other} are {'two people' if apart else 'one person'}."


def _weights(options: Sequence[str]) -> dict[str, float]:
    weights: dict[str, float] = {}
    for option in options:
        name, _, text = (part.strip() for part in option.partition("="))
        try:
            weight = float(text.replace(",", "."))
        except ValueError:
            raise UserError(f"--weight {option}: expected LESSON=NUMBER, such as lab=2.") from None
        if name in weights and weights[name] != weight:
            raise UserError(f"--weight {name} is given twice, with different numbers.")
        weights[name] = weight
    return weights
