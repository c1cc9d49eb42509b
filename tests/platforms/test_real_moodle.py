"""What a real Moodle wrote: see moodle/README.md."""

from pathlib import Path

import pytest

from rocteach.platforms import files, fill_sheet, find_senders, read_sheet
from tests.platforms import moodle_model
from tests.platforms.made_up import CLASS, from_csv

REAL = Path(__file__).with_name("moodle")
EVERYONE = ["ana1", "ana2", "ben", "carla", "joao", "li", "mary"]


def worksheet(name):
    return read_sheet((REAL / f"{name}.csv").read_bytes(), "stage1")


def users(rows):
    """By e-mail address, or by participant number where marking is blind."""
    return sorted(row.ids[-1].split("@")[0] if row.ids else row.sender.account for row in rows)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("individual-en", ["ana1", "ana2", "joao", "li", "mary"]),
        ("individual-pt", ["ana1", "ana2", "joao", "li", "mary"]),
        ("settings-flat-en", ["ana1", "ana2", "carla", "joao", "mary"]),
        ("blind-en", ["16", "18", "20"]),
        ("group-en", ["ana1 joao", "ana2 mary", "li"]),
        ("nogroup-en", ["ben li"]),
    ],
)
def test_each_notebook_has_its_senders_and_its_time(tmp_path, name, expected):
    sheet, found = worksheet(name), [file for file, _ in files(REAL / f"{name}.zip", tmp_path)]
    find_senders(found, ["stage1", "lab"], lambda name: False, sheet)
    notebooks = [file for file in found if file.name.endswith(".ipynb")]
    rows = [
        sheet.members(file.sender)
        or [row for row in sheet.students if row.sender.identity == file.sender.identity]
        for file in notebooks
    ]
    assert sorted(" ".join(users(each)) for each in rows) == expected
    assert all(file.order for file in notebooks)


@pytest.mark.parametrize(
    ("name", "late", "overdue", "unread"),
    [
        ("individual-en", ["joao"], ["ben", "carla"], []),
        ("individual-pt", ["joao"], ["ben", "carla"], []),
        ("individual-pt-marked", ["joao"], ["ben", "carla"], []),
        ("settings-flat-en", ["ana1", "ana2", "carla", "mary"], ["ben"], ["li"]),
        ("workflow-en", [], [], []),
        ("blind-revealed-en", [], [], []),
    ],
)
def test_who_is_late(name, late, overdue, unread):
    rows = worksheet(name).students
    assert users(rows) == EVERYONE
    assert users(row for row in rows if row.late) == late
    assert users(row for row in rows if row.overdue) == overdue
    assert users(row for row in rows if row.unread_status) == unread


def test_an_administrators_blind_worksheet_has_the_real_names():
    seen, revealed = worksheet("blind-admin-en"), worksheet("blind-revealed-en")
    assert [row.name for row in seen.students] == [row.name for row in revealed.students]


@pytest.mark.parametrize("name", sorted(path.stem for path in REAL.glob("*.csv")))
def test_the_filled_sheet_has_what_the_importer_reads_and_no_text_that_students_typed(name):
    sheet = worksheet(name)
    filled = fill_sheet(sheet, {row.row: (3, 4) for row in sheet.students[1:]}, {})
    titles, ungraded, *graded = from_csv(filled.data.decode())
    assert titles[-1] in ("Last modified (grade)", "Última modificação (nota)")
    assert not {"Online text", "Feedback comments", "Comentários de feedback"} & {*titles}
    assert ungraded[sheet.column] == "" and ungraded[-1] != "now"
    mark = {"100.00": "75.00", "20.00": "15.00", "10.00": "7.50", "10,00": "7,50"}
    for student, row in zip(sheet.students[1:], graded, strict=True):
        assert row[0] == sheet.table.cell(student.row, 0)
        if student.row in sheet.closed:
            assert (name, users([student]), row[sheet.column]) == ("settings-flat-en", ["mary"], "")
        else:
            assert (row[sheet.column], row[-1]) == (mark[row[sheet.column + 1]], "now")


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("individual-en", {}),
        ("individual-pt", {"portuguese": True}),
        ("blind-en", {"blind": True}),
        ("group-en", {"groups": {(1, "All"): CLASS}}),
    ],
)
def test_the_model_has_the_real_columns(name, settings):
    modelled = moodle_model.Assignment(CLASS, **settings).worksheet()
    assert from_csv(modelled.decode())[0] == worksheet(name).table.titles
