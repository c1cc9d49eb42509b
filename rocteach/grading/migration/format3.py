"""Making a record of format 3 from one of format 2: its files, people and rulings."""

from collections import defaultdict
from dataclasses import fields
from itertools import combinations

from rocteach.course.files import File, Kind, Sender
from rocteach.course.folder import Course
from rocteach.course.notes import note
from rocteach.course.people import Identity, Join
from rocteach.course.record import LessonRecord, Ruling, Store
from rocteach.course.students import Acceptance, Enrolment
from rocteach.errors import UserError
from rocteach.grading.grader import classes_of_term
from rocteach.grading.migration.decisions import move_decisions
from rocteach.grading.migration.format2 import OldEnrolment, OldLesson, OldRecord, marks_file
from rocteach.handins.classes import Class
from rocteach.handins.evidence import Evidence
from rocteach.handins.rulings import identity_named
from rocteach.platforms import PLATFORMS


def upgrade(old: OldRecord, course: Course, store: Store) -> None:
    """Fill the store's empty record, and give the gradebook its snapshots."""
    entries: dict[Enrolment, OldEnrolment] = {}
    for name, before in old.lessons.items():
        lesson = store.record.lessons[name] = _lesson(before)
        rows, evidence = marks_file(course, name), Evidence(name, lesson, None, False)
        own = {_enrolment(e, evidence, rows.get(e.label, {})): e for e in before.entries}
        lesson.enrolments, entries = list(own), entries | own
        vanished = {f.code: f for f in before.files if f.vanished and not f.given_in_run}
        for enrolment, entry in own.items():
            if entry.shown and entry.shown.code in vanished:
                enrolment.doubts.append(note("vanished", file=str(vanished[entry.shown.code])))
        move_decisions(name, before, own, course, store)

    # Reading the term changes the enrolments, and the rulings can change who is who.
    as_stored = {enrolment: dict(vars(enrolment)) for enrolment in entries}
    for name, class_ in classes_of_term(course, store).items():
        for file in sorted(old.lessons[name].files, key=lambda file: file.given_in_run):
            if file.given_in_run:
                people = tuple(_identity_named(text, class_) for text in file.given_to)
                class_.evidence.rulings[file.code] = Ruling(people, file.given_in_run)
    for lesson in store.record.lessons.values():
        lesson.enrolments = [enrolment for enrolment in lesson.enrolments if enrolment in entries]
    for enrolment, values in as_stored.items():
        vars(enrolment).update(values)
    _check_joins(classes_of_term(course, store), entries, store)


def _lesson(old: OldLesson) -> LessonRecord:
    lesson = LessonRecord(old.runs, [], old.sheet, old.column, late_penalty=old.late_penalty)
    for before in old.files:
        file = File(**{field.name: getattr(before, field.name) for field in fields(File)})
        file.first_code, file.folder = before.code, before.source
        file.runs = tuple(range(before.first_run, before.last_run + 1))
        lesson.files.append(file)
    known = {file.code for file in lesson.files}
    for before in old.files:
        for code in set(before.replaces) - known:
            known.add(code)
            replaced = File((code,), Kind.NOTEBOOK, sender=before.sender, first_code=code)
            replaced.replaced_in = max(before.first_run, 1)
            lesson.files.append(replaced)
    if old.sheet:
        lesson.sheet_files[old.sheet] = [file.code for file in lesson.files]
    return lesson


def _enrolment(entry: OldEnrolment, lesson: Evidence, row: dict[str, str]) -> Enrolment:
    ids, accounts = [], []
    for kind, _, value in (text.partition(":") for text in entry.identities):
        if kind in PLATFORMS:
            accounts.append(lesson.account(Sender(kind, value)))
        elif kind in ("id", "list"):
            ids.append(value)
        else:
            accounts.append(f"{lesson.name}/{kind}:{value}")
    acceptance = entry.acceptance
    if acceptance and row.get("status") == "graded":
        acceptance = Acceptance(acceptance.content, None)  # The doubts are worded anew.
    return Enrolment(
        entry.key,
        entry.label,
        Identity((), tuple(dict.fromkeys(ids)), tuple(accounts)),
        keeps_key=entry.keeps_key,
        ever_graded=entry.ever_graded,
        acceptance=acceptance,
        excused=entry.excused,
        reported=entry.reported,
        uploads=entry.uploads,
        uploaded=entry.uploaded,
    )


def _identity_named(text: str, class_: Class) -> Identity:
    try:
        return identity_named(text, class_)
    except UserError:  # It fits several students, so its row is up for review, as it was.
        return Identity(ids=(text,))


def _check_joins(
    classes: dict[str, Class], entries: dict[Enrolment, OldEnrolment], store: Store
) -> None:
    """Keep together what the old rules joined, and raise a review where the rows disagree."""
    joined = defaultdict(list)
    for name, class_ in classes.items():
        for student in class_.students:
            if (entry := entries.get(student.enrolment)) and entry.person:
                joined[entry.person].append((name, student))
    for rows in joined.values():
        people = list(dict.fromkeys(student.person for _, student in rows))
        disagree = any(
            one.is_known_apart_from(other) or not one.may_be_called(other.names)
            for one, other in combinations(people, 2)
        )
        if not disagree:
            for other in people[1:]:
                labels = people[0].label, other.label
                store.record.joins.append(Join(labels, (people[0].identity, other.identity), True))
            continue
        for _, student in rows:
            others = [
                f"{other.name or other.label} in {name}"
                for name, other in rows
                if other.person is not student.person
            ]
            student.enrolment.doubts.append(note("joined_wrongly", others=others))
