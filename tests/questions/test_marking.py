"""From the cells of a hand-in to its marks and their explanations."""

import nbformat
import pytest

from rocedu import i18n, quiz
from rocteach import questions
from rocteach.course.master import grade_id_of
from rocteach.errors import UserError
from rocteach.material import ROOT, notebook_path
from rocteach.questions import EXAMPLE_ID, EXAMPLE_VALUE
from rocteach.questions.key import shown
from rocteach.questions.marking import solved

FIELD = '  # @param {type:"string"}'


def low_auc(*sources, who="ana"):
    """For "ana" the AUC is 0.32, and the answer 0.68. The first cell is the question's own."""
    cells = [("" if n else "low_auc", source) for n, source in enumerate(sources)]
    return questions.mark(cells, who, "v")["low_auc"]


def score(notebook, who, value):
    cells = [(grade_id_of(c), c.source) for c in notebook.cells if c.cell_type == "code"]
    answers = questions.mark(cells, who, value)
    return sum(answer.share for answer in answers.values()) / len(answers)


@pytest.mark.parametrize(
    ("sources", "share", "ambiguous"),
    [
        ([f'low_auc = "0,68"{FIELD}'], 1, False),
        (["low_auc = 68%"], 1, False),
        (["1 - 0.32\nlow_auc = 0.68  # not 0.5"], 1, False),
        (["low_auc = 0.5\nlow_auc = 0.68"], 1, False),
        (["low_auc = 0.5  # or 0.68?"], 0, False),
        ([f'low_auc = ""{FIELD}', "low_auc = 0.68"], 1, False),
        ([f'low_auc = ""{FIELD}'], 0, False),
        (['low_auc = "no idea"'], 0, False),
        (['low_auc = "50"'], 0, False),
        # Each of these could be read another way, with another mark.
        (['low_auc = "68"'], 0, True),
        (['low_auc = "1 - 0.32"'], 0, True),
        (["low_auc = 0.68", "low_auc = 0.5"], 1, True),
        (["low_auc = 0.5", "low_auc = 0.68"], 0, True),
        (["0.68"], 0, True),
        (['answer = "0.68"'], 0, True),
        ([f'low_auc = 0.68\nlow_auc = ""{FIELD}'], 0, True),
        (['low_auc = ""  # @param {type:"0.68"}'], 0, True),
        ([f'low_auc = ""{FIELD} 0.68'], 0, True),
        (["low_auc = 1 - auc", "auc = 0.32"], 0, True),
    ],
)
def test_a_mark_is_sure_or_says_that_it_is_not(sources, share, ambiguous):
    answer = low_auc(*sources)
    assert (answer.share, answer.ambiguous) == (share, ambiguous)


def test_an_answer_is_never_run(tmp_path):
    answer = low_auc(f'low_auc = open(r"{tmp_path}/ran", "w") and 0.68')
    assert (answer.share, answer.well_formed, [*tmp_path.iterdir()]) == (0, False, [])


def test_without_an_id_nothing_is_right():
    right = shown(solved("low_auc", "", "v")[1].right)
    assert low_auc(f"low_auc = {right}", who=" ").share == 0
    assert not questions.is_right("low_auc", right, "", "v")


@pytest.mark.parametrize("name", quiz.QUESTIONS)
def test_a_wrong_value_is_explained_by_its_mistake(name):
    key = solved(name, "ana", "v")[1]
    for mistake in key.mistakes:
        answer = questions.mark([(name, f"{name} = {shown(mistake.value)}")], "Ana", "v")[name]
        assert (answer.share, answer.mistake) == (0, mistake.name)
    told = questions.explain(answer, "Ana", "v")
    assert shown(key.right) in told.verdict and mistake.name in told.mistake_html
    assert told.working_html.count("<p>") == len(key.working)


def test_the_explanation_is_translated_and_the_mark_is_not():
    with i18n.using("pt_BR"):
        answer = low_auc("low_auc = 0,5")
        told = questions.explain(answer, "ana", "v")
    assert answer.mistake == "the model thrown away" and "jogado fora" in told.mistake_html
    assert "1 − 0,32 = 0,68" in told.working_html and "Inverta" in told.working_html


@pytest.mark.parametrize("assignment", ["quiz", "quiz-pt"])
def test_the_public_solution_fits_only_its_own_id(assignment):
    solution = nbformat.read(notebook_path(ROOT, "solutions", assignment), 4)
    assert score(solution, EXAMPLE_ID, EXAMPLE_VALUE) == 1
    others = [score(solution, f"2026{n:04}", EXAMPLE_VALUE) for n in range(20)]
    courses = [score(solution, EXAMPLE_ID, f"course-{n}") for n in range(20)]
    print(f"other ids: {sum(others) / 20:.1%}, best {max(others):.0%}")
    assert sum(others) / 20 < 0.25 and sum(courses) / 20 < 0.25


@pytest.mark.slow
def test_a_classmates_answers_earn_little():
    def keys(n):
        return [solved(name, f"2026{n:04}", "v")[1] for name in quiz.QUESTIONS]

    earned = [
        sum(own.accepts(other.right) for own, other in zip(keys(n), keys(n + 1), strict=True))
        for n in range(1000)
    ]
    mean, halves = sum(earned) / 1000, sum(points > 6 for points in earned)
    print(f"{mean:.2f} of {len(quiz.QUESTIONS)} points; over half of them: {halves} in 1000")
    assert mean / len(quiz.QUESTIONS) < 0.2 and halves <= 5


def test_a_course_stamps_its_value_and_nothing_else():
    release = nbformat.read(notebook_path(ROOT, "release", "quiz"), 4)
    value = questions.new_value()
    stamped = questions.with_value(release, value)
    assert questions.value_of(cell.source for cell in stamped.cells) == value
    assert value != questions.new_value()
    changed = [a for a, b in zip(stamped.cells, release.cells, strict=True) if a != b]
    assert [grade_id_of(cell) for cell in changed] == ["quiz_value"]
    with pytest.raises(UserError, match="cannot be a quiz value"):
        questions.with_value(release, 'a"b')
