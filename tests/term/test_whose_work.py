"""Everyday slips about whose work a file is, and which file counts."""

import pytest
from typer.testing import CliRunner

from rocteach.cli import app
from rocteach.commands import term
from rocteach.errors import UserError
from tests.classroom import MOODLE, moodle, outcomes
from tests.platforms import canvas_model, moodle_model
from tests.platforms.made_up import CLASS, unzipped
from tests.term.made_up import (
    ANA,
    FRIDAY,
    JOAO,
    LIST,
    MONDAY,
    SUNDAY,
    code_of,
    total_of,
    work,
    zip_of,
)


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


def test_a_nameless_file_is_not_replaced_by_another_of_the_same_name(room):
    room.grade("stage1", zip_of(room, "a.zip", {"x": work()}), LIST)
    room.grade("stage1", give=[f"{room.code('stage1', 'a.zip/x')}=0071"])
    marks = room.grade("stage1", zip_of(room, "b.zip", {"x": work(points=1)}, FRIDAY))
    assert outcomes(marks)["0071"] == "review 4"


def test_last_lessons_worksheet_is_refused(room):
    def download(*numbers):
        files = zip(["Ana Silva", "João Lima"], numbers, ["0071", "0072"], strict=False)
        return zip_of(room, "d.zip", {moodle(n, number): work(typed) for n, number, typed in files})

    for numbers in [(201, 202), (102, 103)]:
        with pytest.raises(UserError, match="another assignment's"):
            room.grade("stage1", download(*numbers), MOODLE)
    marks = outcomes(room.grade("stage1", download(201), MOODLE))
    assert (marks["Ana Silva_201"], marks["Ana Silva_101"]) == ("review 4", "missing")


@pytest.mark.parametrize(("typed", "status"), [(2, "review"), (3, "graded"), (0, "review")])
def test_those_who_joined_no_group_are_no_team(room, typed, status):
    lab = moodle_model.Assignment(CLASS[:4], groups={(7, "Pair"): CLASS[3:4]}, id_numbers=True)
    ids = [person.number for person in CLASS[:typed]]
    lab.submit(CLASS[0], {"x.ipynb": work(*ids, lesson="lab")})
    download = room.hand_in({"d.zip": lab.download()}) / "d.zip"
    marks = room.grade("lab", download, lab.worksheet().decode())
    assert [row["status"] for row in marks.values() if row["score"]] == [status] * 3


@pytest.mark.parametrize(("name", "typed"), [("Ana Costa", ""), ("Joana Costa", "0071")])
def test_a_new_name_is_a_question_by_a_shared_word_or_by_the_typed_id(room, name, typed):
    for lesson, sender in [("stage1", ANA), ("stage2", moodle(name, 201))]:
        room.grade(lesson, room.hand_in({sender: work(typed, lesson=lesson)}, lesson))
        room.mark_by_hand(room.results.works[0].student.key, lesson, 4)
    assert [row["reason"][:25] for row in room.totals()] == ["may be the same person as"] * 2


def test_one_id_under_two_names_is_a_question_that_join_settles(room):
    for lesson, name in [("stage1", "Ana Silva"), ("stage2", "Ana Costa")]:
        sheet = f"id,name,email\n0071,{name},a@x.org\n"
        room.grade(lesson, room.hand_in({"x": work("0071", lesson=lesson)}, lesson), sheet)
        room.mark_by_hand(room.results.works[0].student.key, lesson, 4)
    term.join(room.root, *(row["student"] for row in room.totals()))
    assert [row["total"] for row in room.totals()] == ["100"]


def test_a_pairs_notebook_that_does_not_open_gives_no_possible_partner_a_zero(room):
    room.grade("lab", room.hand_in({"0071/x.ipynb": b"{"}), LIST)
    assert total_of(room, "0072") == ""
    room.grade("lab", accept=["0071"])
    assert total_of(room, "0072") == "0"


def test_a_new_name_on_the_list_keeps_what_was_decided(room):
    sheet = "id,name,email\n0071,Ana Silva,a@x.org\n0072,Bo Young,b@x.org\n"
    room.grade("stage1", room.hand_in({"0071/x": work()}), sheet, accept=["0072"])
    marks = room.grade("stage1", sheet=sheet.replace("Silva", "Costa").replace("Young", "Ito"))
    assert outcomes(marks) == {"0071": "graded 4", "0072": "graded 0"}


@pytest.mark.parametrize("name", ["ana.ipynb", "ana v2.ipynb"])
@pytest.mark.parametrize("again", [work("0071"), b"{"], ids=["with the right id", "cut off"])
def test_a_drive_file_that_is_sent_again_leaves_no_mark_behind_unseen(room, name, again):
    others = {"cy.ipynb": work("0073")}
    room.grade("stage1", zip_of(room, "d.zip", {"ana.ipynb": work("0072"), **others}), LIST)
    marks = room.grade("stage1", zip_of(room, "d.zip", {name: again, **others}, FRIDAY))
    assert (outcomes(marks)["0072"], outcomes(marks)["0073"]) == ("review 4", "graded 4")


@pytest.mark.parametrize("days", [[MONDAY, FRIDAY, MONDAY], [FRIDAY, MONDAY]])
def test_an_older_drive_zip_hides_no_damaged_file(room, days):
    for day in days:
        files = {"x.ipynb": work("0071") if day == MONDAY else b"{", "y.ipynb": work("0072")}
        marks = room.grade("stage1", zip_of(room, "d.zip", files, day))
    assert outcomes(marks)["0071"] == "review 4"


def test_late_work_of_the_same_name_from_other_students_is_no_review(room):
    files = {"stage1.ipynb": work("0071"), "b.ipynb": work("0072")}
    room.grade("stage1", zip_of(room, "d.zip", files))
    for number in ("0073", "0074"):
        room.grade("stage1", zip_of(room, "late.zip", {"stage1.ipynb": work(number)}, FRIDAY))
    marks = room.grade("stage1", zip_of(room, "d.zip", files))
    assert [*outcomes(marks).values()] == ["graded 4"] * 4


def test_a_classmates_file_does_not_take_the_place_of_a_broken_one(room):
    room.grade("stage1", room.hand_in({"bruno.ipynb": work("0072", points=1)}), LIST)
    marks = room.grade("stage1", room.hand_in({"bruno.ipynb": b"{", "ana.ipynb": work("0072")}))
    assert outcomes(marks)["0072"] == "review 4" and room.feedback("0072", "stage1") is None


def test_a_partners_copy_is_in_doubt_once_the_other_has_sent_new_work(room):
    sheet, first = MOODLE.replace('"ID number"', "Room"), work("1", "2", lesson="lab")
    room.grade("lab", zip_of(room, "d.zip", {ANA: first, JOAO: first}), sheet)
    mistyped = work("7", "8", points=1, lesson="lab")
    marks = room.grade("lab", zip_of(room, "d.zip", {ANA: first, JOAO: mistyped}, FRIDAY))
    assert outcomes(marks)["Ana Silva_101"] == "review 4"


def test_a_file_that_is_moved_to_the_right_folder_does_not_count_for_both(room):
    folder = room.hand_in({"0071/x": work(), "0073/x": work("0073")})
    room.grade("stage1", folder, LIST)
    (folder / "0071").rename(folder / "0072")
    marks = outcomes(room.grade("stage1", folder))
    assert (marks["0071"], marks["0072"]) == ("review 4", "graded 4")


def test_a_folder_that_held_the_class_is_no_student_when_it_holds_one_file(room):
    room.grade("stage1", room.hand_in({"Week 1/a": work("0071"), "Week 1/b": work("0072")}))
    marks = room.grade("stage1", room.hand_in({"Week 1/c": work("0073")}, "late"))
    assert list(marks) == ["0071", "0072", "0073"]


@pytest.mark.parametrize(
    ("first", "second"), [("x.ipynb", "x.ipynb"), (moodle("Ana Silva", 101, "b.ipynb"), ANA)]
)
def test_a_given_file_outlasts_its_senders_next_hand_in(room, first, second):
    room.grade("stage1", zip_of(room, "d.zip", {first: work("0071", points=2)}), LIST)
    room.grade("stage1", give=[f"{code_of(room, first)}=0072"])
    marks = room.grade("stage1", zip_of(room, "d.zip", {second: work("0071")}, FRIDAY))
    assert outcomes(marks)["0072"] == "review 2"


def test_a_command_that_is_repeated_with_a_new_download_settles_nothing_new(room):
    def download(typed, points, day):
        return zip_of(room, "d.zip", {ANA: work(typed, points=points)}, day)

    room.grade("stage1", download("0072", 1, MONDAY), MOODLE)
    again = {"give": [f"{code_of(room, ANA)}=0071"], "accept": ["Ana Silva_101"]}
    for points, day, outcome in [(1, MONDAY, "graded 1"), (4, FRIDAY, "review 4")]:
        marks = room.grade("stage1", download("0072", points, day), **again)
        assert outcomes(marks)["Ana Silva_101"] == outcome


def test_reopen_undoes_giving_a_drive_file_to_nobody(room):
    room.grade("stage1", zip_of(room, "d.zip", {"x": work("0071")}), LIST)
    assert room.grade("stage1", give=[f"{code_of(room, 'x')}="])["0071"]["status"] == "missing"
    assert room.grade("stage1", reopen=["0071"])["0071"]["status"] == "graded"


def test_feedback_on_others_work_does_not_go_to_its_sender(room):
    room.grade("lab", zip_of(room, "d.zip", {ANA: work("0072", "0073", lesson="lab")}), LIST)
    marks = room.grade("lab", give=[f"{code_of(room, ANA, 'lab')}=0072,0073"])
    assert outcomes(marks)["0072"] == "graded 4"
    assert not [name for name in unzipped(room.uploads("lab")[1]) if "Ana" in name]


@pytest.mark.parametrize("anas", [b"{", None], ids=["is broken", "is still there"])
def test_feedback_does_not_go_to_a_former_partner_whose_file(room, anas):
    first = work("0071", "0072", lesson="lab")
    room.grade("lab", zip_of(room, "d.zip", {ANA: first}), LIST)
    brunos = moodle("Bruno Silva", 102)
    files = {ANA: anas or first, brunos: work("0072", "0073", text="New.", lesson="lab")}
    room.grade("lab", zip_of(room, "d.zip", files, FRIDAY))
    marks = room.grade("lab", give=[f"{code_of(room, brunos, 'lab')}=0072,0073"])
    assert outcomes(marks)["0072"] == "graded 4"
    assert [name.split("_")[1] for name in unzipped(room.uploads("lab")[1])] == ["102"]


def test_namesakes_who_type_each_others_id_get_their_own_feedback(room):
    sheet, other_ana = "id,name\n0071,Ana Silva\n0073,Ana Silva\n", moodle("Ana Silva", 103)
    room.grade("stage1", zip_of(room, "d.zip", {ANA: work("0071"), other_ana: work("0073")}), sheet)
    swapped = {ANA: work("0073", text="The first's."), other_ana: work("0071", text="The other's.")}
    marks = room.grade("stage1", zip_of(room, "d.zip", swapped, FRIDAY))
    assert [row["status"] for row in marks.values()] == ["review"] * 2
    room.grade("stage1", give=[f"{code_of(room, ANA)}=0071", f"{code_of(room, other_ana)}=0073"])
    pages = {name.split("_")[1]: page for name, page in unzipped(room.uploads("stage1")[1]).items()}
    assert b"The first" in pages["101"] and b"The other" in pages["103"]


def test_a_student_who_has_left_does_not_keep_the_lesson_blind(room):
    hidden = {moodle("Participant", 101): work("0072"), moodle("Participant", 109): work("0079")}
    room.grade("stage1", zip_of(room, "d.zip", hidden))
    marks = room.grade("stage1", zip_of(room, "d.zip", {ANA: work("0072")}), MOODLE)
    assert outcomes(marks)["Participant_101"] == "review 4" and not room.results.blind


def test_two_rows_of_one_sheet_cannot_be_joined(room):
    room.grade("stage1", room.hand_in({ANA: work()}), MOODLE)
    with pytest.raises(UserError, match="two rows of the sheet of stage1"):
        term.join(room.root, "Ana Silva_101", "Ana Silva_103")


@pytest.mark.parametrize("accept", [[], ["Ana Silva_103"]], ids=["missing as zero", "accepted"])
@pytest.mark.parametrize(
    ("files", "sheet"),
    [
        ({"x": work("0037")}, None),
        ({"x.ipynb": b"{"}, None),
        ({ANA: work()}, MOODLE.replace("No submission", "Submitted for grading")),
    ],
    ids=["a mistyped id", "a damaged file", "the sheet says submitted"],
)
def test_no_zero_stands_while_work_may_have_come(room, accept, files, sheet):
    room.grade("stage1", room.hand_in({ANA: work()}), MOODLE, accept=accept)
    assert total_of(room, "Ana Silva_103") == "0"
    room.grade("stage1", room.hand_in(files, "late"), sheet)
    assert total_of(room, "Ana Silva_103") == ""


def test_last_lessons_marks_do_not_stay_in_a_list_that_is_given_again(room):
    sheet = "id,Grade\n0071,\n0072,\n"
    room.grade("stage1", room.hand_in({"0071/x": work(), "0072/x": work()}), sheet)
    filled = room.output("stage1-sheet-provisional.csv").read_text()
    room.grade("stage2", room.hand_in({"0071/x": work(points=1, lesson="stage2")}, "2"), filled)
    assert [row["Grade"] for row in room.read("stage2-sheet-provisional.csv")] == ["1.00", ""]


def grade_from(room, lesson, assignment, sheet=None):
    download = room.hand_in({"d.zip": assignment.download()}) / "d.zip"
    return outcomes(room.grade(lesson, download, (sheet or assignment.worksheet()).decode()))


@pytest.mark.parametrize("settings", [{"blind": True}, {"groups": {(7, "Pair"): CLASS[:2]}}])
def test_a_worksheet_that_fits_any_assignment_serves_only_one_lesson(room, settings):
    first, lab = (moodle_model.Assignment(CLASS[:2], **settings) for _ in range(2))
    first.submit(CLASS[0], {"x.ipynb": work()})
    lab.submit(CLASS[1], {"x.ipynb": work(lesson="lab")})
    grade_from(room, "stage1", first)
    with pytest.raises(UserError, match="was given for stage1"):
        grade_from(room, "lab", lab, first.worksheet())


@pytest.mark.parametrize("lesson", ["stage2", "lab"])
def test_an_id_that_is_not_the_one_that_the_sender_has_typed_before(room, lesson):
    """The worksheet has no numbers. In the lab, it may be the partner's; else it is Ben's."""
    first, second = (moodle_model.Assignment(CLASS[:2], number) for number in (101, 201))
    for person in CLASS[: 1 if lesson == "lab" else 2]:
        first.submit(person, {"x.ipynb": work(person.number)})
    second.submit(CLASS[0], {"x.ipynb": work("0072", lesson=lesson)})
    grade_from(room, "stage1", first)
    assert grade_from(room, lesson, second)["Ana Ribeiro_201"] == "review 4"


def test_a_namesake_who_is_not_on_this_lessons_list_is_no_doubt(room):
    room.grade("stage1", room.hand_in({"x": work("0071")}), LIST + "0075,Ana Maria Silva\n")
    marks = room.grade("stage2", room.hand_in({ANA: work("0071", lesson="stage2")}, "2"), LIST)
    assert outcomes(marks)["Ana Silva_101"] == "graded 4"


def test_either_member_of_a_canvas_group_may_send_its_last_version(room):
    course = canvas_model.Course(CLASS[:2])
    lab = course.add("Lab", groups={"Pair": CLASS[:2]})
    for points, person in zip([4, 2], CLASS, strict=False):
        lab.submit(person, {"x.ipynb": work("0071", "0072", points=points, lesson="lab")})
        marks = grade_from(room, "lab", lab, course.export())
    assert marks == {"0071": "graded 2", "0072": "graded 2"}


def test_anonymous_partners_who_sent_the_same_file_are_revealed(room):
    course = canvas_model.Course(CLASS[:2])
    lab = course.add("Lab", anonymous=True)
    for person in CLASS[:2]:
        lab.submit(person, {"x.ipynb": work("0071", "0072", lesson="lab")})
    grade_from(room, "lab", lab, course.export())
    lab.anonymous = False
    assert grade_from(room, "lab", lab, course.export()) == {"0071": "graded 4", "0072": "graded 4"}


def test_a_file_of_an_older_download_is_listed_with_its_code(room):
    room.grade("stage1", zip_of(room, "d.zip", {ANA: work()}, FRIDAY))
    room.grade("stage1", zip_of(room, "old.zip", {ANA: work(points=3)}))
    marks = room.grade("stage1", give=[f"{code_of(room, 'old.zip/' + ANA)}=Ana Silva_101"])
    assert outcomes(marks) == {"Ana Silva_101": "graded 3"}


def test_a_partners_later_file_reopens_what_was_given_to_the_pair(room):
    room.grade("lab", zip_of(room, "d.zip", {"0071/x": work("0071", "72x", lesson="lab")}), LIST)
    room.grade("lab", give=[f"{code_of(room, '0071/x', 'lab')}=0071,0072"])
    later = {"0072/x": work("0073", "0072", points=1, lesson="lab")}
    assert outcomes(room.grade("lab", zip_of(room, "d.zip", later, FRIDAY)))["0071"] == "review 4"


def test_two_teams_that_type_one_unknown_id_are_both_up_for_review(room):
    files = {ANA: work("1", "2", lesson="lab"), JOAO: work("3", "2", lesson="lab")}
    marks = room.grade("lab", room.hand_in(files), MOODLE.replace('"ID number"', "Room"))
    assert [row["status"] for row in marks.values() if row["score"]] == ["review"] * 2


def test_a_team_that_names_a_student_whose_own_file_has_broken_is_in_doubt(room):
    room.grade("lab", room.hand_in({"0073/x.ipynb": work("0073", lesson="lab")}), LIST)
    files = {"0073/x.ipynb": b"{", "0071/x": work("0071", "0073", lesson="lab")}
    assert outcomes(room.grade("lab", room.hand_in(files)))["0073"] == "review 4"
    assert room.feedback("0073", "lab") is None


def test_a_namesake_who_changes_their_id_puts_both_in_doubt(room):
    sheet, other_ana = "id,name\n0071,Ana Silva\n0073,Ana Silva\n", moodle("Ana Silva", 103)
    for typed, day in [("0071", MONDAY), ("0073", FRIDAY)]:
        files = {ANA: work(typed), other_ana: work("0071", points=1)}
        marks = room.grade("stage1", zip_of(room, "d.zip", files, day), sheet)
    assert [row["status"] for row in marks.values()] == ["review"] * 2


@pytest.mark.parametrize(("day", "status"), [(MONDAY, "graded"), (SUNDAY, "review")])
def test_a_file_that_was_set_aside_is_a_hand_in_again_if_it_is_uploaded_anew(room, day, status):
    anas, joaos = (work("0071", "0072", points=points, lesson="lab") for points in (1, 4))
    room.grade("lab", zip_of(room, "d.zip", {ANA: anas, JOAO: joaos}), MOODLE)
    give = [f"{code_of(room, ANA, 'lab')}=", f"{code_of(room, JOAO, 'lab')}=0071,0072"]
    room.grade("lab", give=give)
    marks = room.grade("lab", zip_of(room, "d.zip", {ANA: anas}, day))
    assert [marks[student]["status"] for student in ("0071", "0072")] == [status] * 2


def test_a_newcomer_does_not_get_the_work_of_a_namesake_who_has_left(room):
    room.grade("stage1", room.hand_in({"x": work("0071")}), LIST)
    download = room.hand_in({ANA: work("0071", lesson="stage2")}, "2")
    marks = outcomes(room.grade("stage2", download, LIST.replace("0071", "0079")))
    assert (marks["0079"], marks["Ana Silva_101"]) == ("missing", "review 4")


def test_blackboards_senders_are_found_on_a_list_without_user_names(room):
    def download(lesson, anas, brunos):
        name = "Week_{}_attempt_2026-09-14-10-01-02_x.ipynb"
        typed = {"asilva": anas, "bsilva": brunos}
        files = {name.format(user): work(typed[user], lesson=lesson) for user in typed}
        return zip_of(room, "d.zip", files)

    marks = outcomes(room.grade("stage1", download("stage1", "0071", "0072"), LIST))
    assert marks == {
        "asilva": "graded 4",
        "bsilva": "graded 4",
        "0073": "missing",
        "0074": "missing",
    }
    marks = outcomes(room.grade("stage2", download("stage2", "0073", "0072"), LIST))
    assert (marks["asilva"], marks["0073"]) == ("review 4", "missing")
