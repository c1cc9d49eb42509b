"""From a download to the files in marks/, with the notebooks really graded."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from rocteach.classroom import storage
from rocteach.classroom.demo import demo
from rocteach.classroom.samples import WRONG, blank, hand_in
from rocteach.errors import UserError
from tests.classroom.conftest import Classroom
from tests.classroom.made_up import CANVAS, MOODLE_PT, moodle, zipped

EXERCISES = list(WRONG)


def outcomes(marks):
    return {student: (row["status"], row["score"]) for student, row in marks.items()}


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
        "ana": ("graded", "20"),
        "bo": ("graded", "16"),
        "cy": ("graded", "0"),
        "di": ("unreadable", ""),
        "ed": ("unreadable", ""),
        "fay": ("review", "0"),
        "gil": ("missing", ""),
    }
    lines = classroom.output("stage1.csv").read_text(encoding="utf-8").splitlines()
    assert lines[:3] == [
        f"student,status,score,max_score,pending,{','.join(EXERCISES)},notes",
        "ana,graded,20,24,1,4,4,4,4,4,",
        "bo,graded,16,24,1,4,4,4,4,0,",
    ]
    assert "cut off" in marks["di"]["notes"] and "stage2" in marks["ed"]["notes"]
    listed = classroom.read("stage1-files.csv")
    assert sorted(row["file"].removesuffix("/w/x.ipynb") for row in listed) == sorted(files)
    assert all((row["outcome"] == "graded") != bool(row["reason"]) for row in listed)
    assert [name for name in marks if classroom.feedback(name, "stage1")] == [
        "ana",
        "bo",
        "cy",
        "fay",
    ]
    assert all((handins / name).read_bytes() == data for name, data in files.items())


def test_moodle_in_portuguese_from_the_zip_to_the_uploads(classroom, capsys):
    download = zipped(
        (moodle("Ana Silva", 101), hand_in("stage1", ["71"])),
        (moodle("João Lima", 102), hand_in("stage1", written="")),
        ("../outside.ipynb", hand_in("stage1")),
    )
    handins = classroom.hand_in({"d.zip": download}) / "d.zip"
    expected = {"Ana Silva_101": ("graded", "20"), "João Lima_102": ("graded", "20")}
    assert outcomes(classroom.grade("stage1", handins)) == expected

    marks = classroom.grade("stage1", handins, MOODLE_PT)
    assert outcomes(marks) == expected | {"Ana Silva_103": ("missing", "")}
    assert "late" in marks["João Lima_102"]["notes"]
    said = capsys.readouterr().out
    assert "provisional" in said and "../outside.ipynb: its path points outside" in said
    assert not classroom.output("stage1-sheet.csv").exists()

    classroom.mark_by_hand("Ana Silva_101", "stage1", 4, "Well argued.")
    classroom.grade("stage1", handins)
    filled = MOODLE_PT.replace('ção",,', 'ção","10,00",').replace(
        'atrasado",,', 'atrasado","8,33",'
    )
    assert classroom.output("stage1-sheet.csv").read_bytes() == filled.encode()
    assert not classroom.output("stage1-sheet-provisional.csv").exists()
    with zipfile.ZipFile(classroom.output("stage1-feedback.zip")) as archive:
        ana, joao = archive.namelist()
        assert b"Well argued." in archive.read(ana)
    assert joao == "João Lima_102_assignsubmission_file_/stage1-feedback.html"


def test_a_class_that_mixes_editions_gets_one_marks_file(classroom, capsys):
    translated = classroom.course.editions("stage1")[1]
    handins = classroom.hand_in(
        {"silvaana_101_1_x": hand_in("stage1"), "limajoao_LATE_102_2_x": hand_in(translated)}
    )
    marks = classroom.grade(translated, handins, CANVAS)
    assert outcomes(marks) == {
        "limajoao_102": ("graded", "20"),
        "silvaana_101": ("graded", "20"),
        "silvaana_103": ("missing", ""),
    }
    assert classroom.feedback("limajoao_102", translated)
    assert classroom.feedback("silvaana_101", "stage1")
    assert str(classroom.output("stage1.csv")) in capsys.readouterr().out


def test_students_text_stays_text(classroom, capsys):
    ids = ["=1+1", "<script>alert(1)</script>", "../../x", "[/red]\x1b[2J", "a*", "a?"]
    files = {f"{i}.ipynb": hand_in("stage1", [text], written="") for i, text in enumerate(ids)}
    marks = classroom.grade("stage1", classroom.hand_in(files | {"@x;=2[b].ipynb": b""}), "id\na\n")
    assert {"'=1+1", "'@x;'=2[b].ipynb", "../../x", "a*", "a?"} < {*marks}
    assert len([*(classroom.course.root / "feedback").glob("*/stage1/stage1.html")]) == len(ids)
    said = capsys.readouterr().out
    assert "[/red]" in said and "\x1b" not in said
    page = BeautifulSoup(classroom.output("stage1-report.html").read_bytes(), "html.parser")
    assert ids[1] in page.get_text() and not page.select("script, [src], [href]")


def test_the_report_counts_a_pair_once(classroom):
    master = classroom.course.master("lab")
    first, second = master.exercises
    pair = json.loads(hand_in("lab", ["a", "b"], {first: "return model.predict(X)"}))
    for cell in pair["cells"]:
        cell["source"] = cell["source"].replace('choice = "?"', 'choice = "b"')
    files = {"x": json.dumps(pair).encode(), "y": hand_in("lab", ["c"])}
    classroom.grade("lab", classroom.hand_in(files))
    page = BeautifulSoup(classroom.output("lab-report.html").read_bytes(), "html.parser")
    titles = [title.get_text() for title in page.select("h2")]
    _, spread, rates, mistakes, predicted = (title.parent for title in page.select("h2"))

    def numbers(section):
        return [cell.get_text() for cell in section.select("td.number")]

    assert titles[0] == "What needs you"
    assert sum(map(int, spread.select_one(".bands").get_text().split())) == 3
    assert numbers(rates) == ["50%", "100%"]
    assert numbers(mistakes) == ["1"] and first in mistakes.get_text()
    assert numbers(predicted.select_one("table"))[:2] == ["0", "1"]


def test_mistakes_on_the_command_line_name_their_cause(classroom):
    handins = classroom.hand_in({"ana/x": b"not a notebook"})
    for arguments, options, cause in [
        (("stage9", handins), {}, "no assignment 'stage9'"),
        (("stage1", handins / "absent"), {}, "Cannot read"),
        (("stage1", classroom.course.root / "submitted"), {}, "originals must not change"),
        (("stage1", handins), {"give": ["nonsense"]}, "--give nonsense"),
        (("stage1", handins), {"accept": ["ana"]}, "--accept ana"),
    ]:
        with pytest.raises(UserError, match=cause):
            classroom.grade(*arguments, **options)
    assert not classroom.output("stage1.csv").exists()


def test_a_file_that_is_open_elsewhere_is_named_and_left_whole(tmp_path, monkeypatch):
    def locked(*paths):
        raise PermissionError

    storage.write(tmp_path / "marks.csv", b"old")
    monkeypatch.setattr(os, "replace", locked)
    with pytest.raises(UserError, match="marks.csv.*spreadsheet"):
        storage.write(tmp_path / "marks.csv", b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_the_demo_shows_every_status_and_overwrites_nothing(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    own = Path("rocedu-demo", "nbgrader_config.py")
    own.parent.mkdir()
    own.write_bytes(b"mine")
    demo()
    assert [path.read_bytes() for path in own.parent.iterdir()] == [b"mine"]
    classroom = Classroom(tmp_path / "rocedu-demo-2")
    found = outcomes(classroom.marks("stage1"))
    assert {status for status, _ in found.values()} == {"graded", "review", "unreadable", "missing"}
    assert (found["Ana Ribeiro_101"], found["Emil Novak_105"]) == (
        ("graded", "20"),
        ("graded", "0"),
    )
    said = capsys.readouterr().out
    assert "made-up" in said and str(classroom.output("stage1-report.html")) in said


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere, file names are always Unicode.")
def test_a_locale_that_cannot_spell_a_name_is_explained(tmp_path):
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-m", "rocteach", "demo", tmp_path]
    done = subprocess.run(command, env=ascii_only, capture_output=True, text=True)
    assert done.returncode == 1
    assert "PYTHONUTF8=1" in done.stderr and "Traceback" not in done.stderr
