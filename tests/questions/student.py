"""A made-up student who fills in a course's released quiz."""

import tempfile
from contextlib import chdir

import nbformat
from nbformat import v4

from rocedu import quiz
from rocedu.quiz.answers import Answers
from rocteach import questions
from rocteach.course.master import grade_id_of
from rocteach.material import notebook_path
from rocteach.questions.key import shown
from rocteach.questions.marking import solved


def release(root, assignment="quiz"):
    return nbformat.read(notebook_path(root, "release", assignment), 4)


def value_in(notebook):
    return questions.value_of(cell.source for cell in notebook.cells)


def key(notebook, name, who):
    return solved(name, questions.plain_id(who), value_in(notebook))[1]


def filled_in(notebook, who, answers_of=None, **texts):
    """With `who` typed as the id, and the answers that are right for `answers_of` or for `who`."""
    for cell in notebook.cells:
        name = grade_id_of(cell)
        if name in quiz.QUESTIONS:
            right = shown(key(notebook, name, answers_of or who).right).strip("()")
            cell.source = cell.source.replace('""', f'"{texts.get(name, right)}"')
        elif 'student_id = ""' in cell.source:
            cell.source = cell.source.replace('""', f'"{who}"')
    return notebook


def run(notebook, folder=None):
    """Run the cells in a new IPython of this process, in `folder`, and keep what they display."""
    with tempfile.TemporaryDirectory() as empty, chdir(folder or empty):
        return _run(notebook)


def _run(notebook):
    from IPython.core.interactiveshell import InteractiveShell
    from IPython.utils.capture import capture_output
    from traitlets.config import Config

    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    try:
        quiz.start()
        shell.user_ns["quiz"] = quiz
        for cell in notebook.cells:
            if cell.cell_type == "code" and grade_id_of(cell) != "setup":
                with capture_output() as captured:
                    shell.run_cell(cell.source).raise_error()
                cell.outputs = [v4.new_output("display_data", o.data) for o in captured.outputs]
    finally:
        shell.restore_sys_module_state()
        InteractiveShell.clear_instance()
        quiz._answers = Answers()
    return notebook


def saved(notebook):
    return v4.writes(notebook).encode()
