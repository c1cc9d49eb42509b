"""One person is one row for the whole course, whatever each lesson calls them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rocteach.course.names import names_agree
from rocteach.course.record import LessonRecord
from rocteach.errors import UserError
from rocteach.handins.enrolling import find_classes
from rocteach.handins.evidence import Evidence
from rocteach.handins.history import add_download
from rocteach.handins.joining import join_people, look_alikes, undo_join
from rocteach.platforms import find_senders, read_sheet
from tests.classroom import moodle
from tests.handins.test_matching import file


def lesson(name, sheet, *files):
    sheet = sheet and read_sheet(sheet.encode(), name)
    find_senders(files, [name], lambda name: False, sheet)
    return Evidence(name, LessonRecord(1, add_download([], files, "", 1)), sheet, False)


def worksheet(*rows):
    lines = (f"Participant {number},{name},{email},,10\n" for number, name, email in rows)
    return "Identifier,Full name,Email address,Grade,Maximum Grade\n" + "".join(lines)


def term(*lessons, joins=()):
    """Each person's work in all lessons, and the pairs who look alike."""
    classes, work, lessons_of = find_classes(lessons, joins), {}, {}
    for name, class_ in classes.items():
        for student in class_.students:
            own = work.setdefault(student.person.label, [])
            own += [student.file.content.split()[0]] if student.file else []
            lessons_of.setdefault(student.person, set()).add(name)
    alike = look_alikes(class_.roster, lessons_of)
    return work, [(one.label, other.label) for one, other in alike]


@pytest.mark.parametrize(
    ("one", "other", "agree"),
    [
        ("Ana Silva", "Silva, Ana Maria", True),
        ("Ana Silva", "silvaana", True),
        ("A. Silva", "ANA SILVA", True),
        ("João Conceição D'Ávila", "Joao Conceicao DÁvila", True),
        ("明 李", "李明", True),
        ("Ana Silva", "Bruno Silva", False),
        ("Ana Silva", "Mariana Silva", False),
        ("B. Silva", "Ana Silva", False),
        ("明 李", "明 王", False),
    ],
)
def test_names(one, other, agree):
    assert names_agree(one, other) == names_agree(other, one) == agree


@given(st.lists(st.text("abc", min_size=2, max_size=4), min_size=1, max_size=5), st.randoms())
def test_a_name_agrees_with_itself_in_any_order_and_run_together(parts, chance):
    assert names_agree(" ".join(parts), "".join(chance.sample(parts, len(parts))))


@pytest.mark.parametrize("title", ["No", "Nº", "Número"])
def test_a_renumbered_list_leaves_everyone_their_own_marks(title):
    def week(name, people):
        rows = "".join(f"{n},00{i},P {i},{i}@x.org\n" for n, i in enumerate(people, 1))
        files = (file(f"{i}.ipynb", f"00{i}", work=f"{name}-{i}") for i in people)
        return lesson(name, f"{title},Student ID,Name,Email\n{rows}", *files)

    assert term(week("one", [71, 72, 73]), week("two", [72, 73])) == (
        {"0071": ["one-71"], "0072": ["one-72", "two-72"], "0073": ["one-73", "two-73"]},
        [],
    )


def test_renumbered_roll_numbers_join_nobody():
    first = lesson("one", "id,name\n1,Ana Lima\n2,Bo Young\n", file("a", "1"), file("b", "2"))
    second = lesson("two", "id,name\n1,Bo Young\n", file("b", "1", work="bo"))
    work, alike = term(first, second)
    assert sorted(map(len, work.values())) == [1, 1, 1] and len(alike) == 2


def test_an_address_joins_lessons_and_a_name_only_asks():
    first = lesson("one", worksheet((1, "Ana", "a@x.org"), (2, "Bo", "b@x.org")))
    second = lesson("two", worksheet((7, "Ana", "A@x.org"), (8, "Bo", "new@x.org")))
    assert term(first, second) == (
        {"a@x.org": [], "b@x.org": [], "new@x.org": []},
        [("b@x.org", "new@x.org")],
    )


def test_a_new_address_is_a_question_that_join_settles_and_can_reopen():
    lessons = [
        lesson(
            name, worksheet((n, "Ana Silva", email)), file(moodle("Ana Silva", n), "71", work=name)
        )
        for name, n, email in [("one", 1, "old@x.org"), ("two", 7, "new@x.org")]
    ]
    asked = ({"Ana Silva_1": ["one"], "Ana Silva_7": ["two"]}, [("Ana Silva_1", "Ana Silva_7")])
    assert term(*lessons) == asked
    for same, settled in [(True, {"Ana Silva_1": ["one", "two"]}), (False, asked[0])]:
        join_people(
            "Ana Silva_1", "new@x.org", same, find_classes(lessons, []).values(), joins := []
        )
        assert term(*lessons, joins=joins) == (settled, [])
        undo_join("NEW@x.org", "Ana Silva_1", joins)
        assert term(*lessons, joins=joins) == asked
    with pytest.raises(UserError, match="Nobody is called Bo"):
        join_people("Ana Silva_1", "Bo", True, find_classes(lessons, []).values(), [])


def test_a_student_number_on_both_sheets_outweighs_a_new_address():
    sheets = (f"id,name,email\n0071,Ana Silva,{email}\n" for email in ("old@x.org", "new@x.org"))
    assert term(*map(lesson, ["one", "two"], sheets)) == ({"0071": []}, [])


def test_without_sheets_a_name_and_a_typed_id_join_and_neither_does_alone():
    first = lesson(
        "one", None, *(file(moodle(n, i), f"7{i}", work=n) for i, n in enumerate(["Ana", "Bo"]))
    )
    second = lesson(
        "two",
        None,
        file(moodle("Ana", 8), "70", work="Ana"),
        file(moodle("Bo", 9), "70", work="Bo"),
    )
    assert term(first, second) == (
        {"Ana_0": ["Ana", "Ana"], "Bo_1": ["Bo"], "Bo_9": ["Bo"]},
        [("Bo_1", "Bo_9")],
    )


def test_an_address_that_two_students_share_joins_neither():
    first = lesson("one", "id,name,email\n71,Ana,home@x.org\n72,Bo,home@x.org\n")
    work, _ = term(first, lesson("two", "id,name,email\n72,Bo,home@x.org\n"))
    assert list(work) == ["71", "72"]


def test_somebody_marked_blind_may_be_anybody():
    named = lesson("one", worksheet((1, "Ana", "a@x.org")), file(moodle("Ana", 1)))
    assert term(named, lesson("two", None, file(moodle("Participant", 9))))[1] == [
        ("Ana_1", "Participant_9")
    ]


def test_a_key_is_that_of_the_first_work_and_no_two_people_share_one():
    lessons = [
        lesson(
            "one", worksheet((1, "Ana", "a@x.org"), (2, "Bo", "b@x.org")), file(moodle("Bo", 2))
        ),
        lesson(
            "two",
            worksheet((7, "Ana", "a@x.org"), (2, "Bo", "c@x.org")),
            file(moodle("Ana", 7)),
            file(moodle("Bo", 2)),
        ),
    ]
    one, two = ([s.key for s in own.students] for own in find_classes(lessons, []).values())
    assert one == ["Ana_7", "Bo_2"] and two[0] == "Ana_7" and two[1] != "Bo_2"
