"""Who gets which notebook. In the results, `?` marks a student who is up for review."""

import pytest

from rocteach.course.files import File, Kind
from rocteach.course.notes import note
from rocteach.course.record import LessonRecord
from rocteach.handins.enrolling import find_classes
from rocteach.handins.evidence import Evidence
from rocteach.handins.history import add_download
from rocteach.handins.rulings import take_ruling
from rocteach.platforms import find_senders, read_sheet
from tests.classroom import CANVAS, MOODLE, moodle

ANA, JOAO, OTHER_ANA = moodle("Ana Silva", 101), moodle("João Lima", 102), moodle("Ana Silva", 103)
LIST = "id,name\n0071,Ana Silva\n0072,João Lima\n0073,Cy Young\n"
GROUPS = (
    "Identifier,Full name,ID number,Group,Grade,Maximum Grade\n"
    "Participant 101,Ana Silva,71,Team A,,10\n"
    "Participant 102,João Lima,72,Team A,,10\n"
    "Participant 103,Cy Young,73,Team B,,10\n"
)


def file(path, *ids, work="solved", order=0):
    """`work` is the fingerprint: empty for a blank, None for a file that cannot be read."""
    made = File(tuple(path.split("/")), Kind.NOTEBOOK, order=order)
    if work is None:
        made.problem = note("cut_off")
    else:
        made.content, made.assignment, made.ids = f"{work} {ids}", "lab", ids
        made.attempted, made.fingerprint = bool(work), made.content.lower()
    return made


def class_after(*downloads, sheet=None, in_teams=True, folders=None):
    sheet, lesson = sheet and read_sheet(sheet.encode(), "lab"), LessonRecord()
    for run, files in enumerate(downloads, 1):
        find_senders(files, ["stage1", "lab"], lambda name: False, sheet)
        lesson.files = add_download(
            lesson.files, files, folders[run - 1] if folders else "here", run
        )
    return find_classes([Evidence("lab", lesson, sheet, in_teams)], [])["lab"]


def students(*files, **options):
    return list(class_after(list(files), **options).students)


def result(*files, **options):
    return {
        s.label + "?" * bool(s.doubts): s.file.content.split()[0]
        for s in students(*files, **options)
        if s.file
    }


def everyone(*labels):
    return dict.fromkeys(labels, "solved")


PAIRS = {
    "one hand-in marks both": ([file("ana/x", " ANA", "b o")], None, everyone("ana", "bo")),
    "both hand in the same": (
        [file("ana/x", "ana", "bo"), file("bo/x", "ANA", "BO")],
        None,
        everyone("ana", "bo"),
    ),
    "the partner hands in a blank": (
        [file("ana/x", "ana", "bo"), file("bo/x", work="")],
        None,
        everyone("ana", "bo"),
    ),
    "partners differ": (
        [file("ana/x", "ana", "bo", work="a"), file("bo/x", "ana", "bo", work="b")],
        None,
        {"ana?": "a", "bo?": "b"},
    ),
    "the partner worked alone": (
        [file("ana/x", "ana", "bo", work="a"), file("bo/x", work="b")],
        None,
        {"ana?": "a", "bo?": "b"},
    ),
    "claimed by two teams": (
        [file("ana/x", "ana", "bo"), file("cy/x", "cy", "bo"), file("di/x", "di", "ed")],
        None,
        everyone("ana?", "bo?", "cy?", "di", "ed"),
    ),
    "the sender is not in the team": (
        [file("ana/x", "bo", "cy")],
        None,
        everyone("ana?", "bo?", "cy?"),
    ),
    "empty, alone, and the same id twice": (
        [file("ana/x"), file("bo/x", "bo"), file("cy/x", "cy", "CY")],
        None,
        everyone("ana", "bo", "cy"),
    ),
    "three in a team": ([file("x", "a", "b", "c")], None, everyone("a?", "b?", "c?")),
    "not on the list": ([file("0071/x", "0071", "0099")], LIST, everyone("0071?", "0099?")),
    "zeros not typed": ([file("x", "71", "72")], LIST, everyone("0071", "0072")),
    "zeros lost from the list": (
        [file("x", "0071", "0072")],
        LIST.replace("00", ""),
        everyone("0071", "0072"),
    ),
    "zeros that tell two students apart": (
        [file("x", "07"), file("y", "007", work="other")],
        "id\n7\n07\n",
        {"07": "solved", "007?": "other"},
    ),
    "Moodle without a sheet": ([file(ANA, "0071", "0072")], None, everyone("0071", "0072")),
    "Moodle with a sheet": ([file(ANA, "0071", "0072")], MOODLE, everyone("0071", "0072")),
    "Moodle with a plain list": ([file(ANA, "0071", "0072")], LIST, everyone("0071", "0072")),
    "a participant id is no student number": (
        [file(ANA, "0071", "102")],
        MOODLE,
        everyone("0071?", "102?"),
    ),
    "by email and mailbox": (
        [file(ANA, "Ana@example.org", "joao")],
        MOODLE,
        everyone("ana@example.org", "joao"),
    ),
    "a name that two students have": (
        [file(JOAO, "0072", "Ana Silva")],
        MOODLE,
        everyone("0072?", "AnaSilva?"),
    ),
    "an outsider, seen by the sheet": (
        [file(OTHER_ANA, "0071", "0072")],
        MOODLE,
        everyone("0071?", "0072?", "Ana Silva_103?"),
    ),
    "an outsider, seen by the count": (
        [file(path, "0071", "0072") for path in (ANA, JOAO, OTHER_ANA)],
        None,
        everyone("0071?", "0072?"),
    ),
    "Canvas, by SIS id and login": (
        [file("silvaana_101_9_x", "0071", "JLIMA")],
        CANVAS,
        everyone("0071", "jlima"),
    ),
    "a group whose number is a participant's": (
        [file(moodle("Team A", 103))],
        GROUPS,
        everyone("Ana Silva_101", "João Lima_102"),
    ),
    "a group that names an outsider": (
        [file(moodle("Team A", 5), "71", "73")],
        GROUPS,
        everyone("71?", "João Lima_102?", "73?"),
    ),
}
STAGES = {
    "the same name twice": (
        [file(ANA, work="a"), file(OTHER_ANA, work="b")],
        MOODLE,
        {"Ana Silva_101": "a", "Ana Silva_103": "b"},
    ),
    "folders alike but for case and spaces": (
        [file("ab/x", work="a"), file("AB/x", work="b"), file("a b/x", work="c")],
        None,
        {"ab": "a", "AB": "b", "a b": "c"},
    ),
    "a blank beside a solved copy": (
        [file("ana/x"), file("ana/y", work="")],
        None,
        everyone("ana"),
    ),
    "two solved copies differ": (
        [file("ana/x", work="a"), file("ana/y")],
        None,
        everyone("ana?"),
    ),
    "a friend's id earns the friend nothing": (
        [file("0071/x", "0071", "0072")],
        LIST,
        everyone("0071?"),
    ),
    "a typo does not outrank the platform": (
        [file(ANA, "0017")],
        MOODLE,
        everyone("Ana Silva_101"),
    ),
    "a sheet that names somebody else": (
        [file(moodle("Cy Young", 101))],
        MOODLE,
        everyone("Cy Young_101?"),
    ),
    "Drive, with no id": ([file("x"), file("blank", work="")], None, everyone("x?")),
    "a copy must not merge two senders": (
        [file(ANA, "0071"), file(OTHER_ANA, "0071")],
        LIST,
        everyone("Ana Silva_101?", "Ana Silva_103?"),
    ),
    "a plain list, by name and typed id": ([file(ANA, "71")], LIST, everyone("Ana Silva_101")),
    "a plain list, by the name alone": ([file(JOAO)], LIST, everyone("João Lima_102")),
    "the id of somebody with the same surname": (
        [file(moodle("Bo Young", 104), "0073")],
        LIST + "0074,Bo Young\n",
        everyone("Bo Young_104?"),
    ),
    "an id that is nobody's": ([file(ANA, "0017")], LIST, everyone("Ana Silva_101?")),
    "the id of a namesake who sent nothing": (
        [file(ANA, "0074")],
        LIST + "0074,Ana Silva\n",
        everyone("Ana Silva_101?"),
    ),
    "namesakes who both sent work": (
        [file(ANA, "0071", work="a"), file(OTHER_ANA, "0074", work="b")],
        LIST + "0074,Ana Silva\n",
        {"Ana Silva_101": "a", "Ana Silva_103": "b"},
    ),
}


@pytest.mark.parametrize(("files", "sheet", "expected"), PAIRS.values(), ids=PAIRS)
def test_pairs(files, sheet, expected):
    assert result(*files, sheet=sheet) == expected


@pytest.mark.parametrize(("files", "sheet", "expected"), STAGES.values(), ids=STAGES)
def test_stages(files, sheet, expected):
    assert result(*files, sheet=sheet, in_teams=False) == expected


@pytest.mark.parametrize(
    ("path", "sheet"), [(JOAO, MOODLE), ("limajoão_LATE_102_9_x", CANVAS)], ids=["Moodle", "Canvas"]
)
def test_late_work_is_noted_for_both_partners(path, sheet):
    late = [s.label for s in students(file(path, "0071", "0072"), sheet=sheet) if s.late]
    assert late == ["0071", "0072"]


def after(*downloads, places=None):
    """In the results, `!` marks a student whose earlier file may be the later."""
    return {
        s.label + "?" * bool(s.doubts) + "!" * bool(s.maybe_later): s.file
        and s.file.content.split()[0]
        for s in class_after(*downloads, in_teams=False, folders=places).students
    }


def test_late_work_adds_to_the_class_and_replaces_its_senders_own():
    first = [file(f"{name}/x", work="old") for name in "abc"]
    late = [[file("c/y", work="new"), file("d/x", work="new")] for _ in range(2)]
    assert after(first, *late) == {"a": "old", "b": "old", "c!": "new", "d": "new"}


MONDAY, FRIDAY = ("monday", 100), ("friday", 500)
CANVAS_NAMES = {100: "silvaana_101_9001_x", 500: "silvaana_101_9005_x", 900: "silvaana_101_9009_x"}


@pytest.mark.parametrize(
    ("given", "on_moodle", "on_canvas", "in_a_plain_zip"),
    [
        ([MONDAY, FRIDAY], "friday", "friday", "friday"),
        ([FRIDAY, MONDAY], "friday", "friday", "friday!"),
        ([MONDAY, FRIDAY, MONDAY], "friday", "friday", "friday"),
        ([MONDAY, FRIDAY, ("monday", 900)], "friday?", "monday", "friday?"),
        ([MONDAY, FRIDAY, ("monday", 900), FRIDAY], "friday?", "monday", "friday?"),
    ],
)
def test_the_platforms_order_says_which_hand_in_counts(given, on_moodle, on_canvas, in_a_plain_zip):
    def counted(path_at):
        downloads = [[file(path_at(order), "7", work=work, order=order)] for work, order in given]
        [(label, work)] = after(*downloads, places=[""] * len(given)).items()
        return work + label.lstrip("Aainlsv S_107")

    assert counted(lambda order: ANA) == on_moodle
    assert counted(CANVAS_NAMES.get) == on_canvas
    assert counted(lambda order: "x") == in_a_plain_zip


def test_a_class_is_not_judged_by_how_like_another_download_this_one_is():
    first, again = ([file(f"{name}/x") for name in names] for names in ("abc", "ab"))
    assert after(first, again) == everyone("a", "b", "c")


def test_a_drive_file_that_breaks_takes_its_mark_with_it():
    assert after([file("x", "7")], [file("x", work=None)]) == {"7": None}


def test_a_drive_file_that_gains_its_id_leaves_no_row_behind():
    assert after([file("x")], [file("x", "7")]) == everyone("7")


def test_another_students_file_of_the_same_name_erases_no_mark():
    assert after([file("x", "7")], [file("x", "8")]) == everyone("7?", "8")


def test_two_drive_files_that_swap_their_ids_are_both_up_for_review():
    first = [file("x", "7", work="a"), file("y", "8", work="b")]
    assert set(after(first, [file("x", "8", work="c"), file("y", "7", work="d")])) == {"7?", "8?"}


def test_a_broken_hand_in_leaves_both_partners_a_row():
    for path in ("ana/x", ANA):
        found = class_after([file(path, "ana", "bo")], broken := [file(path, work=None)]).students
        assert [(s.label, s.file, s.sent) for s in found] == [
            ("ana", None, broken),
            ("bo", None, broken),
        ]


def test_an_old_download_given_again_does_not_undo_a_newer_hand_in():
    downloads = [[file("a/x", work=work)] for work in ("old", "new", "old")]
    assert after(*downloads, places=["first", "late", "first"]) == {"a?": "new"}


def test_a_late_file_with_somebodys_id_does_not_replace_their_work():
    downloads = [file("x", "7", work="own")], [file("y", "7", work="other")]
    assert after(*downloads, places=["first", "late"]) == {"7?": "other"}


@pytest.mark.parametrize(
    ("typed", "given"),
    [
        ("71, 72", ["0071", "0072"]),
        ("Lima, João_102", ["0072"]),
        ('"Lima, João_102", ana@example.org', ["0072", "0071"]),
        ("", []),
    ],
)
def test_a_ruling_names_students_as_the_marks_file_does(typed, given):
    sheet = MOODLE.replace("João Lima", "Lima, João")
    class_ = class_after([own := file(ANA)], sheet=sheet, in_teams=False)
    take_ruling(f"{own.code}={typed}", class_)
    assert [one.ids[0] for one in class_.evidence.record.rulings[own.code].people] == given
