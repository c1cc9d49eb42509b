"""A course folder that release 6eff1f4 made opens whole. format1/make.py says what is in it."""

import shutil

import pytest

from rocteach import material
from rocteach.commands.term import totals
from rocteach.course.creating import init
from rocteach.grading.migration import open_store
from tests.classroom import outcomes


def in_columns_of(before, marks):
    columns = [name for name in next(iter(before.values())) if name != "notes"]
    assert list(next(iter(marks.values())))[: len(columns) + 1] == list(next(iter(before.values())))
    return {student: [row[name] for name in columns] for student, row in marks.items()}


def test_the_three_stores_become_one_record(old):
    with open_store(old.course) as store:
        stage1 = store.record.lessons["stage1"]
        assert ["0072" in ruling.people[0].ids for ruling in stage1.rulings.values()] == [True]
        assert all(store.has(file.content) for file in stage1.current_files if file.handed_in)
        fay = next(one for one in stage1.enrolments if one.label == "Fay Wu_105")
        grades = (stage1.manual_grades.get(code, {}) for code in fay.history)
        assert [grade.points for own in grades for grade in own.values()] == [4]
    assert sorted(path.name for path in old.root.glob(".rocteach/format-1/*"))[:2] == [
        "answers",
        "classes",
    ]


@pytest.mark.parametrize("again", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_grading_again_gives_the_same_marks(old, again):
    before = old.marks("stage1")
    assert {row["status"] for row in before.values()} == {"graded", "review", "missing"}
    download = (old.folder / "stage1", (old.folder / "stage1.csv").read_text(encoding="utf-8"))
    for _ in range(1 + again):
        after = old.grade("stage1", *download[: 2 * again])
        assert in_columns_of(before, after) == in_columns_of(before, before)
        assert not old.results.changes
    assert "Muito bem." in old.feedback("João Lima_102", "stage1-pt")


@pytest.mark.slow
def test_pairs_keep_their_marks_and_one_typed_since_counts(old):
    before = outcomes(old.marks("lab"))
    assert (before["0070"], before["0073"]) == ("graded 11", "graded 4")
    assert outcomes(old.grade("lab")) == before | dict.fromkeys(["0072", "0073"], "graded 6")
    assert "Good pair." in old.feedback("0070", "lab")


@pytest.mark.slow
def test_a_mark_that_was_put_aside_comes_back_with_its_text(old):
    own = old.folder / "stage1" / "Fay Wu_105_assignsubmission_file"
    shutil.copytree(old.folder / "fay-first", own, dirs_exist_ok=True)
    assert outcomes(old.grade("stage1", own.parent))["Fay Wu_105"] == "review 20"
    [first] = next(r.student.rivals for r in old.results.results if r.student.name == "Fay Wu")
    assert outcomes(old.grade("stage1", give=[f"{first.code}=0074"]))["Fay Wu_105"] == "graded 24"


@pytest.mark.slow
def test_totals_join_the_old_lessons(old):
    totals(old.root)
    rows = old.read("totals.csv")
    assert len(rows) == 8
    ana = next(row for row in rows if row["name"] == "Ana Silva")
    assert float(ana["total"]) == pytest.approx(100 * (23 / 24 + 11 / 12) / 2, abs=0.05)


@pytest.mark.slow
def test_init_adds_the_new_lessons_and_changes_no_old_file(old):
    before = {path: data for path, data in old.stored().items() if path.suffix != ".db"}
    marks = old.marks("stage1")
    assert sorted(init(old.root).masters) == material.assignments()
    assert before.items() <= old.stored().items()
    assert in_columns_of(marks, old.grade("stage1")) == in_columns_of(marks, marks)
