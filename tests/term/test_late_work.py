"""Everyday slips about who was late."""

import pytest

from tests.classroom import MOODLE, moodle, outcomes
from tests.term.made_up import (
    ANA,
    FRIDAY,
    JOAO,
    MONDAY,
    code_of,
    work,
    zip_of,
)


@pytest.mark.parametrize(
    ("status", "outcome"),
    [
        ("No submission - Assignment is overdue by: 3 hours", "graded 3"),
        ("No submission", "review 4"),
        ("Abgegeben", "review 4"),
    ],
)
def test_work_that_is_newer_than_the_remembered_worksheet(room, status, outcome):
    sheet = MOODLE.replace("No submission", status)
    room.grade("stage1", room.hand_in({ANA: work()}), sheet, late_penalty=25)
    marks = room.grade("stage1", room.hand_in({moodle("Ana Silva", 103): work()}, "late"))
    assert outcomes(marks)["Ana Silva_103"] == outcome
    assert outcomes(marks)["Ana Silva_101"] == "graded 4"


def test_an_older_worksheet_lifts_no_penalty(room):
    on_time = MOODLE.replace(" - 2 days late", "")
    monday = zip_of(room, "monday.zip", {JOAO: work(points=1)}, MONDAY)
    room.grade(
        "stage1", zip_of(room, "friday.zip", {JOAO: work()}, FRIDAY), MOODLE, late_penalty=25
    )
    assert outcomes(room.grade("stage1", monday, on_time))["João Lima_102"] == "graded 3"


def test_a_penalty_that_nothing_can_apply_is_warned_of(room):
    room.grade("stage1", room.hand_in({"ana/x": work()}), late_penalty=25)
    assert "late penalty has taken nothing off" in room.said


def test_an_excuse_outlasts_the_end_of_anonymous_grading(room):
    hidden, named = "LATE_anon_x7_9001_x.ipynb", "silvaana_LATE_101_9001_x.ipynb"
    marks = room.grade("stage1", zip_of(room, "d.zip", {hidden: work()}), late_penalty=25)
    assert [*outcomes(room.grade("stage1", excuse=[*marks])).values()] == ["graded 4"]
    marks = room.grade("stage1", zip_of(room, "d.zip", {named: work()}))
    assert outcomes(marks) == {"silvaana_101": "graded 4"}


def test_a_worksheet_that_comes_with_the_late_work_speaks_for_the_rest_too(room):
    room.grade("stage1", room.hand_in({ANA: work()}))
    marks = room.grade("stage1", room.hand_in({JOAO: work()}, "late"), MOODLE, late_penalty=25)
    assert [*outcomes(marks).values()] == ["graded 4", "missing", "graded 3"]


def test_work_that_comes_by_e_mail_is_late_if_the_sheet_says_overdue(room):
    sheet = MOODLE.replace("No submission", "No submission - Assignment is overdue by: 3 hours")
    room.grade("stage1", room.hand_in({ANA: work()}), sheet, late_penalty=25)
    mailed = room.hand_in({"x.ipynb": work("0073")}, "mail") / "x.ipynb"
    [label] = (
        name for name, row in room.grade("stage1", mailed).items() if row["status"] == "review"
    )
    assert outcomes(room.grade("stage1", accept=[label]))[label] == "graded 3"
    assert outcomes(room.grade("stage1", excuse=[label]))[label] == "graded 4"


def test_our_own_filled_sheet_calls_no_new_work_on_time(room):
    room.grade("stage1", zip_of(room, "d.zip", {ANA: work(points=1)}), MOODLE, late_penalty=25)
    filled = room.output("stage1-sheet-provisional.csv").read_bytes().decode()
    marks = room.grade("stage1", zip_of(room, "d.zip", {ANA: work()}, FRIDAY), filled)
    assert outcomes(marks)["Ana Silva_101"] == "review 4"


def test_canvas_downloads_that_disagree_on_lateness_are_a_review(room):
    for name in ["silvaana_101_9001_x.ipynb", "silvaana_LATE_101_9001_x.ipynb"]:
        marks = room.grade("stage1", zip_of(room, "d.zip", {name: work()}), late_penalty=25)
    assert outcomes(marks) == {"silvaana_101": "review 3"}


def test_nbgraders_own_penalty_comes_back_when_the_excuse_is_taken_back(two):
    with two.gradebook() as gradebook:
        gradebook.find_submission_notebook("stage1", "stage1", "ben").late_submission_penalty = 1
        gradebook.db.commit()
    steps = [{}, {"excuse": ["ben"]}, {}, {"reopen": ["ben"]}, {}]
    assert [two.grade("stage1", **step)["ben"]["score"] for step in steps] == [*"34433"]


def test_an_earlier_file_is_not_late_unseen_because_its_successor_was(room):
    room.grade("stage1", zip_of(room, "d.zip", {JOAO: work(points=2)}))
    earlier = code_of(room, JOAO)
    room.grade("stage1", zip_of(room, "d.zip", {JOAO: work()}, FRIDAY), MOODLE, late_penalty=50)
    assert outcomes(room.grade("stage1", give=[f"{earlier}=0072"]))["João Lima_102"] == "review 1"
    assert outcomes(room.grade("stage1", excuse=["João Lima_102"]))["João Lima_102"] == "graded 2"
