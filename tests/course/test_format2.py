"""A course folder that release e89f7a7 made opens whole. format2/make.py says what is in it."""

import json
import shutil

import pytest

from rocteach.commands.term import totals
from rocteach.course.record import lessons_with_hand_ins
from rocteach.errors import UserError
from tests.classroom import outcomes
from tests.course.test_format1 import in_columns_of
from tests.reports.pages import text_of


def page(old, name, assignment):
    [key] = (result.student.key for result in old.results.results if result.student.name == name)
    return old.feedback(key, assignment)


@pytest.mark.slow
def test_marks_ticks_comments_rulings_and_penalties_come_through(old):
    before, record = old.marks("stage1"), (old.root / ".rocteach/record.json").read_bytes()
    assert lessons_with_hand_ins(old.root) == {"stage1", "stage2", "stage4", "lab"}
    # These three are also in the lessons whose list was renumbered.
    joined = ["Ana Silva_101", "João Lima_102", "Cy Young_103"]
    after = old.grade("stage1")
    assert all("an earlier version took this student for" in after[n]["notes"] for n in joined[:2])
    after = old.grade("stage1", accept=joined)
    assert in_columns_of(before, after) == in_columns_of(before, before)
    assert (after["João Lima_102"]["penalty"], after["Ana Silva_101"]["penalty"]) == ("9.5", "0")
    assert "Muito bem." in page(old, "João Lima", "stage1-pt")
    assert "Say why." in page(old, "Ana Silva", "stage1")
    assert text_of(page(old, "Ana Silva", "stage1"), ".tick").startswith("✓ Is right. 3 / 3 ✗")
    assert "fine first thought" not in page(old, "Fay Wu", "stage1")
    assert (old.root / ".rocteach/format-2/record.json").read_bytes() == record
    assert json.loads((old.root / ".rocteach/record.json").read_bytes())["format"] == 3

    marks = old.grade("stage1", marks=[old.output("waiting-1.json")])
    assert outcomes(marks)["Gil Roy_106"] == "graded 23"
    marks = old.grade("stage1", marks=[old.output("first-1.json")])
    assert "nothing new" in old.said

    own = old.folder / "stage1" / "Fay Wu_105_assignsubmission_file"
    shutil.copytree(old.folder / "fay-first", own, dirs_exist_ok=True)
    assert outcomes(old.grade("stage1", own.parent))["Fay Wu_105"] == "review 20"
    [first] = next(r.student.rivals for r in old.results.results if r.student.name == "Fay Wu")
    assert outcomes(old.grade("stage1", give=[f"{first.code}=8074"]))["Fay Wu_105"] == "graded 24"
    assert "fine first thought" in page(old, "Fay Wu", "stage1")


@pytest.mark.slow
def test_feedback_comes_with_figures_and_without_a_comment_for_other_partners(old):
    marks = old.grade("lab")
    by_name = {row["name"]: row["written_answer"] for row in marks.values()}
    assert [by_name[name] for name in ("Cy Young", "João Lima", "Fay Wu", "Ed Ito")] == [*"223", ""]
    assert "Good pair." in page(old, "Fay Wu", "lab") and "<img" in page(old, "Fay Wu", "lab")
    for name in ("Ana Silva", "João Lima", "Cy Young", "Ed Ito"):
        assert "For Ana and João" not in page(old, name, "lab")
    assert "For Ana and João" in (old.root / ".rocteach/record.json").read_text(encoding="utf-8")


@pytest.mark.slow
def test_people_whom_a_renumbered_list_had_joined_come_apart_under_review(old):
    totals(old.root)
    rows = {row["name"]: row for row in old.read("totals.csv")}
    assert len(rows) == len(old.read("totals.csv")) == 7
    full = sum(old.course.master("stage4").points.values()) - 4
    assert [rows[name]["stage4"] for name in ("Ana Silva", "João Lima", "Cy Young")] == [
        "",
        f"{full + 2:g}",
        f"{full + 3:g}",
    ]
    assert "stage4: review" in rows["João Lima"]["reason"]


@pytest.mark.slow
def test_a_record_from_before_the_migration_is_refused_beside_a_later_gradebook(old):
    record = old.root / ".rocteach" / "record.json"
    before = record.read_bytes()
    old.grade("stage2")
    record.write_bytes(before)
    with pytest.raises(UserError, match="older than the gradebook"):
        old.grade("stage2")


@pytest.mark.slow
def test_a_review_of_a_file_that_had_left_the_download_stays_open(old):
    path = old.root / ".rocteach" / "record.json"
    record = json.loads(path.read_bytes())
    for file in record["lessons"]["stage1"]["files"]:
        file["vanished"] = "Gil Roy" in file["path"][0]
    path.write_text(json.dumps(record), encoding="utf-8")
    row = old.grade("stage1")["Gil Roy_106"]
    assert row["status"] == "review" and "no longer in the download" in row["notes"]
