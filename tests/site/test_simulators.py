"""The simulators in a page, beside the notebook's own."""

import re

import pytest
from playwright.sync_api import expect

import rocedu
from rocedu import i18n
from rocteach.building.lesson import read_lesson
from rocteach.material import ROOT
from tests.site.browsing import LESSON_PAGES, LESSONS

pytestmark = pytest.mark.slow


# The panels that cannot be scrolled into view together with the sliders, on a small phone.
OUT_OF_SIGHT = """box => [...box.querySelectorAll(".moving svg, .sentence")].filter((panel) => {
    scrollBy({ top: panel.getBoundingClientRect().bottom - 640, behavior: "instant" });
    const sliders = box.querySelector(".sliders").getBoundingClientRect();
    const header = document.querySelector(".mobile-header").getBoundingClientRect();
    const { top } = panel.getBoundingClientRect();
    return sliders.top < header.bottom - 1 || sliders.bottom > top + 1;
}).map((panel) => panel.textContent)"""


def sentence(scene, *values):
    return scene.draw(*values).sentence


def calls(lesson):
    code = "\n".join(cell.source for cell in read_lesson(ROOT, lesson) if cell.kind == "code")
    return re.findall(r"simulators\.(\w+)\((.?)", code)


def test_every_simulator_is_in_some_lesson():
    used = {name for lesson in LESSONS for name, _ in calls(lesson)}
    assert used == set(rocedu.simulators.__all__)


def test_mouse_keyboard_and_touch(visit):
    scene = rocedu.simulators.threshold().scene
    stops = scene.controls[0].values
    page = visit("index.html")
    slider, said = page.get_by_role("slider"), page.locator(".sentence")
    slider.press("ArrowRight")
    expect(said).to_have_text(sentence(scene, 0.51))
    expect(slider).to_have_attribute("aria-valuetext", "0.51")
    box = slider.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] - 20, box["y"], steps=5)
    expect(said).to_have_text(sentence(scene, stops[0]))

    page = visit("index.html", width=390, has_touch=True, is_mobile=True)
    slider = page.get_by_role("slider")
    slider.scroll_into_view_if_needed()
    box = slider.bounding_box()
    touch, y = page.context.new_cdp_session(page), box["y"] + box["height"] / 2
    for kind, share in [("Start", 0.5), ("Move", 0.6), ("Move", 0.8), ("Move", 1.0)]:
        points = [{"x": box["x"] + share * box["width"], "y": y}]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(page.locator(".sentence")).to_have_text(sentence(scene, stops[-1]))


def test_the_step_button_stops_at_the_end(visit):
    scene = rocedu.simulators.staircase().scene
    box = visit("stage1.html").locator(".simulator:has(button)")
    box.get_by_role("button").click()
    expect(box.locator(".sentence")).to_have_text(sentence(scene, 1))
    box.get_by_role("slider").press("End")
    box.get_by_role("button").click()
    expect(box.locator(".sentence")).to_have_text(sentence(scene, 20))


@pytest.mark.parametrize("path", LESSON_PAGES)
def test_on_a_phone_each_is_legible_and_shows_what_the_notebook_does(visit, path):
    page = visit(path, width=390)
    lesson = path.removeprefix("pt/").removesuffix(".html")
    for box, (name, argument) in zip(page.locator(".simulator").all(), calls(lesson), strict=True):
        tiles, moving = box.evaluate("""box => [".backdrop svg", ".moving svg"].map((layer) =>
            [...box.querySelectorAll(layer)].map((tile) => tile.getBoundingClientRect().toJSON())
        )""")
        assert max(tile["top"] for tile in tiles) >= min(tile["bottom"] for tile in tiles) - 1
        assert tiles == moving
        sizes = box.locator("text").evaluate_all("""texts => texts.map((text) => {
            const { a, b } = text.getScreenCTM();
            return parseFloat(getComputedStyle(text).fontSize) * Math.hypot(a, b);
        })""")
        assert min(sizes) >= 9, name
        cut_off = box.locator("text").evaluate_all("""texts => texts.filter((text) => {
            const [a, b] = [text, text.ownerSVGElement].map((one) => one.getBoundingClientRect());
            return a.width && (a.left < b.left - 1 || a.right > b.right + 1);
        }).map((text) => text.textContent)""")
        assert cut_off == []

        assert box.evaluate(OUT_OF_SIGHT) == [], name

        before = box.locator(".moving").inner_html()
        sliders = box.get_by_role("slider").all()
        # A different place for each slider, so that mixing two of them up would show.
        for place, slider in enumerate(sliders, 2):
            slider.fill(str(place))
        assert box.locator(".moving").inner_html() != before
        if argument == ")":
            with i18n.using("pt" if path.startswith("pt/") else "en"):
                scene = getattr(rocedu.simulators, name)().scene
                frame = scene.draw(*(c.values[i] for i, c in enumerate(scene.controls, 2)))
                drawn = scene.html(frame.shapes)
            expect(box.locator(".sentence")).to_have_text(frame.sentence)
            same = """(layer, html) => layer.innerHTML
                === Object.assign(document.createElement("div"), { innerHTML: html }).innerHTML"""
            assert box.locator(".moving").evaluate(same, drawn)
