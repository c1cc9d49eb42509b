"""Whom the class report lists as alike, and whom it leaves alone. Every hand-in is made up."""

import random
from dataclasses import replace

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.made_up_class import (
    OWN_WORDS,
    VALUE,
    Work,
    honest_class,
    master_of,
    quiz_of,
    results_of,
    reworded,
)
from rocteach import questions
from rocteach.questions.key import shown
from rocteach.questions.marking import solved
from rocteach.reports.copying import find_copying
from rocteach.reports.copying.hand_ins import PUBLISHED, groups
from rocteach.reports.copying.written import highlighted
from rocteach.reports.quoting import question
from rocteach.samples import hand_in
from tests.classroom import outcomes
from tests.reports.pages import scrolls_sideways, text_of


def among_others(*works, assignment="stage1"):
    """What is found in a small class, whose other students hand in the lesson's own solutions."""
    others = [Work((f"other{number}",)) for number in range(6)]
    return find_copying(results_of(assignment, [*works, *others]))


def labels(similar):
    return [group.labels for group in similar]


def key_for(student_id, value=VALUE):
    rights = {name: solved(name, student_id, value)[1].right for name in questions.QUESTIONS}
    return {name: shown(right).strip("()") for name, right in rights.items()}


def test_answers_for_a_classmates_numbers_are_listed_under_the_one_who_took_them():
    works = [Work((who,), answers=key_for(who)) for who in ("ana", "chen", "emil", "fatima")]
    works.append(Work(("ben",), answers=key_for("ana")))
    [found] = find_copying(results_of("quiz", works)).quiz
    assert (found.label, found.other) == ("ben", "ana")
    assert len(found.rows) >= 8
    assert all(row.fits and row.typed == row.typed_by_other for row in found.rows)
    assert all(row.right != row.right_for_other for row in found.rows)


def test_answers_from_the_published_quiz_are_listed_and_a_quiz_without_an_id_is_passed_over():
    published = key_for(questions.plain_id(questions.EXAMPLE_ID), questions.EXAMPLE_VALUE)
    works = [Work((who,), answers=key_for(who)) for who in ("ana", "chen", "emil")]
    works += [Work(("ben",), answers=published), Work(("",), answers=key_for("ana"))]
    found = find_copying(results_of("quiz", works)).quiz
    assert [(each.label, each.other) for each in found] == [("ben", PUBLISHED)]


def test_one_answer_that_fits_a_classmate_is_chance():
    works = [Work((who,), answers=key_for(who)) for who in ("ana", "chen")]
    taken = dict([min(key_for("ana").items() - key_for("ben").items())])
    works.append(Work(("ben",), answers=key_for("ben") | taken))
    assert find_copying(results_of("quiz", works)).count == 0


def test_a_reworded_or_padded_answer_is_listed_with_what_it_shares():
    text = OWN_WORDS[0]
    found = among_others(
        Work(("ana",), written=text),
        Work(("ben",), written=reworded(text, 0.15, random.Random(0)).upper()),
        Work(("chen",), written=f"{OWN_WORDS[1]} {text}"),
        Work(("emil",), written=OWN_WORDS[2]),
    )
    assert labels(found.written) == [["ana", "ben", "chen"]]
    chen = "".join(text for text, shared in found.written[0].texts[2] if shared)
    assert "smoke alarm with no battery" in chen and "phone call" not in chen


def test_an_answer_that_most_of_the_class_passed_around_is_one_entry():
    ring = [Work((f"s{n}",), written=f"Point {n}. {OWN_WORDS[0]}") for n in range(12)]
    [found] = among_others(*ring).written
    assert (len(found.labels), len(found.texts)) == (12, 6)


@pytest.mark.parametrize(
    "text",
    ["", "I do not know.", "TPR is 0.75 and FPR is 0.003, so keep the model.", "the question"],
)
def test_short_answers_and_quotations_of_the_question_are_not_listed(text):
    text = question(master_of("stage1"), "written_answer") if text == "the question" else text
    assert among_others(Work(("ana",), written=text), Work(("ben",), written=text)).count == 0


def test_the_published_written_answer_is_listed():
    master = master_of("stage1")
    lines = master.notebook.cells[master.written["written_answer"]].source.splitlines()
    text = "\n".join(line for line in lines[1:] if "SOLUTION" not in line)
    assert labels(among_others(Work(("ana",), written=text)).written) == [["ana", PUBLISHED]]


def test_partners_are_not_listed_even_if_each_sent_a_notebook():
    text = OWN_WORDS[0]
    pair = [
        Work(("ana", "ben"), written=text),
        Work(("Ben ", "ana"), written=f"{text} One more thought."),
    ]
    assert among_others(*pair, assignment="lab").count == 0
    found = among_others(pair[0], replace(pair[1], ids=("chen", "emil")), assignment="lab")
    assert labels(found.written) == [["ana + ben", "chen + emil"]]


@pytest.mark.slow
@pytest.mark.parametrize("assignment", ["stage1", "quiz"])
def test_an_honest_class_of_200_lists_nobody(assignment):
    found = find_copying(results_of(assignment, honest_class(assignment, 200, seed=0)))
    listed = {label for each in found.written for label in each.labels}
    assert found.compared == 200 and not listed and not found.quiz


@pytest.mark.slow
@pytest.mark.usefixtures("run_once")
def test_the_report_shows_the_evidence_as_text_and_changes_no_mark(classroom, visit):
    markup = "<img src=x onerror=alert(1)>"
    copied = hand_in("stage1", written=f"{OWN_WORDS[0]} {markup}")
    files = {"ana/x.ipynb": copied, "chen/x.ipynb": hand_in("stage1", written=OWN_WORDS[1])}
    alone = outcomes(classroom.grade("stage1", classroom.hand_in(files)))
    path = classroom.output("stage1-report.html")
    assert "None stands out among the 2" in text_of(path.read_bytes(), "#copying")

    marks = outcomes(classroom.grade("stage1", classroom.hand_in({"ben/x.ipynb": copied})))
    assert marks == alone | {"ben": alone["ana"]} and marks["ben"].startswith("graded")
    section = BeautifulSoup(path.read_bytes(), "html.parser").select_one("#copying")
    assert [" ".join(s.text.split()) for s in section.select("summary")] == ["ana and ben"]
    assert section.text.count(markup) == 2 and not section.select("img")
    for width, beside in [(1280, True), (390, False)]:
        page = visit(path, width)
        for summary in page.locator("#copying summary").all():
            summary.click()
        one, other = (page.locator("#copying figure").nth(n).bounding_box() for n in (0, 1))
        assert (one["y"] == other["y"]) == beside and not scrolls_sideways(page)


@pytest.mark.slow
def test_a_copied_quiz_is_in_the_report(classroom):
    typed = {who: key_for(who) for who in ("ana", "chen", "emil")} | {"ben": key_for("ana")}
    files = {f"{w}/x.ipynb": quiz_of("quiz", Work((w,), answers=a)) for w, a in typed.items()}
    classroom.grade("quiz", classroom.hand_in(files))
    said = text_of(classroom.output("quiz-report.html").read_bytes(), "#copying summary")
    assert said.startswith("ben:") and said.endswith("fit the numbers of ana")


@given(st.text(max_size=30), st.lists(st.tuples(st.integers(0, 30), st.integers(1, 9))))
def test_highlighting_loses_no_text_and_marks_just_the_spans(text, places):
    pieces = highlighted(text, [(start, start + length) for start, length in places])
    assert "".join(piece for piece, _ in pieces) == text
    assert [shared for piece, shared in pieces for _ in piece] == [
        any(0 <= at - start < length for start, length in places) for at in range(len(text))
    ]


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9))))
def test_every_pair_ends_in_one_group(pairs):
    found = groups(pairs, lambda one, other: one != other)
    assert sorted(sum(found, [])) == sorted({n for a, b in pairs if a != b for n in (a, b)})
    assert all(any({a, b} <= {*group} for group in found) for a, b in pairs if a != b)
