"""`rocteach init`: a new course folder, or the newer assignments added to an old one."""

from pathlib import Path

import nbformat

from rocteach import material
from rocteach.building import quiz
from rocteach.course import storage
from rocteach.course.database import register
from rocteach.course.folder import CONFIG, Course
from rocteach.course.master import load_notebook
from rocteach.course.seed import course_seed
from rocteach.course.settings import write_template
from rocteach.errors import UserError
from rocteach.questions.value import new_value, value_of, with_value


def init(directory: Path | str) -> Course:
    """Make `directory` ready to grade, and return it. Whatever is there already stays as it is."""
    config = Path(directory).expanduser().resolve() / CONFIG
    try:
        config.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"Cannot make a course in {directory}: {error}") from error
    if not config.exists():
        storage.write(config, (material.ROOT / CONFIG).read_bytes())
    _copy_assignments(Course.load(config))
    if b"rocteach" not in config.read_bytes():
        raise UserError(
            f"The assignments are in {directory}, but its own {CONFIG} was left as it is. Add the "
            f"lines of {material.ROOT / CONFIG} to it, then run this command again."
        )
    course = Course.open(directory)
    course_seed(course.root)
    write_template(course.root)
    with course.gradebook() as gradebook:
        known = {assignment.name for assignment in gradebook.assignments}
        for master in (m for m in course.masters.values() if m.assignment not in known):
            register(gradebook, master)
    return course


def _copy_assignments(course: Course) -> None:
    quizzes = (m.notebook for m in course.masters.values() if m.lesson == quiz.LESSON)
    value = value_of(cell.source for notebook in quizzes for cell in notebook.cells) or new_value()
    for assignment in material.assignments():
        # A release that is missing beside the instructor's own master is theirs to make.
        if course.path("source", ".", assignment).exists():
            continue
        for step in ("release", "source"):
            original = material.notebook_path(material.ROOT, step, assignment)
            notebook, data = load_notebook(original), original.read_bytes()
            if notebook.metadata.rocedu.lesson == quiz.LESSON:
                data = f"{nbformat.writes(with_value(notebook, value))}\n".encode()
            storage.write(course.path(step, ".", assignment), data)
