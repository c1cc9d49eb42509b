"""Every committed translation is complete, current, and says what the English says."""

import ast
import re
from collections import Counter
from functools import cache

import nbformat
import pytest

from rocedu import i18n
from rocedu.predictions import questions
from rocteach.building import catalogues
from rocteach.building.lesson import lesson_names
from rocteach.exercises import EXERCISES
from rocteach.material import ROOT, edition, notebook_path

pytestmark = pytest.mark.parametrize("language", catalogues.languages(ROOT))


def test_nothing_is_missing_or_older_than_its_english(language):
    assert catalogues.problems(ROOT, language) == []


def test_no_message_escapes_the_catalogue(language):
    """Babel does not look inside an f-string on Python 3.11."""
    known = cache(lambda part: catalogues.read(ROOT, language, part))
    marked = [
        (catalogues.part_of(path.relative_to(ROOT).as_posix()), node.args[0].value)
        for package in ("rocedu", "rocteach", "notebooks")
        for path in (ROOT / package).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call)
        and getattr(node.func, "id", None) in ("_", "N_", "ngettext")
        and isinstance(node.args[0], ast.Constant)
    ]
    assert marked and [text for part, text in marked if text not in known(part)] == []


def test_different_mistakes_keep_different_names(language):
    names = {mistake.name for exercise in EXERCISES.values() for mistake in exercise.mistakes}
    with i18n.using(language):
        assert len({i18n._(name) for name in names}) == len(names)


def test_figures_and_code_carry_over(language):
    def figures(text):
        """Their digits, however thousands and decimals are marked."""
        text = re.sub(r"(?<=\d)(\{,\}|[.,\u00a0\u202f])(?=\d)", "", text)
        return Counter(re.findall(r"\d\d+", text))

    for part in [*(f"{lesson}/lesson" for lesson in lesson_names(ROOT)), "common"]:
        usable = catalogues.usable(ROOT, language, part)
        assert usable
        for english, translated in usable.items():
            assert figures(translated) == figures(english), english
            assert set(re.findall("`.*?`", translated)) == set(re.findall("`.*?`", english))


def test_predictions_keep_their_letters(language):
    def letters(asked):
        return {key: (list(q["options"]), q["right"]) for key, q in asked.items()}

    assert letters(questions(language)) == letters(questions("en"))


@pytest.mark.parametrize("lesson", lesson_names(ROOT))
def test_editions_differ_only_in_text(language, lesson):
    english, other = (
        nbformat.read(notebook_path(ROOT, "source", name), 4).cells
        for name in (lesson, edition(lesson, language))
    )
    assert [(c.id, c.metadata) for c in other] == [(c.id, c.metadata) for c in english]
    prose = [(a, b) for a, b in zip(english, other, strict=True) if a.cell_type == "markdown"]
    assert all(a.source != b.source for a, b in prose)


def test_the_language_can_be_borrowed_for_a_while(language):
    with i18n.using(language.split("_")[0].upper()):
        assert i18n._("no skill") != "no skill"
    assert (i18n._("no skill"), i18n.whole(11183)) == ("no skill", "11,183")
