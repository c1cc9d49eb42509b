"""What the built site's files hold, and what they must not."""

import base64
import gzip
import html
import io
import json
import re
import zipfile
import zlib
from functools import cache
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup

from rocteach.material import ROOT
from tests.site.browsing import COLAB, DECKS, LESSON_PAGES, LESSONS, OTHER_PAGES

pytestmark = pytest.mark.slow


@cache
def soup(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def test_the_build_has_nothing_to_warn_of(site):
    assert [line for line in site.said if not line.startswith(("Made ", "The site is in"))] == []


def test_only_what_needs_more_than_numpy_is_sent_to_the_notebook(site):
    for path in LESSON_PAGES:
        elsewhere = soup(site.folder / path).select(".exercise:not(:has(.check))")
        assert not elsewhere or not re.search(r"stage|lab", path)


def test_a_page_does_not_speak_of_cells_or_offer_what_it_lacks(site):
    for lesson in [name for name in LESSONS if re.match("stage|lab", name)]:
        prose = [p.get_text() for p in soup(site.folder / f"{lesson}.html").select("section > p")]
        assert [text for text in prose if re.search(r"(?i)run (the|this) cell", text)] == []
        (rule,) = (text for text in prose if text.startswith("The rule"))
        assert "pandas" not in rule.partition("in a notebook")[0]


def test_no_code_of_the_site_names_a_lesson():
    files = [*ROOT.glob("rocteach/building/site/**/*.*"), *ROOT.glob("rocteach/*/site.py")]
    sources = [path for path in files if path.suffix != ".pyc"]
    assert [path.name for path in sources if "stage" in path.read_text("utf-8").lower()] == []


def test_the_browser_tests_reach_every_page(site):
    built = {path.relative_to(site.folder).as_posix() for path in site.folder.rglob("*.html")}
    assert built == {*LESSON_PAGES, *OTHER_PAGES, *DECKS}


def test_no_link_is_broken_and_nothing_is_loaded_from_elsewhere(site):
    broken, count = [], 0
    for page in site.folder.rglob("*.html"):
        for attribute in ("href", "src", "srcset", "data-frames", "action"):
            for tag in soup(page).find_all(attrs={attribute: True}):
                address, count = urlsplit(tag[attribute]), count + 1
                if address.scheme == "data" or (address.scheme and tag.name == "a"):
                    continue
                target = (page.parent / unquote(address.path)).resolve() if address.path else page
                inside = not address.netloc and target.is_relative_to(site.folder)
                anchor = unquote(address.fragment)
                if not (inside and target.is_file()) or (
                    anchor and not soup(target).find(id=anchor)
                ):
                    broken.append(f"{page.relative_to(site.folder)}: {tag[attribute]}")
    assert count > 1000 and broken == []


def test_each_lesson_offers_its_notebook_and_colab(site):
    for path in LESSON_PAGES:
        page = site.folder / path
        colab, notebook, *_ = (link["href"] for link in soup(page).select(".links a"))
        name = page.stem + "-pt" * path.startswith("pt/")
        assert colab == f"{COLAB}/{name}/{name}.ipynb"
        released = ROOT / "release" / name / f"{name}.ipynb"
        assert (page.parent / notebook).read_bytes() == released.read_bytes()


def test_each_figure_says_what_it_shows(site):
    images = [
        (path, image.get("alt", ""))
        for path in LESSON_PAGES + DECKS
        for image in soup(site.folder / path).select("img")
    ]
    assert len(images) > 5 * len(LESSON_PAGES)
    assert [(path, text) for path, text in images if len(text.split()) < 6] == []
    matrix = next(text for _, text in images if text.startswith("A confusion matrix."))
    assert re.search(r"8; true negatives .* 2; false positives .* 3; false negatives .* 7", matrix)


def test_formulas_are_drawn(site):
    pages = [soup(site.folder / path) for path in LESSON_PAGES + DECKS]
    assert sum(len(page.select("math mfrac")) for page in pages) > 10
    for page in pages:
        assert all(len(one.find_all(recursive=False)) == 2 for one in page.select("mfrac, msub"))
        assert not re.findall(r"\\[a-z]{3,}|\$\$|\{\{", page.select_one("article, main").get_text())


def bare(text):
    """Letters, digits and operators, whatever markup or escaping stood between them."""
    text = html.unescape(re.sub(r"</?[a-zA-Z][^<>]*>", "", text))
    return re.sub(r"[^\w=<>+/]", "", text)


def texts(name, data):
    """The file's text, and the text of everything that is packed inside it."""
    if data[:2] == b"\x1f\x8b":
        data = gzip.decompress(data)
    elif data[:2] == b"\x78\x9c":
        data = zlib.decompress(data)
    if zipfile.is_zipfile(io.BytesIO(data)):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for inner in archive.namelist():
                yield from texts(f"{name}/{inner}", archive.read(inner))
        return
    text = data.decode(errors="replace")
    packed = re.compile(r"(?:UEsDB|H4sI|(?<=\")eJ[w-z])[\w+/=]{100,}")
    for found in packed.findall(text):
        yield from texts(name, base64.b64decode(found))
    text = re.sub(r"\\u([0-9a-f]{4})", lambda code: chr(int(code[1], 16)), packed.sub("", text))
    text = text.replace("\\n", "\n")
    # With tags too, since a script reads what their attributes hold.
    yield name, bare(text) + re.sub(r"[^\w=<>+/]", "", html.unescape(text))


def secrets():
    """Each solution, each sentence of a model answer or a marking guide, and the hidden tests."""
    found = {"hidden test": "import hidden_test"}
    prose = {str(path): path.read_text("utf-8") for path in ROOT.glob("notebooks/*/guide*.md")}
    for path in ROOT.glob("source/*/*.ipynb"):
        for cell in nbformat.read(path, 4).cells:
            for part in re.findall(r"BEGIN SOLUTION(.*?)#* *END SOLUTION", cell.source, re.DOTALL):
                if cell.cell_type == "code":
                    found[f"{path.name} {cell.id}"] = part.strip().removeprefix("return")
                else:
                    prose[f"{path.name} {cell.id}"] = part
    for name, text in prose.items():
        sentences = [one for one in re.split(r"\.\s|\n\n|\n\d", text) if len(one) > 50]
        found |= {f"{name}: {one}": one for one in sentences}
    return {name: bare(text) for name, text in found.items()}


def leaks(files):
    wanted = secrets()
    unpacked = {text: name for path in files for name, text in texts(path.name, path.read_bytes())}
    return {
        (name, secret)
        for text, name in unpacked.items()
        for secret, words in wanted.items()
        if words in text
    }


def test_no_file_holds_a_solution_a_hidden_test_or_a_marking_guide(site):
    assert list(ROOT.glob("notebooks/*/guide*.md"))
    runtime = site.folder / "shared" / "python"
    files = [p for p in site.folder.rglob("*") if p.is_file() and not p.is_relative_to(runtime)]
    assert leaks(path for path in files if path.suffix != ".png") == set()
    # The search index keeps words and not sentences, so it is held to the pages that it indexes.
    for index in site.folder.rglob("searchindex.js"):
        indexed = json.loads(index.read_text("utf-8").removeprefix("Search.setIndex(")[:-1])
        assert all((index.parent / f"{name}.html").exists() for name in indexed["docnames"])


def test_no_screenshot_of_marking_is_published(site):
    screenshots = {path.read_bytes() for path in ROOT.glob("docs/images/*.png")}
    assert screenshots
    assert [path for path in site.folder.rglob("*.png") if path.read_bytes() in screenshots] == []


def test_a_leak_would_be_noticed(tmp_path):
    from rocteach.building.site import markup

    master = ROOT / "source" / "stage1" / "stage1.ipynb"
    found = {secret for _, secret in leaks([master])}
    assert {"hidden test", "stage1.ipynb answer-roc_points"} <= found
    assert any(secret.startswith("stage1.ipynb written") for secret in found)
    code = next(cell for cell in nbformat.read(master, 4).cells if cell.id == "answer-roc_points")
    (tmp_path / "page.html").write_text(markup.code(code.source), encoding="utf-8")
    assert ("page.html", "stage1.ipynb answer-roc_points") in leaks([tmp_path / "page.html"])
