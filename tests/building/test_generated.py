"""The generated folders: current, valid, and free of what students must not see."""

import ast
import json
import re
import shutil
import subprocess
import sys

import nbformat
import pytest
from nbgrader import utils

from rocedu.checking.specs import specs
from rocedu.predictions import questions
from rocteach.building.archive import unpack
from rocteach.building.solutions import stamp
from rocteach.exercises import EXERCISES
from rocteach.lessons import lessons
from rocteach.material import ROOT, assignments, notebook_path

ARCHIVE = re.compile(r'(?<=_archive = \\")[^\\]*|(?<=_archive = ")[^"]*')


def read(folder, assignment):
    return nbformat.read(notebook_path(ROOT, folder, assignment), 4)


def files(root, folder):
    """Each file's bytes. An archive is unpacked, as versions of zlib compress differently."""
    found = {}
    for path in sorted((root / folder).rglob("*.*")):
        name = path.relative_to(root).as_posix()
        if ".ipynb_checkpoints" in name:
            continue
        found[name] = path.read_bytes()
        if folder == "release":
            text = found[name].decode()
            found[name] = re.sub(r'"checksum": "\w+"', "", ARCHIVE.sub("", text), count=1)
            found |= {f"{name}/{inner}": data for inner, data in unpack(text).items()}
    return found


@pytest.mark.parametrize("assignment", assignments())
def test_solutions_are_current_and_whole(assignment):
    solved = read("solutions", assignment)
    nbformat.validate(solved)
    assert solved.metadata.rocedu.stamp == stamp(read("source", assignment), solved, ROOT), (
        "Run `rocteach build`."
    )
    outputs = [output for cell in solved.cells for output in cell.get("outputs", [])]
    assert not [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"]
    for cell in solved.cells:
        assert "HIDDEN TESTS" not in cell.source and "hidden_test" not in cell.source
        if cell.source.startswith("rocedu.simulators."):
            assert [sorted(output.data) for output in cell.outputs] == [["image/png", "text/plain"]]


@pytest.mark.slow
def test_a_fresh_build_gives_what_is_committed(tmp_path, rocteach):
    for folder in ("notebooks", "solutions"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    rocteach("build")
    for folder in ("rocedu/generated", "source", "release", "solutions"):
        built, committed = files(tmp_path, folder), files(ROOT, folder)
        stale = [name for name in {*built, *committed} if built.get(name) != committed.get(name)]
        assert not stale, "Run `rocteach build`."


@pytest.mark.parametrize("assignment", assignments())
def test_a_release_holds_no_solution_and_no_hidden_test(assignment):
    release = read("release", assignment)
    nbformat.validate(release)
    visible = "\n".join(cell.source for cell in release.cells)
    packed = unpack(visible)
    everything = "\n".join([visible, *(data.decode(errors="replace") for data in packed.values())])
    assert all(name.startswith("rocedu/") for name in packed)
    assert not re.search(
        "HIDDEN TESTS|BEGIN SOLUTION|hidden_test|(from|import) rocteach", everything
    )

    master = read("source", assignment)
    if master.metadata.rocedu.lesson == "quiz":  # Its solutions are typed values.
        typed = [cell.source for cell in release.cells if utils.is_solution(cell)]
        assert len(typed) >= 12 and all(re.match(r'\w+ = "\??" ', text) for text in typed), typed
        return
    secrets = re.findall(
        r"BEGIN SOLUTION\n(.*?)[ #]*END SOLUTION",
        "\n".join(cell.source for cell in master.cells),
        re.DOTALL,
    )
    # Short lines, such as `wins = 0`, and imports can stand anywhere by chance.
    lines = [line.strip().removeprefix("return ") for s in secrets for line in s.splitlines()]
    telling = [line for line in lines if len(line) > 25 and not line.startswith(("for ", "from "))]
    assert secrets and telling
    assert [line for line in telling if line in everything] == []

    defined = {
        node.name
        for name, data in packed.items()
        if name.endswith(".py")
        for node in ast.walk(ast.parse(data))
        if isinstance(node, ast.FunctionDef)
    }
    assert not defined & {
        cell.metadata.get("rocedu", {}).get("name")
        for cell in master.cells
        if cell.id.startswith("answer-")
    }


@pytest.mark.parametrize("assignment", assignments())
def test_only_the_release_carries_the_archive_in_one_collapsed_cell(assignment):
    (setup,) = [cell for cell in read("release", assignment).cells if ARCHIVE.search(cell.source)]
    assert setup.source.startswith("# @title ")
    assert setup.metadata.cellView == "form" and setup.metadata.jupyter.source_hidden
    for folder in ("source", "solutions"):
        assert "_archive" not in notebook_path(ROOT, folder, assignment).read_text(encoding="utf-8")


def with_role(notebook, role):
    marks = (cell.metadata.get("rocedu", {}) for cell in notebook.cells)
    return [mark["name"] for mark in marks if mark.get("role") == role]


@pytest.mark.parametrize("lesson", lessons())
def test_a_release_carries_its_own_checks_predictions_and_data_alone(lesson):
    release = read("release", lesson)
    packed = unpack(json.dumps(release))
    checks = json.loads(packed["rocedu/generated/checks.json"])["exercises"]
    assert {check["name"] for check in checks} == set(with_role(release, "answer"))
    asked = json.loads(packed["rocedu/generated/predictions/en.json"])
    assert list(asked) == with_role(release, "predict")
    data = {name.removeprefix("rocedu/datasets/") for name in packed if name.endswith(".csv")}
    own = {path.name for path in lessons()[lesson].data}
    assert data == {"patients.csv", "two_models.csv", "simulated.csv", *own}


def test_the_first_lesson_is_under_320_kb():
    assert notebook_path(ROOT, "release", "stage1").stat().st_size < 320_000


def test_an_installed_rocedu_has_every_check():
    assert list(specs()) == list(EXERCISES)


EVERY_NAME = """
import matplotlib
matplotlib.use("agg")
assert "rocedu-" in rocedu.__file__
for module in (rocedu, rocedu.plots, rocedu.simulators):
    for name in module.__all__:
        getattr(module, name)
rocedu.load_two_models(), rocedu.load_patients(), rocedu.report(*rocedu.load_simulated())
try:
    rocedu.load_mammography()
except FileNotFoundError as error:
    print(error)
"""


@pytest.mark.slow
def test_every_public_name_is_in_a_release_and_absent_data_is_explained(tmp_path):
    (setup,) = (cell for cell in read("release", "stage1").cells if cell.id == "setup")
    (tmp_path / "student.py").write_text(setup.source + EVERY_NAME, encoding="utf-8")
    said = subprocess.check_output([sys.executable, "-X", "utf8", tmp_path / "student.py"])
    assert b"This notebook does not carry mammography.csv" in said


@pytest.mark.parametrize("role", ["test", "predict"])
def test_after_a_restart_the_student_is_told_to_run_the_set_up_cell(role):
    cells = read("release", "stage1").cells
    cell = next(cell for cell in cells if cell.metadata.get("rocedu", {}).get("role") == role)
    with pytest.raises(AssertionError, match="Run the set-up cell"):
        exec(cell.source, {})


# Each prediction that has been released, with its right letter.
RELEASED = """
flag_nothing:c default_catch:a three_aucs:a bend_scores:b last_cases:c round_scores:b rubber_stamp:b
healthy_step:a tied_step:c lower_threshold:b pairs_won:b squared:c hard_labels:a separation:b
precision_falls:b town:c curves_when_rare:a trapezoid:c criteria_agree:c first_to_qualify:b
costly_miss:c distorted_formula:a youden_price:b wander:c overlap:a flattery:b balanced:b
hidden_class:c equal_auc:b worse_than_nothing:c small_group:a
"""


def test_the_masters_in_older_courses_still_find_their_predictions():
    today = {f"{key}:{asked['right']}" for key, asked in questions("en").items()}
    assert set(RELEASED.split()) - today == set()
