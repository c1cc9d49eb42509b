"""Which cells need which others, read from their code. The build has already run them in order."""

import builtins
import dis
from types import CodeType

import nbformat
import pytest
from nbclient import NotebookClient

from rocteach.building import timing
from rocteach.building.lesson import lesson_names, read_lesson
from rocteach.building.texts import rewrite
from rocteach.material import ROOT, notebook_path

LESSONS = lesson_names(ROOT)


def reads_and_binds(source):
    """The variables that the code takes from earlier cells, and those that it sets."""
    reads, binds = set(), set()

    def visit(code):
        for instruction in dis.get_instructions(code):
            if instruction.opname == "STORE_NAME":
                binds.add(instruction.argval)
            elif instruction.opname in ("LOAD_NAME", "LOAD_GLOBAL"):
                reads.update({instruction.argval} - binds - set(dir(builtins)))
            elif isinstance(instruction.argval, CodeType):
                visit(instruction.argval)

    visit(compile(source, "cell", "exec"))
    return reads, binds


def test_a_variable_is_read_only_before_the_cell_sets_it():
    source = "a = b + 1\nb = [c for _ in a]\ndef f(x):\n    return len(x) + d + b"
    assert reads_and_binds(source) == ({"b", "c", "d"}, {"a", "b", "f"})


@pytest.mark.parametrize("lesson", LESSONS)
def test_each_optional_part_needs_only_the_core(lesson):
    core, this_part, other_parts = {"rocedu"}, set(), set()
    for piece in timing.pieces(read_lesson(ROOT, lesson)):
        if piece.part == "optional" and piece.cell.source.startswith("### "):
            this_part, other_parts = set(), other_parts | this_part
        elif piece.cell.kind == "code":
            reads, binds = reads_and_binds(rewrite(piece.cell, str))
            # What another part has set may not be what the core left there.
            assert reads <= this_part | (core - other_parts), piece.cell.source
            if piece.part == "core":
                core |= binds
            else:
                this_part |= binds


def role(cell):
    return cell.metadata.get("rocedu", {}).get("role")


def pictures(cell):
    return sum("image/png" in output.get("data", {}) for output in cell.get("outputs", []))


@pytest.mark.parametrize("lesson", LESSONS)
def test_only_a_cell_that_may_fail_depends_on_an_exercise(lesson):
    solved = nbformat.read(notebook_path(ROOT, "solutions", lesson), 4)
    unanswered = set()  # The variables that are missing until the student has answered.
    for cell in solved.cells:
        if cell.cell_type == "code" and role(cell) != "setup":
            reads, binds = reads_and_binds(cell.source)
            if reads & unanswered:
                assert role(cell) in ("answer", "test", "use"), cell.source
            if role(cell) == "answer" or reads & unanswered:
                unanswered |= binds
            else:
                unanswered -= binds
    assert sum(pictures(cell) for cell in solved.cells if role(cell) != "use") >= 5


@pytest.mark.slow
def test_a_student_who_answers_nothing_still_gets_every_figure(tmp_path):
    blank = nbformat.read(notebook_path(ROOT, "release", "stage1"), 4)
    resources = {"metadata": {"path": tmp_path}}
    # Like Run All, this stops at an error in any cell that is not tagged to allow one.
    NotebookClient(blank, timeout=600, resources=resources).execute()
    solved = nbformat.read(notebook_path(ROOT, "solutions", "stage1"), 4)
    for cell, answered in zip(blank.cells, solved.cells, strict=True):
        errors = [out.ename for out in cell.get("outputs", []) if out.output_type == "error"]
        allowed = {"test": [["CheckFailed"]], "use": [[], ["NotImplementedError"]]}
        assert errors in allowed.get(role(cell), [[]]), cell.source
        assert pictures(cell) == pictures(answered) or role(cell) == "use", cell.source
