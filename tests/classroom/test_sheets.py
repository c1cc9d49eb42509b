import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rocteach.classroom.filling import fill
from rocteach.classroom.roster import Roster
from rocteach.classroom.rows import Row, Status
from rocteach.classroom.sheets import number, read_sheet
from rocteach.classroom.table import Table
from rocteach.errors import UserError
from tests.classroom.made_up import CANVAS, MOODLE, MOODLE_PT


def resaved(text, separator=",", ending="\r\n"):
    stream = io.StringIO()
    rows = csv.reader(io.StringIO(text.lstrip("\ufeff"), newline=""))
    csv.writer(stream, delimiter=separator, lineterminator=ending).writerows(rows)
    return stream.getvalue()


def filled(data, *results, written=None):
    """The sheet with a (status, score out of 24) for each of its first students."""
    sheet = read_sheet(data, "stage1")
    students = Roster(sheet).students
    rows = [
        Row(s, status, 24, score) for s, (status, score) in zip(students, results, strict=False)
    ]
    return fill(sheet, rows, "stage1", {} if written is None else written)


SAVED_AS = {
    "exported": lambda text: text.encode(),
    "semicolons, Windows": lambda text: resaved(text, ";").encode("cp1252"),
    "Unicode text": lambda text: resaved(text, "\t").encode("utf-16"),
    "old Mac": lambda text: resaved(text.replace(",\nand", ""), ending="\r").encode(),
    "title, empty rows": lambda text: f"Marks for stage 1,,\n\n{resaved(text)},,,\n\n".encode(),
}


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
@pytest.mark.parametrize("text", [MOODLE, MOODLE_PT, CANVAS], ids=["Moodle", "pt", "Canvas"])
def test_a_sheet_reads_the_same_however_it_was_saved(text, save):
    sheet = read_sheet(save(text), "stage1")
    assert [(s.account, s.ids[0]) for s in sheet.students] == [
        ("101", "0071"),
        ("102", "0072"),
        ("103", "0073"),
    ]
    assert "João" in sheet.students[1].name
    assert set(sheet.maximum.values()) == {10}
    assert sheet.title in ("Grade", "Nota", "Stage 1: ROC (501)")


@pytest.mark.parametrize(
    ("text", "encoding", "before", "after"),
    [
        (MOODLE, "utf-8", 'grading",,', 'grading",7.50,'),
        (MOODLE_PT, "utf-8", 'avaliação",,', 'avaliação","7,50",'),
        (resaved(MOODLE_PT, ";").replace("10,00", "10"), "cp1252", "ção;;", "ção;7,50;"),
        (resaved(MOODLE, ";").replace("10.00", "10"), "utf-16", "grading;;", "grading;7.50;"),
        (CANVAS, "utf-8", "asilva,A,,", "asilva,A,7.50,"),
    ],
)
def test_only_the_graded_cell_changes(text, encoding, before, after):
    results = (Status.GRADED, 18), (Status.REVIEW, 24), (Status.MISSING, None)
    assert filled(text.encode(encoding), *results) == text.replace(before, after).encode(encoding)


def test_our_stale_mark_is_erased_and_the_instructors_own_stays():
    written = {}
    uploaded = filled(MOODLE.encode(), (Status.GRADED, 18), written=written)
    exported = uploaded.replace(b'submission",,', b'submission",7.50,')
    results = (Status.UNREADABLE, None), (Status.MISSING, None), (Status.MISSING, None)
    expected = MOODLE.replace('submission",,', 'submission",7.50,')
    assert filled(exported, *results, written=written) == expected.encode()


def test_an_excused_student_stays_excused_and_extra_credit_stops_at_moodles_maximum():
    excused = CANVAS.replace("asilva,A,,", "asilva,A,EX,").encode()
    assert filled(excused, (Status.GRADED, 18)) == excused
    assert b'grading",10.00,10.00' in filled(MOODLE.encode(), (Status.GRADED, 30))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("id,name\n7,Ana\n8,Bo\n", "id,name,stage1\n7,Ana,18.00\n8,Bo,\n"),
        ("Aluno;Matrícula;Nota\nAna;7;\nBo;8;\n", "Aluno;Matrícula;Nota\nAna;7;18,00\nBo;8;\n"),
        ("student\nana\nbo", "student,stage1\nana,18.00\nbo,"),
        ("7\n8\n", "7,18.00\n8\n"),
    ],
)
def test_a_plain_class_list(text, expected):
    assert filled(text.encode(), (Status.GRADED, 18)).decode() == expected


def test_canvas_column_is_found_by_the_lesson_or_by_its_title():
    assert read_sheet(CANVAS.encode(), "lab").title == "Lab (503)"
    assert read_sheet(CANVAS.encode(), "stage2", "stage 10").title == "Stage 10 (502)"
    with pytest.raises(UserError, match=r"--column.*Stage 10 \(502\)"):
        read_sheet(CANVAS.encode(), "stage2")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no students"),
        ("PK\x03\x04", "workbook"),
        ("Dear all, here are\nthe marks", "column of students"),
        (MOODLE.replace("Maximum Grade", "Scale"), "out of"),
        (MOODLE.replace("10.00", "1.000"), "'1.000' as the maximum"),
        (MOODLE.replace("0072", "2.02401E+11"), "Row 3.*rounded"),
        ("id,name\n7,Ana\n7,Bo\n", "same id, 7"),
    ],
)
def test_a_sheet_that_cannot_be_trusted_is_refused_with_the_cause(text, cause):
    with pytest.raises(UserError, match=cause):
        read_sheet(text.encode(), "stage1")


def test_numbers_in_either_convention():
    texts = ["10", "7,5", "10.000", "1,000.00", "1.000,50", "1,000", "EX", ""]
    assert list(map(number, texts)) == [10, 7.5, 10, 1000, 1000.5, None, None, None]


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.lists(st.text('a,;"\né', max_size=4), min_size=3, max_size=3), min_size=1),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.integers(0, 2),
)
def test_changing_a_cell_changes_no_other(rows, separator, quoting, column):
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator, quoting=quoting).writerows(rows)
    changed = Table.read(stream.getvalue().encode(), separator).with_column(column, {0: "7,5"})
    rows[0][column] = "7,5"
    assert list(csv.reader(io.StringIO(changed.decode(), newline=""), delimiter=separator)) == rows
