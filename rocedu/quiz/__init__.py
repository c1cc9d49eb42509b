"""The quiz notebook: each student's own questions, and a check of an answer's form.

Only the first half of each question is here. The answers are in `rocteach.questions`.
"""

from collections.abc import Callable, Iterable, Mapping
from html import escape

from rocedu import markup, style
from rocedu.formatting import decimal_marks
from rocedu.quiz import claims, decisions, patients, typed
from rocedu.quiz.answers import Answers
from rocedu.quiz.dice import Dice, plain_id
from rocedu.quiz.variant import Variant, inline
from rocedu.quiz.words import _

# In the notebook's order. A question's name and its draws never change once it is released.
QUESTIONS: dict[str, Callable[[Dice], Variant]] = {
    draw.__name__: draw
    for draw in (
        patients.ten_patients,
        patients.auc_by_pairs,
        claims.two_histograms,
        claims.rescaled_scores,
        claims.low_auc,
        patients.ap_of_a_ranking,
        decisions.new_prevalence,
        patients.cost_of_a_threshold,
        decisions.threshold_for_costs,
        decisions.under_a_budget,
        decisions.crossing_curves,
        claims.short_report,
        claims.two_models,
    )
}

_answers = Answers()


def variant(question: str, student_id: object, value: str) -> Variant:
    """This student's variant. Each question has its own dice, so a new one disturbs no other."""
    return QUESTIONS[question](Dice(value, plain_id(student_id), question))


def start() -> None:
    """From now on, IPython takes an answer as text, so that `0,05` or `75%` is no error."""
    from IPython import get_ipython

    transformers = get_ipython().input_transformers_cleanup
    if _quote_answers not in transformers:
        transformers.append(_quote_answers)


def _quote_answers(lines: list[str]) -> list[str]:
    quoted = []
    for line in lines:
        indent, name, text = typed.assignment(line.rstrip("\n")) or ("", "", "")
        if name in QUESTIONS:
            _answers.type(name, text)
        if name in QUESTIONS or name == "student_id":
            line = f"{indent}{name} = {text!r}\n"
        quoted.append(line)
    return quoted


def show(question: str, student_id: object, value: str) -> None:
    """Show the question with this student's numbers."""
    who = plain_id(student_id)
    if not who:
        _say(
            _("No student id yet."),
            _("Type it in the cell near the top, run that cell, then run this one again."),
        )
        return
    _answers.show(question, who, value)
    asked = variant(question, who, value)
    whose = _("These numbers are for the student id {id}.").format(id=who)
    card = markup.card(asked.html() + _footer(whose, who, value))
    _display(card, decimal_marks(f"{asked.story}\n{asked.ask}\n") + whose)


def _footer(text: str, who: str, value: str) -> str:
    # The grader reads these two attributes, to notice an id that was changed afterwards.
    return (
        f'<p data-quiz-id="{escape(who)}" data-quiz-value="{escape(value)}" '
        f'style="color:{style.MUTED};font-size:12px;margin:8px 0 0">{escape(text)}</p>'
    )


def check(question: str) -> None:
    """Say how the answer will be read. Nothing here knows whether it is right."""
    text, asked = _answers.check(question), _any_variant(question)
    value = typed.read(text, asked).value
    if not text:
        how = _('The cell above must have `{name} = "…"`. Run that cell, then this one.')
        _say(_("No answer yet."), how.format(name=question))
    elif value is None:
        _say(_("“{text}” cannot be read.").format(text=text), _advice(asked), style.SICK)
    elif earlier := _answers.earlier_id(question):
        whose = _("You typed this answer for the student id {id}.").format(id=earlier)
        footer = _footer(whose, earlier, _answers.shown[question][1])
        _say(_("This answer is for other numbers."), _answer_again(), style.SICK, footer)
    else:
        read = f"({value})" if isinstance(value, str) else decimal_marks(f"{float(value):.6g}")
        _say(
            _("Read as {value}.").format(value=read),
            _("Your feedback will say whether it is right."),
            style.HEALTHY,
        )


def summary(student_id: object, questions: Mapping[str, int] | None = None) -> None:
    """Say what is still to be done. A release passes its questions, each with its number."""
    if questions is None:
        questions = {name: number for number, name in enumerate(QUESTIONS, 1)}

    def listed(names: Iterable[str]) -> str:
        return ", ".join(str(questions[name]) for name in names)

    who = plain_id(student_id)
    shown = {name: _answers.shown[name][0] for name in questions if name in _answers.shown}
    if not who:
        problem = _("Your student id is missing, so there are no numbers to mark you by.")
    elif numbers := listed(name for name in shown if shown[name] != who):
        problem = _(
            "Your id has changed since these questions were shown, and so have their numbers: "
            "{numbers}. Run them again, and answer the new ones."
        ).format(numbers=numbers)
    elif numbers := listed(filter(_answers.earlier_id, questions)):
        problem = _("You answered these questions before you changed your id: {numbers}.")
        problem = f"{problem.format(numbers=numbers)} {_answer_again()}"
    elif numbers := listed(name for name in questions if not _is_answered(name)):
        problem = _("These questions have no answer that can be read: {numbers}.").format(
            numbers=numbers
        )
    else:
        done = _("Every answer can be read, and will be marked for the student id `{id}`.")
        _say(_("Ready to hand in."), done.format(id=who), style.HEALTHY)
        return
    _say(_("Not ready yet."), problem, style.SICK)


def _is_answered(question: str) -> bool:
    return typed.read(_answers.text(question), _any_variant(question)).value is not None


def _answer_again() -> str:
    return _(
        "A new id gives new numbers, so answer again. If your answer is still the same, remove it "
        "from between the quotes, run its cell, and type it again."
    )


def _any_variant(question: str) -> Variant:
    """All variants of a question want the same form of answer."""
    return variant(question, "", "")


def _advice(asked: Variant) -> str:
    if asked.options:
        return _("Type one letter, from a to {last}.").format(last=asked.letters[-1])
    if asked.places:
        return _(
            "Type one number between 0 and 1, such as `0.35`, `0,35`, `35%` or `7/20`. "
            "A formula is not worked out."
        )
    return _("Type one whole number, such as `35`, and nothing else. A formula is not worked out.")


def _say(lead: str, text: str, accent: str = style.RULE, footer: str = "") -> None:
    body = f'<p style="margin:6px 0"><b>{escape(lead)}</b> {inline(text)}</p>{footer}'
    _display(markup.card(body, accent), f"{lead} {text}")


def _display(html: str, text: str) -> None:
    from IPython.display import display

    display({"text/html": html, "text/plain": text}, raw=True)
