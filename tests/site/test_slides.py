"""Every deck, in Chromium."""

import re

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from rocteach.building.site import words
from tests.site import browsing
from tests.site.browsing import DECKS, restyle

pytestmark = pytest.mark.slow


def open_deck(visit, path):
    page = visit(path)
    page.wait_for_function("Reveal.isReady()")
    return page


@pytest.mark.parametrize("path", DECKS)
def test_no_slide_overflows(visit, path):
    page = open_deck(visit, path)
    assert browsing.deck_faults(page) == []


def test_a_slide_is_the_same_picture_on_a_phone_and_in_the_dark(visit):
    page = open_deck(visit, DECKS[0])
    restyle(page, 390, "dark")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    assert browsing.deck_faults(page) == []


# A title's column grows past its slide. Any other column keeps its size, and its text spills.
@pytest.mark.parametrize("slide", ["section.title", "section:not(.title)"])
def test_an_overflowing_slide_would_be_noticed(visit, slide):
    page = open_deck(visit, DECKS[0])
    number = page.locator(f"{slide} .text").first.evaluate("""text => {
        text.innerHTML = "<p>a</p>".repeat(30);
        return Reveal.getIndices(text.closest("section")).h + 1;
    }""")
    faults = browsing.deck_faults(page)
    assert any(fault.startswith(f"slide {number}: overflows") for fault in faults)


def go_to_slide_with(page, selector):
    script = "one => Reveal.slide(Reveal.getIndices(one.closest('section')).h, 0, -1)"
    page.locator(selector).first.evaluate(script)
    return page.locator(f".present {selector}")


def test_a_question_is_answered_on_a_later_step(visit):
    page = open_deck(visit, DECKS[0])
    poll = go_to_slide_with(page, ".poll")
    looks = "items => new Set(items.map((item) => getComputedStyle(item).backgroundColor)).size"
    expect(poll.locator("li.right")).to_be_visible()
    expect(poll.locator(".why")).to_be_hidden()
    assert poll.locator("li").evaluate_all(looks) == 1
    page.keyboard.press("ArrowRight")
    expect(poll.locator(".why")).to_be_visible()
    expect(poll.locator("li.right")).to_have_css("background-color", "rgb(215, 242, 232)")


def test_arrows_move_a_slider_and_a_clicker_moves_the_deck(visit):
    page = open_deck(visit, DECKS[0])
    box = go_to_slide_with(page, ".simulator")
    place, said = page.evaluate("Reveal.getIndices()"), box.locator(".sentence").inner_text()
    box.get_by_role("slider").first.press("ArrowRight")
    expect(box.locator(".sentence")).not_to_have_text(said)
    assert page.evaluate("Reveal.getIndices()") == place
    page.keyboard.press("PageUp")
    assert page.evaluate("Reveal.getIndices().h") == place["h"] - 1


@pytest.mark.parametrize("where", ["on a server", "on a disk"])
def test_the_speakers_window_is_translated_and_moves_the_projectors_sliders(
    chromium, site, address, where
):
    top = address if where == "on a server" else f"{site.folder.as_uri()}/"
    visitor = browsing.Visitor(chromium, top)
    page = visitor.open("pt/slides/stage1.html")
    page.wait_for_function("Reveal.isReady()")
    box = go_to_slide_with(page, ".simulator")
    said = box.locator(".sentence").inner_text()
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    window = opened.value
    expect(window.locator(".speaker-controls-notes")).to_contain_text(re.compile(r"minuto \d+ de"))
    shown = f"{window.title()} {window.evaluate('document.body.innerText')}"
    assert [text for text in words.OF_THE_SPEAKER_VIEW if re.search(rf"\b{text}\b", shown)] == []

    mirror = window.frame_locator("#current-slide iframe").locator(".present .simulator.ready")
    mirror.get_by_role("slider").first.press("End")
    expect(box.locator(".sentence")).not_to_have_text(said)
    expect(box.locator(".sentence")).to_have_text(mirror.locator(".sentence").inner_text())
    box.get_by_role("slider").first.press("Home")
    expect(mirror.get_by_role("slider").first).to_have_value("0")
    visitor.context.close()
    assert visitor.troubles == []


@pytest.mark.parametrize("path", DECKS)
def test_a_deck_prints_a_page_for_each_step_and_is_accessible(visit, site, path):
    written = BeautifulSoup((site.folder / path).read_bytes(), "html.parser")
    steps = [
        1 + len({one["data-fragment-index"] for one in slide.select(".fragment")})
        for slide in written.select("section")
    ]
    page = visit(f"{path}?print-pdf")
    page.locator("html.laid-out").wait_for()
    heights = page.locator(".pdf-page").evaluate_all("all => all.map((one) => one.offsetHeight)")
    assert len(heights) == sum(steps) and len(set(heights)) == 1
    zooms = page.locator(".picture").evaluate_all("all => all.map((one) => one.currentCSSZoom)")
    assert min(zooms, default=1) >= 0.95
    if path == DECKS[0]:  # Pages of one height become sheets in the same way in every deck.
        assert written.select_one("a[href='?print-pdf']")
        pdf = page.pdf(prefer_css_page_size=True, print_background=True)
        assert len(re.findall(rb"/Type /Page\b", pdf)) == sum(steps)

    # Here axe-core reads all slides at once, each at its last step.
    last = [sum(steps[: n + 1]) - 1 for n in range(len(steps))]
    keep = "(pages, last) => pages.forEach((one, n) => last.includes(n) || one.remove())"
    page.locator(".pdf-page").evaluate_all(keep, last)
    assert browsing.serious_violations(page) == []
