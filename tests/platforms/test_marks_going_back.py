"""Who ends with which mark, once the platform has read the sheet that we filled."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rocteach.platforms import fill_sheet, read_sheet
from rocteach.reports.sentences import say
from tests.platforms import blackboard_model, brightspace_model, canvas_model, moodle_model
from tests.platforms.made_up import ANA, BEN, CHEN, CLASS, as_csv, from_csv, zipped


class Filling:
    """A sheet of `CLASS`, filled with scores out of 24."""

    def __init__(self, data, scores, earlier=None):
        sheet = read_sheet(data, "stage1")
        rows = dict(zip(CLASS, (student.row for student in sheet.students), strict=False))
        filled = fill_sheet(
            sheet,
            {rows[person]: (score, 24) for person, score in scores.items()},
            {rows[person]: marks for person, marks in (earlier or {}).items()},
        )
        self.data, self.summary = filled.data, "; ".join(map(say, filled.notes))
        self.notes = {p: "; ".join(map(say, filled.row_notes[row])) for p, row in rows.items()}
        self.held = {person: filled.held[row] for person, row in rows.items()}


def resaved(data, separator, encoding, decimal_mark):
    rows = from_csv(data.decode().replace("10.00", "10").replace('"10,00"', "10"))
    rows = [[f"10{decimal_mark}00" if cell == "10" else cell for cell in row] for row in rows]
    return as_csv([["Marks"], [], *rows], separator, "\r\n").encode(encoding)


FORMS = [(",", "utf-8", "."), (";", "cp1252", ","), ("\t", "utf-16", ","), (";", "utf-8-sig", ",")]


@pytest.mark.parametrize("portuguese", [False, True])
@pytest.mark.parametrize(("separator", "encoding", "decimal_mark"), FORMS)
def test_moodle_reads_the_decimals_whatever_saved_the_worksheet(
    portuguese, separator, encoding, decimal_mark
):
    moodle = moodle_model.Assignment(CLASS, portuguese=portuguese)
    filled = Filling(resaved(moodle.worksheet(), separator, encoding, decimal_mark), {ANA: 18})
    moodle.upload_worksheet(filled.data)
    assert moodle.marks == {ANA: 7.5}
    assert ("in Portuguese" in filled.summary) == portuguese


@pytest.mark.parametrize("ticked", [False, True])
@pytest.mark.parametrize("portuguese", [False, True])
def test_moodle_takes_every_mark_whether_or_not_the_box_is_ticked(portuguese, ticked):
    moodle = moodle_model.Assignment(CLASS, portuguese=portuguese)
    moodle.marks[CHEN] = 7.5
    worksheet = moodle.worksheet()
    moodle.open_in_grader(ANA)
    moodle.upload_feedback(zipped(("Ben_102_assignsubmission_file_/page.html", b"")))
    filled = Filling(worksheet, dict.fromkeys(CLASS[:4], 18))
    assert moodle.upload_worksheet(filled.data, ticked) == 3
    assert moodle.marks == dict.fromkeys(CLASS[:4], 7.5)
    assert "report 3 grades" in filled.summary and "replaces any mark typed" in filled.summary


def test_under_the_worksheets_own_dates_moodle_would_skip_a_student_who_was_looked_at():
    moodle = moodle_model.Assignment(CLASS)
    data = Filling(moodle.worksheet(), {ANA: 18, BEN: 18}).data
    moodle.open_in_grader(ANA)
    moodle.upload_worksheet(data.replace(b",now", b",-"))
    assert moodle.marks == {BEN: 7.5}


def test_a_worksheet_that_lost_its_dates_still_goes_in():
    moodle = moodle_model.Assignment(CLASS)
    cut = as_csv(row[:6] for row in from_csv(moodle.worksheet().decode()))
    assert moodle.upload_worksheet(Filling(cut.encode(), {ANA: 18}).data) == 1


@pytest.mark.parametrize("model", [blackboard_model, brightspace_model])
def test_blackboard_and_brightspace_get_this_lessons_marks_and_nothing_else(model):
    course = model.Course(CLASS)
    exam, stage = course.add("Midterm exam", 100), course.add("Stage 1")
    stage.submit(ANA, {})
    stage.marks[CHEN] = 7.5
    filled = Filling(course.export(), {ANA: 18}, earlier={CHEN: [7.5]})
    exam.marks[ANA], stage.marks[BEN] = 80, 3
    course.upload_gradebook(filled.data)
    assert (exam.marks, stage.marks) == ({ANA: 80}, {ANA: 7.5, BEN: 3, CHEN: 7.5})
    assert not filled.notes[ANA] and "by hand" in filled.notes[CHEN]


def test_blackboard_in_portuguese():
    text = '"Sobrenome","Nome","Nome do usuário","Etapa 1 [Total de pontos: 10 Pontuação] |5"\n'
    filled = Filling(f'{text}"Silva","Ana","ana",""\n'.encode(), {ANA: 18})
    assert filled.data.decode() == f'{text}"Silva","Ana","ana","7,50"\n'


@pytest.mark.parametrize("form", FORMS)
def test_canvas_can_import_it_whatever_saved_the_export(form):
    canvas = canvas_model.Course(CLASS)
    stage = canvas.add("Stage 1")
    canvas.upload_gradebook(Filling(resaved(canvas.export(), *form), {ANA: 18}).data)
    assert stage.marks == {ANA: 7.5}


MARKS = st.dictionaries(st.sampled_from(CLASS), st.integers(0, 10))
SCORES = st.dictionaries(st.sampled_from(CLASS), st.sampled_from([0, 6, 18, 24]))


@settings(derandomize=True, deadline=None, max_examples=40)
@given(MARKS, MARKS, SCORES, st.booleans())
def test_an_old_worksheet_undoes_nothing_done_in_moodle_since(before, since, scores, portuguese):
    moodle = moodle_model.Assignment(CLASS, portuguese=portuguese)
    moodle.marks |= before
    worksheet = moodle.worksheet()
    moodle.marks |= since
    moodle.comments = {ANA: "See me."}
    moodle.upload_worksheet(Filling(worksheet, scores).data)
    assert moodle.marks == before | since | {p: score * 10 / 24 for p, score in scores.items()}
    assert moodle.comments == {ANA: "See me."}


@settings(derandomize=True, deadline=None, max_examples=40)
@given(MARKS, MARKS, SCORES)
def test_an_old_export_undoes_nothing_done_in_canvas_since(before, since, scores):
    canvas = canvas_model.Course(CLASS)
    exam, stage = canvas.add("Midterm exam"), canvas.add("Stage 1", maximum=48)
    exam.marks, stage.marks = dict(before), dict(before)
    export = canvas.export()
    exam.marks |= since
    stage.marks |= since
    canvas.upload_gradebook(Filling(export, scores).data)
    assert exam.marks == before | since
    assert stage.marks == before | since | {person: 2 * score for person, score in scores.items()}


@pytest.mark.parametrize("fresh", [False, True], ids=["old worksheet", "new worksheet"])
def test_a_withdrawn_mark_stays_in_moodle_so_the_instructor_is_told(fresh):
    moodle = moodle_model.Assignment(CLASS)
    worksheet = moodle.worksheet()
    moodle.upload_worksheet(Filling(worksheet, {ANA: 18}).data)
    filled = Filling(moodle.worksheet() if fresh else worksheet, {}, earlier={ANA: [7.5]})
    moodle.upload_worksheet(filled.data)
    assert moodle.marks == {ANA: 7.5}
    assert "7.5, no longer holds" in filled.notes[ANA] and "by hand" in filled.notes[ANA]
    assert filled.held[ANA] == (7.5 if fresh else None) and not filled.notes[BEN]


def test_canvas_loses_our_stale_mark_and_keeps_the_instructors_own():
    canvas = canvas_model.Course(CLASS)
    stage = canvas.add("Stage 1")
    stage.marks = {ANA: 7.5, BEN: 7.5, CHEN: 3}
    filled = Filling(canvas.export(), {CHEN: 24}, earlier={ANA: [7.5], BEN: [5]})
    canvas.upload_gradebook(filled.data)
    assert stage.marks == {BEN: 7.5, CHEN: 10}
    assert "erases" in filled.notes[ANA] and "left in place" in filled.notes[BEN]
    assert "3.00 was replaced" in filled.notes[CHEN] and "1 already had" in filled.summary


def test_extra_credit_stops_at_the_maximum_only_where_the_platform_would_skip_it():
    moodle, canvas = moodle_model.Assignment(CLASS), canvas_model.Course(CLASS)
    stage, filled = canvas.add("Stage 1"), Filling(moodle.worksheet(), {ANA: 30})
    moodle.upload_worksheet(filled.data)
    canvas.upload_gradebook(Filling(canvas.export(), {ANA: 30}).data)
    assert (moodle.marks, stage.marks) == ({ANA: 10}, {ANA: 12.5})
    assert "stops at its maximum" in filled.notes[ANA]


def test_an_excused_student_stays_excused():
    canvas = canvas_model.Course(CLASS)
    stage = canvas.add("Stage 1")
    stage.marks[ANA] = "EX"
    filled = Filling(canvas.export(), {ANA: 18, BEN: 18})
    canvas.upload_gradebook(filled.data)
    assert stage.marks == {ANA: "EX", BEN: 7.5}
    assert filled.summary == (
        'filled 1 of 6 rows in the column "Stage 1 (501)"; its marks are out of 10; '
        "4 not filled, because only a graded student gets a mark; "
        "1 not filled, because the sheet says excused (EX)"
    )


def test_cells_that_read_na_are_counted_with_the_reason():
    canvas = canvas_model.Course(CLASS)
    canvas.add("Stage 1", anonymous=True)
    filled = Filling(canvas.export(), {ANA: 18, BEN: 18})
    assert "filled 0 of 6" in filled.summary
    assert "2 not filled, because the sheet says N/A" in filled.summary
    assert "N/A" in filled.notes[ANA] and not filled.notes[CHEN]


@pytest.mark.parametrize("portuguese", [False, True])
def test_a_grade_that_moodle_has_locked_is_not_counted_as_filled(portuguese):
    moodle = moodle_model.Assignment(CLASS, portuguese=portuguese)
    moodle.locked.add(ANA)
    filled = Filling(moodle.worksheet(), {ANA: 18, BEN: 18})
    assert "filled 1 of 6" in filled.summary and "cannot be changed" in filled.notes[ANA]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("id,name\n7,Ana\n8,Bo\n", "id,name,stage1\n7,Ana,18.00\n8,Bo,\n"),
        ("Aluno;Matrícula;Nota\nAna;7;\nBo;8;\n", "Aluno;Matrícula;Nota\nAna;7;18,00\nBo;8;\n"),
        ('id,Stage 1,Nota\n"7",,1\n"8",2,\n', "id,Stage 1,Nota\n7,18.00,1\n8,2,\n"),
        ("id,grade,max grade\n7,,4\n", "id,grade,max grade\n7,3.00,4\n"),
        ("student\nana\nbo", "student,stage1\nana,18.00\nbo,\n"),
        ("7\n8\n", "7,18.00\n8\n"),
    ],
)
def test_a_plain_class_list_comes_back_whole(text, expected):
    assert Filling(text.encode(), {ANA: 18}).data.decode() == expected
