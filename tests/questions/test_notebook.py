"""The released quiz, as a student meets it."""

import os
import re

import pytest
from nbformat import v4

from rocedu import i18n, quiz
from rocteach import questions
from rocteach.building import archive, catalogues, releasing
from rocteach.course.master import grade_id_of, load_notebook
from rocteach.material import ROOT, notebook_path
from rocteach.questions.key import shown
from tests.project import pythons
from tests.project.test_released_notebooks import EXECUTE
from tests.questions.student import filled_in, key, release, run, saved


def said(*sources, folder=None):
    """What each of these cells displays last, as plain text."""
    notebook = v4.new_notebook(cells=[v4.new_code_cell(source) for source in sources])
    cells = run(notebook, folder).cells
    return [cell.outputs[-1].data["text/plain"] for cell in cells if cell.outputs]


def test_nothing_shown_tells_right_answers_from_wrong_ones():
    def displayed(notebook):
        pages = (o.data["text/html"] for c in run(notebook).cells for o in c.get("outputs", []))
        return [re.sub("Read as [^<]*", "", page) for page in pages]

    keys = {name: key(release(ROOT), name, "ana") for name in quiz.QUESTIONS}
    wrong = {name: shown(each.mistakes[0].value) for name, each in keys.items()}
    right = displayed(filled_in(release(ROOT), "ana"))
    assert displayed(filled_in(release(ROOT), "ana", **wrong)) == right
    assert sum("feedback will say whether" in page for page in right) == len(keys)
    assert "Ready to hand in" in right[-1]


@pytest.mark.parametrize(
    ("cell", "reply"),
    [
        ("low_auc = 0,05", "Read as 0.05."),
        ("low_auc = 75%", "Read as 0.75."),
        ('low_auc = "2/3  # @param {type:"string"}', "Read as 0.666667."),
        ("low_auc = 75", "“75” cannot be read. Type one number between 0 and 1"),
        ("low_auc = 1/0", "“1/0” cannot be read."),
        ('low_auc = ""', "No answer yet."),
        ("two_models = B", "Read as (b)."),
        ("short_report = f", "“f” cannot be read. Type one letter, from a to e."),
        ("cost_of_a_threshold = 230", "Read as 230."),
        ("under_a_budget = 0.75", "“0.75” cannot be read. Type one whole number"),
    ],
)
def test_the_notebook_reads_an_answer_as_the_grader_will(cell, reply):
    name = cell.split()[0]
    (text,) = said(cell, f'quiz.check("{name}")')
    assert text.startswith(reply)
    assert questions.mark([(name, cell)], "ana", "v")[name].well_formed == ("Read as" in reply)


@pytest.mark.parametrize(
    "line", ["student_id = 0071", 'student_id = " Ana <b>&"', "student_id=a@b.br"]
)
def test_the_notebook_and_the_grader_take_the_same_id(line):
    cells = [v4.new_code_cell(line), v4.new_code_cell('quiz.show("low_auc", student_id, "v")')]
    notebook = run(v4.new_notebook(cells=cells))
    assert questions.shown_for(notebook) == {(questions.plain_id(questions.id_of([line])), "v")}
    assert "<b>&" not in notebook.cells[1].outputs[0].data["text/html"]


def test_the_summary_says_what_is_left():
    show, summary = 'quiz.show("low_auc", student_id, "v")', "quiz.summary(student_id)"
    no_id, missing, _, unanswered, changed = said(
        *('student_id = ""', show, summary),
        *('student_id = "ana"', show, "ten_patients = 0.5", summary),
        *('student_id = "anna"', summary),
    )
    assert "No student id yet" in no_id and "id is missing" in missing
    assert "can be read: 2, 3, 4" in unanswered
    assert "so have their numbers: 5." in changed


SHOW, CHECK = 'quiz.show("two_models", student_id, "v")', 'quiz.check("two_models")'
SUMMARY = 'quiz.summary(student_id, {"two_models": 7})'


def all_cells(who, answer="b"):
    return f'student_id = "{who}"', SHOW, f'two_models = "{answer}"', CHECK, SUMMARY


@pytest.mark.parametrize("restart", [False, True])
def test_answers_for_an_earlier_id_are_not_ready(restart, tmp_path):
    if restart:
        assert "Ready" in said(*all_cells("ana"), folder=tmp_path)[-1]
    earlier = () if restart else all_cells("ana")
    *_, check, summary = said(*earlier, *all_cells("anna"), folder=tmp_path)
    assert "for other numbers" in check and "before you changed your id: 7." in summary


@pytest.mark.parametrize(
    "then",
    [all_cells("anna", "c"), all_cells("ana"), ('two_models = ""', *all_cells("anna"))],
    ids=["a new answer", "the first id again", "the same answer typed again"],
)
def test_after_a_change_of_id_a_student_can_become_ready(then):
    assert "Ready to hand in" in said(*all_cells("ana"), *all_cells("anna"), *then)[-1]


def test_the_grader_learns_that_an_answer_was_for_an_earlier_id(tmp_path):
    said(*all_cells("ana"), folder=tmp_path)
    notebook = v4.new_notebook(cells=[*map(v4.new_code_cell, all_cells("anna"))])
    assert questions.shown_for(run(notebook, tmp_path)) == {("ana", "v"), ("anna", "v")}


@pytest.mark.parametrize("then", [(CHECK,), ('two_models = "c"', SHOW, CHECK)])
def test_an_answer_that_was_deleted_from_its_cell_is_forgotten(then):
    *_, check, summary = said(*all_cells("ana"), *then, SUMMARY)
    assert "No answer yet" in check and "be read: 7." in summary


def test_with_questions_removed_from_the_master_it_can_be_ready():
    master = load_notebook(notebook_path(ROOT, "source", "quiz"))
    master.cells = [cell for cell in master.cells if not cell.id.endswith(("low_auc", "report"))]
    for typed, reply in [({}, "Ready to hand in"), ({"two_models": ""}, "be read: 13.")]:
        work = run(filled_in(releasing.release(master, ROOT), "ana", **typed))
        assert reply in work.cells[-1].outputs[0].data["text/plain"]


@pytest.mark.parametrize("assignment", ["quiz", "quiz-pt"])
def test_a_release_carries_the_first_halves_and_nothing_of_the_second(assignment):
    cells = release(ROOT, assignment).cells
    (setup,) = (cell.source for cell in cells if grade_id_of(cell) == "setup")
    files = archive.unpack(setup)
    for path in (ROOT / "rocedu" / "quiz").glob("*.py"):
        assert files[f"rocedu/quiz/{path.name}"].decode() == path.read_text("utf-8")
    carried = b"".join([*files.values(), *(cell.source.encode() for cell in cells)])
    secrets = [
        text
        for message in catalogues.read(ROOT, "pt_BR", "questions")
        if any(
            file.endswith(("patients.py", "claims.py", "decisions.py"))
            for file, _ in message.locations
        )
        for text in (message.id, message.string)
    ]
    assert len(secrets) > 100 and [text for text in secrets if text.encode() in carried] == []
    assert b"is_right" not in carried


@pytest.mark.slow
@pytest.mark.parametrize(("assignment", "language"), [("quiz", "en"), ("quiz-pt", "pt_BR")])
def test_on_colabs_python_it_shows_the_numbers_that_are_marked(assignment, language, tmp_path):
    notebook = filled_in(questions.with_value(release(ROOT, assignment), "v"), "João 0071")
    (tmp_path / "quiz.ipynb").write_bytes(saved(notebook))
    private = {name: str(tmp_path / name) for name in ("IPYTHONDIR", "JUPYTER_DATA_DIR")}
    command = pythons.colab_python(), "-c", EXECUTE, "quiz.ipynb"
    pythons.run(*command, cwd=tmp_path, env=os.environ | private)

    ran = v4.reads((tmp_path / "quiz.ipynb").read_text(encoding="utf-8"))
    outputs = {grade_id_of(cell): cell.get("outputs") for cell in ran.cells}
    with i18n.using(language):
        for name in quiz.QUESTIONS:
            (output,) = outputs[f"ask_{name}"]
            html = quiz.variant(name, "João 0071", "v").html()
            assert all(part in output.data["text/html"] for part in re.split('base64,[^"]*', html))
