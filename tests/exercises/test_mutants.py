"""Change each reference solution in every small way. What still earns full marks must be right."""

import itertools
from random import Random

import pytest

from rocedu.checking.arguments import LARGE, rows_in
from rocedu.checking.observing import observe
from rocedu.checking.patterns import matches
from rocteach.building.lesson import lesson_names, read_lesson
from rocteach.exercises import EXERCISES
from rocteach.exercises.model import as_pattern
from rocteach.material import ROOT
from tests.exercises.bank import run, verdict_for_any_seed
from tests.exercises.mutating import mutants

SOLUTIONS = {
    cell.name: cell.source
    for lesson in lesson_names(ROOT)
    for cell in read_lesson(ROOT, lesson)
    if cell.role == "answer"
}
FURTHER = {
    "t": [-1.0, 0.0, 2.0, 3.0],
    "min_recall": [0.5, 1.0],
    "cost_fp": [1, 3],
    "cost_fn": [2],
    "group": [[0, 0, 0, 0]],
    "resamples": [[[0, 1, 2, 3], [3, 2, 1, 0]]],
}


def other_inputs(exercise):
    """Twenty other courses' small hidden cases, and every set of four patients on three scores."""
    for seed in range(100, 120):
        for cases in exercise.cases.hidden(Random(seed)).values():
            yield from (args for args in cases if rows_in(args) <= LARGE)
    if exercise.parameters[:2] == ["y", "score"]:
        yield from itertools.product(
            [list(y) for y in itertools.product([0, 1], repeat=4) if 0 < sum(y) < 4],
            map(list, itertools.product([-1.0, 0.0, 2.0], repeat=4)),
            *(FURTHER[name] for name in exercise.parameters[2:]),
        )


def test_every_exercise_is_in_a_lesson():
    assert set(SOLUTIONS) == set(EXERCISES)


@pytest.mark.slow
@pytest.mark.parametrize("name", SOLUTIONS)
def test_a_mutant_loses_points_unless_it_computes_the_same(name, record_property):
    exercise = EXERCISES[name]
    assert verdict_for_any_seed(name, run(SOLUTIONS[name])[name], seeds=8).share == 1
    changed = [(line, run(text)[name]) for text, line in mutants(SOLUTIONS[name]).items()]
    survivors = [
        (line, mutant)
        for line, mutant in changed
        if verdict_for_any_seed(name, mutant, seeds=4).share == 1
    ]
    record_property("mutants", len(changed))
    record_property("survivors", len(survivors))
    assert len(survivors) < len(changed)
    for args in other_inputs(exercise) if survivors else ():
        right = as_pattern(exercise.oracle(*args))
        for line, mutant in survivors:
            assert matches(right, observe(mutant, args)), (line, args)
