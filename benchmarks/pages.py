"""The site's simulators beside `interact` in JupyterLab, and what a lesson's page weighs.

    rocteach site public
    python -m benchmarks.pages public [--moves 30]

Needs Playwright and Chromium. Times are medians, from one run.
"""

import argparse
import statistics
import tempfile
from pathlib import Path

from playwright.sync_api import Locator
from rich.console import Console
from rich.table import Table

from benchmarks import simulators
from tests.browser import jupyterlab
from tests.site import browsing

# Both times end where the notebook's does: once the frame with the new picture has been painted.
# The first includes the wait for that frame. The second starts with a frame, and so is all work.
MOVE = """async (slider, forward) => {
    const picture = slider.closest(".simulator").querySelector(".moving");
    const frame = () => new Promise(requestAnimationFrame);
    const task = (delay) => new Promise((done) => setTimeout(done, delay));
    async function timed(step, painted) {
        const [before, start] = [picture.firstChild, performance.now()];
        slider.stepUp(step);
        slider.dispatchEvent(new Event("input"));
        if (picture.firstChild === before) throw new Error("The picture did not change.");
        await painted();
        return performance.now() - start;
    }
    const toPaint = await timed(forward ? 1 : -1, () => frame().then(() => task(0)));
    await task(100);
    await frame();
    return [toPaint, await timed(forward ? -1 : 1, () => task(0))];
}"""


def measure(simulator: Locator, moves: int) -> tuple[float, float]:
    """Milliseconds from slider to paint, and how many of them are work."""
    slider = simulator.get_by_role("slider").first
    slider.fill(str(int(slider.get_attribute("max") or 0) // 2))
    simulator.evaluate("simulator => simulator.scrollIntoView({ block: 'center' })")
    times = []
    for i in range(moves):
        simulator.page.wait_for_timeout(100 + i % 17)  # at every phase of the screen's refresh
        times.append(slider.evaluate(MOVE, i % 2 == 0))
    to_paint, work = map(statistics.median, zip(*times, strict=True))
    return to_paint, work


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("site", type=Path, help="a folder that `rocteach site` wrote")
    parser.add_argument("--moves", type=int, default=30)
    asked = parser.parse_args()
    if not jupyterlab.find_chromium():
        parser.error("there is no Chromium on PATH")
    if not (asked.site / "index.html").exists():
        parser.error(f"there is no site in {asked.site}. Run: rocteach site {asked.site}")
    with tempfile.TemporaryDirectory() as home, jupyterlab.running(Path(home)) as lab:
        cell = f"{simulators.DATA['600']}\n{simulators.INTERACT}"
        [[baseline, *_]] = simulators.measure(lab, [cell], asked.moves)

    speeds = Table("Per move", "Slider to paint (ms)", "Work (ms)", "interact / this")
    speeds.add_row("interact, three panels", f"{baseline:.1f}")
    weights = Table("Before Python", "KB, uncompressed")
    built = [path for path in browsing.LESSON_PAGES if (asked.site / path).exists()]
    with browsing.served(asked.site) as address, browsing.chromium() as browser:
        for path in ["index.html", *built]:
            visitor = browsing.Visitor(browser, address)
            page = visitor.open(path)
            page.wait_for_load_state("networkidle")
            weights.add_row(path, f"{visitor.bytes_fetched(asked.site) / 1000:.0f}")
            for simulator in [] if "/" in path else page.locator(".simulator").all():
                to_paint, work = measure(simulator, asked.moves)
                name = simulator.locator(".name").first.inner_text()
                figures = (to_paint, work, baseline / to_paint)
                speeds.add_row(f"{path}: {name}", *(f"{figure:.1f}" for figure in figures))
            visitor.context.close()
    Console().print(speeds, weights)


if __name__ == "__main__":
    main()
