"""What only a real front end can show: the sliders' names, and a narrow window."""

import pytest
from playwright.sync_api import expect

from tests.browser import jupyterlab


@pytest.mark.slow
def test_sliders_have_names_and_their_numbers_stay_beside_them(tmp_path):
    if not jupyterlab.find_chromium():
        pytest.skip("there is no Chromium on PATH, so no simulator was tried in JupyterLab")
    notebook = jupyterlab.notebook_of(["import rocedu\nrocedu.simulators.two_groups()"])
    with jupyterlab.running(tmp_path) as lab, lab.open(notebook) as page:
        jupyterlab.command(page, "notebook:run-all-cells")
        box = page.locator(".rocedu-simulator")
        for name in ("Threshold in B", "Prevalence in B"):
            expect(box.get_by_role("slider", name=name)).to_have_count(1)

        def table_is_above_the_curve():
            table, curve = (box.locator("text", has_text=one) for one in ("Miss rate", "ROC curve"))
            return table.bounding_box()["y"] < curve.bounding_box()["y"]

        assert not table_is_above_the_curve()
        box.evaluate("box => { box.style.maxWidth = '360px'; }")
        assert table_is_above_the_curve()
        rows = box.locator(".rocedu-numbers")
        assert rows.first.bounding_box()["y"] == rows.last.bounding_box()["y"]
