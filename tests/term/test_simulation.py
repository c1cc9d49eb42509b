"""Whole terms, played against the truth."""

from unittest import mock

import pytest

from rocteach.grading import formgrader, manual
from rocteach.handins import history, joining
from tests.term.simulation import play
from tests.term.venues import VENUES

ONE_OF_EACH = len(VENUES)


@pytest.mark.parametrize(
    "seeds", [range(1), pytest.param(range(1, 3 * ONE_OF_EACH), marks=pytest.mark.slow)], ids=str
)
def test_every_output_is_true_or_held_and_settling_reaches_the_truth(seeds):
    for seed, term, fault in play(seeds):
        assert fault is None, "\n".join([f"Seed {seed}:", *term.log])
        assert term.rows


@pytest.mark.slow
def test_so_it_is_with_the_desk_beside_the_commands():
    for seed, term, fault in play(range(100, 100 + ONE_OF_EACH), desk=True):
        assert fault is None, "\n".join([f"Seed {seed}:", *term.log])


@pytest.mark.slow
def test_a_tidy_class_has_no_review_and_no_question():
    for seed, term, fault in play(range(ONE_OF_EACH), tidy=True):
        assert (fault, term.reviewed, term.questions) == (None, set(), 0), [seed, *term.log]


def every_decision(lesson, files, grade_id):
    found = (grades.get(grade_id) for grades in lesson.manual_grades.values())
    return sorted(filter(None, found), key=lambda grade: grade.time)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("owner", "name", "broken", "seed"),
    [
        (history, "_order", lambda files: max((file.last_run for file in files), default=0), 4),
        (manual, "decisions", every_decision, 28),
        (formgrader, "_is_overtaken", lambda *arguments: False, 14),
        (joining, "look_alikes", lambda *arguments: [], 9),
    ],
    ids=["last download wins", "decisions go by text", "old gradebook wins", "no questions"],
)
def test_the_terms_notice_a_broken_rule(owner, name, broken, seed):
    """`seed` is the first term that does. Should the terms change, a later one will."""
    with mock.patch.object(owner, name, broken):
        assert any(fault for _, _, fault in play(range(seed, seed + 10 * ONE_OF_EACH)))
