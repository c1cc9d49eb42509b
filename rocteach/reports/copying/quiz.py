"""Quiz answers that are wrong for a student's own numbers, and fit a classmate's.

Each student's numbers are drawn at random, so any wrong answer is right for somebody. What counts
is how much likelier all of the wrong answers are, if copied from one classmate, than by chance.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rocedu.quiz.typed import Value, read
from rocteach import questions
from rocteach.grading.quiz import marked_quiz
from rocteach.questions.key import Key, shown
from rocteach.questions.marking import solved
from rocteach.reports.copying.hand_ins import PUBLISHED, ComparedWork

SHARES_COPIED = np.array([[0.5], [0.9]])  # Of the wrong answers: about half, or nearly all.
LEAST_ODDS = 300
ODDS_FOR_EACH_PAIR = 0.2  # More pairs of students give chance more tries.
LEAST_ANSWERS = 3


@dataclass(frozen=True)
class Row:
    question: int  # Its number in the notebook.
    typed: str
    right: str
    right_for_other: str
    typed_by_other: str
    fits: bool


@dataclass(frozen=True)
class OthersNumbers:
    label: str
    other: str
    rows: list[Row]  # One for each wrong answer.


@dataclass(frozen=True)
class _Answer:
    typed: str
    value: Value | None
    key: Key


def others_numbers(works: Sequence[ComparedWork]) -> list[OthersNumbers]:
    quizzes = {work.label: answers for work in works if (answers := _answers(work))}
    labels = [*quizzes, PUBLISHED]
    example = questions.EXAMPLE_ID, questions.EXAMPLE_VALUE
    everyone = [*quizzes.values(), _read(questions.mark([], *example), *example)]
    fitting = [_Fitting(answers) for answers in zip(*everyone, strict=True)]
    enough = max(ODDS_FOR_EACH_PAIR * math.comb(len(everyone), 2), LEAST_ODDS)
    found = []
    for label, answers in quizzes.items():
        wrong = {
            number: fitting[number][answer.value]
            for number, answer in enumerate(answers)
            if answer.value is not None and not answer.key.accepts(answer.value)
        }
        odds = np.ones((len(SHARES_COPIED), len(everyone)))
        for fits in wrong.values():
            odds *= 1 - SHARES_COPIED + SHARES_COPIED * fits * len(fits) / max(fits.sum(), 1)
        odds[:, labels.index(label)] = 0
        best = int(odds.mean(axis=0).argmax())
        rows = [_row(n, answers[n], everyone[best][n], fits[best]) for n, fits in wrong.items()]
        right_for_other = sum(everyone[best][n].key.accepts(answers[n].value) for n in wrong)
        if odds[:, best].mean() >= enough and right_for_other >= LEAST_ANSWERS:
            found.append(OthersNumbers(label, labels[best], rows))
    return found


class _Fitting(dict[Value, np.ndarray]):
    """For one question: whose numbers give a value, rightly or by a mistake that they made."""

    def __init__(self, answers: Sequence[_Answer]) -> None:
        self.size, self.by_key, self.mistaken = len(answers), defaultdict(list), defaultdict(list)
        for index, answer in enumerate(answers):
            self.by_key[Key(answer.key.right, (), (), answer.key.tolerance)].append(index)
            if answer.key.mistake(answer.value):
                self.mistaken[answer.value].append(index)

    def __missing__(self, value: Value) -> np.ndarray:
        right = [index for key, held in self.by_key.items() if key.accepts(value) for index in held]
        self[value] = np.zeros(self.size, bool)
        self[value][right + self.mistaken[value]] = True
        return self[value]


def _answers(work: ComparedWork) -> list[_Answer]:
    """None without an id, since there were then no numbers."""
    return _read(*marked_quiz(work.master, work.submission)) if work.submission.ids else []


def _read(marked: dict[str, questions.Answer], student_id: str, value: str) -> list[_Answer]:
    answers = []
    for question, answer in marked.items():
        variant, key = solved(question, questions.plain_id(student_id), value)
        answers.append(_Answer(answer.typed, read(answer.typed, variant).value, key))
    return answers


def _row(number: int, own: _Answer, other: _Answer, fits: bool) -> Row:
    right, theirs = shown(own.key.right), shown(other.key.right)
    return Row(number + 1, own.typed, right, theirs, other.typed, bool(fits))
