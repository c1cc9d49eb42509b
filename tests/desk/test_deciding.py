"""Reviews, marks and uploads on the desk, beside the commands and formgrader."""

import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.made_up_class import Work, quiz_of
from rocteach import platforms
from rocteach.course import storage
from rocteach.course.settings import ProjectData, Settings, load_settings
from rocteach.course.update import Update
from rocteach.samples import blank, hand_in
from tests.classroom import MOODLE, moodle, outcomes
from tests.platforms.test_real_moodle import REAL

pytestmark = pytest.mark.usefixtures("unrun")
ANA, JOAO, OTHER_ANA = "Ana Silva_101", "João Lima_102", "Ana Silva_103"


def grade(classroom, ana=None, joao=None, **options):
    files = {
        moodle("Ana Silva", 101): ana or hand_in("stage1", ["0071"]),
        moodle("João Lima", 102): joao or hand_in("stage1", ["0072"]),
    }
    return classroom.grade("stage1", classroom.hand_in(files), MOODLE, **options)


def standing(classroom, student):
    return outcomes(classroom.marks("stage1"))[student]


def test_an_acceptance_and_an_excuse_are_undone_one_by_one(classroom, client):
    grade(classroom, joao=blank("stage1"), late_penalty=50)
    client.open("term").follow("Settle 1 review").press("Excuse").press("Let 20 of 24 stand")
    assert standing(classroom, JOAO) == "graded 20"
    client.press("Undo")
    assert standing(classroom, JOAO) == "review 20"
    client.follow("stage1").press(f"Undo: the excuse of {JOAO}")
    assert standing(classroom, JOAO) == "review 10"
    client.follow("stage1").follow(OTHER_ANA).press("Give 0")
    assert standing(classroom, OTHER_ANA) == "graded 0"
    client.press("Undo")
    assert standing(classroom, OTHER_ANA) == "missing"


def test_work_that_came_after_the_page_was_opened_is_not_accepted(classroom, client):
    grade(classroom, ana=blank("stage1"))
    client.open("hand-in?lesson=stage1")
    grade(classroom, ana=hand_in("stage1", ["0072"]))
    assert "has changed since you opened it" in client.press("stand").text("#notice")
    assert standing(classroom, ANA).startswith("review")


def test_one_of_two_notebooks_is_chosen_beside_their_differences(classroom, client):
    files = {
        "ana/a.ipynb": hand_in("stage1", written="First thoughts"),
        "ana/b.ipynb": hand_in("stage1", written="Second thoughts"),
    }
    classroom.grade("stage1", classroom.hand_in(files))
    client.open("hand-in?lesson=stage1")
    assert client.text("#notebooks .work") == "Second thoughts First thoughts"
    client.page.select_one(".side").decompose()
    client.press("Count this one")
    assert "First thoughts" in classroom.feedback("ana", "stage1")
    client.press("Undo: ana/a.ipynb")
    assert standing(classroom, "ana").startswith("review")


def test_a_file_is_given_to_one_of_two_people(classroom, client):
    grade(classroom, joao=hand_in("stage1", ["0073"]))
    people = client.open("hand-in?lesson=stage1").text("#people .side")
    assert "Sent it" in people and "Has the id that is typed in it" in people
    assert "Name the student" in client.press("Give it").text("#notice")
    client.press(f"It is the work of {OTHER_ANA}")
    assert [standing(classroom, who) for who in (JOAO, OTHER_ANA)] == ["missing", "graded 20"]


def test_a_file_that_is_nobodys_is_set_aside_and_taken_up_again(classroom, client):
    files = {"x.ipynb": hand_in("stage1", ["ana"]), "untouched.ipynb": blank("stage1")}
    classroom.grade("stage1", classroom.hand_in(files))
    client.open("lesson?lesson=stage1").follow("Settle untouched.ipynb")
    assert client.fetch("Download") == blank("stage1")
    assert "untouched.ipynb" not in client.press("Count it for nobody").text("#needs-you")
    assert "untouched.ipynb" in client.press("Undo").text("#needs-you")


def test_an_overruled_mark_reaches_every_output_and_can_be_undone(classroom, client):
    grade(classroom)
    client.open("lesson?lesson=stage1").follow(ANA)
    for typed, words in [("5", "from 0 to 4 points"), ("nan", "is not a number")]:
        assert words in client.press("mark for roc_points", points=typed).text("#notice")
    client.press("mark for roc_points", points="1,5", comment="Ties are <b>lost</b>.")
    assert standing(classroom, ANA) == "graded 17.5"
    assert "Ties are &lt;b&gt;lost" in classroom.feedback(ANA, "stage1")
    with classroom.gradebook() as gradebook:
        assert gradebook.find_submission("stage1", ANA).score == 17.5
    assert outcomes(classroom.grade("stage1"))[ANA] == "graded 17.5"
    client.press("Undo")
    assert standing(classroom, ANA) == "graded 20"
    assert "Ties are" not in classroom.feedback(ANA, "stage1")


def test_a_mark_rewrites_one_page_and_leaves_no_outdated_upload(classroom, client):
    grade(classroom)
    data = client.marking_data("stage1")
    assert classroom.output("stage1-feedback.zip").exists()
    pages = sorted(classroom.root.glob("feedback/*/*/*.html"))
    before = [page.stat().st_mtime_ns for page in pages]
    assert client.save_marks(data, 1, {0: 3}) == {"refused": []}
    assert (
        sum(page.stat().st_mtime_ns != time for page, time in zip(pages, before, strict=True)) == 1
    )
    assert [*classroom.root.glob("marks/*.zip"), *classroom.root.glob("marks/*sheet*")] == []
    assert "5 of 4 points" in client.save_marks(data, 2, {0: 5})["error"]


def test_only_a_mark_that_was_given_for_upload_must_be_taken_back(classroom, client):
    grade(classroom, ana=blank("stage1"))
    client.open("hand-in?lesson=stage1").press("stand").press("Undo")
    assert "remove them by hand" not in client.open("upload?lesson=stage1").text()
    client.follow("Settle").press("stand").follow("Get the two files")
    client.follow("stage1").press("Undo")
    assert f"remove them by hand: {ANA}" in client.open("upload?lesson=stage1").text()


def test_formgraders_edits_show_at_a_glance_and_in_the_next_download(classroom, client):
    grade(classroom)
    assert "2 unmarked" in client.open("term").text("#stage1")
    for student in (ANA, JOAO):
        classroom.mark_by_hand(student, "stage1", 4)
    client.open("term").follow("Upload")
    classroom.mark_by_hand(ANA, "stage1", 1)
    sheet = platforms.read_sheet(client.fetch("stage1-sheet.csv"), "stage1")
    assert sheet.table.cells_in(sheet.column) == ["8.75", "10.00"]
    client.fetch("stage1-feedback.zip")
    assert "Done" in client.open("term").text("#stage1")
    classroom.mark_by_hand(ANA, "stage1", 2)
    assert "Upload" in client.open("term").text("#stage1")
    classroom.set_points("stage1", "written_answer", 8)
    assert "of 28" in client.open("lesson?lesson=stage1").text("#students")


def test_the_desk_and_a_command_wait_for_each_other(classroom, client):
    grade(classroom, ana=blank("stage1"))
    data = client.marking_data("stage1")
    with ThreadPoolExecutor() as pool:
        with storage.only_run(classroom.root):
            saving = pool.submit(client.save_marks, data, 1, {0: 3})
            command = pool.submit(classroom.grade, "stage1", accept=[ANA])
            threading.Event().wait(0.5)
            assert not (saving.done() or command.done())
        assert saving.result() == {"refused": []} and command.result()
    assert [standing(classroom, who) for who in (ANA, JOAO)] == ["graded 20", "graded 23"]


def test_blind_marking_shows_no_typed_id(classroom, client):
    client.drop(REAL / "blind-en.zip", REAL / "blind-en.csv").press("Grade")
    typed = {text for file in classroom_files(classroom) for text in file.ids}
    addresses = [link["href"] for link in client.page.select("#students a")]
    assert typed and addresses
    for address in [*addresses, "totals", "report?lesson=stage1", "upload?lesson=stage1"]:
        shown = client.open(address).text()
        assert [text for text in typed if text in shown] == []


def classroom_files(classroom):
    classroom.grade("stage1")
    return classroom.results.files


@pytest.mark.slow
def test_it_warns_while_somebody_has_yet_to_sit_the_quiz(classroom, client):
    def sit(*students):
        files = {f"{who}/quiz.ipynb": quiz_of("quiz", Work((who,))) for who in students}
        with zipfile.ZipFile(download := classroom.folder / "quiz.zip", "w") as archive:
            for name, data in files.items():
                archive.writestr(name, data)
        classroom.grade("quiz", download, "id\nana\nben\n")
        return client.open("upload?lesson=quiz").text("#solutions")

    assert "No quiz has come from 1 student" in sit("ana")
    assert sit("ana", "ben") == ""
    client.open("settings").press("Save", resit="1", languages=["en"], lessons=["stage1", "quiz"])
    assert "resit" in client.text() and "resit" not in classroom.course.masters
    assert "The course is updated" in client.press("Update the course").text("h1")
    assert "The resit is still to come" in client.open("upload?lesson=quiz").text("#solutions")


def test_the_settings_form_writes_only_what_was_changed(classroom, client, monkeypatch):
    monkeypatch.setattr("rocteach.desk.pages.update_course", lambda *_, **__: Update([]))
    path = classroom.root / "course.toml"
    before = path.read_text(encoding="utf-8")
    assert "at least one" in client.open("settings").press("Save", lessons=[]).text("#notice")
    assert path.read_text(encoding="utf-8") == before
    client.press("Save", **{"weight-lab": "2,5"})
    assert load_settings(classroom.root).weights == {"lab": 2.5}
    assert "\nlessons" not in path.read_text(encoding="utf-8")
    own = {"path": "cases.csv", "label": "left", "positive": "yes", "about": "Customers."}
    client.open("settings").press("Save", **{f"project-{key}": own[key] for key in own})
    assert load_settings(classroom.root).project == ProjectData(**own)
    client.open("settings").press("Save", **{f"project-{key}": "" for key in own})
    assert load_settings(classroom.root) == Settings(weights={"lab": 2.5})


def test_two_rows_are_joined_and_parted(classroom, client):
    for lesson, address in [("stage1", "ana@example.org"), ("stage2", "silva@example.org")]:
        handins = classroom.hand_in({f"{address}/x.ipynb": hand_in(lesson, written="")}, lesson)
        classroom.grade(lesson, handins, f"name,email\nAna Silva,{address}\n")
    assert "One person, or two?" in client.open("totals").text()
    assert len(client.press("One person").page.select("tbody tr")) == 1
    assert len(client.press("Undo").page.select("tbody tr")) == 2
