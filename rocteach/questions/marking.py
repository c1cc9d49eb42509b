"""Mark a quiz from the text of its cells, and explain the marks. Nothing is run."""

import html
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

from nbformat import NotebookNode

from rocedu import i18n, quiz
from rocedu.quiz import typed
from rocedu.quiz.dice import plain_id
from rocedu.quiz.variant import Variant
from rocteach.questions.bank import BANK
from rocteach.questions.key import Key, paragraphs, shown
from rocteach.questions.words import _

_SHOWN_FOR = re.compile(r'data-quiz-id="([^"]*)" data-quiz-value="([^"]*)"')
_OURS = re.compile(r'@param\s*(\{\s*"?type"?\s*:\s*("string"\s*\})?)?')


@dataclass(frozen=True)
class Answer:
    """One student's answer to one question. Nothing in it depends on the language."""

    question: str
    typed: str  # "" if nothing was
    well_formed: bool
    share: float  # of the question's points: 0 or 1
    mistake: str = ""  # the English name of the known mistake that gives this answer
    # Another reading could change the mark: `75` for 0.75, a formula, or two cells that disagree.
    ambiguous: bool = False
    others: tuple[str, ...] = ()  # what else the notebook gives for this question


@dataclass(frozen=True)
class Explanation:
    """What feedback says about an answer, in the language of the moment."""

    title: str
    question_html: str  # the text, the table, the options and the picture itself
    verdict: str  # plain text, which quotes what the student typed
    mistake_html: str  # the mistake's name and why it is one, or ""
    working_html: str


def mark(cells: Iterable[tuple[str, str]], student_id: str, value: str) -> dict[str, Answer]:
    """The answers by question, from each code cell's grade id ("" if it has none) and source.

    With no id there were no numbers to answer, so nothing is right.
    """
    read = [(grade_id, source, typed.assigned(source)) for grade_id, source in cells]
    variables = {name for _id, _source, found in read for name in found}
    answers = {}
    for name in quiz.QUESTIONS:
        # The question's own cell comes last, so that it counts before any copy of it.
        ordered = sorted(read, key=lambda cell: cell[0] == name)
        texts = [found[name] for _id, _source, found in ordered if found.get(name)]
        own = [source for id_, source, found in ordered if id_ == name or name in found]
        strays = [text for source in own for text in _strays(name, source)]
        answers[name] = answer = _answer(name, texts, strays, plain_id(student_id), value)
        # What a student's own variable held cannot be known without running the notebook.
        if not answer.well_formed and variables.intersection(re.findall(r"\w+", answer.typed)):
            answers[name] = replace(answer, ambiguous=bool(plain_id(student_id)))
    return answers


def is_right(question: str, text: str, student_id: str, value: str) -> bool:
    """Whether `text`, as typed, is the right answer for this student's numbers."""
    who = plain_id(student_id)
    variant, key = solved(question, who, value)
    return bool(who) and key.accepts(typed.read(text, variant).value)


def explain(answer: Answer, student_id: str, value: str) -> Explanation:
    variant = quiz.variant(answer.question, student_id, value)
    key = BANK[answer.question].solve(variant)
    if answer.share:
        verdict = _("You answered {typed}, which is right.")
    elif answer.well_formed:
        verdict = _("You answered {typed}. The right answer is {right}.")
    elif answer.typed:
        verdict = _(
            "You typed {typed}, which cannot be read as an answer. The right one is {right}."
        )
    else:
        verdict = _("You gave no answer. The right one is {right}.")
    letter = typed.read(answer.typed, variant).value if variant.options else None
    return Explanation(
        variant.title,
        variant.html(),
        verdict.format(typed=shown(letter) if letter else answer.typed, right=shown(key.right)),
        "".join(paragraphs([m.text]) for m in key.mistakes if m.name == answer.mistake),
        paragraphs(key.working),
    )


def id_of(sources: Iterable[str]) -> str:
    """The id that the notebook draws its numbers from, or "". Of several, the last is given."""
    ids = [typed.assigned(source).get("student_id") for source in sources]
    return next((found for found in reversed(ids) if found), "")


def shown_for(notebook: NotebookNode) -> set[tuple[str, str]]:
    """Each id, as `plain_id` spells it, and quiz value whose questions the saved outputs show."""
    pages = (
        "".join(output.get("data", {}).get("text/html", ""))
        for cell in notebook.cells
        for output in cell.get("outputs", [])
    )
    return {
        (html.unescape(who), html.unescape(value))
        for page in pages
        for who, value in _SHOWN_FOR.findall(page)
    }


def _strays(name: str, source: str) -> list[str]:
    """All that stands in an answer's cell, such as a value on its own line or in a comment."""
    lines = source.splitlines()[:50]
    parts = (part for line in lines for part in _OURS.sub("#", line[: typed.LONGEST]).split("#"))
    return [text for part in parts if (text := typed.assigned(part).get(name, part.strip()))]


def _answer(name: str, texts: list[str], strays: list[str], who: str, value: str) -> Answer:
    variant, key = solved(name, who, value)
    readings = {text: typed.read(text, variant) for text in [*strays, *texts]}
    formed = [text for text in texts if readings[text].value is not None]
    chosen = (formed or texts or [""])[-1]
    given = readings[chosen].value if chosen else None
    right = bool(who) and key.accepts(given)
    # Rough work beside a well-formed answer is no second answer.
    rivals = formed or [*texts, *strays]
    meanings = [v for text in rivals for v in readings[text].guesses or [readings[text].value]]
    # A rate where a count was asked for is not well formed, and is a known mistake all the same.
    meant = readings[chosen].guesses if chosen else ()
    mistake = key.mistake(meant[0] if len(meant) == 1 else given) if who else None
    return Answer(
        name,
        chosen,
        well_formed=bool(formed),
        share=float(right),
        mistake=mistake.name if mistake else "",
        ambiguous=bool(who) and any(key.accepts(meaning) != right for meaning in meanings),
        others=tuple(dict.fromkeys(text for text in rivals if text != chosen)),
    )


@lru_cache(maxsize=20_000)
def solved(question: str, who: str, value: str) -> tuple[Variant, Key]:
    """The variant and its key, in English. `who` is spelt as `plain_id` spells it."""
    with i18n.using(i18n.ENGLISH):
        variant = quiz.variant(question, who, value)
        return variant, BANK[question].solve(variant)
