"""Files that may have been sent again: damaged, under another id, or in another student's folder.

A platform says who sent what. Without one, only a file's name, content and place can tell.
"""

from rocteach.course.files import COLLECTED, File
from rocteach.course.notes import note
from rocteach.course.students import Student
from rocteach.handins.evidence import Evidence
from rocteach.handins.history import is_from_a_platform


def doubt_resent(students: list[Student], lesson: Evidence) -> None:
    """Doubt each graded file for which another download has what may be a later version."""
    beyond_doubt = {s.file.fingerprint for s in students if s.file and not s.doubts}
    files = [file for file in lesson.record.current_files if _has_no_platform(file)]
    for student in students:
        if not (student.file and _has_no_platform(file := student.file)):
            continue
        if not (others := [other for other in files if not _came_together(other, file)]):
            continue
        # The runs whose download had any file that came together with this one.
        copies = {run for f in lesson.record.files if _came_together(f, file) for run in f.runs}
        for other in others:
            since = min((run for run in other.runs if run > file.last_run), default=0)
            ruled = lesson.rulings[other.code].run if other.code in lesson.rulings else 0
            if (since or other.first_run) <= max(ruled, lesson.last_ruling(student)):
                continue
            is_in_a_copy = since in copies and not 0 < other.order < file.order
            is_in_its_folder = bool(since and file.folder) and other.folder == file.folder
            if file.sender:
                may_be_it = other.content == file.content and (is_in_a_copy or is_in_its_folder)
            elif other.path[-1] == file.path[-1]:
                is_in_doubt = not (other.assignment and other.fingerprint in beyond_doubt)
                may_be_it = is_in_a_copy or is_in_its_folder or is_in_doubt
            else:
                may_be_it = is_in_a_copy and since == other.first_run
            if may_be_it:
                about = {"other": other.path[-1], "code": other.code}
                student.doubts.append(note("resent", file=str(file), **about))


def _has_no_platform(file: File) -> bool:
    return file.is_notebook and not is_from_a_platform(file) and file.folder != COLLECTED


def _came_together(one: File, other: File) -> bool:
    return not set(one.runs).isdisjoint(other.runs)
