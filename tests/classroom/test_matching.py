"""Who gets which notebook. In the results, `?` marks a student who is up for review."""

import pytest

from rocteach.classroom.history import merge
from rocteach.classroom.matching import match
from rocteach.classroom.sheets import read_sheet
from tests.classroom.made_up import CANVAS, MOODLE, moodle, paper, sent

ANA, JOAO, OTHER_ANA = moodle("Ana Silva", 101), moodle("João Lima", 102), moodle("Ana Silva", 103)
LIST = "id,name\n0071,Ana Silva\n0072,João Lima\n0073,Cy Young\n"
GROUPS = (
    "Identifier,Full name,ID number,Group,Grade,Maximum Grade\n"
    "Participant 101,Ana Silva,71,Team A,,10\n"
    "Participant 102,João Lima,72,Team A,,10\n"
    "Participant 103,Cy Young,73,Team B,,10\n"
)


def students(*papers, sheet=None, in_teams=True):
    return match(sent(*papers), sheet and read_sheet(sheet.encode(), "lab"), in_teams, run=0)


def result(*papers, **options):
    return {
        s.label + "?" * bool(s.doubts): s.paper.content.split()[0]
        for s in students(*papers, **options)
        if s.paper
    }


def everyone(*labels):
    return dict.fromkeys(labels, "solved")


PAIRS = {
    "one hand-in marks both": ([paper("ana/x", " ANA", "b o")], None, everyone("ana", "bo")),
    "both hand in the same": (
        [paper("ana/x", "ana", "bo"), paper("bo/x", "ANA", "BO")],
        None,
        everyone("ana", "bo"),
    ),
    "the partner hands in a blank": (
        [paper("ana/x", "ana", "bo"), paper("bo/x", work="")],
        None,
        everyone("ana", "bo"),
    ),
    "partners differ": (
        [paper("ana/x", "ana", "bo", work="a"), paper("bo/x", "ana", "bo", work="b")],
        None,
        {"ana?": "a", "bo?": "b"},
    ),
    "the partner worked alone": (
        [paper("ana/x", "ana", "bo", work="a"), paper("bo/x", work="b")],
        None,
        {"ana?": "a", "bo?": "b"},
    ),
    "claimed by two teams": (
        [paper("ana/x", "ana", "bo"), paper("cy/x", "cy", "bo"), paper("di/x", "di", "ed")],
        None,
        everyone("ana?", "bo?", "cy?", "di", "ed"),
    ),
    "the sender is not in the team": (
        [paper("ana/x", "bo", "cy")],
        None,
        everyone("ana?", "bo?", "cy?"),
    ),
    "empty, alone, and the same id twice": (
        [paper("ana/x"), paper("bo/x", "bo"), paper("cy/x", "cy", "CY")],
        None,
        everyone("ana", "bo", "cy"),
    ),
    "three in a team": ([paper("x", "a", "b", "c")], None, everyone("a?", "b?", "c?")),
    "not on the list": ([paper("0071/x", "0071", "0099")], LIST, everyone("0071?", "0099?")),
    "zeros not typed": ([paper("x", "71", "72")], LIST, everyone("0071", "0072")),
    "zeros lost from the list": (
        [paper("x", "0071", "0072")],
        LIST.replace("00", ""),
        everyone("0071", "0072"),
    ),
    "zeros that tell two students apart": (
        [paper("x", "07"), paper("y", "007", work="other")],
        "id\n7\n07\n",
        {"07": "solved", "007?": "other"},
    ),
    "Moodle without a sheet": ([paper(ANA, "0071", "0072")], None, everyone("0071", "0072")),
    "Moodle with a sheet": ([paper(ANA, "0071", "0072")], MOODLE, everyone("0071", "0072")),
    "Moodle with a plain list": ([paper(ANA, "0071", "0072")], LIST, everyone("0071", "0072")),
    "a participant id is no student number": (
        [paper(ANA, "0071", "102")],
        MOODLE,
        everyone("0071?", "102?"),
    ),
    "by email and mailbox": (
        [paper(ANA, "Ana@example.org", "joao")],
        MOODLE,
        everyone("ana@example.org", "joao"),
    ),
    "a name that two students have": (
        [paper(JOAO, "0072", "Ana Silva")],
        MOODLE,
        everyone("0072?", "AnaSilva?"),
    ),
    "an outsider, seen by the sheet": (
        [paper(OTHER_ANA, "0071", "0072")],
        MOODLE,
        everyone("0071?", "0072?", "Ana Silva_103?"),
    ),
    "an outsider, seen by the count": (
        [paper(path, "0071", "0072") for path in (ANA, JOAO, OTHER_ANA)],
        None,
        everyone("0071?", "0072?"),
    ),
    "Canvas, by SIS id and login": (
        [paper("silvaana_101_9_x", "0071", "JLIMA")],
        CANVAS,
        everyone("0071", "jlima"),
    ),
    "a group whose number is a participant's": (
        [paper(moodle("Team A", 103))],
        GROUPS,
        everyone("Ana Silva_101", "João Lima_102"),
    ),
    "a group that names an outsider": (
        [paper(moodle("Team A", 5), "71", "73")],
        GROUPS,
        everyone("71?", "João Lima_102?", "73?"),
    ),
}
STAGES = {
    "the same name twice": (
        [paper(ANA, work="a"), paper(OTHER_ANA, work="b")],
        MOODLE,
        {"Ana Silva_101": "a", "Ana Silva_103": "b"},
    ),
    "folders alike but for case and spaces": (
        [paper("ab/x", work="a"), paper("AB/x", work="b"), paper("a b/x", work="c")],
        None,
        {"ab": "a", "AB": "b", "a b": "c"},
    ),
    "a blank beside a solved copy": (
        [paper("ana/x"), paper("ana/y", work="")],
        None,
        everyone("ana"),
    ),
    "two solved copies differ": (
        [paper("ana/x", work="a"), paper("ana/y")],
        None,
        everyone("ana?"),
    ),
    "a friend's id earns the friend nothing": (
        [paper("0071/x", "0071", "0072")],
        LIST,
        everyone("0071?"),
    ),
    "a typo does not outrank the platform": (
        [paper(ANA, "0017")],
        MOODLE,
        everyone("Ana Silva_101"),
    ),
    "a sheet that names somebody else": (
        [paper(moodle("Cy Young", 101))],
        MOODLE,
        everyone("Cy Young_101?"),
    ),
    "Drive, with no id": ([paper("x"), paper("blank", work="")], None, everyone("x?")),
    "a copy must not merge two senders": (
        [paper(ANA, "0071"), paper(OTHER_ANA, "0071")],
        LIST,
        everyone("Ana Silva_101?"),
    ),
}


@pytest.mark.parametrize(("papers", "sheet", "expected"), PAIRS.values(), ids=PAIRS)
def test_pairs(papers, sheet, expected):
    assert result(*papers, sheet=sheet) == expected


@pytest.mark.parametrize(("papers", "sheet", "expected"), STAGES.values(), ids=STAGES)
def test_stages(papers, sheet, expected):
    assert result(*papers, sheet=sheet, in_teams=False) == expected


@pytest.mark.parametrize(
    ("path", "sheet"), [(JOAO, MOODLE), ("limajoão_LATE_102_9_x", CANVAS)], ids=["Moodle", "Canvas"]
)
def test_late_work_is_noted_for_both_partners(path, sheet):
    late = [
        s.label
        for s in students(paper(path, "0071", "0072"), sheet=sheet)
        if "late" in f"{s.notes}"
    ]
    assert late == ["0071", "0072"]


def after(*downloads, places=None):
    papers = []
    for run, download in enumerate(downloads, 1):
        papers = merge(papers, sent(*download), places[run - 1] if places else "here", run)
    return {
        s.label + "?" * bool(s.doubts): s.paper and s.paper.content.split()[0]
        for s in match(papers, None, False, len(downloads))
    }


def test_late_work_adds_to_the_class_and_replaces_its_senders_own():
    first = [paper(f"{name}/x", work="old") for name in "abc"]
    late = [[paper("c/y", work="new"), paper("d/x", work="new")] for _ in range(2)]
    assert after(first, *late) == {"a": "old", "b": "old", "c": "new", "d": "new"}


def test_a_hand_in_gone_from_the_full_download_is_up_for_review():
    first, again = ([paper(f"{name}/x") for name in names] for names in ("abc", "ab"))
    assert after(first, again) == everyone("a", "b", "c?")


def test_a_drive_file_that_breaks_takes_its_mark_with_it():
    assert after([paper("x", "7")], [paper("x", work=None)]) == {"7": None}


def test_a_drive_file_that_gains_its_id_leaves_no_row_behind():
    assert after([paper("x")], [paper("x", "7")]) == everyone("7")


def test_another_students_file_of_the_same_name_erases_no_mark():
    assert after([paper("x", "7")], [paper("x", "8")]) == everyone("7?", "8")


def test_a_broken_hand_in_leaves_both_partners_a_row():
    for path in ("ana/x", ANA):
        papers = merge([], sent(paper(path, "ana", "bo")), "first", 1)
        papers = merge(papers, sent(paper(path, work=None)), "second", 2)
        found = match(papers, None, True, 2)
        assert [(s.label, s.paper, s.sent) for s in found] == [
            ("ana", None, papers),
            ("bo", None, papers),
        ]


def test_an_old_download_given_again_does_not_undo_a_newer_hand_in():
    downloads = [[paper("a/x", work=work)] for work in ("old", "new", "old")]
    assert after(*downloads, places=["first", "late", "first"]) == {"a?": "new"}


def test_a_late_file_with_somebodys_id_does_not_replace_their_work():
    downloads = [paper("x", "7", work="own")], [paper("y", "7", work="other")]
    assert after(*downloads, places=["first", "late"]) == {"7?": "other"}
