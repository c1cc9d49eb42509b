"""Backups that are put back, folders that are lost, and runs that are killed."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from rocteach.course.folder import refuse_lost_record
from rocteach.errors import UserError
from tests.classroom import MOODLE, moodle, outcomes
from tests.reports.pages import Marker
from tests.term.instructor import Killed, killed_at
from tests.term.made_up import (
    ANA,
    EXERCISE,
    FRIDAY,
    JOAO,
    autograde,
    lose_record,
    ticked,
    ticks,
    work,
    zip_of,
)


def test_nbgraders_commands_take_no_old_mark_from_an_older_gradebook(two):
    two.mark_by_hand("ben", "stage1", 2)
    backup = (two.root / "gradebook.db").read_bytes()
    two.mark_by_hand("ben", "stage1", 4)
    two.grade("stage1")
    (two.root / "gradebook.db").write_bytes(backup)
    with pytest.raises(UserError, match="older copy"):
        autograde(two, "ana", work())
    assert outcomes(two.grade("stage1"))["ben"] == "review 8"


def test_marks_in_a_gradebook_of_an_earlier_format_are_not_taken_for_newer_work(two):
    two.mark_by_hand("ana", "stage1", 3)
    with closing(sqlite3.connect(two.root / "gradebook.db")) as database:
        database.execute("DROP TABLE rocteach_snapshots")
    backup = (two.root / "gradebook.db").read_bytes()
    two.grade("stage1", two.hand_in({"ana/x": work(text="A new answer.")}, "late"))
    (two.root / "gradebook.db").write_bytes(backup)
    assert outcomes(two.grade("stage1"))["ana"] == "review 4"


def test_a_course_without_its_hidden_folder_is_refused_and_can_start_again(two):
    two.grade("stage1", marks=[Marker(two).download("Good.", ticks(1, 2), ana=2)])
    shutil.rmtree(two.root / ".rocteach")
    for command in (two.totals, lambda: two.grade("stage1"), lambda: refuse_lost_record(two.root)):
        with pytest.raises(UserError, match=r"\.rocteach is missing.*Copy it here"):
            command()
    (two.root / ".rocteach").mkdir()
    assert outcomes(two.grade("stage1", two.folder / "handins"))["ana"] == "graded 6"
    assert ticked(two, "ana") == [1, 2]


def test_an_older_gradebook_erases_no_later_mark(two):
    gradebook = two.root / "gradebook.db"
    two.mark_by_hand("ana", "stage1", 1)
    two.grade("stage1")
    backup = gradebook.read_bytes()
    two.mark_by_hand("ana", "stage1", 3, "Later.")
    two.mark_by_hand("ben", "stage1", 2)
    two.grade("stage1")
    gradebook.write_bytes(backup)
    assert [row["stage1"] for row in two.totals()] == ["7", "6"]
    with two.gradebook() as restored:
        assert restored.find_submission("stage1", "ana").score == 7
    gradebook.unlink()
    gradebook.write_bytes(backup)
    two.mark_by_hand("ana", "stage1", 0)
    assert outcomes(two.grade("stage1")) == {"ana": "review 7", "ben": "graded 6"}
    assert "formgrader has 0" in two.said


def test_an_older_record_beside_a_newer_gradebook_is_refused(two):
    record = two.root / ".rocteach" / "record.json"
    backup = record.read_bytes()
    two.grade("stage1", two.hand_in({"cy/x": work()}, "late"))
    record.write_bytes(backup)
    with pytest.raises(UserError, match="older than the gradebook"):
        two.grade("stage1")


@pytest.mark.slow
def test_wherever_a_run_is_killed_a_mark_stays_with_the_answer_that_was_shown(two):
    two.mark_by_hand("ana", "stage1", 1)
    download = two.hand_in({"ana/x": work(text="A new answer.")}, "late")
    start = shutil.copytree(two.root, two.folder / "start")
    for step in range(100):
        shutil.rmtree(two.root)
        shutil.copytree(start, two.root)
        try:
            with killed_at(step):
                two.grade("stage1", download)
            break
        except Killed:
            shown = two.course.path("autograded", "ana", "stage1")
            is_new = shown.exists() and "A new answer." in shown.read_text()
            if shown.exists():
                two.mark_by_hand("ana", "stage1", 3)
        row = two.grade("stage1", download)["ana"]
        assert (row["status"], row["written_answer"]) == ("graded", "3" if is_new else ""), step
    assert step > 10


def test_a_record_of_a_later_format_is_refused(two):
    path = two.root / ".rocteach" / "record.json"
    path.write_text(json.dumps({"format": 4, "people": 1}))
    with pytest.raises(UserError, match="newer version"):
        two.grade("stage1")


def put_back(room, backup, *names):
    for name in names:
        (room.root / name).rename(room.folder / f"newer {name}")
        (backup / name).rename(room.root / name)


def test_an_older_record_that_lacks_a_lesson_gives_no_totals(two):
    backup = shutil.copytree(two.root, two.folder / "backup")
    two.grade("stage2", two.hand_in({"ana/x": work(lesson="stage2")}, "2"))
    put_back(two, backup, ".rocteach")
    with pytest.raises(UserError, match="has marks for stage2"):
        two.totals()


def test_with_record_and_gradebook_put_back_formgrader_shows_the_work_that_counts(two):
    backup = shutil.copytree(two.root, two.folder / "backup")
    two.grade("stage1", two.hand_in({"ana/x": work(text="The newer answer.")}, "late"))
    put_back(two, backup, ".rocteach", "gradebook.db")
    two.grade("stage1")
    assert "The newer answer." not in two.course.path("autograded", "ana", "stage1").read_text()


def test_a_penalty_or_a_mark_that_went_with_a_lost_record_is_a_review(room):
    room.grade("stage1", zip_of(room, "d.zip", {ANA: work(points=1)}))
    room.mark_by_hand("Ana Silva_101", "stage1", 4, cell=EXERCISE)
    latest = zip_of(room, "d.zip", {ANA: work(points=1, text="New."), JOAO: work()}, FRIDAY)
    marks = room.grade("stage1", latest, MOODLE, late_penalty=25)
    assert [*outcomes(marks).values()] == ["graded 4", "missing", "graded 3"]
    lose_record(room)
    room.grade("stage1", zip_of(room, "other.zip", {moodle("Cy Young", 104): work()}))
    for _ in range(2):
        marks = room.grade("stage1", latest, MOODLE)
        assert [outcomes(marks)[s] for s in ("Ana Silva_101", "João Lima_102")] == [
            "review 1",
            "review 4",
        ]
