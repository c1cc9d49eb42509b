"""The threshold simulator beside the same three panels under `interact`, in JupyterLab.

    python benchmarks/simulators.py [--moves 30]

Needs Playwright and Chromium. Every figure is a median, from one run. The contenders are open
at the same time and take turns, one move each, so that other load falls on all of them alike.
"""

import argparse
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from playwright.sync_api import Page
from rich.console import Console
from rich.table import Table

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.browser import jupyterlab

DATA = {
    "600": "y, score = rocedu.load_simulated()",
    "11,183": """
from sklearn.linear_model import LogisticRegression
X, y = rocedu.load_mammography()
score = LogisticRegression().fit(X, y).predict_proba(X)[:, 1]
""",
}

SIMULATOR = """
widget = rocedu.simulators.threshold(y, score)
label, slider = widget.children[0].children
widget
"""

# The curves are worked out once, so that the baseline pays only for drawing.
INTERACT = """
import ipywidgets, matplotlib.pyplot as plt
from rocedu.counting import count

counts = count(y, score)
fpr, tpr, precision = counts.fpr, counts.tpr, counts.precision
slider = ipywidgets.FloatSlider(0.5, min=0, max=1, step=0.01)

@ipywidgets.interact(t=slider)
def panels(t):
    row = counts.row(t)
    figure, (scores, roc, pr) = plt.subplots(1, 3, figsize=(11, 3.4), layout="constrained")
    for label, name in enumerate(["Healthy", "Sick"]):
        scores.hist(score[y == label], bins=20, range=(0, 1), density=True, alpha=0.6, label=name)
    scores.axvspan(t, 1, alpha=0.2)
    scores.legend(loc="upper right")
    scores.set(xlabel="Score", title=f"TP {counts.tp[row]}, FP {counts.fp[row]}")
    roc.plot(fpr, tpr, "-", [0, 1], [0, 1], "--", fpr[row], tpr[row], "o")
    roc.set(xlabel="False positive rate", ylabel="True positive rate", title="ROC curve")
    pr.plot(tpr, precision, "-", tpr[row], precision[row], "o")
    pr.axhline(counts.prevalence, linestyle="--")
    pr.set(xlabel="Recall", ylabel="Precision", title="Precision-recall curve")
    plt.show()
"""

# Setting the value runs the same callbacks as a move, and sends the same picture.
KERNEL_TIME = """
import time
start = time.thread_time()
slider.value = {value}
milliseconds = 1000 * (time.thread_time() - start)
"""

RUN = """async code => {
    const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
    const request = {code, user_expressions: {time: "milliseconds"}, store_history: false};
    const reply = await kernel.requestExecute(request).done;
    return Number(reply.content.user_expressions.time.data["text/plain"]);
}"""

# From the key press until the frame that holds the new picture has been painted.
PAINT_TIME = """async ([handle, key]) => {
    const output = handle.closest(".jp-OutputArea-output");
    const picture = () => output.querySelector("img, p[role=status]");
    const before = picture();
    const changed = new Promise(done => new MutationObserver((_, observer) => {
        if (picture() && picture() !== before) { observer.disconnect(); done(); }
    }).observe(output, {childList: true, subtree: true}));
    const start = performance.now();
    handle.dispatchEvent(new KeyboardEvent("keydown", {key}));
    await changed;
    await picture().decode?.();
    await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    return performance.now() - start;
}"""

SENT_SO_FAR = """() => {
    window.sent = 0;
    jupyterapp.shell.currentWidget.sessionContext.iopubMessage.connect((_, message) => {
        window.sent += JSON.stringify(message).length;
    });
}"""


def start(page: Page) -> None:
    jupyterlab.command(page, "notebook:run-all-cells")
    page.locator(".noUi-handle").evaluate("handle => handle.scrollIntoView()")
    page.evaluate(SENT_SO_FAR)


def move(page: Page, number: int) -> tuple[float, float, float]:
    """Milliseconds from slider to paint, milliseconds in the kernel, and KB sent."""
    page.bring_to_front()
    page.wait_for_timeout(200)  # One move must not queue behind the last.
    page.evaluate("sent = 0")
    handle = page.locator(".noUi-handle").element_handle()
    paint = page.evaluate(PAINT_TIME, [handle, "ArrowLeft" if number % 2 else "ArrowRight"])
    page.wait_for_timeout(200)
    sent = page.evaluate("sent") / 1000
    kernel = page.evaluate(RUN, KERNEL_TIME.format(value=(10 + 3 * number % 40) / 100))
    page.wait_for_timeout(200)
    return paint, kernel, sent


def measure(lab: jupyterlab.Lab, cells: list[str], moves: int) -> list[list[float]]:
    """For each cell, the medians of what `move` returns."""
    with ExitStack() as stack:
        pages = []
        for cell in cells:
            notebook = jupyterlab.notebook_of([f"import rocedu\n{cell}"])
            pages.append(stack.enter_context(lab.open(notebook)))
            start(pages[-1])
        rounds = [[move(page, number) for page in pages] for number in range(moves)]
    return np.median(rounds, axis=0).tolist()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--moves", type=int, default=30)
    moves = parser.parse_args().moves
    if not jupyterlab.find_chromium():
        parser.error("there is no Chromium on PATH")
    with tempfile.TemporaryDirectory() as home, jupyterlab.running(Path(home)) as lab:
        cells = [f"{DATA['600']}\n{INTERACT}", *(f"{data}\n{SIMULATOR}" for data in DATA.values())]
        baseline, small, large = measure(lab, cells, moves)

    table = Table("Per move", "Slider to paint (ms)", "Kernel CPU (ms)", "Sent (KB)")
    for name, figures in [
        ("interact, 600 rows", baseline),
        ("threshold, 600 rows", small),
        ("threshold, 11,183 rows", large),
        ("interact / threshold", [a / b for a, b in zip(baseline, small, strict=True)]),
        ("11,183 rows / 600 rows", [a / b for a, b in zip(large, small, strict=True)]),
    ]:
        table.add_row(name, *(f"{figure:.2f}" for figure in figures))
    Console().print(table)


if __name__ == "__main__":
    main()
