"""What the browser keeps: progress, the id, the file of all the work, and earlier work."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.site.browsing import SUB_PATH, WIDTHS, assert_sound
from tests.site.working import RIGHT, answer_next_dialog, download, exercise, solutions

pytestmark = pytest.mark.slow

# All that the site of release 0.2.0 left in Chromium, for a made-up student.
EARLIER = json.loads(Path(__file__).with_name("saved_by_0.2.0.json").read_text(encoding="utf-8"))
STORED = "() => ({ ...localStorage })"


def with_earlier_work(visit, path, **options):
    page = visit(path, **options)
    page.evaluate("saved => Object.assign(localStorage, saved) && null", EARLIER)
    page.reload()
    return page


def badge(page, lesson):
    return page.locator(f".lessons a[href='{lesson}.html'] .progress")


def open_file(page, name, content):
    file = {"name": name, "mimeType": "application/json", "buffer": content}
    page.locator(".your-work input").set_input_files(file)
    return page.locator(".your-work .result")


def work_in(page):
    return {key: value for key, value in page.evaluate(STORED).items() if key.startswith("rocedu:")}


@pytest.mark.parametrize("width", WIDTHS)
def test_work_from_release_0_2_is_all_there_and_counts(visit, width):
    assert all(key.startswith(f"rocedu:/{SUB_PATH}/:") for key in EARLIER)
    page = with_earlier_work(visit, "index.html", width=width)
    expect(badge(page, "stage1")).to_have_text("2 of 6")
    expect(badge(page, "stage2")).to_be_hidden()
    assert_sound(page, ".continue, .lessons, .your-work")
    page.locator("article .continue").click()
    expect(exercise(page, "confusion_counts")).to_be_in_viewport()
    expect(page.locator(".identity input")).to_have_value("ana")
    expect(page.locator(".written textarea")).to_have_value("Accuracy hides the misses.")
    expect(page.locator("[data-name=rubber_stamp] [aria-pressed=true]")).to_have_attribute(
        "value", "b"
    )
    box = exercise(page, "true_positive_rate")
    expect(box.locator("textarea")).to_have_value(RIGHT)
    expect(box.locator(".result:not(.outdated)")).to_contain_text("true_positive_rate: right.")
    page.goto(page.url.partition("stage1")[0] + "lab.html")
    expect(page.locator(".identity input").first).to_have_value("ana")
    expect(page.locator(".identity input").last).to_have_value("bia")
    assert work_in(page).items() >= {k: v for k, v in EARLIER.items() if v != "null"}.items()


def test_the_id_is_typed_once_and_corrected_once(visit):
    page = with_earlier_work(visit, "stage2.html")
    expect(page.locator(".identity input")).to_have_value("ana")
    page.locator(".identity input").fill("ana-7")
    for path in ("stage1.html", "pt/lab.html", "stage3.html"):
        page.goto(visit.visitors[0].address + path)
        expect(page.locator(".identity input").first).to_have_value("ana-7")


def test_continue_goes_to_the_place_and_then_to_the_next_lesson(visit, tmp_path):
    front = visit("index.html")
    expect(front.locator("article .continue")).to_be_hidden()
    page = visit.visitors[0].open("stage2.html")
    for name, code in solutions("stage2").items():
        exercise(page, name).locator("textarea").fill(code)
    expect(badge(front, "stage2")).to_have_text("started")
    front.locator(".sidebar-scroll .continue").click()
    expect(exercise(front, name)).to_be_in_viewport()

    page.locator(".identity input").fill("ana")
    page.locator(".written textarea").fill("An answer.")
    download(page, tmp_path)
    expect(page.locator(".current-page .progress")).to_have_text("✓ finished")
    expect(page.locator(".continue")).to_contain_text("Stage 3")
    exercise(page, name).locator("textarea").fill("")
    expect(page.locator(".current-page .progress")).to_have_text("3 of 4")


def test_work_moves_to_another_device_and_is_cleared(visit, tmp_path):
    here = with_earlier_work(visit, "index.html")
    here.evaluate("localStorage.setItem('rocedu:/another/site/:id', '1')")
    saved = download(here, tmp_path, ".save")
    lesson = visit.visitors[0].open("stage1.html")
    answer_next_dialog(here, yes=False)
    here.locator(".clear").click()
    expect(badge(here, "stage1")).to_be_visible()
    answer_next_dialog(here)
    here.locator(".clear").click()
    assert list(work_in(here)) == ["rocedu:/another/site/:id"]
    expect(lesson.locator(".identity input")).to_have_value("")
    assert "np.mean" not in lesson.locator(".exercise").nth(2).inner_text()
    expect(lesson.locator("[aria-pressed=true], .result > *")).to_have_count(0)

    there = visit("pt/index.html", width=390)
    # As an editor on Windows would save it again.
    resaved = b"\xef\xbb\xbf" + saved.read_bytes().replace(b"\n", b"\r\n")
    expect(open_file(there, saved.name, resaved)).to_contain_text("agora está neste navegador")
    expect(badge(there, "stage1")).to_have_text("2 de 6")
    there.locator(".lessons a").first.click()
    expect(exercise(there, "true_positive_rate").locator("textarea")).to_have_value(RIGHT)
    expect(exercise(there, "true_positive_rate").locator(".verdict.right")).to_be_attached()
    expect(there.locator(".identity input")).to_have_value("ana")


def test_a_file_never_replaces_work_unasked_nor_brings_its_own_html(visit, tmp_path):
    page = with_earlier_work(visit, "index.html")
    held, before = json.loads(download(page, tmp_path, ".save").read_bytes()), work_in(page)

    def with_work(work):
        return json.dumps(held | {"work": held["work"] | work}).encode()

    for name, content, said in [
        ("empty.json", b"", "is not a file of work"),
        ("cut.json", with_work({})[:-40], "is not a file of work"),
        ("odd.json", with_work({"id": "x", "stage1:written": 3}), "is not a file of work"),
        ("huge.json", with_work({"id": "x" * 6_000_000}), "is not a file of work"),
        ("later.json", json.dumps(held | {"version": 2}).encode(), "newer version"),
        ("stage1.ipynb", b'{"cells": []}', "is a notebook"),
    ]:
        expect(open_file(page, name, content)).to_contain_text(f"{name} ")
        assert said in page.locator(".your-work .result").inner_text()
    key = "stage1:check-en-true_positive_rate"
    reply = {"passed": True, "printed": "", "cards": [{"text/html": "<img src=x>"}]}
    other = with_work({"stage1:written": "<b>Other</b>", key: held["work"][key] | {"reply": reply}})
    asked = answer_next_dialog(page, yes=False)
    expect(open_file(page, "other.json", other)).to_have_text("Nothing was changed.")
    assert "Stage 1" in asked[0] and work_in(page) == before

    answer_next_dialog(page)
    expect(open_file(page, "other.json", other)).to_contain_text("now in this browser")
    page.locator(".lessons a").first.click()
    expect(page.locator(".written textarea")).to_have_value("<b>Other</b>")
    assert not page.locator(".exercise img").count()
