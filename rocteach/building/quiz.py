"""The quiz's master, in one language, and the same notebook answered for the example student."""

import json
import re
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from nbformat import NotebookNode
from nbgrader.preprocessors import NbGraderPreprocessor

from rocedu import quiz
from rocedu.i18n import using
from rocteach.building.lesson import Cell
from rocteach.building.master import Master, _cell, _for_nbgrader, make_master
from rocteach.questions import EXAMPLE_ID, EXAMPLE_VALUE
from rocteach.questions.bank import BANK, QUIZ, RESIT
from rocteach.questions.key import paragraphs, shown
from rocteach.questions.words import _

POINTS = 1

_SETUP = """\
# @title {title}
import rocedu
from rocedu import quiz

rocedu.set_language("en")
quiz.start()
print("{ready}")"""

_SUMMARY = "quiz.summary(student_id)"
_BLANK = '{name} = ""  # @param {{type:"string"}}'

# `rocteach grade` runs nothing. The hidden test is for nbgrader's own `autograde`.
_TEST = """\
### BEGIN HIDDEN TESTS
from rocteach.questions import is_right
assert is_right("{name}", {name}, student_id, quiz_value)
### END HIDDEN TESTS
quiz.check("{name}")"""


def make_quiz(language: str) -> Master:
    with using(language):
        source = _SETUP.format(title=_("Set-up: run this cell first"), ready=_("Ready."))
        setup = Cell("code", source, "setup", "", "setup", QUIZ)
        master = make_master(QUIZ, language, [setup], lambda part, text: text)
        master.notebook.cells = [
            *_opening(),
            *master.notebook.cells,
            *_identity(),
            *(cell for n, name in enumerate(quiz.QUESTIONS, 1) for cell in _question(n, name)),
            *_closing(),
        ]
    return master


def _opening() -> Iterator[NotebookNode]:
    title = _(
        "# Quiz: Can you judge a model?\n\n"
        "You write no code: each answer is a number or a letter, and paper and a calculator are "
        "enough.\n\n"
        "**Your numbers are your own.** They depend on your student id, so a classmate's answers "
        "will not fit your questions."
    )
    yield _cell("markdown", title, "title")
    start = _(
        "## Before you start\n\n"
        "1. **Keep your own copy.** On Colab, choose *File → Save a copy in Drive* now, and work "
        "in the copy. In JupyterLab, this notebook is your copy already.\n"
        "2. **Type your student id** in the cell that follows the set-up. Check it: if you change "
        "it later, every question changes.\n"
        "3. **Run everything**, and the questions appear. On Colab, choose *Runtime → Run all*. In "
        "JupyterLab, choose *Run → Run All Cells*.\n\n"
        "Type each answer between the quotes, or in the box that Colab puts beside them. Run that "
        "cell and the next, which says how your answer was read, but not whether it is right. "
        "`0.35`, `0,35`, `35%` and `7/20` all mean the same."
    )
    yield _cell("markdown", start, "start")


def _identity() -> Iterator[NotebookNode]:
    comment = _("Type your student id between the quotes.")
    yield _cell("code", f'# {comment}\nstudent_id = ""', "identity", "identity")
    comment = _("This belongs to your course. Leave it as it is.")
    value = _cell("code", f'# {comment}\nquiz_value = "{EXAMPLE_VALUE}"', "value", "quiz_value")
    _for_nbgrader(value, "quiz_value", locked=True)
    yield value


def _question(number: int, name: str) -> Iterator[NotebookNode]:
    title = quiz.variant(name, EXAMPLE_ID, EXAMPLE_VALUE).title
    yield _cell("markdown", f"## {number}. {title}", f"title-{name}")
    show = f'quiz.show("{name}", student_id, quiz_value)'
    asked = _cell("code", show, f"ask-{name}", "ask", name)
    _for_nbgrader(asked, f"ask_{name}", locked=True)
    answer = _cell("code", _BLANK.format(name=name), f"value-{name}", "answer_value", name)
    _for_nbgrader(answer, name, solution=True)
    test = _cell("code", _TEST.format(name=name), f"test-{name}", "test", name)
    _for_nbgrader(test, f"test_{name}", locked=True, grade=True, points=POINTS)
    yield from (asked, answer, test)


def _closing() -> Iterator[NotebookNode]:
    steps = _(
        "## Hand it in\n\n"
        "1. Run everything once more, and see that the cell below says that you are ready.\n"
        "2. Save. On Colab, choose *File → Download → Download .ipynb*. In JupyterLab, choose "
        "*File → Download*.\n"
        "3. Send that one `.ipynb` file where your instructor asks. Its name does not matter."
    )
    yield _cell("markdown", steps, "hand-in")
    yield _cell("code", _SUMMARY, "summary")


def as_resit(master: NotebookNode) -> NotebookNode:
    """A copy of a quiz's master as the resit's. It still needs a quiz value of its own."""
    resit = deepcopy(master)
    resit.metadata.rocedu.lesson = RESIT
    with using(master.metadata.rocedu.language):
        heading = _("{title} (resit)")
    for cell in resit.cells:
        if cell.get("id") == "title":
            first, newline, rest = cell.source.partition("\n")
            cell.source = heading.format(title=first) + newline + rest
    return resit


def answered(master: NotebookNode) -> NotebookNode:
    """A copy with the example student's id and answers typed in, and the working after each."""
    notebook = deepcopy(master)
    notebook.cells = []
    with using(master.metadata.rocedu.language):
        for cell in deepcopy(master.cells):
            notebook.cells.append(cell)
            marks = cell.metadata.get("rocedu", {})
            role, name = marks.get("role"), marks.get("name")
            if role == "identity":
                cell.source = cell.source.replace('""', f'"{EXAMPLE_ID}"')
            elif role in ("answer_value", "test"):
                key = BANK[name].solve(quiz.variant(name, EXAMPLE_ID, EXAMPLE_VALUE))
                if role == "test":
                    notebook.cells.append(
                        _cell("markdown", paragraphs(key.working), f"work-{name}")
                    )
                else:
                    typed = shown(key.right).strip("()")
                    cell.source = cell.source.replace('""', f'"{typed}"')
    return notebook


def is_answered(master: NotebookNode, solved: NotebookNode) -> bool:
    """Whether `solved` holds the answers and the working that the bank gives today."""

    def answers(notebook: NotebookNode) -> list[str]:
        return [cell.source for cell in notebook.cells if cell.id.startswith(("value-", "work-"))]

    return answers(answered(master)) == answers(solved)


class BlankAnswers(NbGraderPreprocessor):
    """nbgrader has put a stub of code into each solution cell. The quiz's take a value.

    The summary is told which questions there are, since a course may ask fewer than all.
    """

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        numbers: dict[str, int] = {}
        number = 1  # As its heading says, or else the next.
        for cell in nb.cells:
            marks = cell.metadata.get("rocedu", {})
            if heading := re.match(r"## (\d+)\.", cell.source):
                number = int(heading[1])
            elif marks.get("role") == "answer_value":
                cell.source = _BLANK.format(name=marks["name"])
                numbers[marks["name"]] = number
                number += 1
        call = f"quiz.summary(student_id, {json.dumps(numbers)})"
        for cell in nb.cells:
            if cell.cell_type == "code":
                cell.source = cell.source.replace(_SUMMARY, call)
        return nb, resources
