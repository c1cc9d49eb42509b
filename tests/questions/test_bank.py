"""Every variant can be solved by hand, has one right answer, and is as hard as the others."""

import io
import re
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import chain, combinations
from math import ceil, floor

import numpy as np
import pytest
from bs4 import BeautifulSoup
from PIL import Image
from sklearn import metrics

from rocedu import i18n, quiz
from rocedu.quiz import pictures, typed
from rocedu.quiz.dice import Dice
from rocteach.building import catalogues
from rocteach.material import ROOT
from rocteach.questions.bank import BANK, bank_questions
from rocteach.questions.key import paragraphs, shown
from rocteach.questions.paper import accepted
from tests.questions import reader

ONE_OF_FOUR_FLAWS = ("short_report", "leaking_step")
every_question = pytest.mark.parametrize("name", BANK)
many_seeds = pytest.mark.parametrize("seeds", [25, pytest.param(1000, marks=pytest.mark.slow)])


@cache
def drawn(name, seeds, language="en"):
    with i18n.using(language):
        variants = [BANK[name].draw(Dice(str(seed), name)) for seed in range(seeds)]
        return [(variant, BANK[name].solve(variant)) for variant in variants]


def texts(variant):
    described = [variant.picture.description] if variant.picture else []
    return [
        variant.story,
        variant.ask,
        *chain(*variant.table),
        *described,
        *variant.options.values(),
    ]


def as_written(value, variant):
    """What a student who reaches `value` may type: rounded up or down, or to more places."""
    if variant.options:
        return [value]
    scale = 10**variant.places
    rounded = [floor(value * scale) / scale, ceil(value * scale) / scale] if variant.places else []
    return [*map(str, rounded), shown(value), str(value)]


def test_the_notebook_asks_the_questions_of_the_first_five_stages_in_order():
    assert bank_questions([f"stage{n}" for n in range(1, 6)]) == [*quiz.QUESTIONS]
    stages = [BANK[name].lesson for name in quiz.QUESTIONS]
    assert stages == sorted(stages) and set(stages) == {f"stage{n}" for n in range(1, 6)}


@every_question
@many_seeds
def test_a_second_way_finds_the_same_answer_and_no_other(name, seeds):
    for variant, key in drawn(name, seeds):
        right = key.right if variant.options else pytest.approx(float(key.right), abs=1e-4)
        assert getattr(reader, name)(variant) == [right], variant


@every_question
@many_seeds
def test_the_right_answer_can_be_typed_however_it_is_rounded(name, seeds):
    for variant, key in drawn(name, seeds):
        for text in as_written(key.right, variant):
            assert key.accepts(typed.read(text, variant).value), (text, variant)


@every_question
@many_seeds
def test_no_mistake_earns_the_mark_however_it_is_rounded(name, seeds):
    for variant, key in drawn(name, seeds):
        for mistake in key.mistakes:
            for text in as_written(mistake.value, variant):
                reading = typed.read(text, variant)
                assert not any(map(key.accepts, [reading.value, *reading.guesses])), (text, variant)


@every_question
@many_seeds
def test_each_mistake_gets_its_own_name(name, seeds):
    for variant, key in drawn(name, seeds):
        assert key.mistake(key.right) is None
        for mistake in key.mistakes:
            rounded = variant.places and not variant.options
            given = round(mistake.value, variant.places) if rounded else mistake.value
            assert key.mistake(given) is mistake, variant


@every_question
@many_seeds
def test_variants_have_the_same_size_and_the_same_traps(name, seeds):
    def size(variant, key):
        described = variant.picture.description if variant.picture else ""
        return (
            len(reader.figures(" ".join([variant.story, *chain(*variant.table), described]))),
            (variant.ask, variant.form, len(variant.options), key.tolerance),
            len(key.mistakes) if name in ONE_OF_FOUR_FLAWS else tuple(m.name for m in key.mistakes),
        )

    assert len({size(*pair) for pair in drawn(name, seeds)}) == 1


@every_question
@many_seeds
def test_paper_and_a_calculator_are_enough(name, seeds):
    for variant, key in drawn(name, seeds):
        given = re.findall(r"\d[\d.]*", " ".join(texts(variant)))
        assert max(len(number.replace(".", "").strip("0")) for number in given) <= 4
        assert sum(len(reader.figures(" ".join(row))) for row in variant.table) <= 10
        if variant.picture:
            on_grid = np.array(reader.points(variant.picture.description)) * pictures.GRID
            assert np.allclose(on_grid, on_grid.round())
        if not variant.options:
            assert float(shown(key.right)) in reader.figures(key.working[-1])
            assert variant.places or key.right.denominator == 1


@every_question
def test_no_one_answer_fits_many_variants(name):
    keys = [key for _, key in drawn(name, 300)]
    tried = Counter(key.right for key in keys)
    if not isinstance(keys[0].right, str):
        tried.update(Fraction(n, 100) for n in range(101))
    assert max(sum(key.accepts(guess) for key in keys) for guess in tried) <= 0.33 * len(keys)


@many_seeds
@pytest.mark.parametrize("name", ["ten_patients", "auc_by_pairs", "cost_of_a_threshold"])
def test_one_sick_and_one_healthy_patient_tie(name, seeds):
    for variant, key in drawn(name, seeds):
        y, score = reader.patients(variant)
        (tie,) = (s for s, n in Counter(score).items() if n > 1)
        assert sorted(y[score == tie]) == [0, 1]
        if name == "auc_by_pairs":
            assert 0.55 < key.right < 0.9
        else:
            assert tie == reader.figures(variant.story)[0]


@many_seeds
def test_the_mistakes_about_ap_give_what_scikit_learn_gives(seeds):
    for variant, key in drawn("ap_of_a_ranking", seeds):
        y, score = reader.patients(variant)
        precision, recall, _ = metrics.precision_recall_curve(y, score)
        values = {mistake.name: float(mistake.value) for mistake in key.mistakes}
        assert values["the trapezoid for AP"] == pytest.approx(metrics.auc(recall, precision))
        assert values["the mean over all thresholds"] == pytest.approx(precision[:-1].mean())
        assert values["AUC for AP"] == pytest.approx(metrics.roc_auc_score(y, score))


@many_seeds
def test_of_the_crossing_curves_the_lower_auc_suits_the_job(seeds):
    for variant, key in drawn("crossing_curves", seeds):
        (low, fpr, tpr), (high, *_) = models = sorted(reader.models(variant), key=lambda m: m[0])
        for legend, *curve in models:
            assert legend == pytest.approx(metrics.auc(*curve), abs=0.00501)
        _, healthy, percent = reader.figures(variant.story)
        assert low < high
        assert fpr[tpr == percent / 100] * healthy == pytest.approx([key.right])


@many_seeds
def test_the_six_curves_can_be_told_apart_by_eye(seeds):
    def heights(text):
        """Measured across the diagonal, so that an upright stretch has one."""
        x, y = np.array(reader.points(text)).T
        return np.interp(np.linspace(0, 2, 41), x + y, y - x)

    for variant, _ in drawn("two_histograms", seeds):
        curves = map(heights, re.split(r"\([a-f]\)", variant.picture.description)[1:])
        assert min(abs(a - b).max() for a, b in combinations(curves, 2)) >= 0.15


@pytest.mark.parametrize("name", ["under_a_budget", "crossing_curves"])
def test_a_picture_has_marks_where_its_description_says_and_nowhere_else(name):
    ax = pictures._figure(pictures.CURVES_WIDTH, 410).add_axes(pictures.CURVES_BOX)
    pictures._square(ax)
    above_diagonal = [(x, y) for x in range(1, 20) for y in range(x + 1, 21)]
    for variant, _ in drawn(name, 25)[:4]:
        pixels = np.array(Image.open(io.BytesIO(variant.picture.png())).convert("L"))[::-1]
        inked = set()
        for place in above_diagonal:
            x, y = ax.transData.transform(np.divide(place, 20)).round().astype(int)
            if (pixels[y - 4 : y + 4, x - 4 : x + 4] < 130).all():
                inked.add(place)
        told = {(round(20 * x), round(20 * y)) for x, y in reader.points(texts(variant)[-1])}
        assert inked == told - {(0, 0), (20, 20)}


@every_question
@many_seeds
def test_the_working_adds_up_as_it_is_shown(name, seeds):
    for _, key in drawn(name, seeds):
        text = " ".join(key.working).replace("−", "-").replace("×", "*")
        for left, right in re.findall(
            r"([\d(][\d.()+*/ -]*) = (\d+(?:\.\d+)?)(?![\d ]*[-+*/])", text
        ):
            if re.search(r"[\d)] [-+*/] ", left) and left.count("(") == left.count(")"):
                assert abs(eval(left) - float(right)) < 0.000501, text


@many_seeds
def test_the_gain_in_net_benefit_is_the_difference_of_the_two_shown(seeds):
    for _, key in drawn("worth_using", seeds):
        model, everybody = map(Fraction, re.findall(r"= (\d\.\d+)", key.working[-1]))
        assert model - everybody == Fraction(shown(key.right)), key.working


@every_question
def test_in_portuguese_only_code_has_a_decimal_point(name):
    variant, key = drawn(name, 25, "pt_BR")[0]
    with i18n.using("pt_BR"):
        html = variant.html() + paragraphs([*key.working, *(m.text for m in key.mistakes)])
        html += shown(key.right) + accepted(variant, key)
    page = BeautifulSoup(re.sub("<code.*?</code>", "", html), "html.parser")
    assert not re.search(r"\d\.\d", page.get_text(" ") + "".join(i["alt"] for i in page("img")))


@every_question
@pytest.mark.parametrize("language", catalogues.languages(ROOT))
def test_a_translation_asks_the_same_and_has_the_same_key(name, language):
    def said(variant, key):
        return [*texts(variant), *key.working, *(mistake.why for mistake in key.mistakes)]

    for english, other in zip(drawn(name, 25), drawn(name, 25, language), strict=True):
        assert other[1].right == english[1].right
        assert [m.value for m in other[1].mistakes] == [m.value for m in english[1].mistakes]
        for a, b in zip(said(*english), said(*other), strict=True):
            assert sorted(reader.figures(a)) == sorted(reader.figures(b)), b
            assert a != b or len(re.findall("[a-z]+", a)) < 2, b
