"""Each student's status, from every doubt about their mark and what the instructor has settled."""

from collections import defaultdict
from collections.abc import Collection, Mapping

import msgspec

from rocedu.quiz.dice import plain_id
from rocteach.course.files import File, Kind
from rocteach.course.grades import Grade
from rocteach.course.master import Master
from rocteach.course.names import digest, unpadded
from rocteach.course.notes import Note, note
from rocteach.course.students import Acceptance, Student
from rocteach.grading.results import CONTESTED, ClassResults, Result, Status
from rocteach.handins.classes import Class

# Doubts that an acceptance from an earlier format cannot have been about.
_NOT_INHERITED = {"points_changed", "joined_wrongly", "moved", "namesake", "older_gradebook"}


def review(results: ClassResults, class_: Class, accept: Collection[Student]) -> None:
    """Add the doubts about which file counts, and set each result's status."""
    if results.master.is_quiz:
        _doubt_quiz_ids(results.results, class_)
    for result in results.results:
        if result.student.file:
            result.doubts += _doubt_file(result)
            result.doubts = list({_digest(doubt): doubt for doubt in result.doubts}.values())
            if result.grades:
                _settle(result, result.student in accept)
            result.status = Status.REVIEW if result.doubts else Status.GRADED
        elif result.student.is_placeholder:
            result.status = Status.REVIEW
        else:
            result.notes, result.doubts = [*result.notes, *result.doubts], []
            if any(file.handed_in and file.problem for file in result.student.sent):
                result.status = Status.UNREADABLE
    for status in (Status.UNREADABLE, Status.MISSING):
        unclaimed = {r.student.label for r in results.unclaimed if r.status != status}
        for result in results.having(status):
            _settle_without_work(result, result.student in accept, unclaimed)
    if any(result.student.is_placeholder for result in results.results):
        for result in results.having(Status.MISSING):
            result.doubts.append(note("may_be_partner"))


def is_contested(result: Result) -> bool:
    """Whether the student's file may be another's, by a doubt that has not been accepted."""
    accepted = _accepted(result)
    return any(doubt.code in CONTESTED and doubt not in accepted for doubt in result.doubts)


def would_fall(before: Mapping[str, Grade], after: Mapping[str, Grade]) -> bool:
    """Whether `after` earns less than `before`, as far as both are marked."""
    change = 0.0
    for grade_id, new in after.items():
        old = before.get(grade_id)
        if old is None or new.score is None:
            continue
        if old.score is not None:
            change += new.score - old.score
        elif not new.work:  # An answer that waited to be marked has gone.
            change -= old.max_score
    return round(change, 6) < 0


def names_others(one: File, other: File, master: Master) -> bool:
    """Whether two of a sender's files are for different teams."""
    return master.in_teams and {*map(unpadded, one.ids)} != {*map(unpadded, other.ids)}


def _doubt_quiz_ids(results: Collection[Result], class_: Class) -> None:
    """A quiz's numbers come from the id typed in it, so that id must be the student's alone."""
    lesson, typed = class_.evidence, defaultdict(list)
    for result in results:
        for text in result.submission.ids[:1] if result.submission else ():
            typed[plain_id(text)].append((text, result))
    for typists in typed.values():
        for text, result in typists:
            if others := [other.student.label for _, other in typists if other is not result]:
                result.doubts.append(note("shared_id", id=text, others=others))
            earlier = [
                person
                for person in class_.roster.typed_ids.find(text)
                for name, ids in person.typed.items()
                if name != lesson.name and unpadded(text) in map(unpadded, ids)
            ]
            student = result.student
            is_unknown = not (lesson.blind or class_.roster.on_sheet(text, lesson))
            if earlier and is_unknown and student.person not in earlier:
                about = {"file": str(student.file), "id": text, "senders": [student.label]}
                owners = list(dict.fromkeys(person.label for person in earlier))
                result.doubts.append(note("anothers_id", owners=owners, **about))


def _doubt_file(result: Result) -> list[Note]:
    file = result.student.file
    if not (file and result.grades):
        return []
    doubts = [] if file.attempted else [note("blank")]
    automatic = (grade for grade in result.grades.values() if grade.auto_score is not None)
    if any((grade.auto_score or 0) < grade.max_score for grade in automatic):
        for other in result.student.sent:
            may_hold_work = other.kind == Kind.NOTEBOOK or not file.attempted
            if other.handed_in and other.problem and may_hold_work:
                return [*doubts, note("may_be_better", file=str(other))]
    return doubts


def _settle(result: Result, accept: bool) -> None:
    """An acceptance holds for these doubts and this file: anything new reopens the review."""
    assert result.student.file is not None
    enrolment = result.student.enrolment
    result.accepted = list(result.doubts) if accept else _accepted(result)
    if accept or (enrolment.acceptance and enrolment.acceptance.doubts is None):
        digests = [_digest(doubt) for doubt in result.accepted]
        enrolment.acceptance = Acceptance(result.student.file.content, digests)
    result.doubts = [doubt for doubt in result.doubts if doubt not in result.accepted]
    enrolment.doubts = [doubt for doubt in enrolment.doubts if doubt in result.doubts]


def _accepted(result: Result) -> list[Note]:
    acceptance, file = result.student.enrolment.acceptance, result.student.file
    if not (acceptance and file and acceptance.content == file.content):
        return []
    if acceptance.doubts is None:
        return [doubt for doubt in result.doubts if doubt.code not in _NOT_INHERITED]
    return [doubt for doubt in result.doubts if _digest(doubt) in acceptance.doubts]


def _settle_without_work(result: Result, accept: bool, unclaimed: set[str]) -> None:
    """A student without a readable notebook has 0 if accepted, until work may have come.

    `unclaimed` has the labels of the hand-ins whose owner is unknown.
    """
    student = result.student
    sent = sorted(file.code for file in student.sent if file.handed_in)
    what_came = digest(sent, any(row.submitted for row in student.listed))
    if accept:
        student.enrolment.acceptance = Acceptance(what_came, sorted(unclaimed))
    acceptance = student.enrolment.acceptance
    if acceptance and acceptance.content == what_came and unclaimed <= {*(acceptance.doubts or ())}:
        result.status = Status.GRADED
        result.notes.append(note("given_zero"))


def _digest(doubt: Note) -> str:
    return digest(msgspec.json.encode(doubt, order="sorted"))[:16]
