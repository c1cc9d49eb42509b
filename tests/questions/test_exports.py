"""The exported bank, read the way that each platform's importer reads it.

Neither platform runs here. `moodle_questions` follows question/format/xml/format.php, and
`canvas_quiz` follows gems/plugins/qti_exporter/lib/qti/ and Canvas's numerical_question.rb.
"""

import base64
import re
import zipfile
from collections import defaultdict
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup
from typer.testing import CliRunner

from rocedu import i18n
from rocedu.quiz.variant import inline
from rocteach.cli import app
from rocteach.course.master import load_notebook
from rocteach.errors import UserError
from rocteach.questions import FORMATS, export, value_of
from rocteach.questions.bank import BANK
from rocteach.questions.exporting import LESSONS, MOST_VARIANTS, pool, up_to
from rocteach.questions.key import how_to_type, paragraphs, shown
from tests.browser.jupyterlab import find_chromium
from tests.updating.courses import small_course


@dataclass
class Imported:
    html: str
    working: str
    pictures: list[bytes]
    # In the platform's order: an option's text or the ends of a range, the mark, the feedback.
    answers: list[tuple] = field(default_factory=list)
    if_wrong: str = ""

    def respond(self, typed):
        """The mark and the feedback for a letter or a number."""
        if typed.isalpha():
            return self.answers[ord(typed) - ord("a")][1:]
        number = Decimal(typed.replace(",", "."))
        fitting = (rest for (low, high), *rest in self.answers if low <= number <= high)
        return tuple(next(fitting, (0, self.if_wrong)))


def plain(html):
    return "".join(BeautifulSoup(html, "html.parser").get_text().split())


def sources(html):
    return [image["src"] for image in BeautifulSoup(html, "html.parser")("img")]


def moodle_questions(path):
    categories = defaultdict(list)
    for node in ElementTree.parse(path).getroot().findall("question"):
        if node.get("type") == "category":
            # With fewer than three parts, Moodle would take "top" for a name.
            top, _, category = re.split("(?<!/)/(?!/)", node.findtext("category/text"))
            assert top == "top"
            continue
        assert node.findtext("name/text") and node.findtext("defaultgrade") == "1"
        assert {part.get("format") for part in node.iterfind(".//*[@format]")} == {"html"}
        html = node.findtext("questiontext/text")
        files = {
            f"@@PLUGINFILE@@{file.get('path')}{file.get('name')}": base64.b64decode(file.text)
            for file in node.iterfind("questiontext/file")
        }
        question = Imported(
            html, node.findtext("generalfeedback/text"), [files[src] for src in sources(html)]
        )
        for answer in node.iterfind("answer"):
            what = answer.findtext("text")
            if node.get("type") == "numerical":
                what = [Decimal(what) + s * Decimal(answer.findtext("tolerance")) for s in (-1, 1)]
            else:
                settings = node.get("type"), *map(node.findtext, ("single", "shuffleanswers"))
                assert settings == ("multichoice", "true", "0")
            mark = int(answer.get("fraction")) / 100
            question.answers.append((what, mark, answer.findtext("feedback/text")))
        categories[category].append(question)
    return categories


def canvas_quiz(path):
    archive = zipfile.ZipFile(path)

    def read(name):
        return ElementTree.fromstring(re.sub(rb' xmlns="[^"]*"', b"", archive.read(name)))

    files = defaultdict(list)
    for resource in read("imsmanifest.xml").iter("resource"):
        files[resource.get("type").split("/")[0]].append(resource.find("file").get("href"))
    (assessment,), (settings,) = (
        map(read, files[t]) for t in ("imsqti_xmlv1p2", "associatedcontent")
    )
    pictures = {f"$IMS-CC-FILEBASE$/{name}": archive.read(name) for name in files["webcontent"]}
    idents = [item.get("ident") for item in assessment.iter("item")]
    assert len(set(idents)) == len(idents), "Canvas keeps one question for each ident"
    groups = {}
    for group in assessment.iterfind("assessment/section/section"):
        assert group.findtext(".//selection_number") == group.findtext(".//points_per_item") == "1"
        groups[group.get("title")] = [canvas_item(item, pictures) for item in group.iter("item")]
    assert settings.findtext("shuffle_answers") == settings.findtext("available") == "false"
    assert float(settings.findtext("points_possible")) == len(groups)
    return groups


def canvas_item(item, pictures):
    html = item.findtext("presentation/material/mattext")
    said = {node.get("ident"): node.findtext(".//mattext") for node in item.iter("itemfeedback")}
    question = Imported(html, said["general_fb"], [pictures[unquote(src)] for src in sources(html)])
    kind = item.findtext(".//qtimetadatafield[fieldlabel='question_type']/fieldentry")
    if kind == "numerical_question":
        question.if_wrong = said["general_incorrect_fb"]
        # Whatever its score, every such condition is imported as a right answer.
        for either in item.iterfind(".//conditionvar/or"):
            exact, high = (Decimal(either.findtext(f".//{tag}")) for tag in ("varequal", "varlte"))
            question.answers.append(((2 * exact - high, high), 1, ""))
    else:
        assert kind == "multiple_choice_question"
        right = item.findtext(".//respcondition[setvar='100']/conditionvar/varequal")
        for label in item.iter("response_label"):
            ident = label.get("ident")
            feedback = said.get(f"{ident}_fb", "")
            question.answers.append((label.findtext(".//mattext"), ident == right, feedback))
    return question


@pytest.mark.parametrize(
    ("format", "read"), [("moodle", moodle_questions), ("canvas", canvas_quiz)]
)
@pytest.mark.parametrize(
    ("language", "n"),
    [("pt_BR", 2), pytest.param("en", 8, marks=pytest.mark.slow)],
)
def test_a_platform_would_ask_and_mark_as_the_bank_does(format, read, language, n, tmp_path):
    (path,) = export(tmp_path, "v", format, n, language)
    with i18n.using(language):
        for name, (title, imported) in zip(BANK, read(path).items(), strict=True):
            expected = pool(name, "v", format, n)
            assert title.endswith(expected.title)
            assert len({(q.html, *q.pictures) for q in imported}) == n
            for question, (variant, key) in zip(imported, expected.variants, strict=True):
                advice = how_to_type(variant, format.title())
                assert plain(question.html) == plain(variant.stem("") + advice)
                assert ("decimal" in advice) == bool(variant.places and not variant.options)
                assert question.pictures == ([variant.picture.png()] if variant.picture else [])
                assert plain(question.working) == plain(paragraphs(key.working))
                assert question.respond(shown(key.right).strip("()"))[0] == 1
                for mistake in key.mistakes:
                    mark, feedback = question.respond(shown(mistake.value).strip("()"))
                    assert mark == 0 and plain(inline(mistake.text)) in plain(feedback)
                if variant.options:
                    options = [plain(inline(text)) for text in variant.options.values()]
                    assert [plain(answer[0]) for answer in question.answers] == options
                    continue
                step = Fraction(1, 10**variant.places)
                for near in (round(key.right, variant.places) + k * step for k in range(-3, 4)):
                    assert question.respond(str(float(near)))[0] == key.accepts(near), near


def test_each_paper_exam_has_its_number_and_its_key_is_in_another_file(tmp_path):
    exams, keys = (
        BeautifulSoup(path.read_bytes(), "html.parser")("article")
        for path in export(tmp_path, "v", "paper", 3)
    )
    pools = [pool(name, "v", "paper", 3) for name in BANK]
    assert [exam.h1.text for exam in exams] == [f"ROC quiz: Exam {n}" for n in (1, 2, 3)]
    for n, (exam, sheet) in enumerate(zip(exams, keys, strict=True)):
        assert sheet.h1.text.endswith(f"Key to exam {n + 1}")
        rows = zip(
            pools, exam("section"), sheet(class_="right"), sheet(class_="range"), strict=True
        )
        for each, section, right, accepted in rows:
            variant, key = each.variants[n]
            assert plain(variant.stem("")) in plain(str(section))
            assert plain(key.working[-1].replace("`", "")) not in plain(exam.text)
            assert right.text == shown(key.right)
            if key.tolerance:
                low, high = map(Fraction, accepted.text.split("–"))
                step = Fraction(1, 10 ** (variant.places + 1))
                ends = low - step, low, high, high + step
                assert [*map(key.accepts, ends)] == [False, True, True, False]


@pytest.mark.slow
@pytest.mark.skipif(not find_chromium(), reason="there is no Chromium on PATH")
@pytest.mark.parametrize(
    ("language", "lessons", "title"),
    [("en", LESSONS[:5], ""), ("pt", LESSONS, "Avaliação de modelos de classificação, turma B")],
)
def test_printed_on_both_sides_no_sheet_holds_two_exams(language, lessons, title, tmp_path):
    from playwright.sync_api import sync_playwright

    exams, _ = export(tmp_path, "v", "paper", 4, language, lessons, title)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=find_chromium()).new_page()
        page.goto(exams.as_uri())
        planned = page.locator(".page").count()
        printed = [len(re.findall(rb"/Type /Page\b", page.pdf(format=f))) for f in ("A4", "Letter")]
    assert printed == [planned] * 2 and planned % 8 == 0


@pytest.mark.parametrize("n", [40, pytest.param(MOST_VARIANTS, marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", BANK)
def test_variants_differ_in_more_than_the_order_of_their_options(name, n):
    def asked(variant):
        description = variant.picture.description if variant.picture else ""
        return variant.stem(description.split("Six ROC curves")[0])

    variants = [variant for variant, _ in pool(name, "v", "moodle", n).variants]
    assert len(set(map(asked, variants))) == n
    assert [asked(v) for v, _ in pool(name, "v", "moodle", 5).variants] == [
        *map(asked, variants[:5])
    ]


@pytest.mark.slow
def test_the_command_draws_from_a_secret_of_the_course(new_course, tmp_path):
    def run(course, folder):
        options = ["--course", str(course), "--format", "paper", "--variants", "2"]
        command = [
            "quiz",
            str(tmp_path / folder),
            *options,
            "--language",
            "pt",
            "--last-stage",
            "1",
        ]
        done = CliRunner().invoke(app, command)
        assert done.exit_code == 0 and "quiz-pt-key.html" in done.output, done.output
        return (tmp_path / folder / "quiz-pt-exams.html").read_text(encoding="utf-8")

    exams = run(new_course, "provas (1)")
    assert exams.count("Dez pacientes") == exams.count("<section>") == 2
    assert exams == run(new_course, "again") != run(small_course(tmp_path / "other"), "other exams")
    release = load_notebook(new_course / "release" / "quiz" / "quiz.ipynb")
    seen = value_of(cell.source for cell in release.cells)
    guessed, _ = export(tmp_path / "guessed", seen, "paper", 2, "pt", ["stage1"])
    assert seen and guessed.read_text(encoding="utf-8") != exams


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"format": "word"}, "moodle, canvas, paper"),
        ({"variants": 0}, "1 to 500 variants"),
        ({"variants": 10**9}, "1 to 500 variants"),
        ({"language": "fr"}, "fr"),
        ({"lessons": ["lab"]}, "No question is about"),
    ],
)
def test_a_wrong_option_is_named_and_nothing_is_written(options, said, tmp_path):
    with pytest.raises(UserError, match=said):
        export(tmp_path / "bank", "v", **{"format": "paper", "variants": 1} | options)
    assert not (tmp_path / "bank").exists()


@pytest.mark.parametrize("format", FORMATS)
def test_each_format_asks_only_about_the_lessons_taught_in_the_courses_language(format, tmp_path):
    course = small_course(tmp_path / "c", lessons=["stage3"], languages=["pt"], title="A & <B>")
    options = ["--course", str(course), "--format", format, "--variants", "1"]
    done = CliRunner().invoke(app, ["quiz", str(tmp_path / "bank"), *options])
    path = Path(done.output.splitlines()[0])
    if format == "paper":
        page = BeautifulSoup(path.read_bytes(), "html.parser")
        assert page.h1.text.startswith("A & <B>")
        titles = [heading.text for heading in page("h2")]
    else:
        titles = [*(moodle_questions if format == "moodle" else canvas_quiz)(path)]
    expected = ["Uma fila de espera", "Do estudo para a cidade"]
    assert [title.lstrip("0123456789. ") for title in titles] == expected


def test_the_last_stage_leaves_out_all_that_follows_it():
    assert up_to(3, ["stage1", "stage3", "stage4", "project"]) == ["stage1", "stage3"]
    with pytest.raises(UserError, match="no stage 9"):
        up_to(9, LESSONS)


def test_a_file_in_place_of_the_folder_is_named_and_kept(tmp_path):
    (tmp_path / "bank").write_text("mine")
    with pytest.raises(UserError, match="Cannot write the questions"):
        export(tmp_path / "bank", "v", "paper", 1)
    assert (tmp_path / "bank").read_text() == "mine"
