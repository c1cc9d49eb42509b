"""The site in Chromium. The tests, the benchmark and the README's picture share this."""

import threading
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from rocedu import i18n
from rocteach.building.site import pages, runtime
from rocteach.building.site.edition import subfolder
from rocteach.building.site.serving import server_for
from rocteach.building.site.sources import deck_names, page_names
from rocteach.lessons import lessons
from rocteach.material import ROOT
from tests.browser.jupyterlab import PATIENCE, find_chromium

SUB_PATH = "classes/roc"
COLAB = "https://colab.research.google.com/github/someone/course/blob/main/release"
AXE = "axe-core@4.14.1"
WIDTHS, THEMES = (390, 1280), ("light", "dark")

LESSONS = list(lessons())
_FOLDERS = [subfolder(language) for language in i18n.languages()]
LESSON_PAGES = [f"{folder}{lesson}.html" for folder in _FOLDERS for lesson in LESSONS]
DECKS = [f"{folder}slides/{deck}.html" for folder in _FOLDERS for deck in deck_names(ROOT)]
OTHER_PAGES = [
    *(
        f"{folder}{name}.html"
        for folder in _FOLDERS
        for name in [*page_names(ROOT), *pages.FOR_STUDENTS, "search"]
    ),
    *(f"guide/{name}.html" for name in pages.guide_files(ROOT)),
]


@dataclass(frozen=True)
class Site:
    folder: Path
    top: Path  # what the server serves
    said: list[str]


@contextmanager
def served(folder):
    """Gives the address at which this machine serves the folder."""
    with server_for(folder, 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


@contextmanager
def chromium():
    expect.set_options(timeout=PATIENCE * 1000)
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(), args=quiet)


class Visitor:
    """Someone with a browser of their own. `troubles` gathers what went wrong in it."""

    def __init__(self, browser, address, width=1280, **options):
        self.address, self.troubles, self.fetched = address, [], []
        self.context = browser.new_context(
            viewport={"width": width, "height": 800}, reduced_motion="reduce", **options
        )
        self.context.set_default_timeout(PATIENCE * 1000)
        self.context.on("request", self._on_request)
        self.context.on("response", lambda r: r.status < 400 or self.troubles.append(r.url))
        self.context.on("console", lambda m: m.type != "error" or self.troubles.append(m.text))
        self.context.on("weberror", lambda event: self.troubles.append(str(event.error)))

    def _on_request(self, request):
        if request.url.startswith(self.address):
            self.fetched.append(request.url.removeprefix(self.address))
        elif not request.url.startswith(("data:", "blob:")):
            self.troubles.append(f"a request outside the site: {request.url}")

    def bytes_fetched(self, folder):
        """The size, uncompressed, of the files in `folder` that were asked for."""
        names = {name.partition("?")[0] for name in self.fetched}
        return sum((folder / name).stat().st_size for name in names)

    def open(self, path, covered=False):
        """The page. Unless it is to stay `covered`, what its predictions hide is shown."""
        page = self.context.new_page()
        page.goto(self.address + path)
        page.wait_for_function("!document.querySelector('.simulator:not(.ready)')")
        if not covered:
            uncover(page)
        return page


def uncover(page):
    page.locator(".covering").evaluate_all(
        "all => all.forEach(b => b.classList.remove('covering'))"
    )


def assert_sound(page, within):
    """At its present width the page fits, and the part `within` it is accessible in both themes."""
    width = page.viewport_size["width"]
    restyle(page, width, "light")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert serious_violations(page, within=within) == []
    restyle(page, width, "dark")
    assert serious_violations(page, "color-contrast", within) == []


def restyle(page, width, theme):
    """Change the window and the system's theme, and wait until the page has followed."""
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(color_scheme=theme)
    page.evaluate("""async () => {
        for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
        for (const animation of document.getAnimations()) animation.finish();
    }""")


def serious_violations(page, only=None, within=None):
    """What axe-core finds serious or critical in the page as it stands, or `within` a part."""
    if not page.evaluate("'axe' in window"):
        page.add_script_tag(path=runtime.npm_package(AXE) / "axe.min.js")
    options = {"resultTypes": ["violations"], "preload": False}
    if only:
        options["runOnly"] = [only]
    script = """async ([within, options]) => {
        const { violations } = await axe.run(within ?? document, options);
        return violations
            .filter(({ impact }) => ["serious", "critical"].includes(impact))
            .flatMap(({ id, nodes }) => nodes.slice(0, 3).map(
                (node) => `${id}: ${node.html.slice(0, 120)} ${node.any[0]?.message ?? ""}`));
    }"""
    return page.evaluate(script, [within, options])


# What leaves its slide or its column, and what is too small to read.
_FAULTS = """() => {
    const slide = Reveal.getCurrentSlide().querySelector(".slide");
    const scale = slide.getBoundingClientRect().width / 1280, faults = [];
    const outside = (inner, outer) => {
        const [a, b] = [inner, outer].map((one) => one.getBoundingClientRect());
        const by = Math.max(b.left - a.left, a.right - b.right, b.top - a.top, a.bottom - b.bottom);
        return a.width && by > 4 * scale;
    };
    const blame = (fault, one) => faults.push(`${fault}: ${one.outerHTML.slice(0, 90)}`);
    const edges = slide.getBoundingClientRect();
    if (edges.left < -1 || edges.right > innerWidth + 1 || edges.bottom > innerHeight + 1) {
        blame("off the screen", slide);
    }
    for (const one of slide.querySelectorAll("h1, h2, .column")) {
        if (outside(one, slide)) blame("overflows", one);
        if (one.scrollWidth > one.clientWidth + 4) blame("too wide", one);
    }
    const drawn = ".piece, p, li, pre, table, math, img, .picture, .sliders, .card > *";
    for (const one of slide.querySelectorAll(`.column :is(${drawn})`)) {
        const place = one.parentElement.closest(".simulator, .card, .column");
        if (outside(one, place)) blame("overflows", one);
    }
    for (const one of slide.querySelectorAll("pre, .sentence, .card, .card > *")) {
        const hidden = [one.scrollWidth - one.clientWidth, one.scrollHeight - one.clientHeight];
        if (Math.max(...hidden) > 4) blame("cut off", one);
    }
    for (const one of slide.querySelectorAll(".picture, .card > *")) {
        if (one.currentCSSZoom < 0.95) blame("smaller than in a notebook", one);
    }
    return faults;
}"""


def each_slide(page):
    """Show each slide of a deck at its last step, and give its number."""
    page.wait_for_function("Reveal.isReady()")
    for index in range(page.evaluate("Reveal.getTotalSlides()")):
        page.evaluate(f"Reveal.slide({index}, 0, 99)")
        yield index + 1


def slide_faults(page):
    """What does not fit on the slide that is shown."""
    return page.evaluate(_FAULTS)


def deck_faults(page):
    """What does not fit on each slide, with its sliders at either end."""
    ends = """(faults) => [...document.querySelectorAll(".present input")].flatMap((slider) =>
        [slider.min, slider.max, slider.value].flatMap((value) => {
            slider.value = value;
            slider.dispatchEvent(new Event("input"));
            return faults();
        }))"""
    found = []
    for number in each_slide(page):
        faults = slide_faults(page) + page.evaluate(f"({ends})({_FAULTS})")
        found += [f"slide {number}: {fault}" for fault in dict.fromkeys(faults)]
    return found
