"""The released notebooks as a student uses them: in JupyterLab, with keyboard and mouse."""

import io
import re

import nbformat
import numpy as np
import pytest
from PIL import Image, ImageColor
from playwright.sync_api import Locator, Page, expect
from sklearn.metrics import confusion_matrix

import rocedu
from rocedu import style
from rocteach import material
from tests.browser import jupyterlab

pytestmark = pytest.mark.slow

# Editions share their code, so one translated edition stands for the rest.
TRANSLATED = [name for name in material.assignments() if "-" in name]
ASSIGNMENTS = [name for name in material.assignments() if name not in [*TRANSLATED[1:], "quiz"]]

# Words as the browser really set them: any that leave their tile, or lie over other words.
CLASHES = """output => {
    const words = [...output.querySelectorAll("text:not([transform*='(-4'])")]
        .filter(text => text.textContent)
        .map(text => [text.textContent,
            text.getBoundingClientRect(), text.ownerSVGElement.getBoundingClientRect()]);
    const meet = (a, b) => a.left < b.right && b.left < a.right
        && a.top + 3 < b.bottom && b.top + 3 < a.bottom;
    return words.filter(([, box, frame], i) =>
        box.left < frame.left || box.right > frame.right
        || box.top < frame.top || box.bottom > frame.bottom
        || words.slice(0, i).some(([, other]) => meet(box, other))
    ).map(([text]) => text);
}"""


def released(assignment: str) -> nbformat.NotebookNode:
    return nbformat.read(material.notebook_path(material.ROOT, "release", assignment), 4)


def role(cell) -> str | None:
    return cell.metadata.get("rocedu", {}).get("role")


def run_cell(page: Page, index: int) -> Locator:
    page.evaluate("i => { jupyterapp.shell.currentWidget.content.activeCellIndex = i }", index)
    jupyterlab.command(page, "notebook:run-cell")
    return page.locator(".jp-Notebook .jp-Cell").nth(index)


def press(simulator: Locator, key: str) -> None:
    """Press a key, and wait until the sentence and the picture have both changed."""
    sentence = simulator.get_by_role("status")
    picture = simulator.locator("div:has(> div > svg)").last
    said, drawn = sentence.text_content(), picture.inner_html()
    simulator.page.keyboard.press(key)
    expect(sentence).not_to_have_text(said)
    assert picture.inner_html() != drawn


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_every_slider_of_a_release_follows_the_keyboard(lab, assignment):
    notebook = released(assignment)
    code = {i: cell for i, cell in enumerate(notebook.cells) if cell.cell_type == "code"}
    showing = [i for i, cell in code.items() if "rocedu.simulators." in cell.source]
    assert showing
    with lab.open(notebook) as page:
        # No exercise is answered: a student who is stuck still gets every simulator.
        for i, cell in code.items():
            if i <= showing[-1] and role(cell) in (None, "setup"):
                run_cell(page, i)
        expect(jupyterlab.simulators(page)).to_have_count(len(showing))
        for simulator in jupyterlab.simulators(page).all():
            assert simulator.get_by_role("status").bounding_box()["width"] <= 700
            expect(simulator.get_by_role("slider").first).to_be_visible()
            for handle in simulator.get_by_role("slider").all():
                handle.click()
                for key in ("ArrowRight", "ArrowLeft", "End", "Home", "ArrowRight", "ArrowRight"):
                    press(simulator, key)
                    assert simulator.evaluate(CLASHES) == []


def test_a_wrong_answer_gets_its_message(lab):
    notebook = released("stage1")
    where = {
        (role(cell), cell.metadata.get("rocedu", {}).get("name")): i
        for i, cell in enumerate(notebook.cells)
    }
    setup = next(i for (kind, _), i in where.items() if kind == "setup")
    answer, test = where["answer", "true_positive_rate"], where["test", "true_positive_rate"]
    with lab.open(notebook) as page:
        run_cell(page, setup)

        def answer_with(comparison: str) -> Locator:
            page.locator(".jp-Notebook .jp-Cell").nth(answer).locator(".cm-content").fill(
                f"def true_positive_rate(y, score, t): return (score[y == 1] {comparison} t).mean()"
            )
            run_cell(page, answer)
            return run_cell(page, test).locator(".jp-OutputArea")

        output = answer_with(">")
        expect(output).to_contain_text("not yet")
        expect(output).to_contain_text("> for >=")
        expect(output).not_to_contain_text("Traceback")
        expect(answer_with(">=")).not_to_contain_text("not yet")
        expect(output).to_contain_text("true_positive_rate")


def test_dragging_ends_on_the_right_numbers_and_leaves_a_twin_alone(lab):
    y, score = rocedu.load_simulated()
    with lab.open(
        jupyterlab.notebook_of(["import rocedu; rocedu.simulators.threshold()"] * 2)
    ) as page:
        jupyterlab.command(page, "notebook:run-all-cells")
        expect(jupyterlab.simulators(page)).to_have_count(2)
        first, twin = jupyterlab.simulators(page).all()
        first.get_by_role("slider").hover()
        handle = first.get_by_role("slider").bounding_box()
        page.mouse.down()
        page.mouse.move(handle["x"] - 100, handle["y"], steps=20)
        # The picture follows while the button is still down.
        expect(first.get_by_role("status")).not_to_contain_text("threshold 0.50")
        page.mouse.up()
        t = first.locator(".widget-readout").inner_text()
        _, fp, _, tp = confusion_matrix(y, score >= float(t)).ravel()
        expect(first.get_by_role("status")).to_contain_text(
            re.compile(f"{t} .* {tp} of .* {fp} of")
        )
        expect(twin.get_by_role("status")).to_contain_text("threshold 0.50")


@pytest.fixture(scope="class")
def staircase(lab):
    with lab.open(jupyterlab.notebook_of(["import rocedu; rocedu.simulators.staircase()"])) as page:
        jupyterlab.command(page, "notebook:run-all-cells")
        simulator = jupyterlab.simulators(page)
        expect(simulator.get_by_role("slider")).to_be_visible()
        yield simulator


class TestOneSimulator:
    """These share a page, since opening JupyterLab costs more than any of them."""

    def test_slider_and_button_are_reached_without_a_mouse(self, staircase):
        page = staircase.page
        page.locator(".jp-Notebook .jp-Cell").first.focus()
        for control, key in [("slider", "ArrowRight"), ("button", "Enter")]:
            for _ in range(20):
                page.keyboard.press("Tab")
                if staircase.get_by_role(control).evaluate("e => e == document.activeElement"):
                    break
            expect(staircase.get_by_role(control)).to_be_focused()
            press(staircase, key)
        expect(staircase.get_by_role("status")).to_contain_text("0.90 is sick")

    def test_the_picture_is_the_same_in_the_dark_theme(self, staircase):
        def share_of_paper() -> float:
            shot = Image.open(io.BytesIO(staircase.locator(".widget-gridbox").screenshot()))
            return np.mean(np.asarray(shot.convert("RGB")) == ImageColor.getrgb(style.PAPER))

        page, light = staircase.page, share_of_paper()
        jupyterlab.command(page, "apputils:change-theme", theme="JupyterLab Dark")
        expect(page.locator("body")).to_have_attribute("data-jp-theme-light", "false")
        expect(page.locator("#jupyterlab-splash")).to_have_count(0)
        assert share_of_paper() == pytest.approx(light, abs=0.04)
        ink = "rgb({}, {}, {})".format(*ImageColor.getrgb(style.INK))
        expect(staircase.get_by_role("status")).to_have_css("color", ink)

    @pytest.mark.parametrize("width", [683, 600])
    def test_a_narrow_window_leaves_a_track_to_drag_and_text_to_read(self, staircase, width):
        page = staircase.page
        page.set_viewport_size({"width": width, "height": 900})
        page.wait_for_function(
            "w => jupyterapp.shell.currentWidget.node.offsetWidth <= w", arg=width
        )
        page.evaluate(
            "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
        )
        assert staircase.locator(".noUi-base").bounding_box()["width"] >= 100
        heights = staircase.locator("text").evaluate_all(
            "texts => texts.filter(t => t.textContent).map(t => t.getBoundingClientRect().height)"
        )
        assert min(heights) >= 7


def test_a_new_student_gets_through_by_following_the_instructions(lab):
    notebook = released("stage4")
    written = next(i for i, cell in enumerate(notebook.cells) if role(cell) == "written")
    last = max(i for i, cell in enumerate(notebook.cells) if cell.cell_type == "code")
    with lab.open(notebook) as page:
        cells = page.locator(".jp-Notebook .jp-Cell")
        cells.nth(1).locator("li").first.click()
        page.keyboard.press("Shift+Enter")
        page.keyboard.press("Shift+Enter")
        expect(cells.nth(2)).to_contain_text("Ready.")
        expect(cells.nth(2).locator(".cm-content")).to_be_hidden()
        page.keyboard.press("Shift+Enter")
        expect(cells.nth(3)).to_contain_text("No id yet.")

        cells.nth(written).locator(".jp-RenderedMarkdown p").last.click()
        page.keyboard.press("Enter")
        expect(cells.nth(written).locator(".cm-content")).to_be_focused()
        page.keyboard.type("0.05, by the formula. ")
        page.keyboard.press("Shift+Enter")
        expect(cells.nth(written).locator(".jp-RenderedMarkdown")).to_contain_text("0.05, by the")

        # The command's promise is rejected at the first unsolved exercise, though the run goes on.
        page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
        expect(cells.nth(last).locator(".jp-OutputArea img")).to_be_visible()


def test_a_simulator_without_its_kernel_is_a_still_picture_that_says_so(lab):
    with lab.open(jupyterlab.notebook_of(["import rocedu; rocedu.simulators.costs()"])) as page:
        advice = page.get_by_text("To move the sliders, run the cells above")
        jupyterlab.command(page, "notebook:run-all-cells")
        expect(page.get_by_role("slider")).to_be_visible()
        expect(advice).to_have_count(1)
        expect(advice).to_be_hidden()

        jupyterlab.command(page, "docmanager:save")
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        expect(advice).to_be_visible()
        expect(page.get_by_role("slider")).to_be_hidden()

        page.reload()
        expect(advice).to_be_visible()
        expect(page.get_by_text("model not found")).to_be_hidden()
        page.wait_for_function(jupyterlab.CONNECTED)
