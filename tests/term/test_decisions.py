"""Everyday slips about marks, ticks and comments that are given by hand."""

import os
from random import Random
from urllib.parse import parse_qsl, urlsplit

import pytest
from typer.testing import CliRunner

from rocteach.cli import app
from rocteach.errors import UserError
from rocteach.grading.marks_file import handle
from tests.classroom import MOODLE, outcomes
from tests.reports.pages import Marker
from tests.term.at_the_desk import DeskInstructor
from tests.term.made_up import (
    ANA,
    EXERCISE,
    FRIDAY,
    JOAO,
    LIST,
    MONDAY,
    SUNDAY,
    code_of,
    lose_record,
    ticked,
    ticks,
    work,
    zip_of,
)


def test_a_comment_on_a_file_that_was_given_to_nobody_reaches_nobody(room):
    room.grade("stage1", zip_of(room, "a.zip", {"anas": work("0072")}), LIST)
    room.mark_by_hand("0072", "stage1", 1, "For Ana.")
    room.grade("stage1", give=[f"{room.code('stage1', 'a.zip/anas')}="])
    marks = room.grade("stage1", zip_of(room, "b.zip", {"brunos": work("0072", points=3)}, FRIDAY))
    assert marks["0072"]["pending"] == "1" and "For Ana." not in room.feedback("0072", "stage1")


def test_the_same_answer_keeps_each_students_own_ticks(two):
    marker = Marker(two)
    files = marker.download(ticks=ticks(1, 2), ana=2), marker.download(ticks=ticks(2, 4), ben=2)
    two.grade("stage1", marks=files)
    assert (ticked(two, "ana"), ticked(two, "ben")) == ([1, 2], [2, 4])


@pytest.mark.parametrize("text", ["An answer.", "A new answer."])
def test_a_comment_on_a_pair_never_reaches_their_new_partners(room, text):
    def lab(*teams, text="An answer."):
        files = {f"{a}/x": work(a, b, text=text, lesson="lab") for a, b in teams}
        return room.grade("lab", room.hand_in(files))

    lab(("a", "b"), ("d", "c"))
    marker = Marker(room, "lab")
    room.mark_by_hand("b", "lab", 4, "Private.")
    lab(("a", "c"), ("d", "b"), text=text)
    marks = room.grade("lab", accept=list("abcd"), marks=[marker.download("Secret.", a=4)])
    assert {row["pending"] for row in marks.values()} == {"1"}
    pages = "".join(room.feedback(name, "lab") for name in "abcd")
    assert "Private." not in pages and "Secret." not in pages


@pytest.mark.parametrize("told", [("file", "decided"), ()], ids=["format 2", "format 1"])
def test_an_older_marks_file_brings_back_no_ticks(two, told):
    marker = Marker(two)
    marker.told = told
    first, second = (marker.download(ticks=ticks(*given), ana=2) for given in [(1, 2), (3, 4)])
    two.grade("stage1", marks=[second])
    two.grade("stage1", marks=[first])
    assert ticked(two, "ana") == [3, 4] and "a later download than" in two.said


def test_a_file_that_is_in_already_says_so_and_names_a_newer_one(two):
    marker = Marker(two)
    first = marker.download(ana=1).rename(two.folder / "stage1-marks.json")
    two.grade("stage1", marks=[first])
    assert "Marks taken from the marking page: 1" in two.said and "->" not in two.said
    second = marker.download(ana=3).rename(two.folder / "stage1-marks (1).json")
    os.utime(first, (0, 0))
    two.grade("stage1", marks=[first])
    assert "nothing new in stage1-marks.json" in two.said and second.name in two.said


def test_the_shell_may_expand_a_pattern_of_marks_files(two):
    files = [str(Marker(two, name=name).download(**{name: 3})) for name in ("ana", "ben")]
    done = CliRunner().invoke(
        app, ["grade", "stage1", "--course", str(two.root), "--marks", *files]
    )
    assert done.exit_code == 0
    assert outcomes(two.marks("stage1")) == {"ana": "graded 7", "ben": "graded 7"}


def test_totals_that_no_longer_hold_are_set_aside(two):
    two.totals()
    two.grade("stage1")
    assert two.output("totals.csv").exists()
    two.mark_by_hand("ana", "stage1", 1)
    two.grade("stage1")
    assert not two.output("totals.csv").exists() and "rocteach totals" in two.said
    two.totals()
    assert not two.output("totals-outdated.csv").exists()


def test_a_pairs_changed_marks_are_listed_by_name_and_excel_can_read_the_names(room):
    room.grade("lab", room.hand_in({JOAO: work("0071", "0072", lesson="lab")}), MOODLE)
    room.mark_by_hand("0072", "lab", 2)
    room.grade("lab")
    assert "João Lima (0072): 4 -> 6" in room.said
    assert room.output("lab.csv").read_bytes().startswith(b"\xef\xbb\xbf")


def type_in(room, student, **boxes):
    """Set some of formgrader's boxes for the written answer, and leave the others."""
    with room.gradebook() as gradebook:
        where = ("written_answer", "stage1", "stage1", student)
        for name, value in boxes.items():
            find = gradebook.find_comment if name == "manual_comment" else gradebook.find_grade
            setattr(find(*where), name, value)
        gradebook.db.commit()


@pytest.mark.parametrize("instructor_first", [True, False])
def test_a_second_download_keeps_the_instructors_comment(two, instructor_first):
    assistant = Marker(two)
    if not instructor_first:
        two.grade("stage1", marks=[assistant.download(ana=3)])
    type_in(two, "ana", manual_comment="Come and see me.")
    for _ in range(2):
        assert two.grade("stage1", marks=[assistant.download(ana=3)])["ana"]["score"] == "7"
        assert "Come and see me." in two.feedback("ana", "stage1")


@pytest.mark.parametrize("shown", [None, 1])
def test_a_second_download_keeps_the_instructors_mark(two, shown):
    two.mark_by_hand("ana", "stage1", shown)
    assistant = Marker(two)
    two.mark_by_hand("ana", "stage1", 3)
    for mark in (None, None, 2):
        marks = two.grade("stage1", marks=[assistant.download("Unsure.", ana=mark)])
        assert marks["ana"]["written_answer"] == "3" and ("refused" in two.said) == bool(mark)


def test_a_second_download_brings_back_nothing_that_the_instructor_removed(two):
    assistant = Marker(two)
    two.grade("stage1", marks=[assistant.download("Copied?", ana=3, ben=3)])
    type_in(two, "ana", manual_score=None)
    type_in(two, "ben", manual_comment=None)
    marks = two.grade("stage1", marks=[assistant.download("Copied?", ana=3, ben=3)])
    assert marks["ana"]["pending"] == "1" and "Copied?" not in two.feedback("ben", "stage1")


def test_only_a_new_mark_settles_a_change_of_points(two):
    two.mark_by_hand("ana", "stage1", 4)
    two.grade("stage1")
    two.set_points("stage1", "written_answer", 8)
    marker = Marker(two)
    type_in(two, "ana", extra_credit=1)
    marks = two.grade("stage1", marks=[marker.download("Good.", ana=None)])
    assert outcomes(marks)["ana"] == "review 9"
    marks = two.grade("stage1", marks=[Marker(two, name="second").download("Good.", ana=4)])
    assert outcomes(marks)["ana"] == "graded 9"


def test_extra_credit_alone_leaves_an_answer_pending_and_a_mark_below_0_is_a_review(two):
    type_in(two, "ana", extra_credit=1)
    assert two.grade("stage1")["ana"]["pending"] == "1"
    type_in(two, "ben", manual_score=-1)
    assert outcomes(two.grade("stage1"))["ben"] == "review 4"


def test_an_overruling_given_under_a_mistyped_id_is_not_lost_with_the_correction(room):
    room.grade("stage1", zip_of(room, "d.zip", {ANA: work("0072", points=1)}), MOODLE)
    room.mark_by_hand("Ana Silva_101", "stage1", 4, cell=EXERCISE)
    marks = room.grade("stage1", zip_of(room, "d.zip", {ANA: work("0071", points=1)}, FRIDAY))
    assert outcomes(marks)["Ana Silva_101"] == "review 1" and "given 4 by hand" in room.said


def test_setting_a_file_aside_brings_back_no_mark_that_it_had_overridden(room):
    for points, day, mark in [(1, MONDAY, 3), (2, FRIDAY, 0), (3, SUNDAY, None)]:
        room.grade("stage1", zip_of(room, "d.zip", {"ana/x": work(points=points)}, day))
        if mark is not None:
            room.mark_by_hand("ana", "stage1", mark)
            marked = code_of(room, "ana/x")
    assert room.grade("stage1", give=[f"{marked}="])["ana"]["pending"] == "1"


@pytest.mark.parametrize(("team", "pending"), [("12", "0"), ("13", "1"), ("1", "1")])
def test_a_mark_follows_an_answer_only_with_its_team_even_if_unknown(room, team, pending):
    sheet = MOODLE.replace('"ID number"', "Room")
    room.grade("lab", zip_of(room, "d.zip", {ANA: work("1", "2", points=1, lesson="lab")}), sheet)
    room.mark_by_hand("Ana Silva_101", "lab", 3)
    marks = room.grade("lab", zip_of(room, "d.zip", {ANA: work(*team, lesson="lab")}, FRIDAY))
    assert marks["Ana Silva_101"]["pending"] == pending


def test_a_file_that_is_in_already_does_not_block_another_markers_correction(two):
    two.grade("stage1", marks=[first := Marker(two, name="a").download(ana=2)])
    second = Marker(two, name="b").download(ana=3)
    assert two.grade("stage1", marks=[first, second])["ana"]["written_answer"] == "3"


@pytest.mark.parametrize("told", [("file", "decided"), ()], ids=["format 2", "format 1"])
def test_a_file_that_the_record_has_forgotten_brings_back_no_removed_mark(two, told):
    marker = Marker(two)
    marker.told = told
    two.grade("stage1", marks=[file := marker.download("Good.", ana=3)])
    two.mark_by_hand("ana", "stage1", None)
    two.grade("stage1")
    lose_record(two)
    two.grade("stage1", two.folder / "handins")
    assert two.grade("stage1", marks=[file])["ana"]["pending"] == "1" and "refused" in two.said


def test_the_desk_undoes_a_mark_wholly_and_refuses_one_from_an_outdated_page(two):
    two.grade("stage1", marks=[Marker(two).download(ticks=ticks(1, 2), ana=2)])
    desk = DeskInstructor(two.root, Random(0))
    result = desk.result_of("stage1", "ana")
    where = {"student": handle(result), "code": result.student.file_code, "cell": "written_answer"}
    with pytest.raises(UserError, match="has changed since"):
        desk.press("overrule", lesson="stage1", comment="Hm.", decided=0, **where)
    two.set_points("stage1", "written_answer", 8)
    undo = urlsplit(desk.press("overrule", lesson="stage1", points=3, **where).notice.undo)
    desk.press(undo.path, **dict(parse_qsl(undo.query)))
    assert outcomes(two.grade("stage1"))["ana"] == "review 6"
    two.set_points("stage1", "written_answer", 4)
    assert (outcomes(two.grade("stage1"))["ana"], ticked(two, "ana")) == ("graded 6", [1, 2])


def test_a_mark_on_one_partners_copy_counts_for_the_others(room):
    copies = {f"{name}/x": work("a", "b", lesson="lab") for name in "ab"}
    room.grade("lab", room.hand_in(copies))
    room.grade("lab", give=[f"{code_of(room, 'b/x', 'lab')}=a,b"])
    room.mark_by_hand("a", "lab", 3)
    assert outcomes(room.grade("lab", reopen=["a"])) == {"a": "graded 7", "b": "graded 7"}
