"""`rocteach update` in folders that 0.1.0 and 0.2.0 made, and graded in."""

import csv
import tarfile
from pathlib import Path

import pytest
from typer.testing import CliRunner

from rocteach.cli import app
from rocteach.course.settings import save_settings
from rocteach.course.update import Kind, originals, update
from rocteach.course.update.revising import is_graded
from tests.classroom import Classroom
from tests.questions.student import value_in
from tests.updating.courses import by_id, editing, files, read, told

MADE_BY = {
    "0.1.0": Path(__file__).parents[1] / "course" / "format1" / "course.tar.xz",
    "0.2.0": Path(__file__).with_name("made_by_0.2.0.tar.xz"),
}


def unpacked(version, folder, lessons):
    with tarfile.open(MADE_BY[version]) as archive:
        archive.extractall(folder, filter="data")
    save_settings(folder / "course", {"lessons": lessons, "languages": ["en"]})
    return folder / "course"


def test_edits_stay_and_the_rest_becomes_todays_and_the_quiz_keeps_its_numbers(tmp_path):
    root = unpacked("0.2.0", tmp_path, ["stage1", "stage2", "quiz"])
    value = value_in(read(root, "quiz", "release"))
    with editing(root, "stage2") as master:
        master.cells[0].source = "# Week 4"
        by_id(master)["written"].metadata.nbgrader.points = 8
    before = files(root)
    assert "There is an update" in CliRunner().invoke(app, ["init", str(root)]).output
    assert all(files(root / "source")[p[7:]] == before[p] for p in before if p[:7] == "source/")

    assert not update(root).failed
    merged, ours = read(root, "stage2"), originals.installed("stage2")
    assert merged.cells[0].source == "# Week 4"
    assert by_id(merged)["written"].metadata.nbgrader.points == 8
    assert [cell.id for cell in merged.cells] == [cell.id for cell in ours.cells]
    assert [c for c in merged.cells[1:] if c not in ours.cells] == [by_id(merged)["written"]]
    assert value_in(read(root, "quiz")) == value_in(read(root, "quiz", "release")) == value
    assert "There is an update" not in CliRunner().invoke(app, ["init", str(root)]).output


@pytest.mark.slow
@pytest.mark.parametrize("version", MADE_BY)
def test_no_mark_and_no_graded_cell_changes(version, tmp_path):
    root = unpacked(version, tmp_path, ["stage1"])
    with (root / "marks" / "stage1.csv").open(encoding="utf-8-sig", newline="") as file:
        marks = sorted((row["status"], row["score"]) for row in csv.DictReader(file))
    graded = [cell for cell in read(root, "stage1").cells if is_graded(cell)]
    before = files(root)
    update(root, dry_run=True)
    assert files(root) == before

    done = update(root)
    assert not done.failed and not told(done, Kind.CONFLICT)
    master = read(root, "stage1")
    assert master.cells[0] == originals.installed("stage1").cells[0]
    assert [cell for cell in master.cells if is_graded(cell)] == graded
    assert not update(root).changes_files
    again = Classroom(root).grade("stage1").values()
    assert sorted((row["status"], row["score"]) for row in again) == marks
