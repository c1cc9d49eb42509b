"""`rocteach update`: make a course agree with its settings, its masters and this version.

`planning` works out each assignment's new files, and writes nothing. `applying` writes them.
"""

from rocteach.course.update.applying import add_missing, update
from rocteach.course.update.changes import Change, Kind, Update

__all__ = ["Change", "Kind", "Update", "add_missing", "update"]
