"""Turning each student's copies of marks and comments, of format 2, into manual grades."""

from collections import defaultdict
from dataclasses import replace

from rocteach.course.folder import Course
from rocteach.course.grades import ManualGrade, Tick
from rocteach.course.master import Master
from rocteach.course.names import digest, unpadded
from rocteach.course.record import LessonRecord, Store
from rocteach.course.students import Enrolment
from rocteach.grading import manual
from rocteach.grading.formgrader import older_record
from rocteach.grading.gradebook import Gradebook, Snapshot, commented_cells, open_lesson
from rocteach.grading.migration.format2 import OldDecision, OldEnrolment, OldLesson, OldSnapshot
from rocteach.handins.downloads import Submissions, collected_file, take_collected


def move_decisions(
    name: str, old: OldLesson, entries: dict[Enrolment, OldEnrolment], course: Course, store: Store
) -> None:
    """Fill in the lesson's manual grades, each student's history, and the gradebook's snapshots."""
    lesson, submissions = store.lesson(name), Submissions(course, store)
    edition = course.masters.get(course.edition_of(name))
    copies: dict[tuple[str, str], dict[OldEnrolment, ManualGrade]] = defaultdict(dict)
    for enrolment, entry in entries.items():
        if shown := entry.shown:
            enrolment.history.append(_code(shown))
            if not shown.code and store.has(shown.content):
                file = collected_file(shown.student, shown.content, name)
                take_collected(file, name, lesson, submissions)
        master = course.masters.get(shown.assignment if shown else "", edition)
        for decision in entry.decisions:
            grade = _about(decision, entry, master, submissions)
            if _was_for_other_partners(decision, shown, master, submissions):
                grade = replace(grade, file=f"o{digest(decision.content)[:12]}")
            elif grade.file not in enrolment.history:
                enrolment.history.append(grade.file)
            own = copies[grade.file, grade.grade_id]
            own[entry] = _with(decision, grade, own.get(entry, grade), old, shown)
    for grades in (list(by_entry.values()) for by_entry in copies.values()):
        # Where partners differ, the gradebook has both, and they are found there as edits.
        agreed = grades[0]
        if len({(grade.points, grade.extra_credit) for grade in grades}) > 1:
            agreed = replace(agreed, points=None, extra_credit=None, ticks=())
        if len({grade.comment for grade in grades}) > 1:
            agreed = replace(agreed, comment="")
        manual.decide(lesson, replace(agreed, time=store.record.now()))

    if edition:
        with open_lesson(course, edition.assignment) as gradebook:
            if gradebook.written:  # Only a run after the migration sets that.
                raise older_record(store)
            gradebook.load()
            for entry in entries.values():
                if entry.shown and entry.shown.assignment in course.masters:
                    code, master = _code(entry.shown), course.master(entry.shown.assignment)
                    _take_snapshot(entry, entry.shown, lesson, gradebook, master)
                    kept = {cell: copies[code, cell].get(entry) for cell in master.points}
                    _clear_old_comments(entry, entry.shown, kept, gradebook, master)
            gradebook.commit()


def _code(shown: OldSnapshot) -> str:
    return shown.code or collected_file(shown.student, shown.content, "").code


def _about(
    decision: OldDecision, entry: OldEnrolment, master: Master | None, submissions: Submissions
) -> ManualGrade:
    """An empty grade, for the file and the question that a decision was about."""
    cells = commented_cells(master) if master else {}
    cell = next((name for name, above in cells.items() if decision.cell in above), decision.cell)
    answer = submissions.answers(decision.content).get(cell, decision.answer)
    # Partners' copies must come together again, and two students' equal answers must stay apart.
    owner = decision.content if master and master.in_teams and decision.content else entry.key
    file = f"o{digest(answer, owner)[:12]}"
    if shown := entry.shown:
        now = (shown.answers | submissions.answers(shown.content)).get(cell)
        is_mark_for_code = (
            not isinstance(decision.value, str) and master and cell not in master.written
        )
        if answer in ("", now) or is_mark_for_code:
            file = _code(shown)
    out_of = decision.out_of or (master.points.get(cell, 0) if master else 0)
    return ManualGrade(file, cell, decision.content, answer, out_of)


def _was_for_other_partners(
    decision: OldDecision,
    shown: OldSnapshot | None,
    master: Master | None,
    submissions: Submissions,
) -> bool:
    """Whether a comment was copied along from the work of another pair."""
    if not (isinstance(decision.value, str) and shown and master and master.in_teams):
        return False
    contents = [decision.content, shown.content]
    if not all(map(submissions.answers, contents)):
        return False
    before, now = ({*map(unpadded, submissions[content].ids)} for content in contents)
    return before != now


def _with(
    decision: OldDecision,
    about: ManualGrade,
    so_far: ManualGrade,
    old: OldLesson,
    shown: OldSnapshot | None,
) -> ManualGrade:
    """One student's grade with one more of their decisions on that question."""
    if isinstance(decision.value, str):
        return replace(so_far, comment="\n\n".join(filter(None, [so_far.comment, decision.value])))
    points, extra_credit = decision.value
    ticks: tuple[Tick, ...] = ()
    if shown and points is not None:
        key = digest(shown.assignment, about.grade_id, decision.answer, about.out_of, float(points))
        ticks = old.ticks.get(key[:16], ())
    return replace(
        about, points=points, extra_credit=extra_credit, ticks=ticks, comment=so_far.comment
    )


def _take_snapshot(
    entry: OldEnrolment,
    shown: OldSnapshot,
    lesson: LessonRecord,
    gradebook: Gradebook,
    master: Master,
) -> None:
    held = gradebook.penalty(shown.student, shown.assignment)
    gradebook.snapshots[shown.student] = Snapshot(
        shown.assignment,
        _code(shown),
        shown.content,
        shown.answers,
        master.points | shown.points,
        dict(lesson.manual_grades.get(_code(shown), {})),
        penalty=held if held in entry.penalties else 0,
        collected=not shown.code,
    )


def _clear_old_comments(
    entry: OldEnrolment,
    shown: OldSnapshot,
    kept: dict[str, ManualGrade | None],
    gradebook: Gradebook,
    master: Master,
) -> None:
    """Take out of formgrader the comments that format 2 left beside other work."""
    comments = {d.cell: d.value for d in entry.decisions if isinstance(d.value, str)}
    cells = commented_cells(master)
    for cell, boxes in gradebook.boxes(shown.student, shown.assignment).items():
        if boxes.comment == "\n\n".join(filter(None, map(comments.get, cells.get(cell, [])))):
            grade = kept.get(cell)
            gradebook.set_comment(
                shown.student, shown.assignment, cell, grade.comment if grade else ""
            )
