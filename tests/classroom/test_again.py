"""Second runs: hand marks, pairs, late work, settling a review, and being killed."""

import re
import subprocess
import sys
import time

import pytest

from rocteach.classroom.samples import hand_in
from rocteach.errors import UserError
from rocteach.grading.engine import Grader
from tests.classroom.made_up import MOODLE, moodle


def outcomes(marks):
    return {name: f"{row['status']} {row['score']}".strip() for name, row in marks.items()}


def code(classroom, lesson, file):
    return next(row["code"] for row in classroom.read(f"{lesson}-files.csv") if row["file"] == file)


@pytest.fixture
def graded(monkeypatch):
    """The students whom the engine has been given, in this process."""
    students, grade = [], Grader.grade

    def watched(self, jobs):
        for result in grade(self, jobs):
            students.append(result.student)
            yield result

    monkeypatch.setattr(Grader, "grade", watched)
    return students


def test_only_what_changed_is_graded_and_hand_marks_come_through(classroom, graded):
    unfinished = hand_in("stage1", bodies={"roc_points": None})
    handins = classroom.hand_in({"ana/x": unfinished, "bo/x": unfinished})
    classroom.grade("stage1", handins)
    for student in ("ana", "bo"):
        classroom.mark_by_hand(student, "stage1", 2.5, "Say which error costs more.")
    classroom.hand_in({"bo/x": hand_in("stage1")})
    graded.clear()
    marks = classroom.grade("stage1", handins)
    assert graded == ["bo"]
    assert outcomes(marks) == {"ana": "graded 18.5", "bo": "graded 22.5"}
    assert [row["pending"] for row in marks.values()] == ["0", "0"]
    assert all("which error costs" in classroom.feedback(name, "stage1") for name in marks)

    classroom.hand_in({"ana/x": b"{", "bo/x": hand_in("stage1", written="A new thought.")})
    marks = classroom.grade("stage1", handins)
    assert outcomes(marks) == {"ana": "unreadable", "bo": "graded 20"}
    assert classroom.feedback("ana", "stage1") is None
    assert marks["bo"]["pending"] == "1" and "again" in marks["bo"]["notes"]

    classroom.mark_by_hand("bo", "stage1", 1)
    graded.clear()
    marks = classroom.grade("stage1", classroom.hand_in({"ana/x": unfinished}, "late"))
    assert graded == ["ana"]
    assert outcomes(marks) == {"ana": "graded 18.5", "bo": "graded 21"}
    assert "again" not in marks["bo"]["notes"]


def test_a_new_seed_regrades_those_from_an_earlier_download_too(classroom, graded):
    classroom.grade("stage1", classroom.hand_in({"ana/x": hand_in("stage1")}))
    (classroom.course.root / ".rocteach" / "seed").unlink()
    marks = classroom.grade("stage1", classroom.hand_in({"bo/x": hand_in("stage1")}, "late"))
    assert sorted(graded) == ["ana", "ana", "bo"]
    assert outcomes(marks) == {"ana": "graded 20", "bo": "graded 20"}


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
    assert after(s71=2, s72=4) == after() == ["review 10", "review 12"]
    assert "hand marks" in classroom.marks("lab")["0072"]["notes"]
    assert after(s72=2) == ["graded 10"] * 2
    assert after(s71=None) == ["graded 8"] * 2


def test_giving_a_file_to_its_students_settles_it_until_new_work_comes(classroom):
    better, worse = hand_in("stage1"), hand_in("stage1", bodies={"roc_points": None})
    handins = classroom.hand_in({"ana/a": better, "ana/b": worse, "nameless": better})
    marks = classroom.grade("stage1", handins)
    assert outcomes(marks) == {"ana": "review 16", "nameless": "review 20"}

    classroom.mark_by_hand("nameless", "stage1", 3)
    rulings = [
        f"{code(classroom, 'stage1', 'ana/a')}=ana",
        f"{code(classroom, 'stage1', 'nameless')}=bo",
    ]
    assert rulings[0].removesuffix("=ana") in marks["ana"]["notes"]
    settled = {"ana": "graded 20", "bo": "graded 23"}
    assert outcomes(classroom.grade("stage1", handins, give=rulings)) == settled
    assert outcomes(classroom.grade("stage1", handins)) == settled

    classroom.hand_in({"ana/c": hand_in("stage1", written="")})
    assert classroom.grade("stage1", handins)["ana"]["status"] == "review"


def test_accepting_a_mark_holds_until_the_work_changes(classroom):
    handins = classroom.hand_in({"ana/x": hand_in("stage1")})
    assert outcomes(classroom.grade("stage1", handins, "id\nbo\n"))["ana"] == "review 20"
    assert outcomes(classroom.grade("stage1", handins, accept=["ana"]))["ana"] == "graded 20"
    assert outcomes(classroom.grade("stage1", handins))["ana"] == "graded 20"
    classroom.hand_in({"ana/x": hand_in("stage1", bodies={"roc_points": None})})
    assert outcomes(classroom.grade("stage1", handins))["ana"] == "review 16"


def test_a_killed_run_is_resumed_and_a_simultaneous_one_refused(classroom, graded):
    files = {f"s{i}/x": hand_in("stage1", written=f"Answer {i}.") for i in range(12)}
    handins, root = classroom.hand_in(files), classroom.course.root
    command = [sys.executable, "-m", "rocteach", "grade", "stage1", handins, "--course", root]

    def finished():
        records = root.glob(".rocteach/classes/stage1/students/*.json")
        return {path.stem for path in records if re.search(rb'"graded": "\w', path.read_bytes())}

    with subprocess.Popen(command) as process:
        try:
            while not finished():
                assert process.poll() is None
                time.sleep(0.01)
            with pytest.raises(UserError, match="Another `rocteach grade` is running"):
                classroom.grade("stage1", handins)
        finally:
            process.kill()
    done = finished()
    assert not classroom.output("stage1.csv").exists()

    marks = classroom.grade("stage1", handins)
    assert list(outcomes(marks).values()) == ["graded 20"] * len(files)
    assert sorted([*done, *graded]) == sorted(marks)
    assert all(f"Answer {name[1:]}." in classroom.feedback(name, "stage1") for name in marks)


def test_what_a_newer_version_stored_is_refused(classroom):
    stored = classroom.course.root / ".rocteach" / "classes" / "stage1" / "class.json"
    stored.parent.mkdir(parents=True)
    stored.write_bytes(b'{"format": 2}')
    with pytest.raises(UserError, match="newer version"):
        classroom.grade("stage1", classroom.hand_in({"ana/x": b""}))
