"""The report in a kernel, and its page in a browser."""

import shutil

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

import rocedu
from rocedu import i18n

pytestmark = pytest.mark.slow


def test_a_result_is_shown_once_by_the_cell_that_makes_it_and_again_by_a_later_one():
    call = "rocedu.report(*rocedu.load_patients())"
    sources = [f"import rocedu\n{call}", f"r = {call}\nr", "r", f"{call}.auc"]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    NotebookClient(notebook, timeout=600).execute()
    kinds = [[min(output.data) for output in cell.outputs] for cell in notebook.cells]
    once = ["image/png", "text/html"]
    assert kinds == [once, once, once, [*once, "text/plain"]]


def test_a_page_of_many_rows_is_small_and_nothing_is_cut_off_at_any_width(tmp_path):
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed.")
    rng = np.random.default_rng(0)
    risk = rng.beta(0.3, 12, 1_000_000)
    y, groups = rng.random(len(risk)) < risk, rng.choice(["north", "the far south"], len(risk))
    result = rocedu.report(y, risk, 1, 10, min_recall=0.8, groups=groups, show=False)
    overflows = (
        "[...document.querySelectorAll('html, div')].some(e => e.scrollWidth > e.clientWidth)"
    )
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium).new_page()
        for language in i18n.languages():
            path = tmp_path / f"{language}.html"
            with i18n.using(language):
                result.save(path)
            assert path.stat().st_size < 1_000_000
            page.goto(path.as_uri())
            for width in range(320, 1040, 20):
                page.set_viewport_size({"width": width, "height": 600})
                assert not page.evaluate(overflows), (language, width)
