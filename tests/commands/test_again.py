"""Second runs: hand marks, pairs, late work, settling a review, and being killed."""

import subprocess
import sys
import time
from unittest import mock

import pytest

from rocteach.errors import UserError
from rocteach.samples import hand_in
from tests.classroom import MOODLE, moodle, outcomes

pytestmark = pytest.mark.usefixtures("run_once")
UNFINISHED = {"roc_points": None}


@pytest.mark.slow
def test_only_what_changed_is_graded_and_hand_marks_come_through(classroom, run_once):
    unfinished = hand_in("stage1", bodies=UNFINISHED)
    handins = classroom.hand_in({"ana/x": unfinished, "bo/x": unfinished})
    classroom.grade("stage1", handins)
    for student in ("ana", "bo"):
        classroom.mark_by_hand(student, "stage1", 2.5, "Say which error costs more.")
    classroom.hand_in({"bo/x": hand_in("stage1")})
    run_once.clear()
    marks = classroom.grade("stage1", handins)
    assert len(run_once) == 1
    assert outcomes(marks) == {"ana": "graded 18.5", "bo": "graded 22.5"}
    assert [row["pending"] for row in marks.values()] == ["0", "0"]
    assert all("which error costs" in classroom.feedback(name, "stage1") for name in marks)

    classroom.hand_in({"ana/x": b"{", "bo/x": hand_in("stage1", written="A new thought.")})
    marks = classroom.grade("stage1", handins)
    assert outcomes(marks) == {"ana": "unreadable", "bo": "graded 20"}
    assert classroom.feedback("ana", "stage1") is None
    assert marks["bo"]["pending"] == "1" and "again" in marks["bo"]["notes"]

    classroom.mark_by_hand("bo", "stage1", 3)
    marks = classroom.grade("stage1", classroom.hand_in({"ana/x": unfinished}, "late"))
    assert outcomes(marks) == {"ana": "graded 18.5", "bo": "graded 23"}
    assert "again" not in marks["bo"]["notes"]


@pytest.mark.slow
def test_a_new_seed_regrades_those_from_an_earlier_download_too(classroom, run_once):
    classroom.grade("stage1", classroom.hand_in({"ana/x": hand_in("stage1", ["a"])}))
    (classroom.root / ".rocteach" / "seed").unlink()
    marks = classroom.grade("stage1", classroom.hand_in({"bo/x": hand_in("stage1", ["b"])}, "late"))
    assert sorted(submission.ids for submission in run_once) == [("a",), ("a",), ("b",)]
    assert outcomes(marks) == {"ana": "graded 20", "bo": "graded 20"}


@pytest.mark.slow
def test_a_hand_mark_for_either_partner_counts_for_both(classroom):
    handins = classroom.hand_in({moodle("Ana Silva", 101): hand_in("lab", ["0071", " 0072"])})

    def after(sheet=None, **by_hand):
        for student, points in by_hand.items():
            classroom.mark_by_hand(student.replace("s", "00"), "lab", points, f"Worth {points}.")
        return list(outcomes(classroom.grade("lab", handins, sheet)).values())[:2]

    assert after() == ["graded 8"] * 2
    assert after(s72=3) == ["graded 11"] * 2
    assert "Worth 3." in classroom.feedback("0071", "lab")
    assert after(MOODLE, s71=1) == ["graded 9"] * 2
    assert classroom.output("lab-sheet.csv").read_text(encoding="utf-8").count(",7.50,") == 2
    assert after(s71=2, s72=4) == after() == ["review 8"] * 2
    assert "different marks (2, 4)" in classroom.marks("lab")["0072"]["notes"]
    assert after(s72=2) == ["graded 10"] * 2
    assert after(s71=None) == ["graded 8"] * 2


@pytest.mark.slow
def test_giving_a_file_to_its_students_settles_it_until_new_work_comes(classroom):
    better, worse = hand_in("stage1"), hand_in("stage1", bodies=UNFINISHED)
    handins = classroom.hand_in({"ana/a": better, "ana/b": worse, "nameless": better})
    marks = classroom.grade("stage1", handins)
    assert outcomes(marks) == {"ana": "review 16", "nameless": "review 20"}

    classroom.mark_by_hand("nameless", "stage1", 3)
    codes = [classroom.code("stage1", name) for name in ("ana/a", "nameless")]
    assert codes[0] in marks["ana"]["notes"]
    settled = {"ana": "graded 20", "bo": "graded 23"}
    rulings = [f"{codes[0]}=ana", f"{codes[1]}=bo"]
    assert outcomes(classroom.grade("stage1", handins, give=rulings)) == settled
    assert outcomes(classroom.grade("stage1", handins)) == settled
    with classroom.gradebook() as gradebook:
        assert sorted(student.id for student in gradebook.students) == ["ana", "bo"]

    classroom.hand_in({"ana/c": hand_in("stage1", written="")})
    assert classroom.grade("stage1", handins)["ana"]["status"] == "review"


@pytest.mark.slow
def test_accepting_a_mark_holds_until_the_work_changes(classroom):
    handins = classroom.hand_in({"ana/x": hand_in("stage1")})
    assert outcomes(classroom.grade("stage1", handins, "id\nbo\n"))["ana"] == "review 20"
    assert outcomes(classroom.grade("stage1", accept=["ana"]))["ana"] == "graded 20"
    assert outcomes(classroom.grade("stage1", handins))["ana"] == "graded 20"
    classroom.hand_in({"ana/x": hand_in("stage1", bodies=UNFINISHED)})
    assert outcomes(classroom.grade("stage1", handins))["ana"] == "review 16"


@pytest.mark.slow
def test_a_regrade_lists_the_changed_marks_and_those_to_take_back(classroom):
    ana, joao = moodle("Ana Silva", 101), moodle("João Lima", 102)
    files = {ana: hand_in("stage1", [], UNFINISHED, ""), joao: hand_in("stage1", written="")}
    classroom.grade("stage1", classroom.hand_in(files), MOODLE)
    assert not classroom.results.changes

    handins = classroom.hand_in({ana: hand_in("stage1", written=""), joao: b"{"})
    classroom.grade("stage1", handins)
    changes = [(change.label, change.before, change.after) for change in classroom.results.changes]
    assert changes == [("Ana Silva_101", 16, 20), ("João Lima_102", 20, None)]
    assert classroom.results.take_back == {"João Lima_102": 8.33}
    assert "8.33" in classroom.said

    classroom.grade("stage1")
    assert (classroom.results.changes, [*classroom.results.take_back]) == ([], ["João Lima_102"])
    classroom.grade("stage1", sheet=MOODLE.replace("ana2", "ana3"))
    assert not classroom.results.take_back


@pytest.mark.slow
def test_a_late_penalty_is_taken_once_remembered_and_lifted(classroom):
    files = {
        moodle("Ana Silva", 101): hand_in("stage1"),
        moodle("João Lima", 102): hand_in("stage1"),
    }
    late = "João Lima_102"

    def joao(**options):
        marks = classroom.grade("stage1", **options)
        assert marks["Ana Silva_101"]["score"] == "20"
        with classroom.gradebook() as gradebook:
            assert gradebook.find_submission("stage1", late).notebooks[
                0
            ].late_submission_penalty == (float(marks[late]["penalty"]) or None)
        return marks[late]["score"], marks[late]["penalty"]

    assert joao(handins=classroom.hand_in(files), sheet=MOODLE) == ("20", "0")
    assert joao(late_penalty=25) == joao(late_penalty=25) == joao() == ("15", "5")
    classroom.mark_by_hand(late, "stage1", 4)
    assert joao() == ("18", "6")
    assert "late" in classroom.feedback(late, "stage1")
    assert joao(excuse=[late.lower()]) == joao(late_penalty=50) == ("24", "0")
    for percent in (-1, 101, float("nan")):
        with pytest.raises(UserError, match="percentage"):
            classroom.grade("stage1", late_penalty=percent)


@pytest.mark.slow
def test_nbgraders_own_penalty_shows(classroom):
    classroom.grade("stage1", classroom.hand_in({"ana/x": hand_in("stage1")}))
    with classroom.gradebook() as gradebook:
        gradebook.find_submission("stage1", "ana").notebooks[0].late_submission_penalty = 3
        gradebook.db.commit()
    row = classroom.grade("stage1", late_penalty=50)["ana"]
    assert (row["score"], row["penalty"]) == ("17", "3") and "late" in row["notes"]
    assert "late" in classroom.feedback("ana", "stage1")


@pytest.mark.slow
def test_a_killed_run_is_resumed_and_a_simultaneous_one_refused(classroom, run_once):
    files = {f"s{i}/x": hand_in("stage1", written=f"Answer {i}.") for i in range(12)}
    handins, root = classroom.hand_in(files), classroom.root
    command = [sys.executable, "-m", "rocteach", "grade", "stage1", handins, "--course", root]

    def finished():
        return len([*root.glob(".rocteach/cache/stage1/[!.]*.json")])

    with subprocess.Popen(command) as process:
        try:
            while not finished():
                assert process.poll() is None
                time.sleep(0.01)
            impatient = mock.patch("rocteach.course.storage.PATIENCE", 0)
            with impatient, pytest.raises(UserError, match="is still running"):
                classroom.grade("stage1", handins)
        finally:
            process.kill()
    done = finished()
    assert not classroom.output("stage1.csv").exists()

    marks = classroom.grade("stage1", handins)
    assert list(outcomes(marks).values()) == ["graded 20"] * len(files)
    assert done + len(run_once) == len(files)
    assert all(f"Answer {name[1:]}." in classroom.feedback(name, "stage1") for name in marks)
