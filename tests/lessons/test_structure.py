"""What every lesson promises its reader."""

import ast
import re
from collections import Counter

import nbformat
import pytest
from nbclient import NotebookClient

from rocedu.predictions import questions
from rocteach.building.lesson import lesson_names
from rocteach.exercises import EXERCISES
from rocteach.material import ROOT, notebook_path

LESSONS = lesson_names(ROOT)


def release(lesson):
    return nbformat.read(notebook_path(ROOT, "release", lesson), 4)


def role(cell):
    return cell.metadata.get("rocedu", {}).get("role")


def test_every_exercise_is_set_once_with_its_test_next():
    names = []
    for lesson in LESSONS:
        cells = release(lesson).cells
        for cell, following in zip(cells, cells[1:], strict=False):
            if role(cell) == "answer":
                names.append(ast.parse(cell.source).body[0].name)
                assert following.metadata.nbgrader.grade_id == f"test_{names[-1]}"
                assert following.source.endswith(f"rocedu.check({names[-1]})")
    assert sorted(names) == sorted(EXERCISES)


@pytest.mark.parametrize("lesson", LESSONS)
def test_the_parts_of_a_lesson(lesson):
    cells = release(lesson).cells
    roles = Counter(map(role, cells))
    assert [roles[name] for name in ("setup", "identity", "question", "written")] == [1, 1, 1, 1]
    assert roles["predict"] >= 4
    assert re.search(r"\b[34]5 minutes", cells[0].source)
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    for words in ("Save a copy", "The rule for this", "## Recap", "## Hand it in"):
        assert words in prose
    assert max(cell.source.count("\n") for cell in cells if cell.cell_type == "code") < 30


@pytest.mark.parametrize("lesson", LESSONS)
def test_each_simulator_follows_a_prediction_and_a_line_on_what_to_try(lesson):
    cells = release(lesson).cells
    places = [i for i, cell in enumerate(cells) if cell.source.startswith("rocedu.simulators.")]
    assert places
    for i in places:
        assert "**Try it.**" in cells[i - 1].source
        assert "predict" in [role(cell) for cell in cells[max(0, i - 8) : i]]


def test_explanations_are_not_in_the_notebook_and_no_letter_is_a_safe_bet():
    asked = questions("en").values()
    for question in asked:
        text = " ".join(cell.source for cell in release(question["lesson"]).cells)
        assert all(option["text"] in text for option in question["options"].values())
        assert not any(option["why"] in text for option in question["options"].values())
    assert max(Counter(question["right"] for question in asked).values()) < len(asked) / 2


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_student_who_answers_nothing_still_gets_every_figure(lesson, tmp_path):
    blank = release(lesson)
    resources = {"metadata": {"path": tmp_path}}
    NotebookClient(blank, allow_errors=True, timeout=600, resources=resources).execute()
    solved = nbformat.read(notebook_path(ROOT, "solutions", lesson), 4)

    def pictures(cell):
        return sum("image/png" in output.get("data", {}) for output in cell.get("outputs", []))

    for cell, answered in zip(blank.cells, solved.cells, strict=True):
        errors = [out.ename for out in cell.get("outputs", []) if out.output_type == "error"]
        allowed = {"test": [["CheckFailed"]], "use": [[], ["NotImplementedError"]]}
        assert errors in allowed.get(role(cell), [[]]), cell.source
        assert pictures(cell) == pictures(answered) or role(cell) == "use", cell.source
    assert sum(map(pictures, blank.cells)) >= 5
