"""The practice page, against the quiz's own keys."""

import json
from functools import cache
from html import unescape
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from rocedu import i18n
from rocedu.quiz import typed
from rocteach.building.site.practice import PUBLIC_VALUE, variants_of
from rocteach.course.master import load_notebook
from rocteach.errors import UserError
from rocteach.material import ROOT, notebook_path
from rocteach.questions import EXAMPLE_VALUE, with_value
from rocteach.questions.bank import bank_questions
from tests.site.browsing import LESSONS, assert_sound
from tests.site.working import answer_next_dialog

pytestmark = pytest.mark.slow

drawn = cache(variants_of)
KINDS = bank_questions(LESSONS)
LOOKS = [("", 1280), ("pt/", 390)]


def key_of(box):
    """The question's kind, its variant's number, and the bank's key to it."""
    kind, number = box.get_attribute("data-kind"), int(box.get_attribute("data-variant"))
    return kind, number, drawn(kind)[number][1]


def give(box, value):
    if isinstance(value, str):
        box.locator(f"[value={value}]").check()
    else:
        box.locator("input").fill(f"{round(float(value), 4):g}".replace(".", ","))


def answer(page, right):
    """Answer the question that is shown, go on, and give its kind and variant."""
    box = page.locator(".question:has(.give-up)")
    kind, number, key = key_of(box)
    give(box, key.right if right else key.mistakes[0].value)
    box.locator("[type=submit]").click()
    expect(page.locator(".question .verdict").first).to_have_class(
        f"verdict {'right' if right else 'wrong'}"
    )
    page.locator(".next").click()
    return kind, number


def test_no_course_can_have_the_public_value():
    assert PUBLIC_VALUE != EXAMPLE_VALUE
    with pytest.raises(UserError, match="cannot be a quiz value"):
        with_value(load_notebook(notebook_path(ROOT, "source", "quiz")), PUBLIC_VALUE)


def test_each_kind_has_30_different_variants_in_each_language(site):
    for folder in (site.folder, site.folder / "pt"):
        files = [json.loads(path.read_bytes()) for path in folder.glob("practice/*.json")]
        assert len(files) == len(KINDS)
        assert all(len({question["stem"] for question in file}) >= 30 for file in files)


def test_each_lesson_ends_with_a_link_to_its_own_questions(site):
    for lesson in LESSONS:
        link = f'href="practice.html?lesson={lesson}"'
        has_link = link in (site.folder / f"{lesson}.html").read_text(encoding="utf-8")
        assert has_link == bool(bank_questions([lesson]))


def test_the_page_marks_every_variant_as_the_quiz_does(visit):
    odd = ["", "x", "1/0", "-0.2", "75", "1,250", "0.5²", "(0.5).", "1e-1", "０.５", "2*3", ".5"]
    asked, wanted = {}, {}
    for kind in KINDS:
        asked[kind], wanted[kind] = [], []
        for variant, key in drawn(kind):
            values = [key.right, *(mistake.value for mistake in key.mistakes)]
            texts = list(variant.letters)
            if not variant.options:
                edges = [key.right + key.tolerance * n / 10 for n in (-11, -10, 10, 11)]
                texts = [*odd, *(f"{one.numerator}/{one.denominator}" for one in values + edges)]
                texts += [f"{float(one):.2f}".replace(".", ",") for one in values]
                texts += [f" {float(100 * key.right):.1f} %"]
            read = [typed.read(text, variant).value for text in texts]
            wanted[kind].append(
                [
                    "right" if key.accepts(value) else getattr(key.mistake(value), "label", "")
                    for value in read
                    if value is not None
                ]
            )
            formed = [value is not None for value in read]
            asked[kind].append(list(zip(texts, formed, strict=True)))
    script = """async (asked) => {
        const [{ mark }, { site, fetchJson }] =
            await Promise.all(["answers", "dom"].map((name) => import(`./shared/${name}.js`)));
        const marked = {};
        for (const kind of site.kinds) {
            const questions = await fetchJson(kind.address);
            marked[kind.name] = JSON.parse(asked)[kind.name].map((texts, n) =>
                texts.flatMap(([text, isWellFormed]) => {
                    const { isRight, isReadable, mistake } = mark(text, questions[n]);
                    if (!isWellFormed) return isReadable && !mistake ? [`read ${text}`] : [];
                    if (!isReadable) return [`did not read ${text}`];
                    return [isRight ? "right" : mistake?.html ?? ""];
                }));
        }
        return JSON.stringify(marked);
    }"""
    marked = json.loads(visit("practice.html").evaluate(script, json.dumps(asked)))
    for kind, variants in wanted.items():
        for names, verdicts in zip(variants, marked[kind], strict=True):
            for name, verdict in zip(names, verdicts, strict=True):
                assert name in unescape(verdict) and bool(name) == bool(verdict), kind


@pytest.mark.parametrize(("folder", "width"), LOOKS)
def test_an_answer_gets_its_verdict_its_mistake_and_the_working(visit, folder, width):
    page = visit(f"{folder}stage1.html", width=width)
    page.locator("article a[href^='practice.html']").click()
    box = page.locator(".question")
    _kind, _number, key = key_of(box)
    fetched = visit.visitors[0].fetched
    assert len([name for name in fetched if "practice/" in name]) == 1
    assert not [name for name in fetched if "pyodide" in name]

    box.locator("input").fill("about half")
    page.keyboard.press("Enter")
    expect(box.locator(".notice")).to_contain_text("7/20")
    give(box, key.mistakes[0].value)
    page.keyboard.press("Enter")
    with i18n.using("pt" if folder else "en"):
        expect(box.locator(".mistake")).to_contain_text(key.mistakes[0].label)
    expect(box.locator(".working")).to_contain_text("FPR")
    expect(box.locator(".verdict.wrong")).to_be_in_viewport()
    assert_sound(page, "article")
    page.keyboard.press("Enter")
    expect(box.locator(".give-up")).to_be_visible()


def test_a_missed_kind_comes_back_until_it_is_right_twice_running(visit):
    page = visit("practice.html?lesson=stage2", width=390)
    missed, first = answer(page, right=False)
    seen, verdicts, asked = [first], [True, False, True, True], [missed]
    while verdicts:
        is_back = page.locator(".question:has(.give-up)").get_attribute("data-kind") == missed
        kind, number = answer(page, right=verdicts.pop(0) if is_back else True)
        asked.append(kind)
        seen += [number] if is_back else []
        assert len(asked) <= 13
        standing = page.locator(".mastery li").nth(bank_questions(["stage2"]).index(missed))
        assert ("twice" in standing.inner_text()) == (not verdicts)
    assert len(set(seen)) == 5 and set(asked) == set(bank_questions(["stage2"]))
    assert all(one != following for one, following in pairwise(asked))
    page.reload()
    expect(page.locator(".mastery [data-state=finished]")).to_have_count(4)
    expect(page.locator(".sidebar-tree .progress").last).to_have_text(f"4 of {len(KINDS)}")


@pytest.mark.parametrize(("folder", "width"), LOOKS)
def test_a_mock_exam_survives_a_reload_and_is_marked_at_the_end(visit, folder, width):
    page = visit(f"{folder}practice.html", width=width)
    page.locator(".practice button").last.click()
    boxes = page.locator(".exam .question")
    expect(boxes).to_have_count(len(KINDS))
    keys = [key_of(box) for box in boxes.all()]
    assert [kind for kind, _number, _key in keys] == KINDS
    for place, (_kind, _number, key) in enumerate(keys[:-1]):
        give(boxes.nth(place), key.mistakes[0].value if place < 2 else key.right)
    page.reload()
    expect(boxes).to_have_count(len(KINDS))
    assert not page.locator(".exam .verdict, .working").count()

    asked = answer_next_dialog(page)
    page.locator(".ending button").click()
    expect(page.locator(".opening")).to_contain_text(f": {len(KINDS) - 3} ")
    assert f": {len(KINDS)}." in asked[0]
    expect(page.locator(".working")).to_have_count(len(KINDS))
    expect(page.locator(".mistake")).to_have_count(2)
    expect(page.locator(".mastery [data-state=missed]")).to_have_count(3)
    page.wait_for_function("[...document.images].every((image) => image.naturalWidth)")
    assert_sound(page, ".exam")
    page.locator(".ending button").click()
    expect(page.locator(".working")).to_have_count(0)
    assert all(key_of(box)[1] != old[1] for box, old in zip(boxes.all(), keys, strict=True))


def test_questions_that_do_not_arrive_can_be_asked_for_again(visit):
    page = visit("practice.html?lesson=stage1")
    page.context.route("**/practice/*.json", lambda route: route.abort())
    page.locator(".practice select").select_option("stage3")
    expect(page.locator(".questions")).to_contain_text("could not be loaded")
    page.context.unroute("**/practice/*.json")
    visit.visitors[0].troubles.clear()
    page.get_by_role("button", name="Try again").click()
    assert key_of(page.locator(".question"))[0] in bank_questions(["stage3"])
