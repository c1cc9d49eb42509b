"""Who ends with which feedback, once the platform has read the zip. Students are set by hand."""

import ast
import json
from functools import partial

import pytest

from rocteach.course.files import Kind
from rocteach.course.students import Enrolment, Student
from rocteach.platforms import Feedback, files, find_senders, read_sheet, write_feedback_zip
from rocteach.reports.sentences import say
from tests.platforms import blackboard_model, brightspace_model, canvas_model, moodle_model
from tests.platforms.made_up import ANA, BEN, CHEN, CLASS, DEBORA, notebook_file, unzipped, zipped

PAIRS = {"ab": [ANA, BEN], "cd": [CHEN, DEBORA]}
TEAM = {person: team for team, people in PAIRS.items() for person in people}


def work(person, name="lab.ipynb"):
    return {name: json.dumps({"by": person.first}).encode()}


def as_notebook(text):
    return json.dumps({"cells": [{"source": [text, "\nmore"]}]}).encode()


@pytest.fixture
def send(tmp_path):
    def send(download, sheet, pages, sent_by):
        """The zip and its notes. `sent_by` says whose work is among each student's `sent`."""
        (tmp_path / "d.zip").write_bytes(download)
        found = [(f, data) for f, data in files(tmp_path / "d.zip", tmp_path) if f.handed_in]
        sheet = sheet and read_sheet(sheet, "lab")
        find_senders([file for file, _ in found], ["lab"], lambda name: False, sheet)
        given = []
        for person, text in pages.items():
            student = Student(person.first, enrolment=Enrolment(person.first))
            student.listed = [sheet.students[CLASS.index(person)]] if sheet else []
            author = sent_by.get(person)
            student.sent = [f for f, data in found if author and author.first.encode() in data]
            own = [f for f in student.sent if f.kind == Kind.NOTEBOOK]
            student.file = own[0] if own else notebook_file("a partner's")
            student.file.first_code = TEAM[person]
            given.append(Feedback(student, text.encode(), partial(as_notebook, text)))
        notes = write_feedback_zip(tmp_path / "out.zip", "lab", given, sheet)
        return (tmp_path / "out.zip").read_bytes(), "; ".join(map(say, notes))

    return send


def received(assignment):
    return {person: [*found.values()] for person, found in assignment.feedback.items()}


GROUP_WORK = {ANA: ANA, BEN: ANA, CHEN: CHEN, DEBORA: CHEN}


def moodle_groups(**settings):
    # Each group's id is the participant number of somebody in the other group.
    groups = {(3, "Ana/Ben"): PAIRS["ab"], (1, "C_&_D"): PAIRS["cd"]}
    moodle = moodle_model.Assignment(CLASS, 1, groups=groups, **settings)
    moodle.submit(ANA, work(ANA))
    moodle.submit(CHEN, work(CHEN))
    return moodle


@pytest.mark.parametrize("older", [False, True])
@pytest.mark.parametrize("with_sheet", [False, True])
def test_moodle_groups_get_their_own_page(send, older, with_sheet):
    moodle = moodle_groups(older=older)
    data, _ = send(moodle.download(), with_sheet and moodle.worksheet(), TEAM, GROUP_WORK)
    moodle.upload_feedback(data)
    assert received(moodle) == {person: [team.encode()] for person, team in TEAM.items()}


@pytest.mark.parametrize(
    ("pages", "reason"),
    [
        (TEAM | {BEN: "Ben, see me."}, "nothing for Ana, Ben, who would get one file"),
        ({p: TEAM[p] for p in (ANA, CHEN, DEBORA)}, "not all of the group is graded"),
    ],
)
def test_a_group_gets_nothing_that_is_for_only_one_of_it(send, pages, reason):
    moodle = moodle_groups()
    data, notes = send(moodle.download(), moodle.worksheet(), pages, GROUP_WORK)
    moodle.upload_feedback(data)
    assert received(moodle) == {CHEN: [b"cd"], DEBORA: [b"cd"]}
    assert reason in notes


@pytest.mark.parametrize("blind", [False, True])
def test_a_moodle_worksheet_reaches_the_partner_who_sent_nothing(send, blind):
    moodle = moodle_model.Assignment(CLASS, blind=blind)
    moodle.submit(ANA, work(ANA))
    data, notes = send(moodle.download(), moodle.worksheet(), {ANA: "a", BEN: "b"}, {ANA: ANA})
    moodle.upload_feedback(data)
    assert (received(moodle), notes) == ({ANA: [b"a"], BEN: [b"b"]}, "")


def test_without_a_sheet_the_instructor_hears_that_a_partner_may_be_missed(send):
    moodle = moodle_model.Assignment(CLASS)
    moodle.submit(ANA, work(ANA))
    data, notes = send(moodle.download(), None, {ANA: "ab", BEN: "ab"}, GROUP_WORK)
    moodle.upload_feedback(data)
    assert received(moodle) == {ANA: [b"ab"]} and "give --sheet" in notes


def test_moodles_default_group_has_no_number_to_go_back_under(send):
    moodle = moodle_model.Assignment(CLASS, groups={(1, "CD"): PAIRS["cd"]})
    moodle.submit(ANA, work(ANA))
    data, notes = send(moodle.download(), moodle.worksheet(), {ANA: "a"}, {ANA: ANA})
    moodle.upload_feedback(data)
    assert not received(moodle) and "cannot reach Ana" in notes


@pytest.mark.parametrize("names", [("Pair A", "Pair B"), ("7", "203"), ("team_7", "linkers")])
def test_canvas_groups_get_their_own_notebook(send, names):
    canvas = canvas_model.Course(CLASS)
    lab = canvas.add("Lab", groups=dict(zip(names, PAIRS.values(), strict=True)))
    lab.submit(BEN, work(BEN, "71_72_linked.ipynb"), late=True)
    lab.submit(CHEN, work(CHEN))
    data, notes = send(lab.download(), canvas.export(), TEAM, {BEN: BEN, CHEN: CHEN})
    assert (lab.upload_feedback(data), notes) == ([], "")
    assert received(lab) == {person: [as_notebook(team)] for person, team in TEAM.items()}


@pytest.mark.parametrize(
    ("groups", "expected", "reason"),
    [(PAIRS, {}, "nothing for Ana, Ben"), (None, {ANA: [as_notebook("a")]}, "cannot reach Ben")],
    ids=["group", "individual"],
)
def test_canvas_partners_with_different_pages(send, groups, expected, reason):
    canvas = canvas_model.Course(CLASS)
    lab = canvas.add("Lab", groups=groups)
    lab.submit(ANA, work(ANA))
    data, notes = send(lab.download(), canvas.export(), {ANA: "a", BEN: "b"}, {ANA: ANA})
    assert lab.upload_feedback(data) == []
    assert received(lab) == expected and reason in notes


def test_canvas_gets_what_opens_under_the_hand_ins_own_name(send):
    canvas = canvas_model.Course(CLASS)
    lab = canvas.add("Lab")
    lab.submit(ANA, {"notes.pdf": b"%PDF Ana", **work(ANA, "Cópia de lab.ipynb")})
    lab.submit(BEN, {"work.zip": zipped(*work(BEN).items())})
    lab.submit(CHEN, work(CHEN, "lab.py"))
    people = [ANA, BEN, CHEN]
    pages, own = {p: f"for {p}" for p in people}, {p: p for p in people}
    data, _ = send(lab.download(), canvas.export(), pages, own)
    assert lab.upload_feedback(data) == []
    assert unzipped(data).keys() < unzipped(lab.download()).keys()
    assert lab.feedback[ANA] == {"Cópia de lab.ipynb": as_notebook("for Ana")}
    assert unzipped(lab.feedback[BEN]["work.zip"]) == {"lab-feedback.html": b"for Ben"}
    script = lab.feedback[CHEN]["lab.py"]
    assert b"for Chen" in script and not ast.parse(script).body


@pytest.mark.parametrize("flat", [False, True])
def test_brightspace_gets_each_page_under_its_senders_numbers(send, flat):
    course = brightspace_model.Course(CLASS)
    lab = course.add("Lab")
    lab.flat = flat
    for person in (ANA, CHEN, ANA):
        lab.submit(person, work(person))
    pages = {ANA: "a", BEN: "b", CHEN: "c"}
    data, notes = send(lab.download(), course.export(), pages, {ANA: ANA, CHEN: CHEN})
    assert lab.upload_feedback(data) == []
    assert received(lab) == {ANA: [b"a"], CHEN: [b"c"]} and "cannot reach Ben" in notes


def test_blackboard_takes_no_feedback_zip_so_the_instructor_is_told(send):
    course = blackboard_model.Course(CLASS)
    lab = course.add("Lab")
    lab.submit(ANA, work(ANA))
    data, notes = send(lab.download(), course.export(), {ANA: "a"}, {ANA: ANA})
    assert unzipped(data) == {"Ana/lab-feedback.html": b"a"} and "takes no zip" in notes


def test_with_no_platform_each_student_has_a_folder(send):
    download = zipped(("ana/x.ipynb", b"{Ana"), ("ben/x.ipynb", b"{Ben"))
    data, notes = send(download, None, {ANA: "a", BEN: "b"}, {ANA: ANA, BEN: BEN})
    assert unzipped(data) == {"Ana/lab-feedback.html": b"a", "Ben/lab-feedback.html": b"b"}
    assert not notes
