"""What a running desk knows between requests."""

from collections.abc import Callable
from pathlib import Path

from rocteach.commands.grade import is_unused_clone
from rocteach.course.folder import CONFIG
from rocteach.course.grades import ManualGrade
from rocteach.desk.open_course import OpenCourse
from rocteach.desk.replies import Notice, Reply
from rocteach.desk.tray import Tray
from rocteach.desk.worker import Worker
from rocteach.errors import UserError
from rocteach.running.consent import NoSandbox

NEW_COURSE = "rocedu-course"


class NoCourse(UserError):
    pass


class Desk:
    """`start` is the folder that was named, or the one that the command was given in."""

    def __init__(self, start: Path) -> None:
        self.start, self.worker = start.expanduser().resolve(), Worker()
        self.notice: Notice | None = None
        # The work that waits for the instructor to say whether it may run without a sandbox.
        self.held: tuple[NoSandbox, Callable[[], Reply]] | None = None
        # For Undo: each mark given here and the one before it, by the time of the former.
        self.overruled: dict[str, tuple[ManualGrade, ManualGrade]] = {}
        self._opened: OpenCourse | None = None

    @property
    def opened(self) -> OpenCourse:
        """The course, which is at first the one in `start` or in its folder `NEW_COURSE`."""
        if not self._opened:
            folders = [path for path in (self.start, self.start / NEW_COURSE) if is_course(path)]
            if not folders:
                raise NoCourse("There is no course yet. Make one first.")
            self._opened = OpenCourse(folders[0], self.worker)
        return self._opened

    @property
    def has_course(self) -> bool:
        return self._opened is not None

    @property
    def tray(self) -> Tray:
        return Tray(self.opened.course.root)

    def open(self, folder: Path) -> None:
        self._opened, self.held = OpenCourse(folder, self.worker), None

    def lesson(self, name: str) -> str:
        """The lesson of this name or assignment. Raises `UserError` if the course has none."""
        course = self.opened.course
        return course.master(course.edition_of(name)).lesson

    def suggested_folder(self) -> Path:
        """Where to make a course: in `start`, unless that holds other things."""
        is_free = not (self.start.exists() and any(self.start.glob("[!.]*")))
        return self.start if is_free else self.start / NEW_COURSE


def is_course(folder: Path) -> bool:
    return (folder / CONFIG).is_file() and not is_unused_clone(folder)
