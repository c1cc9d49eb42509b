"""What every lesson promises its reader."""

import ast
import re
from collections import Counter

import nbformat
import pytest

from rocedu.predictions import questions
from rocteach.building import timing
from rocteach.building.lesson import lesson_names, read_lesson
from rocteach.exercises import EXERCISES
from rocteach.material import ROOT, assignments, notebook_path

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
    once = ("setup", "identity", "question", "written", "instructions")
    assert [roles[name] for name in once] == [1] * len(once)
    assert roles["predict"] >= 4
    assert re.search(r"We estimate \d+ minutes", cells[0].source)
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    for words in ("Save a copy", "In JupyterLab", "The rule for this", "## Recap", "## Hand it in"):
        assert words in prose
    assert max(cell.source.count("\n") for cell in cells if cell.cell_type == "code") < 30


def test_the_lab_fits_its_35_minutes():
    assert timing.estimate(read_lesson(ROOT, "lab"), "core") <= 35


def test_the_teaching_notes_state_the_lessons_minutes():
    notes = (ROOT / "docs" / "teaching.md").read_text(encoding="utf-8")
    for lesson in LESSONS:
        prose = " ".join(cell.source for cell in release(lesson).cells)
        core, optional = re.findall(r"We estimate (\d+) minutes", prose)
        assert f"| {lesson} | {core} | {optional} |" in notes


@pytest.mark.parametrize("lesson", [name for name in LESSONS if name != "lab"])
def test_a_stage_ends_with_two_or_three_readings(lesson):
    *_, last = timing.pieces(read_lesson(ROOT, lesson))
    assert last.part == "readings"
    assert len(re.findall(r"^- .*\(\d{4}\)", last.cell.source, re.MULTILINE)) in (2, 3)


@pytest.mark.parametrize("assignment", assignments())
def test_a_release_asks_colab_not_to_write_the_answers(assignment):
    assert release(assignment).metadata.colab.generative_ai_disabled is True


@pytest.mark.parametrize("lesson", LESSONS)
def test_each_simulator_follows_a_line_on_what_to_try(lesson):
    cells = release(lesson).cells
    places = [i for i, cell in enumerate(cells) if cell.source.startswith("rocedu.simulators.")]
    assert places
    for i in places:
        assert "**Try it.**" in cells[i - 1].source
        assert "predict" in [role(cell) for cell in cells[:i]]


def test_explanations_are_not_in_the_notebook_and_no_letter_is_a_safe_bet():
    asked = questions("en").values()
    for question in asked:
        text = " ".join(cell.source for cell in release(question["lesson"]).cells)
        assert all(option["text"] in text for option in question["options"].values())
        assert not any(option["why"] in text for option in question["options"].values())
    assert max(Counter(question["right"] for question in asked).values()) < len(asked) / 2
