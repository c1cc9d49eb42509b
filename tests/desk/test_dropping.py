"""Dropped files: what the desk says of them, and that nothing changes until it is told to."""

import io
import zipfile

import pytest

from rocteach.desk import tray
from rocteach.grading.autograder import Autograder
from rocteach.running import consent
from rocteach.samples import hand_in
from tests.classroom import CANVAS
from tests.platforms.test_real_moodle import REAL
from tests.reports.pages import Marker

pytestmark = pytest.mark.usefixtures("unrun")
DOWNLOAD, SHEET = REAL / "individual-en.zip", REAL / "individual-en.csv"


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def outside_the_tray(classroom):
    return {path: data for path, data in classroom.stored().items() if "dropped" not in path.parts}


@pytest.mark.parametrize(
    ("name", "lesson", "words"),
    [
        ("individual-pt", "stage1", ["5 students", "Late1 student", "Nothing came2", "out of 10"]),
        ("group-en", "lab", ["5 students", "out of 10"]),
        ("blind-en", "stage1", ["3 students", "marking is blind"]),
    ],
)
def test_it_says_what_it_found_and_changes_nothing(classroom, client, name, lesson, words):
    before = outside_the_tray(classroom)
    found = client.drop(REAL / f"{name}.zip", REAL / f"{name}.csv").text("#found")
    assert [text for text in ["FromMoodle", f"Grade {lesson}", *words] if text not in found] == []
    assert outside_the_tray(classroom) == before


def test_a_wrong_file_is_named_and_changes_nothing(classroom, client, monkeypatch):
    client.drop(DOWNLOAD, SHEET).press("Grade")
    before = outside_the_tray(classroom)
    for name, data, words in [
        ("cut.zip", DOWNLOAD.read_bytes()[:5000], "cut.zip is a damaged zip"),
        ("photos.zip", zipped({"cat.png": b"\x89PNG"}), "photos.zip holds no notebook"),
        ("grades.xlsx", zipped({"xl/workbook.xml": b""}), "Save it as CSV"),
        ("notes.txt", b"", "notes.txt is empty"),
        ("other.json", b"[1]", "other.json is not a file downloaded from the marking page"),
        ("../../course.toml", b"x", "is not a download"),
    ]:
        if not (said := client.put(name, data)):
            said = client.open("dropped?lesson=stage1").text("[role=alert]")
            client.press("Remove")
        assert words in said and ".rocteach" not in said
        assert outside_the_tray(classroom) == before
    monkeypatch.setitem(tray._KINDS, ".csv", (tray.Role.SHEET, 10))
    assert "is over the limit" in client.put("list.csv", b"id\n" * 10)
    assert [*(classroom.root / ".rocteach" / "desk" / "dropped").iterdir()] == []


def test_only_what_was_shown_is_brought_in(classroom, client):
    client.drop(DOWNLOAD, DOWNLOAD)
    client.put("../list.csv", SHEET.read_bytes())
    assert "have changed since" in client.press("Grade").text("#notice")
    assert not classroom.output("stage1.csv").exists()
    assert "one download at a time" in client.drop(REAL / "group-en.zip").text()


def test_a_sheet_alone_asks_for_its_lesson_and_an_unclear_one_for_its_column(classroom, client):
    client.put("export.csv", CANVAS.replace("Stage 1: ROC", "Homework").encode())
    assert "drop the download too" in client.open("dropped").text()
    classroom.grade("stage1", classroom.hand_in({"0071/x.ipynb": hand_in("stage1", ["0071"])}))
    client.open("dropped").press("Go on", lesson="stage1")
    assert "Homework (501)" in client.text("select")
    client.press("Go on", column="Homework (501)").press("Bring in").follow("Get the two files")
    assert "Import" in client.text("#sheet")
    assert b"8.33" in client.fetch("stage1-sheet-provisional.csv")


def test_assistants_get_pages_and_their_files_are_dropped_back(classroom, client):
    files = {f"{name}/x.ipynb": hand_in("stage1", written=name) for name in ("ana", "ben")}
    classroom.grade("stage1", classroom.hand_in(files))
    client.open("lesson?lesson=stage1").press("Make their pages", count="2")
    assert b"part 2 of 2" in client.fetch("stage1-marking-2.html")
    one, two = Marker(classroom, name="one").download(ana=3), Marker(classroom).download(ben=1)
    assert "has marks for 1" in client.drop(one, two).text("#found")
    assert "marking page: 2" in client.press("Bring in").text("#notice")
    assert [row["written_answer"] for row in classroom.marks("stage1").values()] == ["3", "1"]


def test_without_a_sandbox_it_asks(classroom, client, monkeypatch, tmp_path):
    grade = Autograder.grade

    def unconfined(self, jobs):
        if jobs:
            consent.require_consent(classroom.root, "this system has none")
        return grade(self, jobs)

    monkeypatch.setattr(consent, "consent_file", lambda course: tmp_path / "consent")
    monkeypatch.setattr(Autograder, "grade", unconfined)
    assert "has no sandbox" in client.drop(DOWNLOAD, SHEET).press("Grade").text("h1")
    assert "has no sandbox" in client.follow("Do not run it").follow("Finish grading").text("h1")
    assert not (tmp_path / "consent").exists() and not classroom.output("stage1.csv").exists()
    client.press("without a sandbox")
    assert (tmp_path / "consent").exists() and "5graded" in client.text(".tiles")
