"""The parts of the build that need no browser: decks as written, pictures, and the folder."""

import pytest
from bs4 import BeautifulSoup
from nbformat import v4

import rocedu
from rocedu import plots
from rocedu.predictions import questions
from rocteach.building.lesson import read_lesson
from rocteach.building.site import destination, figures, forms, markup, runtime
from rocteach.building.site.build import build_site
from rocteach.building.site.decks import Lecture, write_deck
from rocteach.building.site.edition import Edition
from rocteach.building.site.outputs import Outputs
from rocteach.building.site.sources import read_deck
from rocteach.building.site.syllabus import Assignment, Syllabus
from rocteach.commands.site import syllabus_of
from rocteach.errors import UserError
from rocteach.material import ROOT
from tests.site.browsing import LESSONS

LECTURES = [lesson for lesson in LESSONS if (ROOT / "notebooks" / lesson / "slides.md").exists()]
NOTHING = Syllabus([], ["en"])

DECK = """# Título

::notes 1
Hello.

## A question

::predict healthy_step

::notes 2.5
Vote <b>first</b>.
"""


def built(folder, data):
    """The page that comes of a deck's file."""
    (folder / "notebooks" / "stage1").mkdir(parents=True, exist_ok=True)
    (folder / "notebooks" / "stage1" / "slides.md").write_bytes(data)
    assignment = Assignment("stage1", "en", v4.new_notebook(), v4.writes(v4.new_notebook()), {})
    lecture = Lecture(Edition(NOTHING, "en", folder), assignment, Outputs(), questions("en"))
    write_deck(lecture, read_deck(folder, "stage1"), print)
    return (folder / "slides" / "stage1.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("lesson", LECTURES)
def test_a_lecture_has_12_to_20_slides_and_the_project_a_short_deck(lesson):
    fewest = 8 if lesson == "project" else 12
    assert fewest <= sum(block.kind == "notes" for block in read_deck(ROOT, lesson)) <= 20


@pytest.mark.parametrize("lesson", [name for name in LESSONS if name.startswith("stage")])
def test_a_lecture_asks_each_prediction_and_fits_a_class(lesson):
    blocks = read_deck(ROOT, lesson)
    asked = [block.source for block in blocks if block.kind == "predict"]
    predictions = [cell.name for cell in read_lesson(ROOT, lesson) if cell.role == "predict"]
    assert asked and sorted(asked) == sorted(predictions)
    assert 35 <= sum(float(block.source) for block in blocks if block.kind == "notes") <= 50


def test_notes_carry_their_timing(tmp_path):
    slides = BeautifulSoup(built(tmp_path, DECK.encode()), "html.parser").select("section")
    assert [slide["data-timing"] for slide in slides] == ["60", "150"]
    assert "2.5 min. This slide starts at minute 1 of 4." in slides[1].aside.get_text()


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + DECK.replace("\n", "\r\n"),
        DECK.replace("\n", "  \n"),
        DECK.replace("\n\n", "\n"),
        "\n\n" + DECK.rstrip(),
        DECK.replace("2.5", "2,5"),
    ],
)
def test_a_deck_reads_the_same_however_it_was_saved(tmp_path, saved):
    assert built(tmp_path, saved.encode()) == built(tmp_path, DECK.encode())


@pytest.mark.parametrize(
    ("right", "wrong", "said"),
    [
        ("::predict", "::predicts", "line 8: unknown mark ::predicts"),
        ("healthy_step", "healthy", "line 8: the lesson has no prediction called 'healthy'"),
        ("::predict healthy_step", "::lesson no_such_call", "line 8: 0 cells of stage1"),
        ("2.5", "soon", "line 10: give the slide's minutes"),
        ("::notes 1\n", "", "line 1: end this slide with `::notes"),
        ("# Título", "Título", "line 1: a deck begins with its title"),
        ("Hello.", "::step", "line 4: only text may follow"),
    ],
)
def test_a_slip_in_a_deck_is_named_with_its_line(tmp_path, right, wrong, said):
    with pytest.raises(UserError, match=f"notebooks/stage1/slides.md, {said}"):
        built(tmp_path, DECK.replace(right, wrong).encode())


def test_a_deck_in_another_encoding_is_refused(tmp_path):
    with pytest.raises(UserError, match="not in UTF-8"):
        built(tmp_path, DECK.encode("cp1252"))


def test_the_sick_keep_their_hatching():
    figure = plots.histograms(*rocedu.load_patients()).figure
    drawn = figures.record(figure)["panels"][0]["svg"]
    svg = BeautifulSoup(drawn[drawn.index("<svg") :], "html.parser")
    hatched = svg.select("path[style*='fill: url']")
    assert hatched and not any("fill-opacity" in path["style"] for path in hatched)
    assert float(svg.pattern.rect["fill-opacity"]) < 0.5


def test_a_formula_has_words_and_counts_as_names():
    drawn = BeautifulSoup(markup.formula(r"\text{cost} = TP + P N", False), "html.parser")
    assert [name.text for name in drawn.select("mi")] == ["cost", "TP", "P", "N"]


def fields_of(*sources):
    chains = forms.chains([v4.new_code_cell(source) for source in sources])
    return [
        [(field.start, field.values) for form in one for field in form.fields] for one in chains
    ]


@pytest.mark.parametrize(
    ("line", "start", "values"),
    [
        ("""a = 'x'  #@param ["x", "é"]""", '"x"', ['"x"', '"é"']),
        ('a = 2 # @param ["1", "2"] {type:"raw"}', "2", ["1", "2"]),
        (
            'a = 1.0 # @param {"type":"slider","min":0.8,"max":1,"step":0.1}',
            "1",
            ["0.8", "0.9", "1"],
        ),
        ('a = True  # @param {type: "boolean"}', "True", ["False", "True"]),
    ],
)
def test_a_field_is_read_in_each_of_colabs_spellings(line, start, values):
    assert fields_of(line) == [[(start, values)]]


@pytest.mark.parametrize(
    "line",
    [
        'b = "mine.csv"  # @param {type: "string"}',
        'b = 1  # @param {type: "slider", min: 0, max: 1e9}',
        'b = 1  # @param {type: "slider", max: 3, step: 0}',
        'b = "z"  # @param ["x", "y"]',
    ],
)
def test_forms_whose_settings_cannot_all_be_run_are_left_to_the_notebook(line):
    assert fields_of("a = 1  # @param [1, 2]", line) == []
    assert fields_of("a = 1  # @param [1, 2]", "print(a)", line) == [[("1", ["1", "2"])]]


def test_building_again_keeps_what_the_owner_added(tmp_path):
    for name, files in {"first": ["index.html", "old.html"], "second": ["index.html"]}.items():
        (tmp_path / name).mkdir()
        for file in files:
            (tmp_path / name / file).write_text(name)
    public = tmp_path / "public"
    destination.replace(public, tmp_path / "first")
    (public / "CNAME").write_text("example.org")
    destination.check(public)
    destination.replace(public, tmp_path / "second")
    held = {path.name: path.read_text() for path in public.glob("[!.]*")}
    assert held == {"index.html": "second", "CNAME": "example.org"}


def test_a_wrong_folder_or_lesson_is_refused_before_any_work(tmp_path):
    (tmp_path / "thesis.tex").write_text("mine")
    with pytest.raises(UserError, match="holds other files"):
        build_site(tmp_path, NOTHING)
    with pytest.raises(UserError, match="is a file"):
        build_site(tmp_path / "thesis.tex", NOTHING)
    with pytest.raises(UserError, match="No lesson stage9. There are: stage1"):
        syllabus_of(only=["stage9"])
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.tex"]


@pytest.mark.slow
def test_without_npm_the_rest_is_built_and_says_so(site, tmp_path, monkeypatch):
    """It comes after `site`, so that the lesson's run is known already."""
    monkeypatch.setattr(runtime, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setenv("PATH", str(tmp_path))
    said = []
    build_site(tmp_path / "public", syllabus_of(only=["stage1"]), say=said.append)
    assert "npm is not on PATH" in said[0] and "This site has no Python" in said[-2]
    page = BeautifulSoup((tmp_path / "public" / "stage1.html").read_bytes(), "html.parser")
    assert page.select(".simulator") and page.select(".download") and not page.select(".check")
    assert all("has no Python" in box.get_text() for box in page.select(".exercise"))
