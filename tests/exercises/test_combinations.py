"""Mistakes that come together: how they are built, and that no false name is given."""

import pytest

from rocedu.checking.patterns import ANYTHING
from rocteach.exercises.mistake import Mistake
from rocteach.exercises.steps import Steps, unchanged
from tests.exercises.bank import names
from tests.exercises.composing import composed

DOUBLED = Mistake("doubled", "?")(lambda x: 2 * x)
PLUS_ONE = Mistake("plus one", "?")(lambda result, x: result + 1)


def results(steps):
    return {tuple(sorted(m.name for m in made)): got for made, (got,) in steps.run([(5,)])}


def test_steps_give_each_mistake_alone_and_with_the_others():
    steps = Steps([lambda x: x, DOUBLED], [unchanged, PLUS_ONE])
    assert results(steps) == {
        ("doubled",): (10,),
        ("plus one",): (6,),
        ("doubled", "plus one"): (11,),
    }


def test_a_mistake_can_be_kept_apart_from_the_others():
    alone = Mistake("doubled", "?", only_with=())(lambda x: 2 * x)
    steps = Steps([lambda x: x, alone], [unchanged, PLUS_ONE])
    assert set(results(steps)) == {("doubled",), ("plus one",)}


def test_after_a_division_by_zero_anything_may_follow():
    steps = Steps([Mistake("zero", "?")(lambda x: x / 0)], [unchanged])
    assert results(steps) == {("zero",): (ANYTHING,)}


@pytest.mark.parametrize(
    "seeds", [range(20), pytest.param(range(20, 400), marks=pytest.mark.slow)], ids=["few", "many"]
)
def test_answers_put_together_at_random_get_true_names(seeds):
    tried = [(answer, answer.failure()) for answer in map(composed, seeds)]
    wrong = [(answer, names(failure)) for answer, failure in tried if failure]
    assert [(answer.source, named) for answer, named in wrong if not named <= answer.made] == []
    assert sum(bool(named) for _answer, named in wrong) > 0.9 * len(wrong)
    assert any(len(named) > 1 for _answer, named in wrong)
