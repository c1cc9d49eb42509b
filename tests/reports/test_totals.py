import csv
import io
from functools import cache
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.console import Console

from rocteach.commands.term import totals
from rocteach.course.grades import Grade
from rocteach.course.notes import note
from rocteach.course.people import Person
from rocteach.course.students import Student
from rocteach.errors import UserError
from rocteach.grading.results import ClassResults, Result, Status
from rocteach.handins.roster import Roster
from rocteach.reports.terminal import tell_totals
from rocteach.reports.totals import add_up, weights_of, write_totals
from rocteach.samples import hand_in
from tests.classroom import MOODLE, moodle


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return SimpleNamespace(root=tmp_path_factory.mktemp("totals"), masters={})


@cache
def person(label):
    return Person([label.title()], places={"the sheet"}, label=label)


def added(course, lessons, weights, missing_as_zero=False, settings=None):
    by_name = {results.master.lesson: results for results in lessons}
    counted = weights_of(course, list(by_name), settings or {}, weights)
    return add_up(by_name, Roster(), counted, missing_as_zero)


def lesson(name, out_of, **scores):
    """A score may also be a status, or None for an answer that is still to be marked."""
    master, results = SimpleNamespace(lesson=name, points={"a": out_of}, in_teams=False), []
    for label, score in scores.items():
        student = Student(label, label.title(), person=person(label))
        status = score if isinstance(score, Status) else Status.GRADED
        grades = {} if score is status else {"a": Grade("a", out_of, score)}
        results.append(Result(student, master, status, grades=grades))
    return ClassResults(None, master, results, [])


def lines(course, totals):
    return write_totals(course, totals).read_text(encoding="utf-8-sig").splitlines()


def test_the_total_is_the_weighted_mean_of_the_shares(course):
    lessons = [lesson("stage1", 24, ana=12, ben=0), lesson("lab", 10, ana=10, ben=1)]
    assert lines(course, added(course, lessons, {"lab": 3})) == [
        "student,name,stage1,lab,total,reason",
        "ana,Ana,12,10,87.5,",
        "ben,Ben,0,1,7.5,",
    ]


@settings(max_examples=30)
@given(st.lists(st.tuples(st.integers(0, 20), st.floats(0.1, 9)), min_size=1, max_size=5))
def test_the_total_does_not_depend_on_a_lessons_points_or_the_weights_unit(course, marks):
    def total(scale):
        lessons = [lesson(f"l{n}", 20 * scale, ana=s * scale) for n, (s, _) in enumerate(marks)]
        weights = {f"l{n}": weight * scale for n, (_, weight) in enumerate(marks)}
        return added(course, lessons, weights).rows[0].total

    assert total(1) == pytest.approx(total(7), abs=0.011)
    assert 5 * min(marks)[0] <= total(1) <= 5 * max(marks)[0]


def test_only_a_missing_lesson_can_be_counted_as_zero(course):
    states = {"ana": Status.MISSING, "ben": None, "cy": Status.REVIEW, "di": Status.UNREADABLE}
    lessons = [lesson("one", 4, **dict.fromkeys([*states, "ed"], 4)), lesson("two", 4, **states)]
    unsettled = ["ben,Ben,4,0,,two: pending", "cy,Cy,4,,,two: review", "di,Di,4,,,two: unreadable"]
    written = added(course, lessons, {})
    assert lines(course, written)[1:] == [
        "ana,Ana,4,,,two: missing",
        *unsettled,
        "ed,Ed,4,,,two: missing",
    ]
    written = added(course, lessons, {}, missing_as_zero=True)
    assert lines(course, written)[1:] == ["ana,Ana,4,0,50,", *unsettled, "ed,Ed,4,0,50,"]

    tell_totals(Console(file=(said := io.StringIO())), written, course.root)
    assert "counted as 0: ana (two), ed (two)." in said.getvalue()
    assert "People: 5. Totals left empty: 3." in said.getvalue()
    assert {row.total for row in added(course, lessons, {"two": 0}).rows} == {100}


def test_someone_who_may_be_a_lost_partner_gets_no_zero(course):
    lab = lesson("lab", 4, ana=4, ben=Status.MISSING, lost=Status.REVIEW)
    lab.results[2].doubts.append(note("partner_unknown"))
    lab.results[2].student.is_placeholder = True
    rows = added(course, [lesson("one", 4, ana=4, ben=4, cy=4), lab], {}, True).rows
    assert {row.student: row.total for row in rows} == {"ana": 100, "ben": None, "cy": None}
    assert all("may own the unsettled work of lost" in row.reason for row in rows[1:])


def test_the_better_sitting_counts_with_the_weights_of_the_settings(course):
    quiz = lesson("quiz", 10, ana=4, ben=8, cy=Status.MISSING, di=5, ed=6, fay=Status.MISSING)
    resit = lesson("resit", 10, ana=6, ben=2, cy=9, di=Status.REVIEW)
    stage = lesson("one", 4, ana=0, ben=0, cy=0, di=0, ed=0, fay=0)
    settings = {"quiz": 3, "one": 9, "not graded yet": 2}
    assert lines(course, added(course, [stage, quiz, resit], {"one": 1}, settings=settings)) == [
        "student,name,one,quiz,resit,total,reason",
        "ana,Ana,0,4,6,45,",
        "ben,Ben,0,8,2,60,",
        "cy,Cy,0,,9,67.5,",
        "di,Di,0,5,,,resit: review",
        "ed,Ed,0,6,,45,",
        "fay,Fay,0,,,,quiz: missing",
    ]


@pytest.mark.parametrize(
    ("weights", "cause"),
    [
        ({"lba": 1}, "Choose from: lab"),
        ({"lab": -1}, "0 or more"),
        ({"lab": float("nan")}, "0 or more"),
        ({"lab": 0}, "Every lesson has the weight 0"),
    ],
)
def test_a_wrong_weight_is_refused(course, weights, cause):
    with pytest.raises(UserError, match=cause):
        added(course, [lesson("lab", 4, ana=4)], weights)


@pytest.mark.slow
@pytest.mark.usefixtures("unrun")
def test_the_command_joins_lessons_and_reads_the_gradebook_as_it_is_now(classroom):
    for name, digit in (("stage1", "1"), ("stage2", "2")):
        files = {moodle("João Lima", f"{digit}02"): hand_in(name, ["0072"])}
        sheet = MOODLE.replace("Participant 1", f"Participant {digit}")
        classroom.grade(name, classroom.hand_in(files, name), sheet, late_penalty=50)
        [joao] = classroom.results.works
        classroom.mark_by_hand(joao.student.key, name, 4)
    with totals(classroom.root, ["stage2-pt=0,5"]).open(encoding="utf-8-sig") as stream:
        rows = [(row["name"], row["total"]) for row in csv.DictReader(stream)]
    assert sorted(rows) == [("Ana Silva", ""), ("Ana Silva", ""), ("João Lima", "50")]
