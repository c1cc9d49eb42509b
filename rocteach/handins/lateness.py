"""Whether a file came late, by its name in the download and by every sheet that knew of it."""

from rocteach.course.files import File
from rocteach.course.notes import Note, note
from rocteach.course.students import Student
from rocteach.handins.evidence import Evidence
from rocteach.platforms import PLATFORMS


def remember_lateness(lesson: Evidence) -> None:
    """Keep what the download and the sheet say of each file, as the next may be older ones."""
    known = set(lesson.record.sheet_files.get(lesson.record.sheet or "", ()))
    for file in lesson.record.files:
        if file.sender and PLATFORMS[file.sender.platform].names_late_work:
            file.called_late |= file.sender.late
            file.called_on_time |= not file.sender.late
        elif file.sender and file.code in known:
            for row in lesson.rows_of(file.sender):
                file.called_late |= row.late
                file.called_on_time |= (row.submitted or row.draft) and not row.late


def can_tell_lateness(lesson: Evidence) -> bool:
    by_name = (PLATFORMS[sender.platform].names_late_work for sender in lesson.by_sender)
    return lesson.has_statuses or any(by_name)


def is_late(file: File, lesson: Evidence) -> bool:
    if not file.sender:
        return False
    if file.called_late:
        return True
    # Whatever came after late work, or after a deadline that passed with nothing, is late too.
    rows = lesson.rows_of(file.sender)
    return not file.called_on_time and any(row.late or row.overdue for row in rows)


def is_students_work_late(student: Student, lesson: Evidence) -> bool:
    """Work that came some other way, as by e-mail, is late if the student's own row is overdue."""
    if student.file and not _is_on_the_platform(student.file, lesson):
        return any(row.late or row.overdue for row in student.listed)
    return any(is_late(file, lesson) for file in ([student.file] if student.file else student.sent))


def doubt_lateness(file: File, lesson: Evidence) -> Note | None:
    """Why it is unclear whether the file was late. It matters only where a penalty is set."""
    if file.called_late and file.called_on_time:
        return note("lateness_disputed", file=str(file))
    if can_tell_lateness(lesson) and not _is_on_the_platform(file, lesson):
        return note("came_another_way", file=str(file))
    if file.replaced_in and lesson.has_statuses and not (file.called_late or file.called_on_time):
        return note("older_than_sheet", file=str(file))
    if not file.sender or file.called_on_time or is_late(file, lesson):
        return None
    for row in lesson.rows_of(file.sender):
        if row.unread_status:
            return note("status_unread", status=row.unread_status)
        if lesson.has_statuses:
            return note("newer_than_sheet", file=str(file))
    return None


def _is_on_the_platform(file: File, lesson: Evidence) -> bool:
    """Whether the download or a sheet can say when the file came."""
    has_row = file.sender and lesson.rows_of(file.sender)
    return bool(has_row or file.called_late or file.called_on_time)
