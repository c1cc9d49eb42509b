"""The figures in the prose, held against what the lesson's code computes."""

import re

import matplotlib.pyplot as plt
import pytest

import rocedu
from rocedu import i18n
from rocteach.building.lesson import CLAIM, lesson_names, read_lesson
from rocteach.building.texts import rewrite
from rocteach.material import ROOT
from tests.lessons import facts

NUMBER = r"(?<![\w.])\d+(?:,\d{3})*(?:\.\d+)?%?"
QUOTED = re.compile(f"({NUMBER})?{CLAIM.pattern}", re.DOTALL)
LESSONS = lesson_names(ROOT)


def value(figure):
    """The number, and half of its last digit's place."""
    number = figure.rstrip("%").replace(",", "")
    places = len(number.partition(".")[2])
    scale = 100 if figure.endswith("%") else 1
    return float(number) / scale, 0.5 * 10**-places / scale


def agrees(figure, computed):
    quoted, tolerance = value(figure)
    return abs(quoted - computed) <= tolerance + 1e-12


def test_agreement_goes_by_the_quoted_digits():
    assert agrees("0.86", 0.8649) and agrees("97.7%", 0.97675) and agrees("11,183", 11183)
    assert not (agrees("0.86", 0.866) or agrees("0.860", 0.8649) or agrees("75%", 75))


@pytest.mark.parametrize("lesson", LESSONS)
def test_quoted_figures_are_what_the_code_computes(lesson, monkeypatch):
    monkeypatch.setattr(plt, "show", lambda: plt.close("all"))
    monkeypatch.setattr(i18n, "_notebook_language", "en")
    cells, variables = read_lesson(ROOT, lesson), {}
    for cell in cells:
        if cell.kind == "code" and not cell.source.startswith("rocedu.simulators."):
            exec(rewrite(cell, str), variables)
    claims = [found.groups() for cell in cells for found in QUOTED.finditer(cell.source)]
    computed = [eval(expression, {**facts.NAMES, **variables}) for _, expression in claims]
    wrong = [
        f"{figure} is quoted, but {expression} gives {result}"
        for (figure, expression), result in zip(claims, computed, strict=True)
        if figure is None or not agrees(figure, float(result))
    ]
    assert len(claims) > 10
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize("lesson", LESSONS)
def test_no_result_is_quoted_without_a_claim(lesson):
    """A decimal or percentage is claimed somewhere in its lesson, or is given by the lesson.

    Given are the numbers in its code, the twenty patients' scores, and the situation and the
    options of a question.
    """
    cells = read_lesson(ROOT, lesson)
    known = {round(score, 9) for score in rocedu.load_patients()[1]} | {0, 1}
    prose = []
    for cell, following in zip(cells, [*cells[1:], cells[0]], strict=True):
        figures = [found[1] for found in QUOTED.finditer(cell.source)]
        if cell.kind == "code" or following.role == "written":
            figures += re.findall(NUMBER, cell.text)
        elif cell.role == "predict":
            figures += re.findall(NUMBER, re.sub(r"\n +>.*", "", cell.text))
        known |= {round(value(figure)[0], 9) for figure in figures}
        prose += re.findall(NUMBER, cell.text)
    results = {figure for figure in prose if "." in figure or "%" in figure}
    assert sorted(figure for figure in results if round(value(figure)[0], 9) not in known) == []
