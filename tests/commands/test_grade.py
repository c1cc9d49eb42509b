"""From a download to the files in marks/, with the notebooks really graded."""

import os
import subprocess
import sys

import pytest
from bs4 import BeautifulSoup

from rocteach.errors import UserError
from rocteach.samples import WRONG, blank, hand_in
from tests.classroom import CANVAS, MOODLE, moodle, outcomes
from tests.platforms.made_up import unzipped, zipped

pytestmark = pytest.mark.usefixtures("run_once")


def test_the_marks_file_and_the_list_of_files(classroom):
    files = {
        "ana/Copy of stage1": hand_in("stage1"),
        "ana/.ipynb_checkpoints/x.ipynb": blank("stage1"),
        "bo/work.zip": zipped(("w/x.ipynb", hand_in("stage1", bodies={"roc_points": None}))),
        "cy/stage1.ipynb": blank("stage1"),
        "di/stage1.ipynb": hand_in("stage1")[:5000],
        "ed/stage1.ipynb": hand_in("stage2"),
        "fay/stage1.ipynb": blank("stage1"),
        "fay/solved.pdf": b"%PDF",
    }
    handins = classroom.hand_in(files)
    (handins / "gil").mkdir()
    marks = classroom.grade("stage1", handins)

    assert outcomes(marks) == {
        "ana": "graded 20",
        "bo": "graded 16",
        "cy": "review 0",
        "di": "unreadable",
        "ed": "unreadable",
        "fay": "review 0",
        "gil": "missing",
    }
    assert classroom.output("stage1.csv").read_text(encoding="utf-8-sig").splitlines()[:3] == [
        f"student,status,score,max_score,pending,{','.join(WRONG)},notes,name,penalty,written_answer",
        "ana,graded,20,24,1,4,4,4,4,4,,,0,",
        "bo,graded,16,24,1,4,4,4,4,0,,,0,",
    ]
    assert "cut off" in marks["di"]["notes"] and "stage2" in marks["ed"]["notes"]
    listed = classroom.read("stage1-files.csv")
    assert sorted(row["file"].removesuffix("/w/x.ipynb") for row in listed) == sorted(files)
    assert all((row["outcome"] == "graded") != bool(row["reason"]) for row in listed)
    assert [n for n in marks if classroom.feedback(n, "stage1")] == ["ana", "bo", "cy", "fay"]
    assert all((handins / name).read_bytes() == data for name, data in files.items())


@pytest.mark.slow
def test_moodle_from_the_zip_to_the_uploads(classroom):
    download = zipped(
        (moodle("Ana Silva", 101), hand_in("stage1", ["71"])),
        (moodle("João Lima", 102), hand_in("stage1", written="")),
        ("../outside.ipynb", hand_in("stage1")),
    )
    handins = classroom.hand_in({"d.zip": download}) / "d.zip"
    expected = {"Ana Silva_101": "graded 20", "João Lima_102": "graded 20"}
    assert outcomes(classroom.grade("stage1", handins)) == expected

    marks = classroom.grade("stage1", handins, MOODLE)
    assert outcomes(marks) == expected | {"Ana Silva_103": "missing"}
    assert "late" in marks["João Lima_102"]["notes"]
    assert "provisional" in classroom.said and "../outside.ipynb" in classroom.said
    assert not classroom.output("stage1-sheet.csv").exists()

    classroom.mark_by_hand("Ana Silva_101", "stage1", 4, "Well argued.")
    handins.unlink()
    classroom.grade("stage1")
    assert [row["Grade"] for row in classroom.read("stage1-sheet.csv")][:2] == ["10.00", "8.33"]
    assert not classroom.output("stage1-sheet-provisional.csv").exists()
    ana, _ = unzipped(classroom.output("stage1-feedback.zip").read_bytes()).values()
    assert b"Well argued." in ana
    with classroom.gradebook() as gradebook:
        joao = gradebook.find_student("João Lima_102")
        assert (joao.first_name, joao.last_name) == ("João", "Lima")


@pytest.mark.slow
def test_a_class_that_mixes_editions_gets_one_marks_file(classroom):
    files = {"silvaana_101_1_x": hand_in("stage1"), "limajoao_LATE_102_2_x": hand_in("stage1-pt")}
    assert outcomes(classroom.grade("stage1-pt", classroom.hand_in(files), CANVAS)) == {
        "limajoao_102": "graded 20",
        "silvaana_101": "graded 20",
        "silvaana_103": "missing",
    }
    assert classroom.feedback("limajoao_102", "stage1-pt")
    assert classroom.feedback("silvaana_101", "stage1")
    assert str(classroom.output("stage1.csv")) in classroom.said


@pytest.mark.slow
def test_students_text_stays_text(classroom):
    ids = ["=1+1", "<script>alert(1)</script>", "../../x", "[/red]\x1b[2J", "a*", "a?"]
    files = {f"{i}.ipynb": hand_in("stage1", [text], written="") for i, text in enumerate(ids)}
    marks = classroom.grade("stage1", classroom.hand_in(files | {"@x;=2[b].ipynb": b""}), "id\na\n")
    assert {"'=1+1", "'@x;'=2[b].ipynb", "../../x", "a*", "a?"} < {*marks}
    assert len([*(classroom.root / "feedback").glob("*/stage1/stage1.html")]) == len(ids)
    assert "[/red]" in classroom.said and "\x1b" not in classroom.said
    page = BeautifulSoup(classroom.output("stage1-report.html").read_bytes(), "html.parser")
    assert ids[1] in page.get_text()
    assert not any("alert" in script.get_text() for script in page.select("script"))


def test_mistakes_on_the_command_line_name_their_cause(classroom):
    handins = classroom.hand_in({"ana/x": b"not a notebook"})
    for arguments, options, cause in [
        (("stage9", handins), {}, "no assignment 'stage9'"),
        (("stage1",), {}, "Give the download"),
        (("stage1", handins / "absent"), {}, "Cannot read"),
        (("stage1", classroom.root / "submitted"), {}, "originals must not change"),
        (("stage1", handins), {"give": ["nonsense"]}, "--give nonsense"),
        (("stage1", handins), {"accept": ["anna"]}, "--accept anna"),
        (("stage1", handins), {"excuse": ["nobody"]}, "--excuse nobody"),
    ]:
        with pytest.raises(UserError, match=cause):
            classroom.grade(*arguments, **options)
    assert not classroom.output("stage1.csv").exists()


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere, file names are always Unicode.")
def test_a_locale_that_cannot_spell_a_name_is_explained(tmp_path):
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-m", "rocteach", "demo", tmp_path]
    done = subprocess.run(command, env=ascii_only, capture_output=True, text=True)
    assert done.returncode == 1
    assert "PYTHONUTF8=1" in done.stderr and "Traceback" not in done.stderr


@pytest.mark.slow
def test_output_that_cannot_spell_a_name_still_has_the_whole_summary(classroom):
    handins = classroom.hand_in({"Łucja/x.ipynb": b"{"})
    command = [sys.executable, "-m", "rocteach", "grade", "stage1", handins]
    as_on_windows = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(command, cwd=classroom.root, env=as_on_windows, capture_output=True)
    assert done.returncode == 0 and b"ucja" in done.stdout and b"Feedback zip" in done.stdout
