"""The whole lab in the page: its numbers are the notebook's, and its download is marked."""

import json

import nbformat
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from rocteach.reports.marking import write_pages
from tests.classroom import outcomes
from tests.project.pythons import ROOT, colab_python, run
from tests.site.browsing import assert_sound, uncover
from tests.site.working import answer_next_dialog, check, download, exercise, solutions

pytestmark = pytest.mark.slow

IN_THE_NOTEBOOK = """
import contextlib, io, json, rocedu
from rocedu import lab
import matplotlib.pyplot as plt
plt.switch_backend("agg")
X_train, y_train, X_val, y_val, X_test, y_test = lab.split(*rocedu.load_mammography())
models, said = lab.three_models(X_train, y_train), {}
for name in models:
    for recall in (0.05, 0.5, 0.8, 0.95, 1):
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            decision = lab.choose(models, name, recall, X_val, y_val)
            lab.try_on_test_set(decision, X_test, y_test, True)
        plt.close("all")
        said[f'"{name}"' + chr(10) + str(recall)] = printed.getvalue()
print(json.dumps(said))
"""


def test_the_numbers_are_those_of_the_notebook_on_colabs_versions(site):
    page = BeautifulSoup((site.folder / "lab.html").read_bytes(), "html.parser")
    address = page.select_one(".form")["data-address"]
    validation, test = json.loads((site.folder / address).read_bytes())
    assert len(validation) == 60 and len(test) == 120
    for setting, said in json.loads(run(colab_python(), "-c", IN_THE_NOTEBOOK, cwd=ROOT)).items():
        cards = validation[setting]["cards"] + test[f"{setting}\nTrue"]["cards"]
        assert "\n".join(card["text/plain"] for card in cards) == said.strip()


def choose_and_open(page):
    """Choose kNN at a recall of 0.9, and give what the validation set and the test set say."""
    choice, opening = page.locator(".form").all()
    expect(choice.locator(".outputs")).to_contain_text("RF")
    choice.locator("select").select_option(label="kNN")
    choice.get_by_role("slider").press("ArrowRight")
    choice.get_by_role("slider").press("ArrowRight")
    expect(choice.locator(".value")).to_have_text("0.9")
    expect(choice.locator(".outputs")).to_contain_text("kNN")
    answer_next_dialog(page, yes=False)
    opening.get_by_role("button").click()
    assert not opening.locator(".card").count()
    asked = answer_next_dialog(page)
    opening.get_by_role("button").click()
    expect(opening.locator(".card")).to_contain_text("kNN")
    assert "wanted_recall = 0.9" in asked[0]
    return [box.locator(".card p").nth(1).inner_text().split("\n")[0] for box in (choice, opening)]


def test_the_test_set_opens_once(visit):
    page = visit("pt/lab.html", width=390)
    choose_and_open(page)
    assert_sound(page, ".form")
    page.locator(".languages a").click()
    expect(page.locator(".form .card").last).to_contain_text("On the test set")
    uncover(page)
    expect(page.locator(".form .card").last).to_contain_text("kNN")
    expect(page.locator(".form :is(select, input, button):disabled")).to_have_count(3)


def test_a_pair_finishes_the_lab_and_the_marker_sees_their_choices(visit, tmp_path, classroom):
    page = visit("lab.html")
    for field, student in zip(page.locator(".identity input").all(), ["ana", "bia"], strict=True):
        field.fill(student)
    first, answers = exercise(page, "positive_scores"), solutions("lab")
    header = "def positive_scores(model, X):\n    return "
    for wrong, mistake in [
        ("model.predict(X)", "predict for scores"),
        ("model.predict_proba(X)[:, 0]", "column 0"),
        ("model.decision_function(X)", "decision_function only"),
    ]:
        assert f"Likely mistake: {mistake}" in check(first, header + wrong)
    trying = "\nprint((positive_scores(logistic, X_val)[y_val == 1] >= 0.5).sum(), 'found')"
    said = check(first, answers["positive_scores"] + trying)
    assert said.startswith("20 found") and "positive_scores: right." in said
    assert "cannot run sklearn" in check(first, "LogisticRegression()")
    for name, code in answers.items():
        exercise(page, name).locator("textarea").fill(code)
    page.locator(".written textarea").fill("We chose kNN.")
    page.locator(".download").click()
    expect(page.locator(".hand-in .result")).to_contain_text("not yet made your choices final")

    numbers = choose_and_open(page)
    path = download(page, tmp_path)
    nbformat.validate(nbformat.read(path, 4))
    expect(page.locator(".current-page .progress")).to_have_text("✓ finished")
    marks = classroom.grade("lab", classroom.hand_in({"lab.ipynb": path.read_bytes()}))
    assert outcomes(marks) == {"ana": "graded 8", "bia": "graded 8"}
    marking = write_pages(classroom.results)[0].read_text(encoding="utf-8")
    for text in ("choice_of_model", "open_test_set", *numbers):
        assert text in marking
