"""A course folder: an ordinary nbgrader course that holds our assignments."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from sqlalchemy import URL
from traitlets.config import Config
from traitlets.config.loader import PyFileConfigLoader

from rocteach.building.config import run_alembic_in_process
from rocteach.course.master import Master, load_master
from rocteach.errors import UserError

CONFIG = "nbgrader_config.py"


def refuse_lost_record(root: Path) -> None:
    """Raise UserError for a course that has been graded in, and has lost its .rocteach folder."""
    if any(root.glob("marks/*-files.csv")) and not (root / ".rocteach").is_dir():
        raise UserError(
            f"{root} has marks, but its hidden folder .rocteach is missing. That holds the "
            "hand-ins, your decisions and the seed of the hidden tests, and `cp -r course/*` "
            "leaves it behind. Copy it here from the original course, or from a backup. If it is "
            "lost for good, make an empty folder of that name and grade each download again. "
            "Nothing was changed."
        )


@dataclass(frozen=True)
class Course:
    root: Path
    config: Config  # What its nbgrader_config.py sets.

    @classmethod
    def open(cls, directory: Path | str) -> "Course":
        path = Path(directory).expanduser().resolve() / CONFIG
        if path.is_file() and (course := cls.load(path)).masters:
            refuse_lost_record(course.root)
            return course
        raise UserError(
            f"{directory} is not a course folder: it needs {CONFIG} and assignments in "
            "source/. Make one with `rocteach init`."
        )

    @classmethod
    def load(cls, config_file: Path) -> "Course":
        """The course that this nbgrader_config.py describes, with or without assignments."""
        config = PyFileConfigLoader(str(config_file)).load_config()
        return cls((config_file.parent / config.CourseDirectory.get("root", "")).resolve(), config)

    @cached_property
    def directory(self) -> CourseDirectory:
        """nbgrader's account of where things are."""
        return CourseDirectory(config=self.config, root=str(self.root))

    @cached_property
    def masters(self) -> dict[str, Master]:
        """The master of each assignment that is one of our lessons, as first read."""
        names = sorted(path.name for path in self.folder("source").glob("*"))
        found = (load_master(self.path("source", ".", name)) for name in names)
        return {master.assignment: master for master in found if master}

    def master(self, assignment: str) -> Master:
        if assignment not in self.masters:
            raise UserError(
                f"There is no assignment {assignment!r} in {self.root}. "
                f"Choose from: {', '.join(self.masters)}."
            )
        return self.masters[assignment]

    def editions(self, assignment: str) -> list[str]:
        """Every edition of the lesson that `assignment` is, itself included."""
        lesson = self.master(assignment).lesson
        return [name for name, master in self.masters.items() if master.lesson == lesson]

    def edition_of(self, lesson: str) -> str:
        """An assignment that is this lesson: the English one, unless it has been removed."""
        return next((name for name, m in self.masters.items() if m.lesson == lesson), lesson)

    def gradebook(self) -> Gradebook:
        """The gradebook that nbgrader's commands use in this folder. Close it after use."""
        # nbgrader's own default is a string, in which % and ? in a folder's name would be misread.
        default = URL.create("sqlite", database=str(self.root / "gradebook.db"))
        url = self.config.CourseDirectory.get("db_url", default)
        run_alembic_in_process()
        return Gradebook(url, self.directory.course_id or "default_course")

    def folder(self, step: str) -> Path:
        """The folder of one of nbgrader's steps: source, release, submitted and so on."""
        return self.root / getattr(self.directory, f"{step}_directory")

    def path(self, step: str, student: str, assignment: str) -> Path:
        """A student's notebook or feedback page. For source and release, the student is "."."""
        if student in ("", "..") or any(mark in student for mark in "/\\\0"):
            raise UserError(f"The student id {student!r} cannot be the name of a folder.")
        name = getattr(self.directory, f"{step}_directory")
        folder = self.root / self.directory.format_path(name, student, assignment)
        return folder / f"{assignment}{'.html' if step == 'feedback' else '.ipynb'}"
