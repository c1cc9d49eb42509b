"""Exercises in the page, with real Pyodide, and the notebook that comes out."""

import re

import nbformat
import pytest
from playwright.sync_api import expect

from rocteach.material import ROOT, notebook_path
from tests.classroom import outcomes
from tests.site.browsing import LESSONS, assert_sound
from tests.site.working import (
    RIGHT,
    answer_next_dialog,
    by_role,
    check,
    download,
    exercise,
    solutions,
)

pytestmark = pytest.mark.slow


def test_a_wrong_and_a_right_answer_are_typed_and_checked(visit):
    page = visit("stage1.html", width=390)
    assert not [name for name in visit.visitors[0].fetched if "pyodide" in name or ".whl" in name]
    page.evaluate("""() => {
        window.progress = new Set();
        new MutationObserver(() => progress.add(label.textContent)).observe(
            window.label = document.querySelector("[data-name=true_positive_rate] .activity span"),
            { childList: true });
    }""")
    box = exercise(page, "true_positive_rate")
    box.locator("textarea").fill("")
    page.keyboard.type("def true_positive_rate(y, score, t):\nreturn np.mean(score[y == 1] > t)")
    expect(box.locator("textarea")).to_have_value(RIGHT.replace(">=", ">"))
    page.keyboard.press("Shift+Enter")
    expect(box.locator(".result")).to_contain_text("true_positive_rate: not yet.")
    expect(box.locator(".result")).to_contain_text("Likely mistake: > for >=")
    shown = page.evaluate("[...progress]")
    assert len([text for text in shown if re.search(r"\d+ of \d+ MB", text)]) > 1

    hints = box.locator(".hints li")
    for number in range(1, hints.count() + 1):
        expect(box.locator(".last-hint")).to_be_hidden()
        box.locator(".hint").click()
        expect(box.locator(".hints li:visible")).to_have_count(number)
    expect(box.locator(".last-hint")).to_contain_text("That was the last hint")
    assert not box.locator(".solution").count()
    assert_sound(page, ".exercise[data-name=true_positive_rate]")

    curve = exercise(page, "roc_points")
    check(curve, "def roc_points(y, score):\n    return [0, 0.5, 1], [0, 0.2, 1]")
    drawn = curve.locator("svg").bounding_box()
    right_edge = "texts => Math.max(...texts.map((text) => text.getBoundingClientRect().right))"
    assert curve.locator("svg text").evaluate_all(right_edge) <= drawn["x"] + drawn["width"] <= 390
    assert "true_positive_rate: right." in check(box, RIGHT)

    box.locator("textarea").focus()
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(box.locator(".check")).to_be_focused()


def test_what_can_go_wrong_in_an_answer(visit):
    page = visit("stage1.html")
    box = exercise(page, "true_positive_rate")
    assert "not tried yet" in check(box, box.locator("textarea").input_value())
    said = check(box, RIGHT.replace("t):", "t)"))
    assert "line 1" in said and "SyntaxError" in said
    said = check(box, RIGHT.replace("np.mean", "np.meen"))
    assert "crashed" in said and "return np.meen(score" in said
    assert "NameError" in check(box, RIGHT.replace("true_", "my_"))
    assert "cannot run pandas" in check(box, f"import pandas as pd\n{RIGHT}")
    assert "rule on libraries" in check(box, RIGHT.replace("return", "rocedu.load_patients();"))
    assert "line 3" in check(box, f"{RIGHT}\ninput()")
    assert "did not finish" in check(box, RIGHT.replace("return", "while True:"))

    said = check(box, f"{RIGHT}\nprint(true_positive_rate(y, score, 0.5), '<b>x</b>' * 10**5)")
    assert said.startswith("0.7 <b>x</b>") and len(said) < 6000 and "right." in said
    check(box, RIGHT.replace("return", "raise ValueError('<img src=x>') #"))
    assert "<img src=x>" in box.inner_text() and not box.locator("img").count()


def test_an_endless_exercise_is_named_and_holds_up_no_other(visit, tmp_path):
    page = visit("stage1.html")
    page.clock.install()
    first, box = exercise(page, "confusion_counts"), exercise(page, "true_positive_rate")
    first.locator("textarea").fill(solutions("stage1")["confusion_counts"] + "\nwhile True: pass")
    uses_first = "tp, fp, fn, tn = confusion_counts(y, score, t); return tp / (tp + fn) #"
    box.locator("textarea").fill(RIGHT.replace("return", uses_first))
    box.locator(".check").click()
    expect(box.locator(".activity")).to_contain_text("Running confusion_counts")
    page.clock.fast_forward(15_000)
    expect(box.locator(".result")).to_contain_text("true_positive_rate: right.")
    expect(box.locator(".result")).to_contain_text("confusion_counts does not finish")
    expect(first.locator(".result")).to_contain_text("confusion_counts did not finish")

    page.locator(".download").click()
    notebook = nbformat.read(download(page, tmp_path, ".anyway"), 4)
    assert by_role(notebook, "answer")["confusion_counts"].source.endswith("while True: pass")
    expect(page.locator(".hand-in")).to_contain_text("confusion_counts did not finish")

    first.locator(".check").click()
    expect(first.locator(".activity")).to_contain_text("Running confusion_counts")
    page.clock.fast_forward(3_000)
    first.locator(".stop").click()
    expect(first.locator(".result")).to_contain_text("confusion_counts did not finish")

    # The pass stands when an exercise that it uses is edited, and says so.
    first.locator("textarea").fill("")
    expect(box.locator(".result:not(.outdated)")).to_contain_text("true_positive_rate: right.")
    expect(box.locator(".result")).to_contain_text("uses confusion_counts, which you changed")


def test_python_that_does_not_arrive_is_reported_and_can_be_tried_again(visit):
    page = visit("stage1.html")
    page.context.route("**/*.wasm", lambda route: route.abort())
    box = exercise(page, "true_positive_rate")
    assert "Python could not run here" in check(box, RIGHT)
    page.context.unroute("**/*.wasm")
    visit.visitors[0].troubles.clear()
    assert "right." in check(box, RIGHT)


def test_work_survives_a_reload_and_downloads_as_the_release(visit, tmp_path):
    page = visit("stage1.html")
    page.locator(".download").click()
    warning = page.locator(".hand-in .result")
    expect(warning).to_contain_text("id is empty")
    expect(warning).to_contain_text("written answer is empty")
    blank = nbformat.read(download(page, tmp_path, ".anyway"), 4)
    assert download(page, tmp_path, ".links a[download]").name == "stage1-blank.ipynb"
    assert blank == nbformat.read(notebook_path(ROOT, "release", "stage1"), 4)

    student, text = 'jo"ão\\ $& 7', "Both are 99.6% accurate: $& <b>\n\nbut TPR is 0.75."
    page.locator(".identity input").fill(student)
    page.locator(".written textarea").fill(text)
    for letter in "cb":
        page.locator(f"[data-name=rubber_stamp] [value={letter}]").click()
    assert "right." in check(exercise(page, "true_positive_rate"), RIGHT)
    # Checked, then spoilt: the download must not carry the old result.
    box, right = exercise(page, "accuracy_at"), solutions("stage1")["accuracy_at"]
    assert "right." in check(box, right)
    box.locator("textarea").fill(right.replace(">=", ">"))

    page.reload()
    expect(exercise(page, "true_positive_rate").locator("textarea")).to_have_value(RIGHT)
    page.locator(".languages a").click()
    passed = exercise(page, "true_positive_rate").locator(".result")
    expect(passed).to_have_text("true_positive_rate passou na verificação.")
    expect(page.locator(".written textarea")).to_have_value(text)
    path = download(page, tmp_path)
    notebook = nbformat.read(path, 4)
    nbformat.validate(notebook)
    release = nbformat.read(notebook_path(ROOT, "release", "stage1-pt"), 4)
    assert path.name == "stage1-pt.ipynb" and notebook.metadata == release.metadata
    assert [(c.id, c.metadata) for c in notebook.cells] == [
        (c.id, c.metadata) for c in release.cells
    ]
    typed = {}
    exec(by_role(notebook, "identity")[None].source, typed)
    assert typed["student_id"] == student
    assert by_role(notebook, "written")[None].source.endswith(f"**\n\n{text}")
    assert by_role(notebook, "predict")["rubber_stamp"].source.count('choice = "c"') == 1
    assert by_role(notebook, "answer")["true_positive_rate"].source == RIGHT
    saved = {
        name: [(out.output_type, out.data["text/plain"].split("\n")[0]) for out in cell.outputs]
        for name, cell in by_role(notebook, "test").items()
        if cell.outputs
    }
    assert saved == {
        "accuracy_at": [("display_data", "accuracy_at: ainda não.")],
        "true_positive_rate": [("display_data", "true_positive_rate: certo.")],
    }


def examples_after(notebook):
    """For each exercise, the lesson's lines that use it before the next one, if NumPy is enough."""
    found, name = {}, None
    for cell in notebook.cells:
        marks = cell.metadata.get("rocedu", {})
        name = marks["name"] if marks.get("role") == "answer" else name
        needs_more = re.search(r"sklearn|roc_auc_score|plots|plt|@param|rocedu", cell.source)
        if marks.get("role") == "use" and not needs_more:
            found.setdefault(name, cell.source)
    return found


@pytest.mark.parametrize("lesson", LESSONS)
def test_every_solution_passes_in_the_page_with_the_lessons_own_example(visit, tmp_path, lesson):
    page = visit(f"{lesson}.html")
    ids = [f"s{number}" for number in range(page.locator(".identity input").count())]
    for field, student in zip(page.locator(".identity input").all(), ids, strict=True):
        field.fill(student)
    answers = solutions(lesson)
    examples = examples_after(nbformat.read(notebook_path(ROOT, "release", lesson), 4))
    checked = [name for name in answers if exercise(page, name).locator(".check").count()]
    if checked != list(answers):  # Such a lesson's examples need the notebook too.
        examples = {}
    for name in answers:
        answers[name] += f"\n{examples.get(name, '')}"
        exercise(page, name).locator("textarea").fill(answers[name])
    page.locator(".download").click()
    notebook = nbformat.read(download(page, tmp_path, ".anyway"), 4)

    assert {name: cell.source for name, cell in by_role(notebook, "answer").items()} == answers
    for name, cell in by_role(notebook, "test").items():
        titles = [out.data["text/plain"].split("\n")[0] for out in cell.outputs]
        assert titles == ([f"{name}: right."] if name in checked else [])
    assert all(f'"{one}"' in by_role(notebook, "identity")[None].source for one in ids)


def test_downloads_are_graded_and_their_saved_checks_are_read(visit, tmp_path, classroom):
    answers, files = solutions("stage1"), {}
    only_in_the_page = "import sys\nassert sys.platform == 'emscripten'\n" + answers["roc_points"]
    page = visit("pt/stage1.html")
    page.locator(".written textarea").fill("An answer.")
    for student, changed in [
        ("ana", {}),
        ("bia", {"roc_points": "def roc_points(y, score):\n    return [], []"}),
        ("caio", {"roc_points": only_in_the_page}),
    ]:
        page.locator(".identity input").fill(student)
        for name, code in (answers | changed).items():
            exercise(page, name).locator("textarea").fill(code)
        files[f"{student}/stage1.ipynb"] = download(page, tmp_path).read_bytes()
    marks = classroom.grade("stage1", classroom.hand_in(files))
    assert outcomes(marks) == {"ana": "graded 20", "bia": "graded 16", "caio": "review 16"}


def test_a_browser_that_cannot_save_says_so_and_still_downloads(visit, tmp_path):
    page = visit("stage1.html")
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full'); }; }")
    page.locator(".identity input").fill("ana")
    page.locator(".written textarea").fill("An answer.")
    expect(page.get_by_role("alert")).to_contain_text("cannot save your work")
    assert '"ana"' in by_role(nbformat.read(download(page, tmp_path), 4), "identity")[None].source


def test_two_tabs_keep_each_others_work(visit):
    first = visit("stage1.html")
    second = visit.visitors[0].open("stage1.html")
    exercise(first, "true_positive_rate").locator("textarea").fill(RIGHT)
    second.locator(".identity input").fill("ana")
    expect(exercise(second, "true_positive_rate").locator("textarea")).to_have_value(RIGHT)
    expect(first.locator(".identity input")).to_have_value("ana")
    answer_next_dialog(first)
    exercise(first, "true_positive_rate").locator(".reset").click()
    stub = re.compile("NotImplementedError")
    expect(exercise(second, "true_positive_rate").locator("textarea")).to_have_value(stub)
