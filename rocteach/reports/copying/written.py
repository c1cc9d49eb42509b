"""Written answers that are nearly the same, going by the runs of three words that they share.

A class that answers one question has stock phrases. So two answers must share much, and what they
share must be hard to predict from what the others wrote.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from rocteach.course.master import Master
from rocteach.reports.copying.hand_ins import (
    PUBLISHED,
    ComparedWork,
    are_partners,
    groups,
    masters_of,
)

RUN = 3
LEAST_RUNS = 12
LEAST_SHARE = 0.35  # Of the shorter answer. Changing one word in four leaves about this much.
COPY_SHARE = 0.7  # Of both answers. Such near copies are no guide to what others would write.
CHANCE_OF_NEW_WORD = 0.1  # After two words that nobody else wrote.
CHANCE_OF_CHANGE = 0.1  # That a copy departs from its source at any one word.
LEAST_ODDS = 1e9
LONGEST = 20_000  # Characters of one answer that are compared.
MOST_SHOWN = 6  # Of a larger group, the rest are only named.

_WORD = re.compile(r"\w+(?:[.,]\d+)*")

Run = tuple[str, ...]  # Words in a row.
Span = tuple[int, int]
Highlighted = list[tuple[str, bool]]  # A text in pieces, and whether each piece is shared.


@dataclass(frozen=True)
class SimilarAnswers:
    grade_id: str
    labels: list[str]
    texts: list[Highlighted]  # Those of the first few labels.


def similar_answers(works: Sequence[ComparedWork]) -> list[SimilarAnswers]:
    """Each group of answers to one question that are nearly the same."""
    questions = dict.fromkeys(name for master in masters_of(works) for name in master.written)
    return [group for name in questions for group in _compare(name, works)]


def _compare(grade_id: str, works: Sequence[ComparedWork]) -> Iterator[SimilarAnswers]:
    masters = [master for master in masters_of(works) if grade_id in master.written]
    answers = [(work.label, work.submission.written.get(grade_id, "")) for work in works]
    answers += [(PUBLISHED, _solution(master, grade_id)) for master in masters]
    # Anyone may quote the question, or the lesson.
    given = {run for m in masters for cell in m.released.cells for run, _ in _runs(cell.source)}
    writing = _Writing([{run for run, _ in _runs(text)} - given for _, text in answers])

    def alike(one: int, other: int) -> bool:
        if one >= len(works) or (other < len(works) and are_partners(works[one], works[other])):
            return False
        return writing.log_odds(one, other) >= math.log(LEAST_ODDS)

    for group in groups(writing.pairs, alike):
        held = Counter(run for member in group for run in writing.answers[member])
        texts = [
            highlighted(text, (span for run, span in _runs(text) if held[run] > 1))
            for _, text in (answers[member] for member in group[:MOST_SHOWN])
        ]
        yield SimilarAnswers(grade_id, [answers[member][0] for member in group], texts)


def _runs(text: str) -> Iterator[tuple[Run, Span]]:
    """Every three words in a row, and where they stand."""
    words = list(_WORD.finditer(text, 0, LONGEST))
    folded = tuple(word[0].casefold() for word in words)
    for first, last in enumerate(words[RUN - 1 :]):
        yield folded[first : first + RUN], (words[first].start(), last.end())


def highlighted(text: str, spans: Iterable[Span]) -> Highlighted:
    """`text` in pieces, of which those within any of `spans` are shared."""
    edges = [0]
    for start, end in sorted(spans):
        if len(edges) > 1 and start <= edges[-1]:
            edges[-1] = max(edges[-1], end)
        else:
            edges += [start, end]
    pieces = (text[start:end] for start, end in zip(edges, [*edges[1:], LONGEST], strict=True))
    return [(piece, index % 2 == 1) for index, piece in enumerate(pieces) if piece]


def _solution(master: Master, grade_id: str) -> str:
    source = master.notebook.cells[master.written[grade_id]].source
    return source.partition("BEGIN SOLUTION")[2].partition("END SOLUTION")[0].strip(" \n#=")


class _Writing:
    """What the class wrote. A set of answers is an integer, with one bit for each."""

    def __init__(self, answers: Sequence[set[Run]]) -> None:
        self.answers = answers
        self.having: dict[Run, int] = defaultdict(int)  # By a run, or by its first two words.
        holders = defaultdict(list)
        for index, answer in enumerate(answers):
            for run in answer:
                holders[run].append(index)
                self.having[run] |= 1 << index
                self.having[run[:-1]] |= 1 << index
        shared = {run: np.array(held) for run, held in holders.items() if len(held) > 1}
        # A stock phrase weighs less. What a few share weighs as much as what one alone wrote.
        weight = {
            run: math.log(1 + len(answers) / max(len(held), 4)) for run, held in holders.items()
        }
        totals = np.array([math.fsum(weight[run] for run in answer) for answer in answers])
        self.pairs: list[tuple[int, int]] = []  # Those that share enough to be looked at.
        self.copies: list[int] = []  # For each answer, its near copies.
        for index, answer in enumerate(answers):
            counts, weights = np.zeros((2, len(answers)))
            for run in answer & shared.keys():
                counts[shared[run]] += 1
                weights[shared[run]] += weight[run]
            enough = counts >= LEAST_RUNS
            near = enough & (weights >= LEAST_SHARE * np.minimum(totals, totals[index]))
            copies = enough & (weights >= COPY_SHARE * np.maximum(totals, totals[index]))
            self.pairs += [(index, i) for i in np.flatnonzero(near).tolist() if i > index]
            self.copies.append(sum(1 << i for i in np.flatnonzero(copies).tolist()))

    def log_odds(self, one: int, other: int) -> float:
        """How much better one answer predicts the other's next word than the class does."""
        rest = ~(self.copies[one] | self.copies[other] | 1 << one | 1 << other)
        terms = []
        for run in min(self.answers[one], self.answers[other], key=len):
            if run in self.answers[one] and run in self.answers[other]:
                same, begun = ((self.having[key] & rest).bit_count() for key in (run, run[:-1]))
                terms.append(math.log((begun + 1) / (same + CHANCE_OF_NEW_WORD)))
            elif self.having[run[:-1]] >> one & self.having[run[:-1]] >> other & 1:
                terms.append(math.log(CHANCE_OF_CHANGE))
        return math.fsum(terms)
