"""An instructor's own exercise and data, as docs/exercises.md describes."""

import csv
import json
import shutil
import subprocess
import sys

import nbformat
import pytest
from nbformat import v4

from rocteach.building.archive import unpack
from rocteach.building.releasing import release, solved
from rocteach.course.master import load_master, load_notebook
from rocteach.errors import UserError
from rocteach.exercises.lookup import find
from rocteach.material import ROOT, notebook_path
from tests.building.manual import examples
from tests.classroom import Classroom
from tests.handins.made_up import Notebook, nbgrader_cell

ANSWER, ENTRY, _COMMANDS, ODDS = examples("exercises")
NAME = "matthews_at"
PATIENTS = "patient,score,sick\nA,0.7,1\nB,0.1,0\n"
# Each student's answer, and the points that it earns of 4.
ANSWERS = {
    "right": (ANSWER, 4),
    "no_root": (ANSWER.replace("np.sqrt(product)", "product"), 0),
    "strict": (ANSWER.replace("(y, score, t)\n", "(y, score, np.nextafter(t, np.inf))\n"), 3),
    "library": (
        f"def {NAME}(y, score, t):\n    from sklearn.metrics import matthews_corrcoef\n"
        "    return matthews_corrcoef(y, score >= t)",
        0,
    ),
    "small_only": (ANSWER.replace("product > 0", "product > 0 and len(y) < 12"), 0),
}


def master_path(root, assignment="stage1"):
    return notebook_path(root, "source", assignment)


def add_cell(root, cell):
    master = nbformat.read(master_path(root), 4)
    last_test = max(i for i, c in enumerate(master.cells) if c.id.startswith("test-"))
    master.cells.insert(last_test + 1, cell)
    nbformat.write(master, master_path(root))


def write_entry(root, text, name="stage1.py"):
    (root / "exercises").mkdir(exist_ok=True)
    (root / "exercises" / name).write_text(text, encoding="utf-8")


def released(root, assignment="stage1"):
    return release(load_notebook(master_path(root, assignment)), root)


def nbgrader(root, *arguments):
    command = [sys.executable, "-m", "nbgrader", *arguments]
    done = subprocess.run(command, cwd=root, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr


@pytest.fixture
def plain(tmp_path):
    """A course with our stage1, unchanged."""
    root = tmp_path / "course"
    for assignment in ("stage1", "stage1-pt"):
        shutil.copytree(ROOT / "source" / assignment, root / "source" / assignment)
    shutil.copy(ROOT / "nbgrader_config.py", root)
    return root


@pytest.fixture
def course(plain):
    """The same, with the manual's exercise."""
    add_cell(plain, v4.new_code_cell(ANSWER))
    write_entry(plain, ENTRY)
    return plain


def hand_in(root, student):
    work = Notebook("stage1", root).put("identity", f'student_id = "{student}"')
    for cell in load_notebook(master_path(root)).cells:
        if cell.id.startswith("answer-"):
            work.put(cell.metadata.nbgrader.grade_id, cell.source)
    return bytes(work.put(NAME, ANSWERS[student][0]))


@pytest.mark.slow
def test_the_manuals_exercise_is_graded_like_ours(course):
    nbgrader(course, "generate_assignment", "stage1")
    written = nbformat.read(notebook_path(course, "release", "stage1"), 4)
    assert written == released(course)
    others = sum(test.points for test in load_master(master_path(course)).tests) - 4

    classroom = Classroom(course)
    files = classroom.hand_in({f"{name}.ipynb": hand_in(course, name) for name in ANSWERS})
    marks = classroom.grade("stage1", files)
    assert {name: float(row["score"]) - others for name, row in marks.items()} == {
        name: points for name, (_, points) in ANSWERS.items()
    }
    assert "the product of the four sums" in classroom.feedback("no_root", "stage1")

    # With another right answer, the kept grades no longer hold. This time nbgrader asks for them.
    write_entry(
        course, ENTRY.replace("/ product**0.5", "/ product").replace("NO_ROOT(without_root)", "")
    )
    nbgrader(course, "autograde", "stage1", "--student=no_root", "--force")
    nbgrader(course, "export")
    with (course / "grades.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["assignment"] == "stage1"]
    assert {row["student_id"]: float(row["score"]) for row in rows}["no_root"] == others + 4


@pytest.mark.slow
def test_a_student_with_the_release_alone_gets_the_check_and_the_hints(course, tmp_path):
    cells = {cell.id: cell.source for cell in released(course).cells}
    counts = next(
        c for c in load_notebook(master_path(course)).cells if "def confusion_" in c.source
    )
    script = [
        cells["setup"],
        "import numpy as np",
        counts.source,
        ANSWERS["no_root"][0],
        f"try: rocedu.check({NAME})\nexcept rocedu.CheckFailed as error: print(error)",
        f"rocedu.hint({NAME})",
        ANSWER,
        cells[f"test-{NAME}"],
        "assert 'rocteach' not in sys.modules and 'rocedu-' in rocedu.__file__",
    ]
    (tmp_path / "student.py").write_text("\n".join(script), encoding="utf-8")
    said = subprocess.check_output([sys.executable, "-X", "utf8", tmp_path / "student.py"]).decode()
    assert "the product of the four sums" in said
    assert "1. Start from the four counts." in said
    assert f"{NAME}: right" in said


def test_the_release_holds_no_solution_and_the_master_is_left_alone(course):
    before = master_path(course).read_bytes()
    text = nbformat.writes(released(course))
    everything = text.encode() + b"".join(unpack(text).values())
    for secret in ("tp * tn", "without_root", "hidden_test"):
        assert secret.encode() not in everything
    assert f"rocedu.check({NAME})" in text
    assert master_path(course).read_bytes() == before


def test_an_edition_without_the_cell_is_released_without_the_exercise(course):
    assert NAME not in nbformat.writes(released(course, "stage1-pt"))


def test_the_digest_changes_with_the_lessons_own_entry_and_data_alone(course):
    def digest():
        return load_master(master_path(course)).digest

    first = digest()
    write_entry(course, ODDS, "stage2.py")
    assert digest() == first
    write_entry(course, ENTRY.replace("else 0", "else 1"))
    second = digest()
    (course / "data" / "stage1").mkdir(parents=True)
    (course / "data" / "stage1" / "patients.csv").write_text(PATIENTS, encoding="utf-8")
    assert len({first, second, digest()}) == 3


def test_an_entry_can_have_its_own_cases_and_points(plain):
    solution = "def odds(p):\n    ### BEGIN SOLUTION\n    return p / (1 - p)\n    ### END SOLUTION"
    add_cell(plain, nbgrader_cell("my_odds", solution, solution=True))
    write_entry(plain, "\ufeff" + ODDS.replace("])\n", "], points=2)\n").replace("\n", "\r\n"))
    master = load_master(master_path(plain))
    assert master.points["test_odds"] == 2
    assert master.notebook.cells[master.asked["odds"]].metadata.nbgrader.grade_id == "my_odds"
    assert [example.right[1] for example in find("odds", plain).spec.examples] == [0.25, 3, 0]


def test_a_copy_of_one_of_our_answer_cells_becomes_the_new_exercises(plain):
    ours = next(c for c in load_notebook(master_path(plain)).cells if c.id.startswith("answer-"))
    add_cell(plain, v4.new_code_cell(ANSWER, metadata=ours.metadata))
    write_entry(plain, ENTRY)
    ids = [cell.metadata.get("nbgrader", {}).get("grade_id") for cell in released(plain).cells]
    assert ids[ids.index(NAME) + 1] == f"test_{NAME}"


def test_an_entry_takes_the_place_of_ours_in_its_course_alone(plain):
    write_entry(plain, ENTRY.replace(NAME, "accuracy_at"))
    assert find("accuracy_at", plain).spec.hints[0] == "Start from the four counts."
    assert find("accuracy_at").spec.hints[0] != "Start from the four counts."
    assert b"Start from the four counts." in b"".join(unpack(json.dumps(released(plain))).values())


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("HINTS = [", "HINTS = [[", r"stage1.py: SyntaxError.*line 1\d"),
        (" if product else 0", "", r"line 7: ZeroDivisionError.*fails on matthews_at\("),
        ("else 0", "else None", "gives None"),
        (
            "return (tp * tn - fp * fn) / product",
            "return __import__('numpy').sum(y == 1) / product",
            "on lists than on arrays",
        ),
        ("else 0", "else 0 if len(y) < 12 else float('nan')", "nan on a hidden case"),
        ("NO_ROOT(without_root)", "NO_ROOT", "No visible case .* 'no square root'"),
        ("], HINTS)", "], 'One hint.')", "must be a list"),
        ("from rocteach.exercises import", "#", "NameError: name 'Mistake'"),
        ("MATTHEWS = ", "", "a variable of its own"),
        ("Exercise(matthews_at", "Exercise(without_root", "no cell .* has `def without_root"),
    ],
)
def test_a_faulty_entry_is_refused(course, old, new, says):
    assert old in ENTRY
    write_entry(course, ENTRY.replace(old, new))
    with pytest.raises(UserError, match=says):
        released(course)


@pytest.mark.parametrize(
    ("cell", "entry", "says"),
    [
        (ANSWER.replace("###", "#").replace("SOLUTION", ""), ENTRY, "students would get"),
        (ANSWER.replace("(y, score, t):", "(score, y, t):"), ENTRY, r"calls matthews_at\(y, "),
        (ANSWER, "", "needs an entry in exercises/stage1.py"),
        (ANSWER.replace("### END SOLUTION", ""), ENTRY, "no end solution"),
    ],
)
def test_a_faulty_answer_cell_is_refused(plain, cell, entry, says):
    add_cell(plain, v4.new_code_cell(cell))
    write_entry(plain, entry)
    with pytest.raises(UserError, match=says):
        released(plain)


def test_a_test_of_their_own_cannot_have_the_added_tests_id(course):
    add_cell(course, nbgrader_cell(f"test_{NAME}", "assert True", grade=True))
    with pytest.raises(UserError, match=f"already has a cell with the id test_{NAME}"):
        load_master(master_path(course))


def test_a_file_of_exercises_must_be_named_after_a_lesson(plain):
    write_entry(plain, "raise SystemExit", "week3.py")
    assert released(plain)
    write_entry(plain, ENTRY, "Stage 1.py")
    with pytest.raises(UserError, match="Stage 1.py must be named after its lesson"):
        released(plain)


def test_a_courses_data_goes_into_the_release_only_if_the_lesson_reads_it(plain):
    folder = plain / "data" / "stage1"
    folder.mkdir(parents=True)
    (folder / "patients.csv").write_bytes(PATIENTS.encode())
    (folder / "ours.csv").write_text("added", encoding="utf-8")
    with pytest.raises(UserError, match="stage1 does not use .*ours.csv"):
        released(plain)
    add_cell(plain, v4.new_code_cell('rocedu.data_path("ours.csv"), rocedu.load_mammography()'))
    packed = unpack(json.dumps(released(plain)))
    assert packed["rocedu/datasets/patients.csv"] == PATIENTS.encode()
    assert packed["rocedu/datasets/ours.csv"] == b"added"
    assert "rocedu/datasets/mammography.csv" in packed
    (folder / "ours.csv").unlink()
    with pytest.raises(UserError, match="stage1 reads ours.csv"):
        released(plain)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (PATIENTS.replace(",", ";"), "its first line is not"),
        (f"My patients\n{PATIENTS}", "its first line is not"),
        (PATIENTS.replace("0.7", '"0,7"'), "could not convert string '0,7'"),
        (PATIENTS.replace(",0\n", ",2\n"), "must hold 0 and 1"),
    ],
)
def test_data_that_the_lesson_could_not_load_is_refused(plain, text, says):
    (plain / "data" / "stage1").mkdir(parents=True)
    (plain / "data" / "stage1" / "patients.csv").write_text(text, encoding="utf-8")
    with pytest.raises(UserError, match=says):
        released(plain)


def test_a_master_with_our_code_has_our_figures_without_running(plain):
    add_cell(plain, v4.new_markdown_cell("A word from your lecturer."))
    ours = load_notebook(notebook_path(ROOT, "solutions", "stage1"))
    theirs = solved(load_notebook(master_path(plain)), plain)
    assert [c.outputs for c in theirs.cells if "outputs" in c] == [
        c.outputs for c in ours.cells if "outputs" in c
    ]
    assert not (plain / ".rocteach").exists()


@pytest.mark.slow
def test_a_master_is_run_on_the_courses_data_and_again_only_when_that_changes(plain):
    master = load_notebook(master_path(plain))
    master.cells = [cell for cell in master.cells if cell.id == "setup"]
    master.cells.append(v4.new_code_cell("print(rocedu.load_patients()[1])"))
    data = plain / "data" / "stage1" / "patients.csv"
    data.parent.mkdir(parents=True)
    kept = plain / ".rocteach" / "solved" / "stage1.ipynb"
    for score in ("0.7", "0.8"):
        data.write_text(PATIENTS.replace("0.7", score), encoding="utf-8")
        assert solved(master, plain).cells[-1].outputs[0].text == f"[{score} 0.1]\n"
    written = kept.stat().st_mtime_ns
    solved(master, plain)
    assert kept.stat().st_mtime_ns == written
