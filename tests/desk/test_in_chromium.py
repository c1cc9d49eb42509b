"""The desk as an instructor uses it. The downloads are a real Moodle's; its people are made up."""

import csv
import json
import threading
import zipfile

import pytest
from playwright.sync_api import expect

from rocedu.checking.wording import title
from rocteach.course import storage
from rocteach.grading.autograder import Autograder
from rocteach.samples import WRONG, hand_in
from tests.classroom import MOODLE, moodle
from tests.desk.hands import Hands
from tests.desk.serving import running_desk
from tests.platforms.test_real_moodle import REAL

pytestmark = pytest.mark.slow


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def real(name):
    return REAL / f"{name}.zip", REAL / f"{name}.csv"


def give_full_marks(hands, count):
    for _ in range(count):
        if hands.keyboard:
            hands.page.keyboard.press("a")
            hands.page.keyboard.press("u")
        else:
            hands.page.locator("[data-key=a]").click()
            hands.page.locator("[data-key=u]").click()
    hands.sees("All saved", "#saved")


@pytest.mark.parametrize("keyboard", [False, True], ids=["mouse", "keyboard"])
def test_a_whole_term(chromium, tmp_path, run_once, keyboard):
    with running_desk(tmp_path / "course") as address:
        hands = Hands(chromium, address, keyboard)
        page = hands.page
        hands.sees("Welcome")
        hands.check_screen("welcome")
        hands.press("Make the course")
        hands.sees("The course is ready")
        hands.check_screen("new-term")
        released = tmp_path / "course" / "release" / "stage1" / "stage1.ipynb"
        assert hands.download("Hand out stage1", tmp_path).read_bytes() == released.read_bytes()

        # stage1 is tidy.
        hands.drop(*real("individual-en"))
        hands.sees("Moodle", "#found")
        hands.sees("5 students", "#found")
        hands.check_screen("dropped")
        assert not (tmp_path / "course" / "marks").exists()
        hands.press("Grade stage1")
        hands.sees("stage1 is graded")
        hands.check_screen("lesson")
        hands.follow("Get the two files")
        hands.sees("Written answers still to mark: 5")
        hands.check_screen("upload-early")
        hands.follow("Mark them")
        hands.sees("0 of 5 marked", "#progress")
        give_full_marks(hands, 5)
        hands.check_screen("marking")
        hands.follow("Back to the desk")
        hands.follow("Upload")
        hands.sees("Upload grading worksheet")
        hands.check_screen("upload")
        sheet = rows(hands.download("stage1-sheet.csv", tmp_path))
        # Moodle's own marks in moodle/README.md, with 4 of 24 points more for the written answer.
        marks = ["100.00", "95.83", "95.83", "91.67", "87.50", "", ""]
        assert [row["Grade"] for row in sheet] == marks
        with zipfile.ZipFile(hands.download("stage1-feedback.zip", tmp_path)) as archive:
            assert len(archive.namelist()) == 5
        hands.follow("Term")
        hands.sees("Done", "#stage1")

        # In the lab, li sends the work of two students who are in no group.
        hands.drop(*real("nogroup-en"))
        hands.press("Grade lab")
        hands.sees("lab is graded")
        hands.check_screen("lesson-with-reviews")
        hands.follow("Term")
        hands.sees("review", "#lab")
        hands.check_screen("term")
        hands.follow("Settle")
        hands.sees("Whose work is")
        hands.check_screen("review-of-a-team")
        for box, who in enumerate(["li@example.org", "ben@example.org"]):
            hands.type(page.locator("#people input[list]").nth(box), who)
        hands.press("Give it")
        hands.sees("The file counts for li@example.org and ben@example.org")
        hands.press("Undo")
        hands.sees("is undone")
        for box, who in enumerate(["li@example.org", "ben@example.org"]):
            hands.type(page.locator("#people input[list]").nth(box), who)
        hands.press("Give it")
        hands.sees("The file counts for")
        hands.follow("Term")
        hands.sees("2 graded", "#lab")

        # João asks about his mark, and gets a point back.
        hands.follow("Totals")
        hands.sees("weighted mean")
        hands.check_screen("totals")
        hands.type(page.get_by_label("Find a student"), "joao")
        expect(page.locator("tbody tr:visible")).to_have_count(1)
        hands.follow("João")
        hands.sees("23 of 24", "#stage1")
        hands.check_screen("student")
        hands.follow("Open the hand-in of stage1")
        hands.unfold("3 of 4")
        hands.type(page.locator("details[open] [name=points]"), "4")
        hands.use(page.locator("details[open] button"))
        hands.sees("now has 24 of 24")
        hands.check_screen("overruled")
        hands.follow("stage1")
        hands.follow("Class report")
        hands.sees("Pass rates")
        hands.check_screen("report")
        hands.follow("Term")
        hands.sees("Upload", "#stage1")

        hands.follow("Settings")
        hands.type(page.get_by_label("Weight of lab"), "0")
        hands.check_screen("settings")
        hands.press("Save")
        hands.sees("The settings are saved")
        hands.follow("Totals")
        totals = {row["name"]: row["total"] for row in rows(hands.download("totals.csv", tmp_path))}
        assert (totals["João Conceição D'Ávila"], totals["Carla Müller"]) == ("100", "")
        assert not hands.visitor.troubles, "\n".join(hands.visitor.troubles)
        hands.visitor.context.close()


@pytest.fixture
def hands(chromium, address):
    at_the_desk = Hands(chromium, address)
    yield at_the_desk
    at_the_desk.visitor.context.close()
    assert [told for told in at_the_desk.visitor.troubles if "ERR_FAILED" not in told] == []


def test_each_kind_of_evidence_is_shown_and_students_text_stays_text(classroom, run_once, hands):
    bait = "<img src=x onerror=document.title='ran'><script>document.title='ran'</script>"
    wrong = {"true_positive_rate": f"# {bait}\n{WRONG['true_positive_rate'][0]}"}
    passed = json.loads(hand_in("stage1", ["0073"], wrong))
    check = next(c for c in passed["cells"] if "check(true_positive_rate)" in c["source"])
    said = f"{title('true_positive_rate', 'right')}\n{bait}"
    check["outputs"] = [{"output_type": "stream", "name": "stdout", "text": said}]
    files = {
        moodle("Ana Silva", 103): json.dumps(passed),
        moodle("Ana Silva", 101, "first.ipynb"): hand_in("stage1", ["0071"], wrong, bait),
        moodle("Ana Silva", 101, "<img src=x>.ipynb"): hand_in("stage1", ["0071"]),
        moodle("João Lima", 102): hand_in("stage1", ["0073"]),
        "<b>nameless.ipynb": hand_in("stage1", [bait], wrong, bait),
    }
    with zipfile.ZipFile(download := classroom.folder / "download.zip", "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    classroom.grade("stage1", download, MOODLE)
    hands.page.reload()
    hands.follow("Settle 4 reviews")
    for name, words in [
        ("stranger", bait),
        ("notebooks", "Which notebook"),
        ("check", "Their own check, as saved"),
        ("people", "Sent it"),
    ]:
        hands.sees(words)
        hands.check_screen(f"review-of-{name}")
        assert hands.page.locator("main img, main script").count() == 0
        hands.follow("Skip to the next")
    for address in ("lesson", "report", "marking", "upload", "totals"):
        hands.page.goto(hands.address.replace("term?", f"{address}?lesson=stage1&"))
        expect(hands.page.locator("#bar")).to_have_count(0)
        assert hands.page.locator("main img, main script").count() == 0
        assert hands.page.title() != "ran"


def test_closing_the_tab_loses_nothing(classroom, unrun, hands, monkeypatch):
    grade, go_on = Autograder.grade, threading.Event()

    def slowly(self, jobs):
        for outcome in grade(self, jobs):
            yield outcome
            go_on.wait()

    monkeypatch.setattr(Autograder, "grade", slowly)
    try:
        hands.drop(*real("individual-en"))
        hands.sees("Moodle", "#found")
        hands.page.close()
        hands.open()
        hands.follow("Go on")
        hands.press("Grade stage1")
        hands.sees("1 of 5")
        hands.check_screen("working")
        hands.page.close()
        hands.open()
        hands.sees("Grading")
    finally:
        go_on.set()
    hands.sees("stage1 is graded")

    hands.follow("Mark the answers")
    hands.sees("0 of 5 marked", "#progress")
    with storage.only_run(classroom.root):  # The first mark's request waits, and the rest for it.
        for key in ("1", "Enter", "1", "2", "c", *"Good"):
            hands.page.keyboard.press(key)
        hands.page.goto("about:blank")
    hands.open()
    hands.sees("3 unmarked", "#stage1")
    grades = [result.grades["written_answer"] for result in graded(classroom).works]
    assert sorted((g.score, g.comment) for g in grades if g.score) == [(1, ""), (2, "Good")]


def graded(classroom):
    classroom.grade("stage1")
    return classroom.results


def test_the_marking_page_undoes_and_says_what_was_not_saved(classroom, unrun, hands):
    classroom.grade("stage1", classroom.hand_in({"ana/x.ipynb": hand_in("stage1")}))
    hands.page.reload()
    hands.follow("Mark the answers")
    hands.sees("0 of 1 marked", "#progress")

    def after(key, saying="All saved"):
        hands.page.keyboard.press(key)
        hands.sees(saying, "#saved")
        return classroom.marks("stage1")["ana"]["written_answer"]

    assert [after("1"), after("2"), after("z"), after("z")] == ["1", "2", "1", ""]
    hands.page.route("**/save-marks*", lambda route: route.abort())
    assert after("a", "Not all saved") == ""
    expect(hands.page.locator("#download")).to_be_visible()
    hands.page.unroute("**/save-marks*")
    assert after("u") == "4"

    classroom.mark_by_hand("ana", "stage1", 1)
    assert after("1", "Not all saved") == "1"
    hands.sees("so 1 stands", "#unsaved")
    hands.page.reload()
    hands.sees("1 / 4", "#mark")


def test_a_wrong_file_is_refused_where_it_was_dropped(classroom, hands):
    (essay := classroom.folder / "essay.pdf").write_bytes(b"%PDF")
    hands.drop(essay, REAL / "individual-en.csv")
    hands.sees("essay.pdf is not a download", "#drop")
    hands.check_screen("refused")
    assert not (classroom.root / ".rocteach" / "desk").exists()
