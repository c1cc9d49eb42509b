"""Everyday slips, one at a time, each with its right outcome."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from datetime import datetime

import pytest
from typer.testing import CliRunner

from rocteach.cli import app
from rocteach.commands import term
from rocteach.course.folder import refuse_lost_record
from rocteach.errors import UserError
from rocteach.grading.autograder import Autograder
from rocteach.grading.collected import grade_collected
from rocteach.grading.lesson import LessonGrader
from rocteach.grading.migration import open_store
from tests.classroom import MOODLE, moodle, outcomes
from tests.platforms.made_up import dated, zipped
from tests.reports.pages import Marker
from tests.term.instructor import Killed, killed_at
from tests.term.small_course import hand_in

ANA, JOAO = moodle("Ana Silva", 101), moodle("João Lima", 102)
MONDAY, FRIDAY = datetime(2026, 9, 14), datetime(2026, 9, 18)
LIST = "id,name\n0071,Ana Silva\n0072,Bruno Silva\n0073,Cy Young\n0074,Di Novak\n"


def work(*ids, points=4, text="An answer.", lesson="stage1"):
    return hand_in(lesson, list(ids) or [""], points, text, "")


def zip_of(room, name, files, time=MONDAY):
    data = zipped(*((dated(path, time), content) for path, content in files.items()))
    return room.hand_in({name: data}) / name


def ticks(*given):
    return [{"text": f"Point {n}.", "value": 1, "given": n in given} for n in range(1, 5)]


def ticked(room, student):
    [result] = (one for one in room.results.results if one.student.label == student)
    return [n for n, tick in enumerate(result.grades["written_answer"].ticks, 1) if tick.given]


# Whose work it is.


def test_a_mistyped_id_gives_the_classmate_nothing_and_says_what_each_clue_says(room):
    marks = room.grade("stage1", room.hand_in({ANA: work("0072")}), LIST)
    assert outcomes(marks)["Ana Silva_101"] == "review 4" and outcomes(marks)["0072"] == "missing"
    assert "Ana Silva_101 sent" in room.said and "0072, is that of Bruno Silva" in room.said
    assert not any(row["stage1"] for row in room.read("stage1-sheet-provisional.csv"))
    assert room.feedback("Ana Silva_101", "stage1") is None
    assert all(row["total"] == "" for row in room.totals())


def test_a_new_address_holds_both_totals_until_they_are_joined(room):
    for lesson, sheet in [("stage1", MOODLE), ("stage2", MOODLE.replace("joao@", "j.lima@"))]:
        sheet = sheet.replace('"ID number"', "Room").replace(" 10", f" {lesson[-1]}0")
        files = {JOAO.replace("_1", f"_{lesson[-1]}"): work("0072", lesson=lesson)}
        room.grade(lesson, room.hand_in(files, lesson), sheet)
        room.mark_by_hand(room.results.works[0].student.key, lesson, 4)

    def joaos():
        return [(row["total"], row["reason"]) for row in room.totals() if "João" in row["name"]]

    assert [(total, "same person as João" in why) for total, why in joaos()] == [("", True)] * 2
    arguments = ["join", "João Lima_102", "João Lima_202", "--course", str(room.root)]
    assert CliRunner().invoke(app, arguments).exit_code == 0
    assert not room.output("totals.csv").exists() and joaos() == [("100", "")]
    with room.gradebook() as gradebook:
        assert [student.id for student in gradebook.students] == ["João Lima_102"]
    assert CliRunner().invoke(app, [*arguments, "--undo"]).exit_code == 0
    assert [total for total, _ in joaos()] == ["", ""]
    term.join(room.root, "João Lima_102", "João Lima_202", apart=True)
    assert joaos() == [("50", "")] * 2


@pytest.mark.parametrize("order", ["MF", "FM", "MFM"])
@pytest.mark.parametrize(("monday", "friday"), [(1, 3), (3, 1)])
def test_an_older_download_undoes_nothing(room, order, monday, friday):
    downloads = {
        "M": zip_of(room, "monday.zip", {ANA: work(points=monday)}, MONDAY),
        "F": zip_of(room, "friday.zip", {ANA: work(points=friday)}, FRIDAY),
    }
    for day in order:
        marks = room.grade("stage1", downloads[day])
    assert outcomes(marks) == {"Ana Silva_101": f"graded {friday}"}


def test_in_an_unknown_order_a_mark_that_would_fall_is_a_review(room):
    def after(points, download):
        return outcomes(
            room.grade("stage1", room.hand_in({"ana/x": work(points=points)}, download))
        )

    assert after(2, "one") == {"ana": "graded 2"}
    assert after(3, "two") == {"ana": "graded 3"}
    assert after(1, "three") == {"ana": "review 1"}
    [result] = room.results.results
    best = max(result.rival_scores, key=result.rival_scores.get)
    assert outcomes(room.grade("stage1", give=[f"{best}=ana"])) == {"ana": "graded 3"}
    assert after(1, "three") == {"ana": "graded 3"}
    assert outcomes(room.grade("stage1", reopen=["ana"])) == {"ana": "review 1"}


def test_a_download_that_is_mostly_another_lessons_changes_nothing(room):
    room.grade("stage1", room.hand_in({f"{name}/x": work() for name in "abc"}))
    before = room.stored()
    files = {"a/x": work(points=1), "b/x": work(lesson="stage2"), "c/x": work(lesson="stage2")}
    with pytest.raises(UserError, match="2 of the hand-ins .* are of stage2, and 1 of stage1"):
        room.grade("stage1", room.hand_in(files, "wrong"), LIST)
    assert room.stored() == before


@pytest.mark.parametrize(
    ("status", "outcome"),
    [
        ("No submission - Assignment is overdue by: 3 hours", "graded 3"),
        ("No submission", "review 4"),
        ("Abgegeben", "review 4"),
    ],
)
def test_work_that_is_newer_than_the_remembered_worksheet(room, status, outcome):
    sheet = MOODLE.replace("No submission", status)
    room.grade("stage1", room.hand_in({ANA: work()}), sheet, late_penalty=25)
    marks = room.grade("stage1", room.hand_in({moodle("Ana Silva", 103): work()}, "late"))
    assert outcomes(marks)["Ana Silva_103"] == outcome
    assert outcomes(marks)["Ana Silva_101"] == "graded 4"


def test_an_older_worksheet_lifts_no_penalty(room):
    on_time = MOODLE.replace(" - 2 days late", "")
    monday = zip_of(room, "monday.zip", {JOAO: work(points=1)}, MONDAY)
    room.grade(
        "stage1", zip_of(room, "friday.zip", {JOAO: work()}, FRIDAY), MOODLE, late_penalty=25
    )
    assert outcomes(room.grade("stage1", monday, on_time))["João Lima_102"] == "graded 3"


def test_a_penalty_that_nothing_can_apply_is_warned_of(room):
    room.grade("stage1", room.hand_in({"ana/x": work()}), late_penalty=25)
    assert "late penalty has taken nothing off" in room.said


def test_the_projects_own_folder_is_no_course_until_it_is_made_one(room):
    for name in ("notebooks", "rocedu", "rocteach"):
        (room.root / name).mkdir()
    download = room.hand_in({"ana/x": work()})
    with pytest.raises(UserError, match="not your course"):
        room.grade("stage1", download)
    assert not (room.root / ".rocteach").exists()
    (room.root / "course.toml").touch()
    assert outcomes(room.grade("stage1", download)) == {"ana": "graded 4"}


def test_accepting_gives_zero_without_a_notebook_until_one_comes(room):
    files = {"0071/x.ipynb": b"{", "0073/x": work(), "0074/x": work()}
    room.grade("stage1", room.hand_in(files), LIST)
    marks = outcomes(room.grade("stage1", accept=["0071", "0072"]))
    assert (marks["0071"], marks["0072"]) == ("graded 0", "graded 0")
    assert [row["stage1"] for row in room.read("stage1-sheet-provisional.csv")][:2] == ["0.00"] * 2
    assert [row["total"] for row in room.totals()][:2] == ["0", "0"]
    marks = outcomes(
        room.grade("stage1", room.hand_in({"0071/x": work(), "0072/x.ipynb": b"{"}, "late"))
    )
    assert (marks["0071"], marks["0072"]) == ("graded 4", "unreadable")


def test_a_file_that_a_new_list_gives_to_another_person_is_a_review(room):
    room.grade(
        "stage1", room.hand_in({"x": work("2")}), "id,name\n1,Ana Lima\n2,Bo Young\n3,Cy Ito\n"
    )
    marks = room.grade("stage1", sheet="id,name\n1,Bo Young\n2,Cy Ito\n")
    [row] = (row for row in marks.values() if row["score"])
    assert row["status"] == "review" and "counted for Bo Young" in row["notes"]


def test_two_students_of_one_name_with_no_number_stay_two(room):
    sheet = "id,name,email\n-,Ana Silva,a@x.org\n-,Ana Silva,b@x.org\n"
    marks = room.grade("stage1", room.hand_in({"x": work("b@x.org")}), sheet)
    assert sorted(outcomes(marks).values()) == ["graded 4", "missing"]


def test_when_the_chosen_file_is_deleted_the_other_is_up_for_review(room):
    other = moodle("Ana Silva", 101, "y.ipynb")
    room.grade("stage1", zip_of(room, "d.zip", {ANA: work(), other: work(points=1)}))
    room.grade("stage1", give=[f"{room.code('stage1', 'd.zip/' + ANA)}=Ana Silva_101"])
    marks = room.grade("stage1", zip_of(room, "d.zip", {other: work(points=1)}))
    assert outcomes(marks) == {"Ana Silva_101": "review 1"}


def test_a_partners_copy_can_be_given_to_nobody(room):
    files = {f"{n}/x": work("1", "2", points=n, lesson="lab") for n in (1, 2)}
    room.grade("lab", room.hand_in(files))
    marks = room.grade("lab", give=[f"{room.code('lab', '2/x')}="])
    assert outcomes(marks) == {"1": "graded 1", "2": "graded 1"}


def test_an_excuse_outlasts_the_end_of_anonymous_grading(room):
    hidden, named = "LATE_anon_x7_9001_x.ipynb", "silvaana_LATE_101_9001_x.ipynb"
    marks = room.grade("stage1", zip_of(room, "d.zip", {hidden: work()}), late_penalty=25)
    assert [*outcomes(room.grade("stage1", excuse=[*marks])).values()] == ["graded 4"]
    marks = room.grade("stage1", zip_of(room, "d.zip", {named: work()}))
    assert outcomes(marks) == {"silvaana_101": "graded 4"}


def test_a_worksheet_that_comes_with_the_late_work_speaks_for_the_rest_too(room):
    room.grade("stage1", room.hand_in({ANA: work()}))
    marks = room.grade("stage1", room.hand_in({JOAO: work()}, "late"), MOODLE, late_penalty=25)
    assert [*outcomes(marks).values()] == ["graded 4", "missing", "graded 3"]


def test_a_nameless_file_is_not_replaced_by_another_of_the_same_name(room):
    room.grade("stage1", zip_of(room, "a.zip", {"x": work()}), LIST)
    room.grade("stage1", give=[f"{room.code('stage1', 'a.zip/x')}=0071"])
    marks = room.grade("stage1", zip_of(room, "b.zip", {"x": work(points=1)}, FRIDAY))
    assert outcomes(marks)["0071"] == "graded 4"


# Decisions.


def test_a_comment_on_a_file_that_was_given_to_nobody_reaches_nobody(room):
    room.grade("stage1", zip_of(room, "a.zip", {"anas": work("0072")}), LIST)
    room.mark_by_hand("0072", "stage1", 1, "For Ana.")
    room.grade("stage1", give=[f"{room.code('stage1', 'a.zip/anas')}="])
    marks = room.grade("stage1", zip_of(room, "b.zip", {"brunos": work("0072", points=3)}, FRIDAY))
    assert marks["0072"]["pending"] == "1" and "For Ana." not in room.feedback("0072", "stage1")


def test_nbgraders_commands_take_no_old_mark_from_an_older_gradebook(two):
    two.mark_by_hand("ben", "stage1", 2)
    backup = (two.root / "gradebook.db").read_bytes()
    two.mark_by_hand("ben", "stage1", 4)
    two.grade("stage1")
    (two.root / "gradebook.db").write_bytes(backup)
    with open_store(two.course) as store, Autograder(two.course) as autograder:
        grade_collected(LessonGrader(two.course, "stage1", store, autograder), "ana", work())
    assert outcomes(two.grade("stage1"))["ben"] == "review 8"


def test_marks_in_a_gradebook_of_an_earlier_format_are_not_taken_for_newer_work(two):
    two.mark_by_hand("ana", "stage1", 3)
    with closing(sqlite3.connect(two.root / "gradebook.db")) as database:
        database.execute("DROP TABLE rocteach_snapshots")
    backup = (two.root / "gradebook.db").read_bytes()
    two.grade("stage1", two.hand_in({"ana/x": work(text="A new answer.")}, "late"))
    (two.root / "gradebook.db").write_bytes(backup)
    assert outcomes(two.grade("stage1"))["ana"] == "review 4"


@pytest.fixture
def two(room):
    """Ana and Ben have given the very same answer."""
    room.grade("stage1", room.hand_in({"ana/x": work(), "ben/x": work()}))
    return room


def test_the_same_answer_keeps_each_students_own_ticks(two):
    marker = Marker(two)
    files = marker.download(ticks=ticks(1, 2), ana=2), marker.download(ticks=ticks(2, 4), ben=2)
    two.grade("stage1", marks=files)
    assert (ticked(two, "ana"), ticked(two, "ben")) == ([1, 2], [2, 4])


@pytest.mark.parametrize("text", ["An answer.", "A new answer."])
def test_a_comment_on_a_pair_never_reaches_their_new_partners(room, text):
    def lab(*teams, text="An answer."):
        files = {f"{a}/x": work(a, b, text=text, lesson="lab") for a, b in teams}
        return room.grade("lab", room.hand_in(files))

    lab(("a", "b"), ("d", "c"))
    marker = Marker(room, "lab")
    room.mark_by_hand("b", "lab", 4, "Private.")
    lab(("a", "c"), ("d", "b"), text=text)
    marks = room.grade("lab", accept=list("abcd"), marks=[marker.download("Secret.", a=4)])
    assert {row["pending"] for row in marks.values()} == {"1"}
    pages = "".join(room.feedback(name, "lab") for name in "abcd")
    assert "Private." not in pages and "Secret." not in pages


@pytest.mark.parametrize("told", [("file", "decided"), ()], ids=["format 2", "format 1"])
def test_an_older_marks_file_brings_back_no_ticks(two, told):
    marker = Marker(two)
    marker.told = told
    first, second = (marker.download(ticks=ticks(*given), ana=2) for given in [(1, 2), (3, 4)])
    two.grade("stage1", marks=[second])
    two.grade("stage1", marks=[first])
    assert ticked(two, "ana") == [3, 4] and "a later download than" in two.said


def test_a_file_that_is_in_already_says_so_and_names_a_newer_one(two):
    marker = Marker(two)
    first = marker.download(ana=1).rename(two.folder / "stage1-marks.json")
    two.grade("stage1", marks=[first])
    assert "Marks taken from the marking page: 1" in two.said and "->" not in two.said
    second = marker.download(ana=3).rename(two.folder / "stage1-marks (1).json")
    os.utime(first, (0, 0))
    two.grade("stage1", marks=[first])
    assert "nothing new in stage1-marks.json" in two.said and second.name in two.said


def test_the_shell_may_expand_a_pattern_of_marks_files(two):
    files = [str(Marker(two, name=name).download(**{name: 3})) for name in ("ana", "ben")]
    done = CliRunner().invoke(
        app, ["grade", "stage1", "--course", str(two.root), "--marks", *files]
    )
    assert done.exit_code == 0
    assert outcomes(two.marks("stage1")) == {"ana": "graded 7", "ben": "graded 7"}


def test_a_course_without_its_hidden_folder_is_refused_and_can_start_again(two):
    two.grade("stage1", marks=[Marker(two).download("Good.", ticks(1, 2), ana=2)])
    shutil.rmtree(two.root / ".rocteach")
    for command in (two.totals, lambda: two.grade("stage1"), lambda: refuse_lost_record(two.root)):
        with pytest.raises(UserError, match=r"\.rocteach is missing.*Copy it here"):
            command()
    (two.root / ".rocteach").mkdir()
    assert outcomes(two.grade("stage1", two.folder / "handins"))["ana"] == "graded 6"
    assert ticked(two, "ana") == [1, 2]


def test_an_older_gradebook_erases_no_later_mark(two):
    gradebook = two.root / "gradebook.db"
    two.mark_by_hand("ana", "stage1", 1)
    two.grade("stage1")
    backup = gradebook.read_bytes()
    two.mark_by_hand("ana", "stage1", 3, "Later.")
    two.mark_by_hand("ben", "stage1", 2)
    two.grade("stage1")
    gradebook.write_bytes(backup)
    assert [row["stage1"] for row in two.totals()] == ["7", "6"]
    with two.gradebook() as restored:
        assert restored.find_submission("stage1", "ana").score == 7
    gradebook.unlink()
    gradebook.write_bytes(backup)
    two.mark_by_hand("ana", "stage1", 0)
    assert outcomes(two.grade("stage1")) == {"ana": "review 7", "ben": "graded 6"}
    assert "formgrader has 0" in two.said


def test_an_older_record_beside_a_newer_gradebook_is_refused(two):
    record = two.root / ".rocteach" / "record.json"
    backup = record.read_bytes()
    two.grade("stage1", two.hand_in({"cy/x": work()}, "late"))
    record.write_bytes(backup)
    with pytest.raises(UserError, match="older than the gradebook"):
        two.grade("stage1")


@pytest.mark.slow
def test_wherever_a_run_is_killed_a_mark_stays_with_the_answer_that_was_shown(two):
    two.mark_by_hand("ana", "stage1", 1)
    download = two.hand_in({"ana/x": work(text="A new answer.")}, "late")
    start = shutil.copytree(two.root, two.folder / "start")
    for step in range(100):
        shutil.rmtree(two.root)
        shutil.copytree(start, two.root)
        try:
            with killed_at(step):
                two.grade("stage1", download)
            break
        except Killed:
            shown = two.course.path("autograded", "ana", "stage1")
            is_new = shown.exists() and "A new answer." in shown.read_text()
            if shown.exists():
                two.mark_by_hand("ana", "stage1", 3)
        row = two.grade("stage1", download)["ana"]
        assert (row["status"], row["written_answer"]) == ("graded", "3" if is_new else ""), step
    assert step > 10


def test_totals_that_no_longer_hold_are_set_aside(two):
    two.totals()
    two.grade("stage1")
    assert two.output("totals.csv").exists()
    two.mark_by_hand("ana", "stage1", 1)
    two.grade("stage1")
    assert not two.output("totals.csv").exists() and "rocteach totals" in two.said
    two.totals()
    assert not two.output("totals-outdated.csv").exists()


def test_a_pairs_changed_marks_are_listed_by_name_and_excel_can_read_the_names(room):
    room.grade("lab", room.hand_in({JOAO: work("0071", "0072", lesson="lab")}), MOODLE)
    room.mark_by_hand("0072", "lab", 2)
    room.grade("lab")
    assert "João Lima (0072): 4 -> 6" in room.said
    assert room.output("lab.csv").read_bytes().startswith(b"\xef\xbb\xbf")


def test_a_record_of_a_later_format_is_refused(two):
    path = two.root / ".rocteach" / "record.json"
    path.write_text(json.dumps({"format": 4, "people": 1}))
    with pytest.raises(UserError, match="newer version"):
        two.grade("stage1")
