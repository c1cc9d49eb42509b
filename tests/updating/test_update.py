"""`rocteach update` in a course of this version."""

import shutil

import pytest
from nbformat import v4, validate
from typer.testing import CliRunner

from rocedu import quiz
from rocteach import questions
from rocteach.cli import app
from rocteach.course import storage
from rocteach.course.creating import init
from rocteach.course.folder import Course
from rocteach.course.master import role_of
from rocteach.course.settings import save_settings
from rocteach.course.update import Kind, originals, update
from rocteach.errors import UserError
from rocteach.material import assignments
from rocteach.samples import hand_in
from tests.classroom import Classroom, outcomes
from tests.questions.student import filled_in, run, saved, value_in
from tests.updating.courses import (
    as_if_older,
    by_id,
    changed,
    editing,
    files,
    read,
    small_course,
    told,
)


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    return small_course(tmp_path_factory.mktemp("made"), lessons=["stage1", "quiz"])


@pytest.fixture
def root(made, tmp_path):
    return shutil.copytree(made, tmp_path / "Métodos [2]")


def collect(root, assignment):
    storage.write(root / "submitted" / "ana" / assignment / f"{assignment}.ipynb", b"{}")


def points(root, assignment):
    with Course.open(root).gradebook() as gradebook:
        return gradebook.find_assignment(assignment).max_score


def older(notebook):
    notebook.cells[0].source += " Older."
    notebook.cells[1].source += " Older."
    by_id(notebook)["answer-roc_points"].source += "\n# Older."


def test_a_new_course_is_up_to_date_and_has_only_what_its_settings_name(root):
    before = files(root)
    assert update(root).report() == "The course is up to date."
    assert files(root) == before and assignments(root) == ["quiz", "stage1"]


def test_a_newer_lesson_is_merged_with_edits_and_the_old_files_are_kept(root):
    as_if_older(root, "stage1", older)
    with editing(root, "stage1") as master:
        master.cells[0].source = "# Week 3"
        master.cells.insert(5, v4.new_markdown_cell("Bring a calculator.", id="mine"))
        by_id(master)["test-accuracy_at"].metadata.nbgrader.points = 10
    before = files(root)
    planned = update(root, dry_run=True)
    assert files(root) == before

    done, ours = update(root), originals.installed("stage1")
    assert done.changes == planned.changes
    expected = ["# Week 3", *(cell.source for cell in ours.cells[1:])]
    expected.insert(5, "Bring a calculator.")
    assert [cell.source for cell in read(root, "stage1").cells] == expected
    validate(read(root, "stage1"))
    (conflict,) = told(done, Kind.CONFLICT)
    assert (conflict.theirs, conflict.ours) == ("# Week 3", ours.cells[0].source)
    assert read(root, "stage1", "release").cells[0].source == "# Week 3"
    assert points(root, "stage1") == 30
    kept = files(done.copies)
    assert ours.cells[0].source.splitlines()[0] in kept.pop("report.txt").decode()
    assert kept == {p: before[p] for p in before if p.endswith("/stage1/stage1.ipynb")}
    assert not update(root).changes


def test_a_run_that_is_cut_short_is_finished_by_the_next(root, tmp_path, monkeypatch):
    as_if_older(root, "stage1", older)
    save_settings(root, {"given": ["accuracy_at"], "title": "T"})
    whole = shutil.copytree(root, tmp_path / "whole")
    update(whole)
    write = storage.write

    def until_the_original(path, data):
        if path.parent.name == "originals":
            raise KeyboardInterrupt
        write(path, data)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(storage, "write", until_the_original)
        update(root)
    assert not told(update(root), Kind.CONFLICT)
    assert [files(root / step) for step in ("source", "release")] == [
        files(whole / step) for step in ("source", "release")
    ]


def test_with_hand_ins_the_text_changes_and_no_graded_cell_does(root):
    as_if_older(root, "stage1", older)
    collect(root, "stage1")
    before = by_id(read(root, "stage1"))
    done = changed(root, given=["accuracy_at"], languages=["en", "pt"])
    after = read(root, "stage1")
    assert "Older" not in after.cells[0].source
    assert all(by_id(after)[i] == cell for i, cell in before.items() if "nbgrader" in cell.metadata)
    assert "`given` does not change accuracy_at" in told(done, Kind.HELD)[0].text
    assert points(root, "stage1") == points(root, "stage1-pt") == 24


def test_with_hand_ins_the_code_that_their_own_test_needs_stays(root):
    def with_data(notebook):
        notebook.cells.insert(3, v4.new_code_cell("limit = 3", id="0123456789"))

    as_if_older(root, "stage1", with_data)
    with editing(root, "stage1") as master:
        by_id(master)["test-accuracy_at"].source += "\nassert accuracy_at(y, score, 0.5) < limit"
    collect(root, "stage1")
    update(root)
    assert by_id(read(root, "stage1"))["0123456789"].source == "limit = 3"


def test_with_hand_ins_a_lesson_that_gained_an_exercise_stays_whole(root):
    def without_one(notebook):
        older(notebook)
        notebook.cells = [cell for cell in notebook.cells if not cell.id.endswith("-accuracy_at")]

    as_if_older(root, "stage1", without_one)
    collect(root, "stage1")
    before = files(root / "source")
    assert "other graded cells" in told(update(root), Kind.HELD)[0].text
    assert files(root / "source") == before


def test_given_is_solved_whatever_was_edited_and_can_be_taken_back(root):
    with editing(root, "stage1") as master:
        by_id(master)["answer-accuracy_at"].source += "\n# Mine."
        by_id(master)["test-accuracy_at"].metadata.nbgrader.points = 10
    done = changed(root, given=["accuracy_at"])
    assert not told(done, Kind.CONFLICT) and "solved: accuracy_at" in done.report()
    cells = by_id(read(root, "stage1", "release"))
    solved = cells["answer-accuracy_at"].source
    assert "return" in solved and "# Mine." in solved and "SOLUTION" not in solved
    assert "test-accuracy_at" not in cells and points(root, "stage1") == 20
    assert not update(root).changes

    changed(root, given=None)
    assert read(root, "stage1") == originals.installed("stage1") and points(root, "stage1") == 24


def test_an_exercise_that_is_deleted_and_still_called_comes_back_solved(root):
    with editing(root, "stage1") as master:
        master.cells = [c for c in master.cells if not c.id.endswith("-confusion_counts")]
    update(root)
    assert role_of(by_id(read(root, "stage1"))["answer-confusion_counts"]) == "given"
    assert points(root, "stage1") == 20 and not update(root).changes


@pytest.mark.slow
def test_answers_may_call_a_given_exercise(root):
    changed(root, given=["confusion_counts"])
    work = read(root, "stage1", "release")
    calling = {
        "accuracy_at": "tp, _, _, tn = confusion_counts(y, score, t)\nreturn (tp + tn) / len(y)"
    }
    answers = by_id(v4.reads(hand_in("stage1", ["ana"], calling).decode()))
    for cell in work.cells:
        if role_of(cell) in ("answer", "identity"):
            cell.source = answers[cell.id].source
    classroom = Classroom(root)
    marks = classroom.grade("stage1", classroom.hand_in({"ana/x.ipynb": saved(work)}))
    assert outcomes(marks) == {"ana": "graded 16"}


def test_the_title_and_the_teacher_stand_on_each_notebook_as_text(root):
    changed(root, title="ROC *2*", teacher="<b>Ana</b>")
    for name in assignments(root):
        assert read(root, name, "release").cells[0].source == r"**ROC \*2\*** · \<b\>Ana\</b\>"
    changed(root, title=None, teacher=None)
    assert read(root, "stage1") == originals.installed("stage1")


def test_a_lesson_that_is_left_out_comes_back_as_it_was(root):
    with editing(root, "quiz") as master:
        master.cells[0].source = "# Test 1"
    (root / "source" / "quiz" / "formulas.txt").write_text("TPR")
    update(root)
    before = files(root / "source"), files(root / "release")
    assert before[1]["quiz/formulas.txt"] == b"TPR"
    assert told(changed(root, lessons=["stage1"]), Kind.SET_ASIDE)
    assert [path.name for path in (root / "release").iterdir()] == assignments(root) == ["stage1"]
    changed(root, lessons=["stage1", "quiz"])
    assert (files(root / "source"), files(root / "release")) == before


def test_a_lesson_with_hand_ins_is_not_left_out(root):
    collect(root, "quiz")
    assert not changed(root, lessons=["stage1"]).changes_files
    assert assignments(root) == ["quiz", "stage1"]


def test_the_quiz_asks_about_the_stages_taught_and_can_be_ready(root):
    value = value_in(read(root, "quiz"))
    changed(root, lessons=["stage1", "stage3", "quiz"], languages=["en", "pt"])
    for name in ("quiz", "quiz-pt"):
        release = read(root, name, "release")
        headings = {c.id: c.source[:5] for c in release.cells if c.id.startswith("title-")}
        assert headings == {
            "title-ten_patients": "## 1.",
            "title-ap_of_a_ranking": "## 2.",
            "title-new_prevalence": "## 3.",
        }
        assert value_in(release) == value and points(root, name) == 3
    for typed, said in [({}, "Ready to hand in"), ({"new_prevalence": ""}, "be read: 3.")]:
        work = run(filled_in(read(root, "quiz", "release"), "ana", **typed))
        assert said in work.cells[-1].outputs[0].data["text/plain"]


@pytest.mark.slow
def test_nobody_silently_loses_points_for_questions_added_after_the_quiz_was_handed_out(root):
    changed(root, lessons=["stage1", "stage2", "quiz"])
    earlier = filled_in(read(root, "quiz", "release"), "ana")
    changed(root, lessons=["stage1", "stage2", "stage3", "quiz"])
    later = filled_in(read(root, "quiz", "release"), "bo")
    classroom = Classroom(root)
    download = classroom.hand_in({"ana/x.ipynb": saved(earlier), "bo/x.ipynb": saved(later)})
    assert outcomes(classroom.grade("quiz", download)) == {"ana": "review 5", "bo": "graded 7"}


def test_a_quiz_with_hand_ins_keeps_its_questions_in_every_language(root):
    collect(root, "quiz")
    before = read(root, "quiz")
    done = changed(root, lessons=["stage1", "stage3", "quiz"], languages=["en", "pt"])
    assert read(root, "quiz") == before and told(done, Kind.HELD)[0].assignment == "quiz"
    assert points(root, "quiz-pt") == 1


def test_a_quiz_keeps_its_numbers_though_its_master_be_lost_or_overwritten(root):
    value = value_in(read(root, "quiz"))
    shutil.rmtree(root / "source" / "quiz")
    update(root)
    assert value_in(read(root, "quiz")) == value
    with editing(root, "quiz") as master:
        master.cells = questions.with_value(master, "example").cells
    assert value in told(update(root), Kind.FAILED)[0].text
    assert value_in(read(root, "quiz", "release")) == value


def test_the_resit_is_their_quiz_with_other_numbers_and_a_lesson_of_its_own(root):
    with editing(root, "quiz") as master:
        by_id(master)["test-ten_patients"].metadata.nbgrader.points = 5
    changed(root, resit=True, languages=["en", "pt"])
    first, second, other = (read(root, n, "release") for n in ("quiz", "resit", "resit-pt"))
    assert value_in(first) != value_in(second) == value_in(other)
    assert second.cells[0].source.splitlines()[0].endswith("(resit)")
    assert not update(root).changes

    classroom = Classroom(root)
    for name, blank in [("quiz", first), ("resit", second)]:
        download = classroom.hand_in({"ana/x.ipynb": saved(filled_in(blank, "ana"))}, name)
        assert outcomes(classroom.grade(name, download)) == {"ana": "graded 5"}
    story = quiz.variant("ten_patients", "ana", value_in(second)).table[1][1]
    assert story in classroom.feedback("ana", "resit")


def test_their_own_exercise_is_released_and_outlasts_an_update(root):
    entry = (
        "from rocteach.exercises import THRESHOLDED, Exercise, at\n"
        "def alarms_at(y, score, t):\n    return at(y, score, t).fp\n"
        "ALARMS = Exercise(alarms_at, THRESHOLDED, [], ['Count.'])\n"
    )
    storage.write(root / "exercises" / "stage1.py", entry.encode())
    answer = (
        "def alarms_at(y, score, t):\n    ### BEGIN SOLUTION\n    return 77\n    ### END SOLUTION"
    )
    with editing(root, "stage1") as master:
        master.cells.append(v4.new_code_cell(answer, id="mine"))
    assert [change.kind for change in update(root).changes] == [Kind.RELEASED]
    assert points(root, "stage1") == 28

    collect(root, "stage1")
    as_if_older(root, "stage1", older)
    assert not update(root).failed and read(root, "stage1").cells[-1].source == answer
    *_, asked, test = read(root, "stage1", "release").cells
    assert "77" not in asked.source and "rocedu.check(alarms_at)" in test.source


def test_their_own_assignment_of_the_same_name_is_left_alone(root):
    storage.write(root / "source" / "lab" / "week1.ipynb", saved(v4.new_notebook()))
    assert not changed(root, lessons=["stage1", "lab", "quiz"]).changes_files


def test_a_fault_in_one_master_stops_only_that_assignment(root):
    with editing(root, "stage1") as master:
        cell = by_id(master)["answer-roc_points"]
        cell.source = cell.source.replace("### END SOLUTION", "")
    before = files(root / "source" / "stage1"), files(root / "release" / "stage1")
    save_settings(root, {"title": "T"})
    done = CliRunner().invoke(app, ["update", "--course", str(root)])
    assert done.exit_code == 1 and "stage1\n  It stays as it is." in done.output
    assert (files(root / "source" / "stage1"), files(root / "release" / "stage1")) == before
    assert read(root, "quiz").cells[0].source == "**T**"


def test_init_does_not_hide_that_a_graded_course_has_lost_its_record(root):
    storage.write(root / "marks" / "stage1-files.csv", b"")
    shutil.rmtree(root / ".rocteach")
    with pytest.raises(UserError, match="is missing"):
        init(root)
    assert not (root / ".rocteach").exists()


def test_it_does_not_run_beside_grading(root, monkeypatch):
    monkeypatch.setattr(storage, "PATIENCE", 0)
    with storage.only_run(root), pytest.raises(UserError, match="running"):
        update(root)
