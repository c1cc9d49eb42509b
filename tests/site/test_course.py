"""An instructor's own course as a site, with solutions."""

import json
import re
import shutil

import nbformat
import pytest
from nbformat import v4
from playwright.sync_api import expect
from typer.testing import CliRunner

from rocteach.building.site.edition import Edition
from rocteach.cli import app
from rocteach.commands.site import syllabus_of
from rocteach.errors import UserError
from rocteach.material import ROOT
from tests.site import browsing
from tests.site.working import RIGHT, by_role, check, download, exercise
from tests.updating.courses import small_course

pytestmark = pytest.mark.slow

TITLE = "Judging <b>a</b> *classifier*"
MANUAL = (ROOT / "docs" / "exercises.md").read_text(encoding="utf-8")
MATTHEWS, ENTRY = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)[:2]
WITH_PANDAS = """\
def share_flagged(y, score, t):
    ### BEGIN SOLUTION
    return (pd.Series(score) >= t).mean()
    ### END SOLUTION"""
ITS_ENTRY = """
def share_flagged(y, score, t):
    return sum(one >= t for one in score) / len(score)

SHARE_FLAGGED = Exercise(share_flagged, THRESHOLDED)
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Stage 1 alone, with an exercise given, two added, a prediction dropped and a text changed."""
    settings = {"title": TITLE, "teacher": "Dept. of Statistics", "given": ["confusion_counts"]}
    course = small_course(tmp_path_factory.mktemp("own") / "course", **settings)
    path = course / "source" / "stage1" / "stage1.ipynb"
    master = nbformat.read(path, 4)
    master.cells = [cell for cell in master.cells if not cell.id.endswith("-healthy_step")]
    cells = {cell.id: cell for cell in master.cells}
    cells["ask-rubber_stamp"].source = cells["ask-rubber_stamp"].source.replace(
        "** ", "** Ours: ", 1
    )
    at = master.cells.index(cells["test-roc_points"]) + 1
    added = [
        "import pandas as pd\nprint('Our', pd.read_csv('ours.csv').size)",
        MATTHEWS,
        WITH_PANDAS,
    ]
    master.cells[at:at] = [v4.new_markdown_cell("Our own words."), *map(v4.new_code_cell, added)]
    nbformat.write(master, path)
    (path.parent / "ours.csv").write_text("a\n1\n2\n", encoding="utf-8")
    (course / "exercises").mkdir(exist_ok=True)
    (course / "exercises" / "stage1.py").write_text(ENTRY + ITS_ENTRY, encoding="utf-8")
    (course / "guides").mkdir(exist_ok=True)
    guide = "For the assistants only.\n\n- (3) Names the misses.\n- (1) Is polite.\n"
    (course / "guides" / "stage1.md").write_text(guide, encoding="utf-8")

    top = course.parent / "www"
    folder = top / browsing.SUB_PATH
    built = CliRunner().invoke(app, ["site", str(folder), "--course", str(course), "--solutions"])
    assert built.exit_code == 0, built.output
    return browsing.Site(folder, top, built.output.splitlines())


def test_it_has_their_title_and_only_their_lessons_and_languages(site, visit):
    pages = {path.relative_to(site.folder).as_posix() for path in site.folder.rglob("*.html")}
    own = ["index", "stage1", "practice", "summary", "glossary", "start", "teach", "search"]
    assert pages == {"slides/stage1.html", *(f"{name}.html" for name in own)}
    assert not [line for line in site.said if line.startswith("Sphinx")]
    page = visit("index.html")
    expect(page.locator("h1")).to_contain_text(TITLE)
    expect(page.locator(".sidebar-brand")).to_have_text(TITLE)
    expect(page.locator(".teacher")).to_have_text("Dept. of Statistics")
    assert "stages 1 to 4" not in page.locator("article").inner_text()
    assert not page.locator(".languages").count()
    assert len(list(site.folder.glob("practice/*"))) == 1
    glossary = (site.folder / "glossary.html").read_text(encoding="utf-8")
    assert set(re.findall(r'href="(\w+)\.html\?about', glossary)) == {"stage1"}


def test_the_slides_follow_their_master(site, visit):
    (left_out,) = (line for line in site.said if "left out" in line)
    assert "healthy_step" in left_out
    page = visit("slides/stage1.html")
    expect(page.locator(".course")).to_have_text(f"{TITLE} · Dept. of Statistics")
    expect(page.locator(".poll", has_text="Ours:")).to_have_count(1)


def test_their_exercises_are_checked_or_sent_to_the_notebook(site, visit, tmp_path):
    page = visit("stage1.html")
    for text in ("Our own words.", "Our 2", "Ours: ", "needs more than this page has"):
        expect(page.locator("article")).to_contain_text(text)
    assert not page.locator(".exercise[data-name=confusion_counts]").count()
    elsewhere = exercise(page, "share_flagged")
    expect(elsewhere).to_contain_text("needs pandas")
    assert not elsewhere.locator(".check").count()
    assert "Made stage1 (checked only in the notebook: share_flagged)" in site.said

    box = exercise(page, "matthews_at")
    assert "no square root" in check(box, MATTHEWS.replace("np.sqrt(product)", "product"))
    # It calls the given function, and its product of counts needs more than 32 bits.
    large = "\nprint(round(matthews_at(np.repeat(y, 900), np.repeat(score, 900), 0.5), 3))"
    said = check(box, MATTHEWS + large)
    assert said.startswith("0.503") and "matthews_at: right." in said
    elsewhere.locator("textarea").fill(WITH_PANDAS)
    page.locator(".download").click()
    notebook = nbformat.read(download(page, tmp_path, ".anyway"), 4)
    assert by_role(notebook, "answer")["share_flagged"].source == WITH_PANDAS
    assert by_role(notebook, "test")["matthews_at"].outputs


@pytest.mark.parametrize("width", browsing.WIDTHS)
def test_a_solution_is_offered_after_a_real_attempt(site, visit, width):
    page = visit("stage1.html", width=width)
    box = exercise(page, "true_positive_rate")
    for code in (box.locator("textarea").input_value(), RIGHT.partition("np.")[0] + "0"):
        check(box, code)
        expect(box.locator(".solution")).to_be_hidden()
    check(box, RIGHT.replace(">=", ">"))
    assert not [name for name in visit.visitors[0].fetched if name.startswith("solutions/")]
    box.get_by_text("Show a worked solution").click()
    expect(box.locator(".solution")).to_contain_text("The idea.")
    assert "true_positive_rate: right." in check(box, box.locator(".solution pre").inner_text())

    written = page.locator(".written")
    written.locator(".mark").click()
    expect(written.locator(".guide")).to_contain_text("Write your own answer first")
    written.locator("textarea").fill("The model misses many of the sick. " * 3)
    written.locator(".mark").click()
    written.get_by_label("Names the misses.").check()
    expect(written.locator(".total")).to_have_text("Your own mark: 3 of 4.")
    written.get_by_text("Show a model answer").click()
    expect(written.locator("details p")).to_contain_text("%")
    browsing.assert_sound(page, ".written, .solution")
    (file,) = site.folder.glob("solutions/*")
    assert "assistants" not in json.dumps(json.loads(file.read_bytes()))


def test_a_course_without_english_has_its_language_at_the_top(tmp_path):
    course = small_course(tmp_path / "course", languages=["pt"], lessons=["stage1", "lab"])
    syllabus = syllabus_of(course)
    assert [assignment.name for assignment in syllabus.assignments] == ["stage1-pt", "lab-pt"]
    edition = Edition(syllabus, "pt_BR", tmp_path)
    assert (edition.folder, edition.to_top) == (tmp_path, "")

    shutil.rmtree(course / "source" / "lab-pt")
    with pytest.raises(UserError, match="has no lab-pt. Run `rocteach update`"):
        syllabus_of(course)
