"""A mark by hand belongs to the answer and the points that it was given for."""

import pytest

from rocteach.errors import UserError
from rocteach.samples import WRITTEN, WRONG, hand_in
from tests.classroom import graded_cell, outcomes

pytestmark = pytest.mark.usefixtures("run_once")
TPR = "true_positive_rate"
STRICT = {TPR: WRONG[TPR][0]}


@pytest.fixture
def marked(classroom):
    """Ana has 3 by hand for her written answer, and Bo's is not marked."""
    classroom.grade(
        "stage1", classroom.hand_in(dict.fromkeys(["ana/x", "bo/x"], hand_in("stage1")))
    )
    classroom.mark_by_hand("ana", "stage1", 3, "Say <why>.")
    return classroom


def resubmit(classroom, **work):
    return classroom.grade("stage1", classroom.hand_in({"ana/x": hand_in("stage1", **work)}))["ana"]


@pytest.mark.slow
def test_rewording_the_master_keeps_the_marks(marked):
    with marked.editing("stage1") as (_, cells):
        assert "Your answer" in cells["written_answer"].source
        cells["written_answer"].source = cells["written_answer"].source.replace("Your", "Write an")
    marks = marked.grade("stage1")
    assert outcomes(marks) == {"ana": "graded 23", "bo": "graded 20"}
    assert (marks["ana"]["pending"], marks["ana"]["notes"]) == ("0", "")


@pytest.mark.parametrize(
    ("points", "score"), [(1, 21), pytest.param(10, 23, marks=pytest.mark.slow)]
)
def test_changing_the_points_asks_about_each_mark_by_hand(marked, points, score):
    marked.set_points("stage1", "written_answer", points)
    for _ in range(2):
        assert outcomes(marked.grade("stage1")) == {"ana": f"review {score}", "bo": "graded 20"}
    assert not marked.results.warnings  # Nobody has handed in the Portuguese edition.
    marked.set_points("stage1", "written_answer", 4)
    assert outcomes(marked.grade("stage1"))["ana"] == "graded 23"


@pytest.mark.slow
def test_changed_points_are_settled_by_a_new_mark_or_by_accepting(marked):
    marked.mark_by_hand("bo", "stage1", 4)
    marked.set_points("stage1", "written_answer", 10)
    marked.grade("stage1")
    marked.mark_by_hand("ana", "stage1", 7.5)
    assert outcomes(marked.grade("stage1")) == {"ana": "graded 27.5", "bo": "review 24"}
    assert outcomes(marked.grade("stage1", accept=["bo"]))["bo"] == "graded 24"
    marked.set_points("stage1", "written_answer", 20)
    assert outcomes(marked.grade("stage1")) == {"ana": "review 27.5", "bo": "review 24"}


@pytest.mark.slow
def test_a_mark_over_the_maximum_is_doubted(marked):
    marked.mark_by_hand("ana", "stage1", 40)
    assert outcomes(marked.grade("stage1"))["ana"] == "review 24"


@pytest.mark.slow
def test_a_hand_mark_stays_with_the_text_that_it_was_given_for(marked):
    same = resubmit(marked, written=f"  {WRITTEN}\n", bodies={TPR: None})
    assert (same["score"], same["pending"]) == ("19", "0")
    assert "Say &lt;why&gt;." in marked.feedback("ana", "stage1")
    for _ in range(2):
        changed = resubmit(marked, written="Raise it.")
        assert (changed["score"], changed["pending"]) == ("20", "1")
        assert "3" in changed["notes"]
        assert "why" not in marked.feedback("ana", "stage1")
    assert resubmit(marked, ids=["ana"])["score"] == "23"
    assert "Say &lt;why&gt;." in marked.feedback("ana", "stage1")


@pytest.mark.slow
def test_editions_that_are_handed_in_and_differ_in_points_are_warned_of(marked):
    marked.set_points("stage1", "written_answer", 10)
    marked.grade("stage1", marked.hand_in({"cy/x": hand_in("stage1-pt")}))
    assert [warning.code for warning in marked.results.warnings] == ["editions_differ"]


@pytest.mark.slow
def test_a_review_of_overruled_code_stays_until_it_is_settled(classroom):
    resubmit(classroom, bodies=STRICT)
    classroom.mark_by_hand("ana", "stage1", 1, cell=f"test_{TPR}")
    commented = resubmit(classroom, bodies={TPR: f"{STRICT[TPR]}  # hm"})
    assert (commented["status"], commented[TPR]) == ("graded", "1")
    assert resubmit(classroom)["status"] == "review"
    with classroom.editing("stage1") as (master, _):
        master.cells[0].source += "\n\nHand in by Friday."
    assert outcomes(classroom.grade("stage1")) == {"ana": "review 17"}
    classroom.mark_by_hand("ana", "stage1", None, cell=f"test_{TPR}")
    assert outcomes(classroom.grade("stage1")) == {"ana": "graded 20"}


@pytest.mark.slow
def test_no_stale_mark_outlives_a_broken_hand_in(marked):
    marked.grade("stage1", marked.hand_in({"ana/x": b"{"}))
    with marked.gradebook() as gradebook:
        assert [s.student_id for s in gradebook.assignment_submissions("stage1")] == ["bo"]
    assert not [*marked.root.glob("*/ana")]
    assert resubmit(marked)["score"] == "23"


@pytest.mark.slow
def test_another_lessons_download_is_refused_and_changes_nothing(marked):
    marked.grade("stage1")
    before = marked.stored()
    wrong = marked.hand_in({"ana/x": hand_in("stage2"), "cy/x.ipynb": b"{"}, "wrong")
    with pytest.raises(UserError, match="stage2.*Nothing was changed"):
        marked.grade("stage1", wrong, "id\nana\n", late_penalty=10)
    assert marked.stored() == before
    damaged = marked.hand_in({"cy/x.ipynb": b"{"}, "damaged")
    assert outcomes(marked.grade("stage1", damaged))["cy"] == "unreadable"


@pytest.mark.slow
def test_an_added_assert_accuses_nobody(marked):
    with marked.editing("stage1") as (_, cells):
        cells[f"test_{TPR}"].source += f"\nassert {TPR}(np.array([1, 0]), np.array([1, 0]), 1) == 1"
    marks = marked.grade("stage1")
    assert outcomes(marks) == {"ana": "graded 23", "bo": "graded 20"}
    assert [row["notes"] for row in marks.values()] == ["", ""]


@pytest.mark.slow
def test_a_class_is_never_graded_on_a_cell_that_it_did_not_have(marked):
    marked.grade("stage1")
    with marked.editing("stage1") as (master, _):
        master.cells.append(graded_cell("extra", "assert False"))
    before = marked.stored()
    with pytest.raises(UserError, match="gained the graded cell 'extra'"):
        marked.grade("stage1")
    assert marked.stored() == before
