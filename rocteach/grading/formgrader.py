"""Taking what has been typed in formgrader into the record, as manual grades."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from rocteach.course.grades import ManualGrade
from rocteach.course.notes import note
from rocteach.course.record import LessonRecord, Store
from rocteach.errors import UserError
from rocteach.grading.gradebook import Boxes, Gradebook, Snapshot
from rocteach.grading.manual import decide


def refuse_an_older_record(gradebook: Gradebook, lesson: LessonRecord, store: Store) -> None:
    if 0 < lesson.begun < gradebook.written:
        raise older_record(store)


def older_record(store: Store) -> UserError:
    return UserError(
        f"{store.folder} is older than the gradebook, or is another course's, so it lacks hand-ins "
        "or decisions. Put back the right .rocteach folder, or the gradebook.db from the same "
        "backup. Nothing was changed."
    )


def was_restored(gradebook: Gradebook, lesson: LessonRecord) -> bool:
    """Whether the gradebook is an older copy of the one that we last wrote."""
    return gradebook.written < lesson.finished


def take_edits(
    gradebook: Gradebook, lesson: LessonRecord, store: Store, work: Mapping[str, Snapshot]
) -> None:
    """Record every box that differs from its snapshot. `work` is what counts for each key now."""
    is_restored = was_restored(gradebook, lesson)
    for key, snapshot in work.items():
        # Marks that plain nbgrader took before we ever graded this student are for today's work.
        # In an older gradebook, they may be for any work.
        if key not in gradebook.snapshots and gradebook.boxes(key, snapshot.assignment):
            file = "" if is_restored else snapshot.file
            gradebook.snapshots[key] = replace(snapshot, file=file, manual={}, stamp="")

    edits: dict[tuple[str, str], dict[str, Boxes]] = defaultdict(dict)
    doubted = []
    for key, snapshot in gradebook.snapshots.items():
        on_record = lesson.manual_grades.get(snapshot.file, {})
        today = work.get(key) or replace(snapshot, manual=on_record)
        for cell, boxes in _changed_boxes(gradebook, key).items():
            if not (is_restored and _is_overtaken(snapshot, cell, today)):
                edits[snapshot.file, cell][key] = boxes
            elif cell in today.points and not _is_on_record(snapshot, cell, boxes, today, lesson):
                standing = today.manual.get(cell) or today.without_a_mark(cell)
                doubt = note("older_gradebook", cell=cell, mark=_in_words(boxes))
                doubted.append(replace(standing, file=today.file, doubt=doubt))
    for grade in doubted:
        decide(lesson, replace(grade, time=store.record.now(), marker=""))

    for (file, cell), by_key in edits.items():
        grade = _as_edited(
            gradebook.snapshots[next(iter(by_key))], cell, by_key, store.record.now()
        )
        for snapshot in gradebook.snapshots.values():
            if snapshot.file == file:
                snapshot.manual[cell] = grade
    if edits or is_restored:
        for key, snapshot in gradebook.snapshots.items():
            gradebook.fill_boxes(key, snapshot)
    # The snapshots take the edits first. Were the run killed here, the next would find them there.
    if edits and not is_restored:
        gradebook.commit()
    for snapshot in gradebook.snapshots.values():
        for grade in snapshot.manual.values():
            decide(lesson, grade)


def _changed_boxes(gradebook: Gradebook, key: str) -> dict[str, Boxes]:
    snapshot = gradebook.snapshots[key]
    empty_is_meant = gradebook.is_graded(key, snapshot.assignment)
    return {
        cell: boxes
        for cell, boxes in gradebook.boxes(key, snapshot.assignment).items()
        if cell in snapshot.points and boxes != snapshot.boxes(cell)
        if empty_is_meant or boxes != Boxes()
    }


def _is_overtaken(old: Snapshot, cell: str, today: Snapshot) -> bool:
    """Whether the work or the decision on it has changed since an older gradebook was written."""
    known = old.manual[cell].time if cell in old.manual else 0
    return old.file != today.file or (cell in today.manual and today.manual[cell].time > known)


def _is_on_record(
    old: Snapshot, cell: str, boxes: Boxes, today: Snapshot, lesson: LessonRecord
) -> bool:
    """Whether an older gradebook's boxes show a decision that still stands for its work."""
    standing = [lesson.manual_grades.get(old.file, {}).get(cell)]
    if old.answers.get(cell) == today.answers.get(cell):
        standing.append(today.manual.get(cell))
    return any(Boxes.showing(grade, old.points[cell]) == boxes for grade in standing if grade)


def _as_edited(snapshot: Snapshot, cell: str, by_key: Mapping[str, Boxes], now: int) -> ManualGrade:
    """The decision that one student's boxes, or partners' boxes, now show."""
    shown = snapshot.boxes(cell)
    marks = {(boxes.points, boxes.extra_credit) for boxes in by_key.values()}
    marks.discard((shown.points, shown.extra_credit))
    comments = [boxes.comment for boxes in by_key.values() if boxes.comment != shown.comment]

    blank = snapshot.without_a_mark(cell)
    before = snapshot.manual.get(cell, blank)
    # Only new points say that the mark is right for changed code, or for a changed maximum.
    has_new_points = any(points != shown.points for points, _ in marks)
    keeps_mark = not has_new_points and (before.total is not None or before.doubt is not None)
    comment = "\n\n".join(filter(None, dict.fromkeys(comments))) if comments else shown.comment
    grade = before if keeps_mark else blank
    grade = replace(grade, file=snapshot.file, comment=comment, time=now, marker="")
    if len(marks) > 1:
        given = sorted(map(_in_words, by_key.values()))
        doubt = note("partners_marks", cell=cell, marks=given)
        return replace(blank, comment=comment, time=now, doubt=doubt)
    for points, extra_credit in marks:
        grade = replace(grade, extra_credit=extra_credit)
        if has_new_points:
            grade = replace(grade, points=points)
    if len(set(comments)) > 1:
        return replace(grade, doubt=note("partners_comments", cell=cell))
    return grade


def _in_words(boxes: Boxes) -> str:
    if boxes.points is None and not boxes.extra_credit:
        return "a comment" if boxes.comment else "no mark"
    return f"{(boxes.points or 0) + (boxes.extra_credit or 0):g}"
