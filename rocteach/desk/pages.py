"""What the desk shows. Each function is a page, under its own name with hyphens."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from babel import Locale

from rocedu import i18n
from rocteach import platforms
from rocteach.course.offered import offered_exercises, offered_lessons
from rocteach.course.record import Store, lessons_with_hand_ins
from rocteach.course.settings import load_settings
from rocteach.course.update import update as update_course
from rocteach.desk import arrival, evidence, glance
from rocteach.desk.open_course import Standing
from rocteach.desk.replies import Download, Form, GoTo, Html, Links, Page, Reply
from rocteach.desk.state import Desk
from rocteach.errors import UserError
from rocteach.grading.marks_file import handle
from rocteach.grading.results import ClassResults, Result, Status
from rocteach.platforms.table import UnclearColumn
from rocteach.questions.bank import QUIZ, RESIT
from rocteach.reports import quoting
from rocteach.reports.class_report import lecture_values, standing_values
from rocteach.reports.marking import saving_page, written_pages
from rocteach.reports.wording import Wording

PAGES: dict[str, Callable[[Desk, Form], Reply]] = {}
# Notes of a run that are about the command, or that the upload page says in its own words.
_NOT_ABOUT_UPLOADS = {"remembered_sheet", "edition", "totals_outdated", "provisional"}


def page(function: Callable[[Desk, Form], Reply]) -> Callable[[Desk, Form], Reply]:
    PAGES[function.__name__.replace("_", "-")] = function
    return function


def language_name(locale: str) -> str:
    return str(Locale.parse(locale).get_language_name("en"))


# The course


@page
def welcome(desk: Desk, form: Form) -> Reply:
    return Page("welcome.html", {"folder": desk.suggested_folder()})


@page
def term(desk: Desk, form: Form) -> Reply:
    glances, root = glance.at_a_glance(desk.opened), desk.opened.course.root
    values = {"glances": glances, "root": root, "settings": load_settings(root)}
    helpers = {"title_of": quoting.title, "language_name": language_name}
    return Page("term.html", {**values, **helpers, "waiting": desk.tray.files})


@page
def settings(desk: Desk, form: Form) -> Reply:
    values = {
        "settings": load_settings(desk.opened.course.root),
        "languages": {locale: language_name(locale) for locale in i18n.languages()},
        "lessons": offered_lessons(),
        "exercises": offered_exercises(),
    }
    return Page("settings.html", values)


@page
def update(desk: Desk, form: Form) -> Reply:
    desk.worker.say("Comparing the course with its settings and this version")
    return Page("update.html", {"update": update_course(desk.opened.course.root, dry_run=True)})


@page
def consent(desk: Desk, form: Form) -> Reply:
    return Page("consent.html", {"problem": desk.held[0]}) if desk.held else GoTo("term")


@page
def dropped(desk: Desk, form: Form) -> Reply:
    """What the dropped files would bring, or the question that must be answered first."""
    tray, course = desk.tray, desk.opened.course
    if not tray.files:
        return GoTo("term")
    values: dict[str, Any] = {"tray": tray, "form": form, "lessons": glance.lessons_of(course)}
    values |= dict.fromkeys(["master", "decision", "found", "columns", "problem"])
    try:
        values["decision"] = decision = arrival.decision_from(tray, form)
        name = arrival.lesson_of(decision, course) or form["lesson"]
        begun = desk.opened.lessons_with_hand_ins()
        values["begun"] = [lesson for lesson in values["lessons"] if lesson in begun]
        if name:
            values["master"] = course.master(course.edition_of(name))
        if not decision.handins and (name not in begun if name else not begun):
            raise UserError("Now drop the download too: the zip with the students' notebooks.")
        if name and (decision.handins or decision.options.sheet):
            values["found"] = arrival.findings(desk.opened.preview(desk.lesson(name), decision))
    except UnclearColumn as error:
        values["columns"] = error.titles
    except UserError as error:
        values["problem"] = tray.in_own_names(str(error))
    helpers = {"title_of": quoting.title, "marks_count": arrival.marks_count}
    return Page("dropped.html", values | helpers)


# One lesson


def _standing(desk: Desk, form: Form) -> Standing:
    return desk.opened.standing(desk.lesson(form["lesson"]))


def _lesson_values(standing: Standing) -> dict[str, Any]:
    results = standing.results
    return standing_values(Wording(results, for_terminal=False)) | {
        "desk": Links(results.master.lesson),
        "lesson": standing.lesson,
        "title": quoting.title(results.master),
        "handle": handle,
    }


def result_of(results: ClassResults, student: str) -> Result:
    for result in results.results:
        if handle(result) == student:
            return result
    raise UserError(f"That student is no longer in the class of {results.master.lesson}.")


@page
def lesson(desk: Desk, form: Form) -> Reply:
    standing = _standing(desk, form)
    course, name = standing.results.course, standing.results.master.lesson
    values = {
        "step": glance.next_step(course, name),
        "assistants": written_pages(course, name),
        "excused": {e.label for e in standing.lesson.enrolments if e.excused},
    }
    return Page("lesson.html", _lesson_values(standing) | values)


@page
def report(desk: Desk, form: Form) -> Reply:
    standing = _standing(desk, form)
    return Page("class_report.html", _lesson_values(standing) | lecture_values(standing.results))


@page
def hand_in(desk: Desk, form: Form) -> Reply:
    """One student's work with its evidence. Without a student, the first who is up for review."""
    standing = _standing(desk, form)
    results, values = standing.results, _lesson_values(standing)
    reviews = results.having(Status.REVIEW)
    if not form["student"]:
        return GoTo(values["desk"].hand_in(reviews[0]) if reviews else values["desk"].to("lesson"))
    result = result_of(results, form["student"])
    file, label = evidence.file_in_question(result, results), result.student.label
    values |= {
        "result": result,
        "reviews": reviews,
        "seen": evidence.seen(result),
        "file": file,
        "questions": evidence.questions(result, values["wording"]),
        "notebooks": evidence.notebooks(result, standing, values["wording"]),
        "claimants": evidence.claimants(file, results) if file else [],
        "is_excused": any(e.excused and e.label == label for e in standing.lesson.enrolments),
    }
    return Page("hand_in.html", values)


@page
def file(desk: Desk, form: Form) -> Reply:
    """A file that counts for nobody."""
    standing = _standing(desk, form)
    values = _lesson_values(standing)
    for outcome in values["wording"].files:
        if outcome.file.code == form["code"]:
            return Page("file.html", values | {"outcome": outcome})
    raise UserError("That file is no longer among the hand-ins.")


@page
def marking(desk: Desk, form: Form) -> Reply:
    results = _standing(desk, form).results
    links = Links(results.master.lesson)
    return Html(saving_page(results, save=links.to("save-marks"), back=links.to("lesson")))


@page
def feedback(desk: Desk, form: Form) -> Reply:
    results = _standing(desk, form).results
    result = result_of(results, form["student"])
    path = results.course.path("feedback", result.student.key, result.master.assignment)
    if not path.exists():
        raise UserError("This student has no feedback page, as no work is surely theirs.")
    return Html(path.read_bytes())


@page
def upload(desk: Desk, form: Form) -> Reply:
    standing = desk.opened.uploads(desk.lesson(form["lesson"]))
    results, lesson, root = standing.results, standing.lesson, standing.results.course.root
    data = Store(root).kept(lesson.sheet) if lesson.sheet else None
    sheet = platforms.read_sheet(data, results.master.lesson, lesson.column) if data else None
    has_resit = RESIT in glance.lessons_of(results.course)
    values = {
        "sheet": sheet,
        "places": standing.places,
        "platform": arrival.platform_of(lesson.current_files, sheet),
        "notes": [told for told in results.notes if told.code not in _NOT_ABOUT_UPLOADS],
        "resit_to_come": results.master.lesson == QUIZ
        and has_resit
        and RESIT not in lessons_with_hand_ins(root),
    }
    return Page("upload.html", _lesson_values(standing) | values)


# The whole term


@page
def totals(desk: Desk, form: Form) -> Reply:
    if not desk.opened.lessons_with_hand_ins():
        return Page("totals.html", {"totals": None})
    zero = "1" if form["zero"] else ""
    added, joins = desk.opened.totals(bool(zero))
    return Page("totals.html", {"totals": added, "joins": joins, "zero": zero})


@page
def student(desk: Desk, form: Form) -> Reply:
    """One person's whole term."""
    zero = "1" if form["zero"] else ""
    added = desk.opened.totals(bool(zero))[0]
    row = next((row for row in added.rows if row.student == form["name"]), None)
    if not row:
        raise UserError(f"Nobody in the totals is called {form['name']}.")
    wordings = {
        name: Wording(results, for_terminal=False) for name, results in added.lessons.items()
    }
    values = {"totals": added, "row": row, "zero": zero, "wordings": wordings, "handle": handle}
    return Page("student.html", {**values, "questions": evidence.questions})


# Files to download


@page
def get_handout(desk: Desk, form: Form) -> Reply:
    course = desk.opened.course
    return Download.of(course.path("release", ".", course.master(form["assignment"]).assignment))


@page
def get_notebook(desk: Desk, form: Form) -> Reply:
    results = _standing(desk, form).results
    for one in results.files:
        if one.content and one.code == form["code"]:
            data = Store(results.course.root).kept(one.content)
            return Download(f"{results.master.lesson}-{one.code}.ipynb", data)
    raise UserError("That file is no longer among the hand-ins.")


@page
def get_marking_page(desk: Desk, form: Form) -> Reply:
    written = written_pages(desk.opened.course, desk.lesson(form["lesson"]))
    if not (named := [path for path in written if path.name == form["name"]]):
        raise UserError("That page has been replaced by newer ones.")
    return Download.of(named[0])


@page
def get_upload(desk: Desk, form: Form) -> Reply:
    """Always from a new run, so that the file has every change up to this moment."""
    name = desk.lesson(form["lesson"])
    path: Path | None = desk.opened.uploads(name).places.get(form["file"])
    if not (path and path.is_file()):
        raise UserError(f"{name} has no such file.")
    glance.note_taken(desk.opened.course, name, path)
    return Download.of(path)


@page
def get_totals(desk: Desk, form: Form) -> Reply:
    return Download.of(desk.opened.totals_file(bool(form["zero"])))
