"""`rocteach site`: gather what the site is made from, out of the project or a course folder."""

from collections.abc import Sequence
from pathlib import Path

import nbformat

from rocedu import i18n
from rocteach import material
from rocteach.building.releasing import release
from rocteach.building.site.syllabus import Assignment, Syllabus
from rocteach.course.folder import CONFIG, Course
from rocteach.course.master import Master
from rocteach.course.settings import Settings, load_settings
from rocteach.errors import UserError
from rocteach.lessons import lessons
from rocteach.reports.guides import load_guide


def syllabus_of(folder: Path | None = None, only: Sequence[str] = ()) -> Syllabus:
    """The course in `folder`, or the project's own. `only` names assignments, such as `lab-pt`."""
    is_course = folder is not None
    course = Course.open(folder) if folder else Course.load(material.ROOT / CONFIG)
    settings = load_settings(course.root) if is_course else Settings()
    # English keeps the top of the site wherever it is taught, so that addresses stay as they are.
    languages = sorted(settings.languages, key=lambda language: language != i18n.ENGLISH)
    taught = [
        material.edition(lesson, language)
        for language in languages
        for lesson in lessons()
        if lesson in settings.lessons
    ]
    if unknown := [name for name in only if name not in taught]:
        raise UserError(f"No lesson {', '.join(unknown)}. There are: {', '.join(taught)}.")
    wanted = [name for name in taught if name in only or not only]
    if missing := [name for name in wanted if name not in course.masters]:
        remedy = "Run `rocteach update` there" if is_course else "Run `rocteach build` first"
        raise UserError(f"{course.folder('source')} has no {', '.join(missing)}. {remedy}.")
    assignments = [_assignment(course, course.masters[name], is_course) for name in wanted]
    used = {languages[0], *(assignment.language for assignment in assignments)}
    languages = [language for language in languages if language in used]
    return Syllabus(assignments, languages, is_course, settings.title, settings.teacher)


def _assignment(course: Course, master: Master, is_course: bool) -> Assignment:
    rubrics = {
        grade_id: [(tick.text, tick.value) for tick in load_guide(course, master, grade_id).ticks]
        for grade_id in master.written
    }
    if not is_course:
        text = course.path("release", ".", master.assignment).read_text(encoding="utf-8")
        return Assignment(master.lesson, master.language, master.notebook, text, rubrics)
    notebook = _with_ids(master.notebook)
    text = nbformat.writes(release(notebook, course.root, course.config))
    data = material.course_data(course.root, master.lesson)
    folder = course.path("source", ".", master.assignment).parent
    return Assignment(master.lesson, master.language, notebook, text, rubrics, data, folder)


def _with_ids(notebook: nbformat.NotebookNode) -> nbformat.NotebookNode:
    """A copy in which every cell has an id. Colab keeps ids in the metadata, or gives none."""
    named = nbformat.from_dict(notebook)
    named.nbformat_minor = max(named.nbformat_minor, 5)
    for number, cell in enumerate(named.cells):
        cell.setdefault("id", cell.metadata.get("id", f"cell-{number}"))
    return named
