"""Every page in Chromium, on a phone and on a laptop, in both themes."""

import re

import pytest
from playwright.sync_api import expect

from rocedu.predictions import questions
from tests.site import browsing
from tests.site.browsing import LESSON_PAGES, LESSONS, OTHER_PAGES, restyle

pytestmark = pytest.mark.slow

CUT_OFF = "all => all.filter(one => one.scrollWidth > one.clientWidth).map(one => one.innerText)"
BACKGROUND = "getComputedStyle(document.body).backgroundColor.match(/\\d+/).map(Number)[0]"


@pytest.mark.parametrize("path", LESSON_PAGES + OTHER_PAGES)
def test_a_page_is_sound(visit, site, path):
    page = visit(path)
    # The two languages have the same markup, so axe-core reads each page in one of the two looks.
    looks = [(390, "dark"), (1280, "light")]
    if path.startswith("pt/") or path in [one for one in OTHER_PAGES if "guide/" in one][::2]:
        looks.reverse()
    for width, theme in looks:
        restyle(page, width, theme)
        assert (page.evaluate(BACKGROUND) < 50) == (theme == "dark")
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.locator(".formulas").evaluate_all(CUT_OFF) == []
        page.wait_for_function("[...document.images].every((image) => image.complete)")
        assert page.evaluate("[...document.images].every((image) => image.naturalWidth)")
    assert browsing.serious_violations(page) == []
    # With the pictures for both widths.
    assert visit.visitors[0].bytes_fetched(site.folder) < 1_000_000


def test_the_theme_can_be_chosen_and_stays(visit):
    page = visit("index.html")
    page.locator(".theme-toggle:visible").click()
    page.locator(".lessons a").first.click()
    page.locator(".exercise").first.wait_for()
    assert page.evaluate(BACKGROUND) < 50


def test_a_students_menu_has_one_page_for_instructors(visit):
    menu = visit("index.html").locator(".sidebar-tree a")
    pages = menu.evaluate_all("links => links.map((link) => link.getAttribute('href'))")
    others = ["practice", "summary", "glossary", "start", "teach"]
    assert pages == [f"{name}.html" for name in [*LESSONS, *others]]


@pytest.mark.parametrize(
    ("folder", "typed", "word", "lesson"),
    [("", "Youden", "Youden", "stage4"), ("pt/", "precisao", "precisão", "stage3")],
)
def test_search_opens_the_lesson_at_the_word(visit, folder, typed, word, lesson):
    page = visit(f"{folder}index.html")
    page.locator(".sidebar-search").fill(typed)
    page.keyboard.press("Enter")
    page.locator(f"#search-results a[href*='/{lesson}.html?about=']").first.click()
    expect(page.locator(".found")).to_contain_text(word, ignore_case=True)
    expect(page.locator(".found")).to_be_in_viewport()
    assert page.evaluate("scrollY") > 0


def test_a_search_puts_no_bars_over_a_simulator(visit):
    page = visit("index.html?highlight=rate")
    expect(page.locator(".backdrop rect.highlighted").first).to_have_css("display", "none")


@pytest.mark.parametrize(
    ("folder", "term", "bold"),
    [("", "Brier score", "Brier"), ("pt/", "Prevalência", "prevalência")],
)
def test_the_glossary_opens_a_lesson_where_it_defines_the_word(visit, folder, term, bold):
    page = visit(f"{folder}glossary.html", width=390)
    page.locator(f"dt:text-matches('^{term}') + dd a").first.click()
    expect(page.locator(".found strong", has_text=bold).first).to_be_in_viewport()


def test_the_language_switch_keeps_the_page(visit):
    page = visit("stage2.html", width=390)
    page.get_by_role("link", name="Português").click()
    expect(page.locator("h1")).to_contain_text("Etapa 2")
    expect(page.locator(".toc-title")).to_have_text("Nesta página")
    page.get_by_role("link", name="English").click()
    expect(page.locator("h1")).to_contain_text("Stage 2")


@pytest.mark.parametrize(("folder", "language", "width"), [("", "en", 1280), ("pt/", "pt_BR", 390)])
def test_a_prediction_comes_first_and_explains_the_choice(visit, folder, language, width):
    page = visit(f"{folder}lab.html", covered=True, width=width)
    first, second = (page.locator(".prediction").nth(n) for n in (0, 1))
    answers = [
        box.locator("xpath=following-sibling::div[@class='outputs']") for box in (first, second)
    ]
    asked = questions(language)[first.get_attribute("data-name")]
    expect(first.locator(".why")).to_be_empty()
    expect(answers[0].first).to_be_hidden()
    assert not re.search(r"97[.,]7", page.locator("article").inner_text())
    for letter, option in asked["options"].items():
        first.locator(f"[value={letter}]").click()
        expect(first.locator(".why")).to_contain_text(option["why"].replace("`", ""))
        expect(first.locator(".why b")).to_contain_text(f"({asked['right']})")
    expect(answers[0].first).to_be_visible()
    expect(answers[1].first).to_be_hidden()
    browsing.assert_sound(page, ".prediction")
    second.locator(".skip").click()
    expect(answers[1].first).to_be_visible()
    expect(second.locator(".why")).to_be_empty()

    page.reload()
    expect(first.locator("[aria-pressed=true]")).to_have_attribute("value", "a")
    expect(answers[1].first).to_be_visible()


def test_a_link_into_a_covered_part_shows_it(visit):
    page = visit("stage3.html", covered=True)
    anchor = page.locator(".covering ~ section").first.get_attribute("id")
    expect(page.locator(f"#{anchor}")).to_be_hidden()
    page.locator(f".toc-tree a[href='#{anchor}']").dispatch_event("click")
    expect(page.locator(f"#{anchor} > h3")).to_be_in_viewport()
