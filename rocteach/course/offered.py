"""The lessons and exercises that the installed version offers to a course."""

from functools import cache

from rocteach import material
from rocteach.course.master import load_notebook, role_of
from rocteach.lessons import lessons
from rocteach.questions.bank import QUIZ


@cache
def offered_lessons() -> tuple[str, ...]:
    """Their names, in the order in which they are taught."""
    built = material.assignments()
    return tuple(name for name in (*lessons(), QUIZ) if name in built)


@cache
def offered_exercises() -> tuple[str, ...]:
    """The functions that students write, lesson by lesson."""
    return tuple(
        cell.metadata.rocedu.name
        for lesson in offered_lessons()
        for cell in load_notebook(material.notebook_path(material.ROOT, "source", lesson)).cells
        if role_of(cell) == "answer"
    )
