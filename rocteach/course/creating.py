"""`rocteach init`: a new course folder, or the assignments that an old one lacks."""

from pathlib import Path

from rocteach import material
from rocteach.course import storage
from rocteach.course.database import register
from rocteach.course.folder import CONFIG, Course, refuse_lost_record
from rocteach.course.seed import course_seed
from rocteach.course.settings import write_template
from rocteach.course.update import add_missing
from rocteach.errors import UserError


def init(directory: Path | str) -> Course:
    """Make `directory` ready to grade, and return it. Whatever is there already stays as it is."""
    config = Path(directory).expanduser().resolve() / CONFIG
    try:
        config.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"Cannot make a course in {directory}: {error}") from error
    if not config.exists():
        storage.write(config, (material.ROOT / CONFIG).read_bytes())
    course = Course.load(config)
    refuse_lost_record(course.root)
    course_seed(course.root)
    write_template(course.root)
    add_missing(course)
    if b"rocteach" not in config.read_bytes():
        raise UserError(
            f"The assignments are in {directory}, but its own {CONFIG} was left as it is. Add the "
            f"lines of {material.ROOT / CONFIG} to it, then run this command again."
        )
    course = Course.open(directory)
    with course.gradebook() as gradebook:
        known = {assignment.name for assignment in gradebook.assignments}
        for master in (m for m in course.masters.values() if m.assignment not in known):
            register(gradebook, master)
    return course
