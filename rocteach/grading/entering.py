"""Making the gradebook and nbgrader's folders show the results.

The record, the gradebook and the notebooks cannot be written in one step, so the order matters.
Wherever a run is killed, formgrader never shows one notebook beside another's boxes.
"""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from rocteach.course import storage
from rocteach.course.folder import Course
from rocteach.course.record import LessonRecord, Store, content_of
from rocteach.grading.autograded import graded_notebook
from rocteach.grading.cache import Track, untracked
from rocteach.grading.formgrader import was_restored
from rocteach.grading.gradebook import Gradebook, Snapshot
from rocteach.grading.results import Result


def enter_results(
    course: Course,
    store: Store,
    lesson: LessonRecord,
    gradebook: Gradebook,
    shown: Mapping[str, tuple[Result, Snapshot]],
    withdrawn: Iterable[str],
    track: Track = untracked,
) -> None:
    """Enter these students' results, by key, and take out those of the `withdrawn`."""
    is_restored = was_restored(gradebook, lesson)
    lesson.begun = store.record.now()
    store.save()

    for key in [*withdrawn, *shown]:
        new = shown[key][1] if key in shown else None
        old = gradebook.snapshots.pop(key, None)
        if old and (is_restored or not new or _what_it_shows(old) != _what_it_shows(new)):
            _withdraw(course, store, gradebook, key, old, new)
        elif new and not old:
            _remove_files(course, key, new, ["autograded", "feedback"])
    for key, (result, snapshot) in shown.items():
        gradebook.snapshots[key] = snapshot
        gradebook.set_automatic(key, snapshot.assignment, result.grades)
        gradebook.fill_boxes(key, snapshot)
        gradebook.set_penalty(
            key, snapshot.assignment, snapshot.penalty or result.nbgraders_penalty
        )
    gradebook.written = lesson.begun
    gradebook.commit()
    lesson.finished = lesson.begun
    store.save()

    for key, (result, snapshot) in track(shown.items(), len(shown), "Filing"):
        _write_notebooks(course, store, key, result, snapshot)


def _what_it_shows(snapshot: Snapshot) -> tuple[str, ...]:
    return snapshot.assignment, snapshot.file, snapshot.content, snapshot.stamp


def _withdraw(
    course: Course,
    store: Store,
    gradebook: Gradebook,
    key: str,
    old: Snapshot,
    new: Snapshot | None,
) -> None:
    steps = ["autograded", "feedback"]
    if not new or new.assignment != old.assignment:
        gradebook.remove(key, old.assignment, keep_student=bool(new) or old.collected)
        # Left there, our copy of the notebook would get its marks back from `nbgrader autograde`.
        if not old.collected and _has_a_copy(course.path("submitted", key, old.assignment), store):
            steps.append("submitted")
    _remove_files(course, key, old, steps)


def _remove_files(course: Course, key: str, snapshot: Snapshot, steps: list[str]) -> None:
    for step in steps:
        path = course.path(step, key, snapshot.assignment)
        storage.remove(path)
        if not snapshot.collected:
            storage.prune(path.parent, course.folder(step))


def _write_notebooks(
    course: Course, store: Store, key: str, result: Result, snapshot: Snapshot
) -> None:
    submitted = course.path("submitted", key, snapshot.assignment)
    graded = course.path("autograded", key, snapshot.assignment)
    # After a backup has been put back, the notebook that lies there may be of later work.
    is_current = graded.exists() and snapshot.content.encode() in graded.read_bytes()
    if is_current and submitted.exists():
        return
    data = store.kept(snapshot.content)
    if not submitted.exists() or (not snapshot.collected and _has_a_copy(submitted, store)):
        storage.write(submitted, data)
    assert result.submission is not None
    grades = list(result.grades.values())
    notebook = graded_notebook(result.master, result.submission, data, grades)
    notebook["metadata"]["rocteach"] = {"content": snapshot.content}
    storage.write(graded, json.dumps(notebook).encode())


def _has_a_copy(path: Path, store: Store) -> bool:
    """Whether the record keeps this notebook. Any other in submitted/ is the instructor's."""
    return path.exists() and store.has(content_of(path.read_bytes()))
