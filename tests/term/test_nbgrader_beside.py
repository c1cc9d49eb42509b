"""Terms in which `nbgrader autograde` grades some of the work."""

from tests.classroom import MOODLE, outcomes
from tests.term.made_up import (
    ANA,
    EXERCISE,
    JOAO,
    LIST,
    autograde,
    autograde_again,
    code_of,
    total_of,
    work,
)


def test_work_that_nbgrader_autograde_has_graded_is_the_latest_hand_in(room):
    room.grade("stage1", room.hand_in({"0071/x": work(points=1)}), LIST)
    for key in ("0071", "0072"):
        autograde(room, key, work(key))
        room.mark_by_hand(key, "stage1", 4)
    assert [row["total"] for row in room.totals()] == ["100", "100", "0", "0"]
    assert room.course.path("submitted", "0071", "stage1").read_bytes() == work("0071")


def test_a_lesson_that_only_nbgrader_has_graded_is_in_the_totals(room):
    room.grade("stage1", room.hand_in({ANA: work()}))
    autograde(room, "Ana Silva_101", work(points=0, lesson="stage2"), "stage2")
    for lesson in ("stage1", "stage2"):
        room.mark_by_hand("Ana Silva_101", lesson, 4)
    assert [row["total"] for row in room.totals()] == ["75"]


def test_a_mark_given_after_nbgrader_autograde_follows_that_file_into_a_download(room):
    autograde(room, "0072", data := work("0072", points=1))
    room.mark_by_hand("0072", "stage1", 4, cell=EXERCISE)
    room.grade("stage1", room.hand_in({JOAO: data}), MOODLE)
    assert [(result.status, result.score) for result in room.results.works] == [("graded", 4)]


def test_a_partner_is_not_taken_back_to_older_work(room):
    def pairs(points):
        return work("0071", "0072", points=points, lesson="lab")

    room.grade("lab", room.hand_in({"0071/x": pairs(1)}), LIST)
    autograde(room, "0071", pairs(4), "lab")
    room.grade("lab")
    autograde_again(room, "lab")
    assert [*outcomes(room.grade("lab")).values()][:2] == ["graded 4"] * 2


def test_work_beside_a_platforms_is_a_review_and_leaves_one_row_in_formgrader(room):
    room.grade("stage1", room.hand_in({ANA: work(points=1)}), MOODLE)
    autograde(room, "0071", work())
    assert outcomes(room.grade("stage1"))["0071"] == "review 4"
    room.grade("stage1", give=[f"{code_of(room, '0071/stage1.ipynb')}=0071"])
    autograde_again(room)
    assert outcomes(room.grade("stage1"))["0071"] == "graded 4"
    with room.gradebook() as gradebook:
        [submission] = gradebook.assignment_submissions("stage1")
        assert submission.student_id == "Ana Silva_101"
    assert outcomes(room.grade("stage1", reopen=["0071"]))["0071"] == "review 4"


def test_a_damaged_notebook_is_unreadable_and_stays_where_it_is(two):
    autograde(two, "ana", b"{")
    assert outcomes(two.grade("stage1"))["ana"] == "unreadable" and total_of(two, "ana") == ""
    assert two.course.path("submitted", "ana", "stage1").read_bytes() == b"{"


def test_a_notebook_that_waits_in_submitted_is_not_overwritten(two):
    path = two.course.path("submitted", "ana", "stage1")
    path.write_bytes(mailed := work(text="By e-mail."))
    two.set_points("stage1", "written_answer", 5)
    two.grade("stage1")
    assert path.read_bytes() == mailed
