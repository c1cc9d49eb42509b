"""Every answer in the banks, through the visible check and the hidden test."""

import json
import re
import zlib
from pathlib import Path

import pytest

from rocedu.checking.general import GENERAL, SYNTAX_ERROR
from rocteach.exercises import EXERCISES
from tests.exercises.bank import ANSWERS, RIGHT, WRONG, names, verdict_for_any_seed

# The share of the points for each wrong answer, by its checksum, so that no change is by accident.
SHARES = json.loads((Path(__file__).parent / "shares.json").read_text())


def mostly_slow(answers, every):
    """The quick run takes one answer in `every`, and none that imports or is timed."""

    def is_quick(number, answer):
        heavy = "import " in answer.source or answer.exercise in ("auc_ranks", "positive_scores")
        return number % every == 0 and not heavy

    return [
        pytest.param(answer, id=answer.place, marks=() if is_quick(i, answer) else pytest.mark.slow)
        for i, answer in enumerate(answers)
    ]


def checksum(answer):
    return str(zlib.crc32(answer.source.encode()))


@pytest.mark.parametrize("answer", mostly_slow(RIGHT, 8))
def test_a_right_answer_passes_and_gets_full_marks(answer):
    assert answer.failure() is None
    assert verdict_for_any_seed(answer.exercise, answer.function(), seeds=2).share == 1


@pytest.mark.parametrize("answer", mostly_slow(WRONG, 10))
def test_a_wrong_answer_is_named_and_earns_the_same_under_any_seed(answer):
    assert names(answer.failure()) == answer.named
    verdict = verdict_for_any_seed(answer.exercise, answer.function(), seeds=8)
    assert set(verdict.mistakes) == answer.named
    assert verdict.share < 1
    assert SHARES.get(checksum(answer)) in (None, verdict.share)
    assert all(name in verdict.feedback() for name in verdict.mistakes)
    assert not re.search(r"\[[-\d]|\d\.\d{4}", verdict.feedback())


def test_the_stored_shares_belong_to_answers_in_the_banks():
    assert set(SHARES) <= {checksum(answer) for answer in WRONG} and len(SHARES) > 700


@pytest.mark.parametrize("name", EXERCISES)
def test_each_exercise_has_right_answers_in_several_styles(name):
    assert sum(answer.exercise == name for answer in RIGHT) >= 3


def test_every_named_mistake_is_in_the_bank():
    mistakes = [*GENERAL, *(m for e in EXERCISES.values() for m in [*e.named_mistakes(), *e.slips])]
    # A syntax error leaves no function to try. It is tested in a notebook's shell.
    known = {mistake.name for mistake in mistakes} - {SYNTAX_ERROR.name}
    assert known == set().union(*(answer.named for answer in ANSWERS))
