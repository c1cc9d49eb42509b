"""What the lessons teach where the obvious reading is wrong, computed here without their code."""

import re

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pytest
from scipy.stats import norm, poisson
from sklearn.calibration import calibration_curve
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict

import rocedu
from rocedu import plots
from rocteach.material import ROOT, assignments, notebook_path


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def prose(assignment):
    cells = nbformat.read(notebook_path(ROOT, "release", assignment), 4).cells
    return "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


def test_stage4s_costs_in_the_town_are_those_of_the_exact_distributions():
    def cost(odds_divided_by):
        t = 1 + np.log(odds_divided_by / 10) / 2  # Where exp(2 * score - 2) reaches those odds.
        return 100_000 * norm.sf(t) + 10 * 1_000 * norm.cdf(t - 2)

    said = re.search(r"the town about ([\d,]+)\..*costs about ([\d,]+)\.", prose("stage4"))
    as_in_clinic, corrected = (int(number.replace(",", "")) for number in said.groups())
    assert (as_in_clinic, corrected) == (round(cost(1), -3), round(cost(100), -3))
    assert cost(100) < 10 * 1_000 < cost(1) / 5
    assert cost(100) == min(cost(divisor) for divisor in (1, 10, 90, 100, 110, 1000))


def test_stage5s_first_bin_hides_more_positives_than_luck_explains():
    X, y = rocedu.load_mammography()
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    prob = cross_val_predict(LogisticRegression(), X, y, cv=folds, method="predict_proba")[:, 1]
    ax = plots.log_reliability(y, prob, edges=[0.001, 0.01, 0.1])
    assert "expects 0.9\nhas 9" in [text.get_text() for text in ax.texts]
    (mean_prob, low), _high = ax.collections[0].get_segments()[0]
    assert low > 4 * mean_prob
    assert poisson.sf(8, prob[prob < 0.001].sum()) < 1e-5
    assert "expects 0.9 positives, and there are 9" in prose("stage5")


def test_a_reliability_diagram_has_scikit_learns_points():
    prob = np.random.default_rng(0).beta(1, 4, 2000)
    y = np.random.default_rng(1).random(2000) < prob
    share, mean_prob = calibration_curve(y, prob, n_bins=10)
    assert np.allclose(plots.reliability(y, prob).lines[-1].get_data(), (mean_prob, share))


def test_a_bin_includes_its_lower_edge_as_in_the_exercise():
    curve = plots.reliability([0, 1, 0, 1], [0.25, 0.3, 0.9, 1.0]).lines[-1]
    assert np.allclose(curve.get_data(), ([0.25, 0.3, 0.95], [0, 1, 0.5]))


def test_a_reliability_diagram_refuses_scores_that_are_no_probabilities():
    with pytest.raises(ValueError, match="between 0 and 1"):
        plots.reliability([0, 1], [0.5, 1.2])


def test_stage5s_significant_difference_is_the_small_one():
    y = np.repeat([0, 1], 50_000)
    rng = np.random.default_rng(7)  # Not the lesson's draw: the point must not rest on a seed.
    first = rng.normal(1.2 * y)
    large = rocedu.compare_auc(y, first, rng.normal(first, 0.1))
    small = rocedu.compare_auc(*rocedu.load_two_models())
    exact = norm.cdf(1.2 / np.sqrt(2)) - norm.cdf(1.2 / np.sqrt(2 * 1.01))
    assert large.p_value < 0.001 and large.interval.low < exact < large.interval.high < 0.002
    assert small.p_value > 0.5 and small.difference > 30 * large.difference
    assert f"its difference of {exact:.3f} is too small to matter" in prose("stage5")


def test_stage6_calls_the_groups_what_its_report_does():
    cells = nbformat.read(notebook_path(ROOT, "solutions", "stage6"), 4).cells
    (cell,) = (cell for cell in cells if "rocedu.report(" in cell.source)
    y, score = rocedu.load_simulated()
    variables = {"sick": y, "score": 100 * score, "group": np.arange(600) % 3}
    exec(cell.source.partition("\n\n")[0], {"np": np, "rocedu": rocedu}, variables)
    assert list(variables["result"].groups) == ["A", "B", "C"]


@pytest.mark.parametrize(
    ("term", "lesson"),
    [
        ("AUROC", "stage2"),
        ("c-statistic", "stage2"),
        ("Gini", "stage2"),
        ("Mann-Whitney", "stage2"),
        ("AUPRC", "stage3"),
        ("negative predictive value", "stage3"),
        ("likelihood ratio", "stage3"),
        ("leakage", "stage4"),
        ("log loss", "stage5"),
    ],
)
def test_the_fields_own_term_is_in_a_lesson_the_glossary_and_the_summary(term, lesson):
    pages = [ROOT / "notebooks/site/glossary.md", ROOT / "docs/students/summary.md"]
    for text in [prose(lesson), *(page.read_text(encoding="utf-8") for page in pages)]:
        assert term.lower() in text.lower()


def test_the_glossary_and_the_summary_have_the_same_table_of_names():
    pages = [ROOT / "notebooks/site/glossary.md", ROOT / "docs/students/summary.md"]
    table = re.compile(r"^\| in this course .*\n(?:\|.*\n)+", re.MULTILINE)
    in_glossary, in_summary = (table.search(page.read_text(encoding="utf-8"))[0] for page in pages)
    assert in_glossary == in_summary


@pytest.mark.parametrize("assignment", assignments())
def test_a_written_question_names_whom_it_is_about(assignment):
    """The marking page shows the question without the lesson that leads up to it."""
    cells = nbformat.read(notebook_path(ROOT, "release", assignment), 4).cells
    for cell in cells:
        if cell.metadata.get("rocedu", {}).get("role") == "question":
            question = re.split(r"(?m)^#+ .*\n+", cell.source)[-1]
            assert question.split()[0] not in ("She", "He", "They", "It", "Ela", "Ele", "Eles")
