"""The bank: each question's two halves, put together."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

from rocedu import quiz
from rocedu.quiz.dice import Dice
from rocedu.quiz.typed import Value
from rocedu.quiz.variant import Variant
from rocteach.questions import claims, decisions, patients, project, stage6
from rocteach.questions.key import Key

QUIZ = "quiz"
RESIT = "resit"  # The quiz again, with another value.
SITTINGS = (QUIZ, RESIT)


@dataclass(frozen=True)
class Question:
    lesson: str  # that it asks about
    draw: Callable[[Dice], Variant]
    work: Callable[..., Key]  # takes the variant's numbers, by name

    def solve(self, variant: Variant) -> Key:
        """The variant's key, with each option under its letter."""
        key = self.work(**variant.numbers)
        letters: dict[Value, Value] = dict(zip(variant.options, variant.letters, strict=True))
        if not letters:
            return key
        mistakes = [replace(mistake, value=letters[mistake.value]) for mistake in key.mistakes]
        return replace(key, right=letters[key.right], mistakes=mistakes)


@dataclass(frozen=True)
class Pool:
    """The variants of one question that are exported together."""

    name: str
    variants: list[tuple[Variant, Key]]

    @property
    def title(self) -> str:
        return self.variants[0][0].title


_LESSONS: dict[Callable[..., Key], str] = {
    patients.ten_patients: "stage1",
    patients.auc_by_pairs: "stage2",
    claims.two_histograms: "stage2",
    claims.rescaled_scores: "stage2",
    claims.low_auc: "stage2",
    patients.ap_of_a_ranking: "stage3",
    decisions.new_prevalence: "stage3",
    patients.cost_of_a_threshold: "stage4",
    decisions.threshold_for_costs: "stage4",
    decisions.under_a_budget: "stage4",
    decisions.crossing_curves: "stage4",
    claims.short_report: "stage5",
    claims.two_models: "stage5",
}

# The notebook's questions, in its order, then those that are only exported.
BANK = {
    question.work.__name__: question
    for question in (
        *(Question(on, quiz.QUESTIONS[work.__name__], work) for work, on in _LESSONS.items()),
        Question("stage6", stage6.draw_hidden_class, stage6.hidden_class),
        Question("stage6", stage6.draw_two_groups, stage6.two_groups),
        Question("stage6", stage6.draw_equal_precision, stage6.equal_precision),
        Question("stage6", stage6.draw_worth_using, stage6.worth_using),
        Question("project", project.draw_leaking_step, project.leaking_step),
        Question("project", project.draw_corrected_probability, project.corrected_probability),
    )
}


def bank_questions(lessons: Collection[str]) -> list[str]:
    """The names of the bank's questions on these lessons, in order."""
    return [name for name, question in BANK.items() if question.lesson in lessons]


def notebook_questions(lessons: Collection[str]) -> list[str]:
    """Those of `bank_questions` that the quiz notebook can ask."""
    return [name for name in bank_questions(lessons) if name in quiz.QUESTIONS]
