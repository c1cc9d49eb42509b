"""Hand-ins that are more alike than chance explains. Nothing here changes a mark."""

from dataclasses import dataclass

from rocteach.grading.results import ClassResults
from rocteach.reports.copying.hand_ins import hand_ins
from rocteach.reports.copying.quiz import OthersNumbers, others_numbers
from rocteach.reports.copying.written import SimilarAnswers, similar_answers


@dataclass(frozen=True)
class Copying:
    compared: int  # How many hand-ins. A pair's counts once.
    quiz: list[OthersNumbers]
    written: list[SimilarAnswers]

    @property
    def count(self) -> int:
        return len(self.quiz) + len(self.written)


def find_copying(results: ClassResults) -> Copying:
    """The copied quiz answers and the similar written answers that the class report lists."""
    works = hand_ins(results)
    quiz = others_numbers(works) if results.master.is_quiz else []
    return Copying(len(works), quiz, similar_answers(works))
