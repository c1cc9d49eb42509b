import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rocteach.course.files import Sender
from rocteach.course.text import decode
from rocteach.errors import UserError
from rocteach.platforms import read_sheet, split_name
from rocteach.platforms.table import number, read_table
from tests.platforms import blackboard_model, brightspace_model, canvas_model, moodle_model
from tests.platforms.made_up import ANA, BEN, CHEN, CLASS, DEBORA, as_csv, from_csv


def worksheet(**settings):
    assignment = moodle_model.Assignment(CLASS, 201, id_numbers=True, **settings)
    assignment.submit(ANA, {})
    assignment.submit(BEN, {}, late=True)
    assignment.comments[BEN] = 'Two lines,\nand "quotes"'
    return assignment.worksheet().decode()


def export(*titles, model=canvas_model):
    course = model.Course(CLASS)
    for title in titles:
        course.add(title)
    return decode(course.export())


MOODLE, MOODLE_PT = worksheet(), worksheet(portuguese=True)
CANVAS = export("Stage 1: ROC", "Stage 10", "Lab")
BLACKBOARD = export("Stage 10", "Stage 1: ROC", model=blackboard_model).replace("\t", ",")
BRIGHTSPACE = export("Stage 10", "Stage 1: ROC", model=brightspace_model)


def resaved(text, separator=",", ending="\r\n"):
    return as_csv(from_csv(text), separator, ending)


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
    assert [(s.sender.account, s.ids, split_name(s.name)) for s in sheet.students] == [
        (str(p.account), (p.number, p.email), (p.first, p.last)) for p in CLASS
    ]
    assert set(sheet.maximum.values()) == {10}
    assert sheet.title in ("Grade", "Nota", "Stage 1: ROC (501)")
    assert not sheet.blind


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
@pytest.mark.parametrize("text", [BLACKBOARD, BRIGHTSPACE], ids=["Blackboard", "Brightspace"])
def test_so_does_one_with_the_maximum_in_its_title(text, save):
    sheet = read_sheet(save(text), "stage1")
    assert [(s.name, s.ids[:2]) for s in sheet.students] == [
        (p.name, (p.number, p.username)) for p in CLASS
    ]
    assert set(sheet.maximum.values()) == {10} and sheet.title.startswith("Stage 1: ROC")


@pytest.mark.parametrize(
    ("status", "expected"),
    [
        ("Submitted for grading - Graded -  - ", "submitted"),
        ("Submitted for grading - 3 hours late - Not marked -  - ", "submitted late"),
        ("Submitted for grading - Extension granted until: 1 January 2027", "submitted"),
        ("Draft (not submitted) - 3 hours late -  - ", "draft late"),
        ("No submission - Assignment is overdue by: 3 hours -  - ", "overdue"),
        ("No submission - Extension granted until: 1 January 2027", ""),
        ("Reopened -  - ", ""),
        ("Reopened - 3 hours late -  - ", "unread_status"),
        ("Enviado para avaliação - 3 horas atrasado -  - ", "submitted late"),
        ("Rascunho (não enviado)", "draft"),
        ("Nenhum envio - A tarefa está atrasada há: 3 horas", "overdue"),
        ("Submetido para avaliação - 3 horas atrasado", "submitted late"),
        ("Trabalho em curso (não submetido) - 2 dias atrasado", "draft late"),
        ("Não submetido - Trabalho atrasado em: 2 dias", "overdue"),
        ("Submetido para avaliação - 3 horas fora de prazo", "submitted unread_status"),
        ("Zur Bewertung abgegeben", "unread_status"),
        ("", "unread_status"),
    ],
)
def test_moodles_status(status, expected):
    text = MOODLE.replace("Submitted for grading -  - ", status, 1)
    row = read_sheet(text.encode(), "lab").students[0]
    facts = ["submitted", "draft", "late", "overdue", "unread_status"]
    assert [fact for fact in facts if getattr(row, fact)] == expected.split()


def test_a_worksheet_from_portugal():
    text = (
        "Número de identificação,Nome completo,Número de identificação,Estado,Nota,Nota Máxima,"
        'Última atualização (avaliação)\nParticipante7,Ana,0071,Não submetido,,"20,00",-'
    )
    sheet = read_sheet(text.encode(), "lab")
    assert [(s.sender.account, s.ids) for s in sheet.students] == [("7", ("0071",))]
    assert sheet.rules.upload(sheet, {1: "7,50"}).decode().endswith('"7,50","20,00",now\n')


@pytest.mark.parametrize("title", ["No", "Nº", "N°", "Número", "#", "id", "Number"])
@pytest.mark.parametrize(
    "numbers", ["1 2 3", "3 1 2", "2 3 5", "0 1 2", "01 02 03", "1. 2. 3.", "1.0 2.0 3.0"]
)
def test_a_column_that_numbers_the_rows_is_no_id(title, numbers):
    rows = [[n, p.number, p.name, p.email] for n, p in zip(numbers.split(), CLASS, strict=False)]
    rows = [[title, "Student ID", "Name", "Email"], *rows, ["Total: 3"]]
    sheet = read_sheet(as_csv(rows).encode(), "lab")
    assert [s.ids for s in sheet.students] == [(p.number, p.email) for p in CLASS[:3]]


def test_a_blind_worksheet_has_only_numbers():
    sheet = read_sheet(worksheet(blind=True).encode(), "stage1")
    assert sheet.blind and sheet.students[0].sender.label == "201"


def test_a_pasted_picture_in_a_worksheet_does_not_stop_it():
    text = MOODLE.replace("Two lines", "A" * 500_000)
    assert len(read_sheet(text.encode(), "stage1").students) == len(CLASS)


def test_canvas_with_first_and_last_names_apart():
    text = "LastName,FirstName,ID,SIS Login ID,Section,Lab (5)\nPoints Possible,,,,,9\n"
    [ana] = read_sheet(f"{text}da Silva,Ana,7,ana,A,\n".encode(), "lab").students
    assert (ana.sender.label, split_name(ana.name)) == ("dasilvaana_7", ("Ana", "da Silva"))


@pytest.mark.parametrize(
    ("text", "name", "ids"),
    [
        ("Last name,First name,Email\nSilva,Ana,a@b.c", "Ana Silva", ("a@b.c",)),
        ("Aluno;Matrícula\nAna Silva;007", "Ana Silva", ("007",)),
        ("student;id\nAna Silva;007", "Ana Silva", ("007",)),
        ("student,email\nana,a@b.c", "", ("ana", "a@b.c")),
        ("007\n", "", ("007",)),
        ("No,Name\n1,Ana", "Ana", ("1",)),
        ("No,Name,Email\n31,Ana,a@b.c", "Ana", ("a@b.c",)),
        ("Número;Nome;E-mail\n58213;Ana;a@b.c", "Ana", ("58213", "a@b.c")),
    ],
)
def test_a_plain_class_list(text, name, ids):
    sheet = read_sheet(text.encode(), "stage1")
    assert (sheet.platform, [(s.name, s.ids) for s in sheet.students]) == ("", [(name, ids)])


@pytest.mark.parametrize(
    ("group", "in_download", "other"),
    [
        ("Ana/Ben", "AnaBen", "Ana Ben"),
        ("Ana & Ben", "Ana amp; Ben", "Ana"),
        ("pair_1", "pair 1", "pair 11"),
        ("Pair 1.1", "Pair 1.1", "Pair 11"),
        ("Why not?", "Why not", "Why"),
    ],
)
def test_a_moodle_group_is_found_by_what_is_left_of_its_name(group, in_download, other):
    groups = {(203, group): [ANA, BEN], (2, other): [CHEN, DEBORA]}
    sheet = read_sheet(worksheet(groups=groups).encode(), "lab")
    members = sheet.members(Sender("moodle", "203", in_download))
    assert [row.name for row in members] == [ANA.name, BEN.name]
    assert not sheet.members(Sender("folder", in_download))


def test_two_groups_that_a_download_names_alike_are_not_guessed_at():
    groups = {(1, "A/B"): [ANA, BEN], (2, "AB"): [CHEN, DEBORA]}
    assert not read_sheet(worksheet(groups=groups).encode(), "lab").members(
        Sender("moodle", "1", "AB")
    )


@pytest.mark.parametrize(
    ("lesson", "title"),
    [
        ("stage1", "STAGE1 - ROC"),
        ("stage6", "Etapa 6: vale a pena usar?"),
        ("lab", "Laboratório"),
        ("quiz", "Final quiz"),
        ("fair-models", "Week 9: Fair models"),
    ],
)
def test_canvas_column_is_the_one_that_names_the_lesson(lesson, title):
    others = ["Stage 10", "Lab 2", "Quiz 3", "Stage 1 quiz", "Syllabus"]
    assert read_sheet(export(title, *others).encode(), lesson).title == f"{title} (501)"


@pytest.mark.parametrize("titles", [["Midterm exam"], ["Stage 10"], ["Stage 1", "Stage 1 again"]])
def test_canvas_column_is_never_guessed(titles):
    data = export(*titles).encode()
    with pytest.raises(UserError, match=rf"--column.*{titles[0]} \(501\)"):
        read_sheet(data, "stage1")
    for wanted in (titles[0].lower(), f"{titles[0]} (501)"):
        assert read_sheet(data, "stage1", wanted).title == f"{titles[0]} (501)"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no students"),
        ("PK\x03\x04", "workbook"),
        ("Dear all, here are\nthe marks", "column of students"),
        (MOODLE.replace("Maximum grade", "Scale"), "out of"),
        (CANVAS.replace("Points Possible", ""), "out of"),
        (MOODLE.replace("10.00", "1.000"), "'1.000' as the maximum"),
        (CANVAS.replace("10.00", "0.00"), "'0.00' as the maximum"),
        (MOODLE.replace("0072", "2.02401E+11"), "Row 3.*rounded"),
        (BLACKBOARD.replace("10 Score] |7789", "10 Percentage] |7789"), "primary display"),
        (BLACKBOARD.replace("Username", "User"), "Username"),
        (BLACKBOARD.replace("Stage 1:", "Week 2:"), "--column"),
        (BRIGHTSPACE.replace("Points Grade", "Weighted Grade"), "Points grade ticked"),
        (BRIGHTSPACE.replace("MaxPoints:10", "MaxPoints:0"), "'0' as the maximum"),
        ("id,name\n7,Ana\n7,Bo\n", "same id, 7"),
    ],
    ids=lambda value: value[:20],
)
def test_a_sheet_that_cannot_be_trusted_is_refused_with_the_cause(text, cause):
    with pytest.raises(UserError, match=cause):
        read_sheet(text.encode(), "stage1")


def test_numbers_in_either_convention():
    texts = ["10", "7,5", "10.000", "1,000.00", "1.000,50", "1,000", "EX", "", "1.0E+02", "2,5e1"]
    assert list(map(number, texts)) == [10, 7.5, 10, 1000, 1000.5, None, None, None, 100, 25]


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.lists(st.text('a,;"\né', max_size=4), min_size=3, max_size=3), min_size=1),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.integers(0, 1),
)
def test_changing_a_cell_and_dropping_a_column_changes_no_other(rows, separator, quoting, column):
    rows = [["id", "name", "email"], *rows]
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator, quoting=quoting).writerows(rows)
    table = read_table(stream.getvalue().encode()).filled(column, {1: "7,5"})
    rows[1][column] = "7,5"
    written = table.extract(range(1, len(rows)), [0, 1]).to_csv()
    assert from_csv(written.decode()) == [[cell.strip() for cell in row[:2]] for row in rows]
