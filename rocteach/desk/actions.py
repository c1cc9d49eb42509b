"""What the desk's buttons do. Each function is an action, under its own name with hyphens."""

from collections.abc import Callable
from dataclasses import asdict, fields, replace
from pathlib import Path

from rocteach.commands import term
from rocteach.commands.demo import DEFAULT_DIRECTORY, demo
from rocteach.commands.grade import Options
from rocteach.course.creating import init
from rocteach.course.offered import offered_lessons
from rocteach.course.record import LessonRecord
from rocteach.course.settings import ProjectData, load_settings, save_settings
from rocteach.course.update import update
from rocteach.desk import arrival, evidence
from rocteach.desk.open_course import Decision, Standing
from rocteach.desk.pages import result_of
from rocteach.desk.replies import Form, GoTo, Links, Notice, Page, Reply, link
from rocteach.desk.state import Desk, is_course
from rocteach.errors import UserError
from rocteach.grading.manual import Overruling, decide
from rocteach.grading.marks_file import parse_marks
from rocteach.grading.results import Status
from rocteach.reports.escaping import points
from rocteach.reports.marking import write_pages
from rocteach.reports.wording import Wording, ruling
from rocteach.running.consent import give_consent

ACTIONS: dict[str, Callable[[Desk, Form], Reply]] = {}
_MOST_ASSISTANTS = 50


def action(function: Callable[[Desk, Form], Reply]) -> Callable[[Desk, Form], Reply]:
    ACTIONS[function.__name__.replace("_", "-")] = function
    return function


# The course


@action
def make_course(desk: Desk, form: Form) -> Reply:
    """Make a course in the folder, or open the one that is there."""
    if not form["folder"]:
        raise UserError("Name a folder for the course.")
    folder = desk.start / Path(form["folder"].strip()).expanduser()
    if is_course(folder):
        desk.open(folder)
        return GoTo("term")
    desk.worker.say("Making the course")
    desk.open(init(folder).root)
    return GoTo("term", Notice("The course is ready. Hand out the first lesson's notebook."))


@action
def open_demo(desk: Desk, form: Form) -> Reply:
    folder = desk.start / DEFAULT_DIRECTORY
    if not is_course(folder):
        desk.worker.say("Grading a made-up class of twelve, which takes a minute or so")
        folder = demo(folder)
    desk.open(folder)
    return GoTo("term", Notice("This is the demo. Its students are made up, so try anything."))


@action
def save_course_settings(desk: Desk, form: Form) -> Reply:
    root = desk.opened.course.root
    old = load_settings(root)
    typed = {lesson: form.number(f"weight-{lesson}") for lesson in offered_lessons()}
    weights = {lesson: weight for lesson, weight in typed.items() if weight not in (None, 1)}
    single = {
        "title": form["title"],
        "teacher": form["teacher"],
        "resit": bool(form["resit"]),
        "weights": weights,
    }
    # A key that stays as it is keeps its comments, its order, or its place as a default.
    changes: dict[str, object] = {
        key: value for key, value in single.items() if value != getattr(old, key)
    }
    for key in ("languages", "lessons", "given"):
        if set(form.every(key)) != set(getattr(old, key)):
            changes[key] = form.every(key)
    project = {key.name: form[f"project-{key.name}"] for key in fields(ProjectData)}
    if project != (asdict(old.project) if old.project else dict.fromkeys(project, "")):
        changes["project"] = project if any(project.values()) else None
    save_settings(root, changes)
    return GoTo("update", Notice("The settings are saved."))


@action
def update_course(desk: Desk, form: Form) -> Reply:
    desk.worker.say("Updating the course")
    return Page("update.html", {"update": update(desk.opened.course.root)})


@action
def run_without_sandbox(desk: Desk, form: Form) -> Reply:
    if not desk.held:
        return GoTo("term")
    (_, work), desk.held = desk.held, None
    give_consent(desk.opened.course.root)
    return work()


# Dropped files


@action
def remove_dropped(desk: Desk, form: Form) -> Reply:
    for code in form.every("code"):
        desk.tray.remove(code)
    return GoTo(link("dropped", lesson=form["lesson"]))


@action
def bring_in(desk: Desk, form: Form) -> Reply:
    lesson, tray = desk.lesson(form["lesson"]), desk.tray
    if form["stamp"] != tray.stamp:
        raise UserError("The dropped files have changed since that page. Nothing was brought in.")
    decision = arrival.decision_from(tray, form)
    if any(file.lesson != lesson for file in decision.marks):
        raise UserError(f"These marks are not for {lesson}. Nothing was brought in.")
    results = desk.opened.decide(lesson, decision).results
    tray.empty()
    told = [one for one in results.notes if one.code in ("marks_entered", "nothing_new")]
    text = " ".join(Wording(results).sentences(told)) or f"{lesson} is graded."
    return GoTo(Links(lesson).to("lesson"), Notice(text))


# Reviews and marks


def _decide(desk: Desk, form: Form, decision: Decision) -> tuple[Standing, Links]:
    lesson = desk.lesson(form["lesson"])
    return desk.opened.decide(lesson, decision), Links(lesson)


def _label(desk: Desk, form: Form) -> str:
    results = desk.opened.standing(desk.lesson(form["lesson"])).results
    return result_of(results, form["student"]).student.label


def _next_review(standing: Standing, links: Links, label: str) -> str:
    """The same student if they are still up for review, or else the next who is."""
    reviews = standing.results.having(Status.REVIEW)
    later = [result for result in reviews if result.student.label.casefold() >= label.casefold()]
    return links.hand_in((later or reviews)[0]) if reviews else links.to("lesson")


def _student_or_lesson(standing: Standing, links: Links, form: Form) -> str:
    try:
        return links.hand_in(result_of(standing.results, form["student"]))
    except UserError:
        return links.to("lesson")


def _take_back(desk: Desk, form: Form, field: str, default: object, outcome: str) -> Reply:
    """Reset one field of a student's enrolment. `--reopen` would undo their other decisions too."""
    label = _label(desk, form)

    def reset(lesson: LessonRecord) -> None:
        for enrolment in lesson.enrolments:
            if enrolment.label == label:
                setattr(enrolment, field, default)

    standing, links = _decide(desk, form, Decision(take_back=reset))
    return GoTo(_student_or_lesson(standing, links, form), Notice(f"{label} {outcome}."))


@action
def accept(desk: Desk, form: Form) -> Reply:
    def is_as_seen(standing: Standing) -> None:
        if evidence.seen(result_of(standing.results, form["student"])) != form["seen"]:
            raise UserError("This hand-in has changed since you opened it. Look at it again.")

    label = _label(desk, form)
    standing, links = _decide(desk, form, Decision(None, Options(accept=[label]), check=is_as_seen))
    result = result_of(standing.results, form["student"])
    text = f"{label}: {points(result.score)} of {points(result.max_score)} stands."
    undo = links.to("undo-accept", student=form["student"])
    return GoTo(_next_review(standing, links, label), Notice(text, undo=undo))


@action
def undo_accept(desk: Desk, form: Form) -> Reply:
    return _take_back(desk, form, "acceptance", None, "is open again")


@action
def give(desk: Desk, form: Form) -> Reply:
    """Say whose work a file is: that of the students in `to`, or of `nobody`."""
    people, code = [] if form["nobody"] else form.every("to"), form["code"]
    if not (people or form["nobody"]):
        raise UserError("Name the student whose work it is. Nothing was changed.")
    label = _label(desk, form) if form["student"] else ""
    standing, links = _decide(desk, form, Decision(None, Options(give=[ruling(code, people)])))
    text = f"The file counts for {' and '.join(people) or 'nobody'}."
    undo = links.to("undo-give", code=code, student=form["student"])
    return GoTo(_next_review(standing, links, label), Notice(text, undo=undo))


@action
def undo_give(desk: Desk, form: Form) -> Reply:
    def take_back(lesson: LessonRecord) -> None:
        lesson.rulings.pop(form["code"], None)

    standing, links = _decide(desk, form, Decision(take_back=take_back))
    notice = Notice("What you said of that file is undone.")
    return GoTo(_student_or_lesson(standing, links, form), notice)


@action
def excuse(desk: Desk, form: Form) -> Reply:
    label = _label(desk, form)
    standing, links = _decide(desk, form, Decision(None, Options(excuse=[label])))
    undo = links.to("undo-excuse", student=form["student"])
    notice = Notice(f"{label} is excused from the late penalty.", undo=undo)
    return GoTo(_student_or_lesson(standing, links, form), notice)


@action
def undo_excuse(desk: Desk, form: Form) -> Reply:
    return _take_back(desk, form, "excused", False, "is no longer excused")


@action
def overrule(desk: Desk, form: Form) -> Reply:
    """Give a mark by hand for one question or, without points, take it back."""
    code, cell = form["code"], form["cell"]
    standing = desk.opened.standing(desk.lesson(form["lesson"]))
    before = result_of(standing.results, form["student"]).manual.get(cell)
    if form["decided"] and form["decided"] != str(before.time if before else 0):
        raise UserError("This mark has changed since you opened the page. Look at it again.")
    comment = form["comment"].replace("\r\n", "\n").strip()
    overruling = Overruling(code, cell, form.number("points"), comment)
    standing, links = _decide(desk, form, Decision(overrulings=[overruling]))
    result = result_of(standing.results, form["student"])
    given = result.manual[cell]
    empty = replace(given, points=None, comment="")
    desk.overruled[str(given.time)] = given, replace(before or empty, file=code, marker="")
    undo = links.to("undo-overrule", student=form["student"], decided=given.time)
    text = f"{result.student.label} now has {points(result.score)} of {points(result.max_score)}."
    return GoTo(links.hand_in(result), Notice(text, undo=undo))


@action
def undo_overrule(desk: Desk, form: Form) -> Reply:
    """Put back the whole of the earlier decision: its ticks, and any doubt about it."""
    if form["decided"] not in desk.overruled:
        raise UserError("That can no longer be undone. Give the earlier mark again.")
    given, before = desk.overruled.pop(form["decided"])

    def take_back(lesson: LessonRecord) -> None:
        decide(lesson, replace(before, time=given.time + 1))  # Any later decision stands.

    standing, links = _decide(desk, form, Decision(take_back=take_back))
    return GoTo(_student_or_lesson(standing, links, form), Notice("The earlier mark is back."))


@action
def set_late_penalty(desk: Desk, form: Form) -> Reply:
    percent = arrival.late_penalty(form) or 0
    _, links = _decide(desk, form, Decision(None, Options(late_penalty=percent)))
    text = f"Late work loses {percent:g}% of its score." if percent else "Late work loses nothing."
    return GoTo(links.to("lesson"), Notice(text))


@action
def save_marks(desk: Desk, form: Form) -> Reply:
    """The marking page posts what it would download. It is told of each mark that was refused."""
    marks = parse_marks(form.body, "this page", desk.lesson(form["lesson"]))
    results = _decide(desk, form, Decision(marks=[marks]))[0].results
    refused = [told for told in results.warnings if told.code == "mark_refused"]
    return {"refused": Wording(results).sentences(refused)}


@action
def share_marking(desk: Desk, form: Form) -> Reply:
    lesson, count = desk.lesson(form["lesson"]), form.number("count")
    if count not in range(1, _MOST_ASSISTANTS + 1):
        raise UserError(f"Give the number of people who will mark, from 1 to {_MOST_ASSISTANTS}.")
    write_pages(desk.opened.standing(lesson).results, int(count or 1))
    notice = Notice("The pages are ready, under “Written answers”. Send one to each assistant.")
    return GoTo(Links(lesson).to("lesson"), notice)


@action
def join(desk: Desk, form: Form) -> Reply:
    one, other, is_undo = form["one"], form["other"], bool(form["undo"])
    text = term.join(desk.opened.course.root, one, other, is_undo, bool(form["apart"]))
    undo = "" if is_undo else link("join", one=one, other=other, undo=1)
    return GoTo("totals", Notice(text, undo=undo))
