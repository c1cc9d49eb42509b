"""Bringing the marking page's downloads into the gradebook."""

import json

import pytest

from rocteach.errors import UserError
from rocteach.grading.marks_file import read_marks_file
from rocteach.samples import hand_in
from tests.commands.test_nbgrader import formgrader  # noqa: F401
from tests.reports.pages import Marker, text_of

pytestmark = pytest.mark.usefixtures("unrun")


@pytest.fixture
def graded(classroom):
    files = {f"{name}/x.ipynb": hand_in("stage1", written=name) for name in ("ana", "ben")}
    classroom.grade("stage1", classroom.hand_in(files))
    return classroom


def enter(classroom, *files):
    return [row["written_answer"] for row in classroom.grade("stage1", marks=files).values()]


def test_a_mark_for_an_answer_that_has_changed_is_refused_by_name(graded):
    file = Marker(graded).download(ana=3, ben=2)
    graded.grade("stage1", graded.hand_in({"ana/x.ipynb": hand_in("stage1", written="New")}))
    assert enter(graded, file) == ["", "2"]
    told = "The mark for ana (written_answer) was refused: the answer has changed"
    assert told in graded.said
    assert told in text_of(graded.output("stage1-report.html").read_bytes(), "#needs-you")


@pytest.mark.slow
def test_a_mark_out_of_other_points_is_refused(graded):
    file = Marker(graded).download(ana=3)
    graded.set_points("stage1", "written_answer", 10)
    assert enter(graded, file) == ["", ""]
    assert "out of 4, but it is now worth 10" in graded.said


@pytest.mark.slow
def test_two_markers_must_agree_whether_their_files_come_together_or_in_turn(graded):
    one, other = Marker(graded), Marker(graded, name="second")
    files = one.download(ana=3, ben=2), other.download(ana=1, ben=2)
    assert enter(graded, *files) == ["", "2"]
    assert "ana (written_answer) was refused: the files disagree: 3 in first-1" in graded.said
    assert enter(graded, files[0]) == enter(graded, files[1]) == ["3", "2"]
    assert graded.said.count("refused") == 1


@pytest.mark.slow
def test_a_later_download_replaces_an_earlier_one_and_not_the_other_way(graded):
    marker = Marker(graded)
    early, late = marker.download(ana=3, ben=2), marker.download(ana=4, ben=None)
    assert enter(graded, early) == enter(graded, early) == ["3", "2"]
    assert enter(graded, late) == enter(graded, late, early) == ["4", ""]
    assert "refused" not in graded.said
    assert enter(graded, early) == ["4", ""]
    assert "a later download than first-1.json" in graded.said


@pytest.mark.slow
def test_what_was_done_in_formgrader_since_the_page_was_made_stands(graded):
    marker = Marker(graded)
    graded.mark_by_hand("ana", "stage1", 1)
    graded.mark_by_hand("ben", "stage1", None, "See me.")
    assert enter(graded, marker.download("Good.", ana=3, ben=2)) == ["1", ""]
    assert graded.said.count("refused") == 2
    assert enter(graded, marker.download(ana=None, ben=2)) == ["1", "2"]
    assert "See me." in graded.feedback("ben", "stage1")


@pytest.mark.slow
def test_a_comment_without_a_mark_leaves_the_mark_that_was_there(graded):
    graded.mark_by_hand("ana", "stage1", 1)
    assert enter(graded, Marker(graded).download("Good.", ana=None)) == ["1", ""]
    assert "Good." in graded.feedback("ana", "stage1")


@pytest.mark.slow
def test_ticks_are_shown_only_beside_the_mark_that_they_add_up_to(graded):
    ticks = [{"text": "Is right.", "value": 3, "given": True}, {"text": "Is short.", "value": 1}]
    enter(graded, Marker(graded).download(ticks=ticks, ana=3))
    listed = text_of(graded.feedback("ana", "stage1"), ".tick")
    assert listed == "✓ Is right. 3 / 3 ✗ Is short. 0 / 1"
    graded.mark_by_hand("ana", "stage1", 4)
    graded.grade("stage1")
    assert "Is short." not in graded.feedback("ana", "stage1")


@pytest.mark.slow
def test_formgrader_itself_shows_the_pages_marks_and_the_next_page_shows_its(graded, formgrader):  # noqa: F811
    enter(graded, Marker(graded).download("Good.", ana=3))
    ana, ben = (formgrader("GET", f"api/submission/stage1/{s}").json() for s in ("ana", "ben"))
    assert (ana["written_score"], ana["needs_manual_grade"]) == (3, False)
    assert ben["needs_manual_grade"] and (ana["last_name"], ben["last_name"]) == ("ana", "ben")

    [notebook] = formgrader("GET", "api/submitted_notebooks/stage1/stage1").json()[:1]
    asked = {"params": {"submission_id": notebook["id"]}}
    grades = {grade["name"]: grade for grade in formgrader("GET", "api/grades", **asked).json()}
    formgrader("PUT", f"api/grade/{grades['written_answer']['id']}", json={"manual_score": 1.5})
    standing = {
        answer["labels"][0]: answer["standing"] for answer in Marker(graded).data["answers"]
    }
    assert standing == {"ana": 3, "ben": None} | {notebook["student"]: 1.5}


MARK = {"grade_id": "w", "answer": "a", "points": 4, "labels": ["ana"], "before": {}, "comment": ""}
FILE = {"format": 1, "lesson": "lab", "page": "p", "marker": "m", "revision": 1, "marks": []}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "Use its Download button"),
        ("<!doctype html>", "Use its Download button"),
        ("student,score\nana,4\n", "Use its Download button"),
        (json.dumps(FILE)[:-9], "Use its Download button"),
        (json.dumps({"cells": []}), "Use its Download button"),
        (json.dumps(FILE | {"format": 99}), "newer version"),
        (json.dumps(FILE | {"lesson": "stage1"}), "for 'stage1', not for lab"),
        (json.dumps(FILE | {"marks": [MARK | {"mark": 5}]}), "gives ana 5 of 4 points"),
        (json.dumps(FILE | {"marks": [MARK | {"mark": -1}]}), "gives ana -1 of 4 points"),
    ],
)
def test_another_file_is_refused_with_the_cause(tmp_path, text, cause):
    (tmp_path / "marks.json").write_text(text)
    with pytest.raises(UserError, match=cause):
        read_marks_file(tmp_path / "marks.json", "lab")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_that_notepad_has_saved_is_read(tmp_path, encoding):
    stored = FILE | {"marks": [MARK | {"mark": 4, "comment": "Ótimo"}]}
    text = json.dumps(stored, indent=1, ensure_ascii=False)
    (tmp_path / "marks.json").write_text(text, encoding, newline="\r\n")
    assert read_marks_file(tmp_path / "marks.json", "lab").marks[0].comment == "Ótimo"
