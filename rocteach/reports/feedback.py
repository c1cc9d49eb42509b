"""A student's feedback, in their language: one file that needs nothing else to be read."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from babel.numbers import format_decimal
from markupsafe import Markup

from rocedu import i18n
from rocedu.i18n import _, ngettext
from rocteach import questions
from rocteach.course.grades import Grade, Tick
from rocteach.course.students import Student
from rocteach.exercises.verdict import ASPECTS
from rocteach.grading.quiz import marked_quiz
from rocteach.grading.results import Result
from rocteach.reports import markup, quoting
from rocteach.reports.answers import written_answer
from rocteach.reports.figures import figures
from rocteach.reports.pages import render

_marked_quiz = lru_cache(maxsize=1)(marked_quiz)  # Once for all of a page's questions.


@dataclass(frozen=True)
class Section:
    """What the feedback says about one graded cell."""

    grade: Grade
    title: str
    mark: str
    lost: bool
    reasons: list[str]  # Plain text, in which backticks mark code.
    code: str = ""
    ticks: list[tuple[Tick, str]] = field(default_factory=list)  # Each with its mark.
    question: Markup = field(default_factory=Markup)
    answer: Markup = field(default_factory=Markup)
    mistake: Markup = field(default_factory=Markup)
    solution: Markup = field(default_factory=Markup)


def feedback_page(result: Result, blind: bool = False, team: Sequence[Student] = ()) -> bytes:
    """The feedback as an HTML page. It names the student, or the whole `team`, unless `blind`."""
    with i18n.using(result.master.language):
        return render("feedback.html", **_contents(result, blind, team))


def feedback_notebook(result: Result, blind: bool = False, team: Sequence[Student] = ()) -> bytes:
    """The same feedback as a notebook that has only text cells, so there is nothing to run."""
    with i18n.using(result.master.language):
        body = render("feedback_cells.html", **_contents(result, blind, team)).decode()
    # Within one line of HTML, Markdown reads nothing. A dollar would still start a formula.
    cells = [
        part.strip().replace("\n", "&#10;").replace("$", "<span>$</span>")
        for part in body.split("<!-- cell -->")
    ]
    notebook = {
        "nbformat": 4,
        "nbformat_minor": 4,
        "metadata": {},
        "cells": [{"cell_type": "markdown", "metadata": {}, "source": text} for text in cells],
    }
    return json.dumps(notebook, indent=1).encode()


def _contents(result: Result, blind: bool, team: Sequence[Student]) -> dict[str, Any]:
    master, names = result.master, (one.name or one.label for one in team or [result.student])
    return {
        "language": master.language.replace("_", "-"),
        "title": quoting.title(master),
        "student": "" if blind else " + ".join(names),
        "score": _("{score} of {most} points").format(
            score=_number(result.score or 0), most=_number(result.max_score)
        ),
        "remarks": _remarks(result),
        "sections": [_section(result, name) for name in master.points if name in result.grades],
        "figures": figures(master),
        "words": {
            "feedback": _("Feedback"),
            "code": _("Your code"),
            "answer": _("Your answer"),
            "ticks": _("What a full answer does"),
            "solution": _("Worked solution"),
            "comment": _("Your instructor's comment"),
            "figures": _("Figures from the lesson"),
            "scroll": _("Scroll sideways to see the whole figure."),
        },
    }


def _remarks(result: Result) -> list[str]:
    """What the student needs to know to make sense of the score."""
    remarks = []
    if result.penalty:
        late = _("You earned {earned}. Points taken off for late work: {points}.")
        remarks.append(late.format(earned=_number(result.earned), points=_number(result.penalty)))
    if result.pending:
        waiting = ngettext(
            "{count} written answer is not marked yet, so this score may still rise.",
            "{count} written answers are not marked yet, so this score may still rise.",
            result.pending,
        )
        remarks.append(waiting.format(count=result.pending))
    return remarks


def _section(result: Result, grade_id: str) -> Section:
    master, grade = result.master, result.grades[grade_id]
    if grade.score is None:
        mark, lost = _("not marked yet"), False
    else:
        mark = _out_of(grade.score, grade.max_score)
        lost = grade.score < grade.max_score or _practice_failed(grade)
    section = Section(grade, grade_id, mark, lost, _given_by_hand(grade))

    test = next((test for test in master.tests if test.grade_id == grade_id), None)
    if test and test.question:
        return _with_quiz_question(section, result, test.question)
    if test:
        return replace(
            section,
            title=", ".join(test.exercises)
            or _("Your instructor's test {name}").format(name=grade_id),
            reasons=section.reasons + (_why_lost(grade) if lost else []),
            code=grade.work,
        )
    section = replace(section, question=markup.markdown(quoting.question(master, grade_id)))
    if grade_id not in master.written:
        return section
    number = f" {[*master.written].index(grade_id) + 1}" if len(master.written) > 1 else ""
    return replace(
        section,
        title=_("Written answer") + number,
        reasons=section.reasons + ([] if grade.work else [_("No answer was found.")]),
        answer=written_answer(result, grade_id),
        ticks=[(t, _out_of(t.value * t.given, t.value)) for t in grade.ticks if t.value],
    )


def _with_quiz_question(section: Section, result: Result, name: str) -> Section:
    """The student's own question, with the mistake behind a wrong value and the working."""
    assert result.submission is not None
    answers, student_id, value = _marked_quiz(result.master, result.submission)
    told = questions.explain(answers[name], student_id, value)
    section = replace(section, title=f"{[*answers].index(name) + 1}. {told.title}")
    if not student_id:
        no_id = _("No student id was typed, so this question had no numbers.")
        return replace(section, reasons=[*section.reasons, no_id])
    overruled = section.grade.manual_score is not None and section.lost == bool(answers[name].share)
    return replace(
        section,
        question=Markup(told.question_html),
        reasons=section.reasons + ([] if overruled else [told.verdict]),
        mistake=Markup("" if overruled else told.mistake_html),
        solution=Markup(told.working_html),
    )


def _given_by_hand(grade: Grade) -> list[str]:
    lines = []
    if grade.manual_score is not None and grade.auto_score is not None:
        by_hand = _("Your instructor gave this mark by hand. The automatic mark was {points}.")
        lines.append(by_hand.format(points=_number(grade.auto_score)))
    elif grade.manual_score is not None:
        lines.append(_("Your instructor gave this mark by hand."))
    if grade.extra_credit:
        lines.append(
            _("Extra credit included: {points}.").format(points=_number(grade.extra_credit))
        )
    return lines


def _why_lost(grade: Grade) -> list[str]:
    """What the tests found. Nothing if they gave full marks, which the instructor then lowered."""
    if (grade.auto_score or 0) >= grade.max_score and not _practice_failed(grade):
        return []
    lines = list(grade.explanation)
    if grade.missed and grade.status not in ("not tried", "forbidden", "stopped"):
        aspects = "; ".join(_(ASPECTS[aspect]).lower() for aspect in grade.missed)
        lines.insert(0, _("Tests that it did not pass: {aspects}.").format(aspects=aspects))
    if grade.status == "not tried":
        return lines or [_("No answer was found.")]
    return lines


def _practice_failed(grade: Grade) -> bool:
    """Whether this is a wrong answer to an exercise that is worth no points."""
    return not grade.max_score and grade.status not in ("", "right")


def _out_of(score: float, most: float) -> str:
    return f"{_number(score)} / {_number(most)}"


def _number(value: float) -> str:
    return format_decimal(value, "0.##", locale=i18n.language())
