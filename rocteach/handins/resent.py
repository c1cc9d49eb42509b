"""Files that may have been sent again: damaged, under another id, or in another student's folder.

A platform says who sent what. Without one, only a file's name, content and place can tell.
"""

from collections import defaultdict

from rocteach.course.files import COLLECTED, File
from rocteach.course.notes import note
from rocteach.course.students import Student
from rocteach.handins.evidence import Evidence
from rocteach.handins.history import is_from_a_platform


def doubt_resent(students: list[Student], lesson: Evidence) -> None:
    """Doubt each graded file for which another download has what may be a later version."""
    beyond_doubt = {s.file.fingerprint for s in students if s.file and not s.doubts}
    by_runs = defaultdict(list)  # Most files of a class came in the very same downloads.
    for file in filter(_has_no_platform, lesson.record.current_files):
        by_runs[file.runs].append(file)
    all_runs = {file.runs for file in lesson.record.files}
    for student in students:
        if not (student.file and _has_no_platform(file := student.file)):
            continue
        # A download is a copy of the file's folder if it has any file that came with this one.
        together = {runs for runs in all_runs if set(runs) & set(file.runs)}
        copies = {run for runs in together for run in runs}
        for other in (other for runs in by_runs if runs not in together for other in by_runs[runs]):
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
