"""What a student does on a lesson's page, and what the tests read from the notebook."""

import re

import nbformat

from rocteach.material import ROOT, notebook_path

RIGHT = "def true_positive_rate(y, score, t):\n    return np.mean(score[y == 1] >= t)"


def exercise(page, name):
    box = page.locator(f".exercise[data-name={name}]")
    box.locator(".prism-code-editor").wait_for(state="attached")
    return box


def check(box, code):
    box.locator("textarea").fill(code)
    box.locator(".check").click()
    box.locator(".result > *").first.wait_for()
    return box.locator(".result").inner_text()


def download(page, folder, button=".download"):
    with page.expect_download() as started:
        page.locator(button).click()
    path = folder / started.value.suggested_filename
    started.value.save_as(path)
    return path


def answer_next_dialog(page, yes=True):
    """Gives a list that receives the dialog's question."""
    asked = []

    def answer(dialog):
        asked.append(dialog.message)
        dialog.accept() if yes else dialog.dismiss()

    page.once("dialog", answer)
    return asked


def by_role(notebook, role):
    marked = [(cell.metadata.get("rocedu", {}), cell) for cell in notebook.cells]
    return {marks.get("name"): cell for marks, cell in marked if marks.get("role") == role}


def solutions(assignment):
    master = nbformat.read(notebook_path(ROOT, "source", assignment), 4)
    return {
        name: re.sub(r" *### (BEGIN|END) SOLUTION\n?", "", cell.source)
        for name, cell in by_role(master, "answer").items()
    }
