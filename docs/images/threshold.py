"""Record threshold.gif in JupyterLab: python docs/images/threshold.py"""

import io
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect

sys.path.insert(0, str(Path(__file__).parents[2]))
from tests.browser import jupyterlab

notebook = jupyterlab.notebook_of(["import rocedu; rocedu.simulators.threshold()"])
frames = {}
with (
    tempfile.TemporaryDirectory() as home,
    jupyterlab.running(Path(home)) as lab,
    lab.open(notebook) as page,
):
    jupyterlab.command(page, "notebook:run-all-cells")
    simulator = jupyterlab.simulators(page).locator(".widget-vbox")
    simulator.get_by_role("slider").press("Home")
    for hundredths in range(1, 86):
        page.keyboard.press("ArrowRight")
        expect(simulator.get_by_role("status")).to_contain_text(f"{hundredths / 100:.2f}")
        if hundredths % 3 == 0:
            frames[hundredths] = Image.open(io.BytesIO(simulator.screenshot())).convert("RGB")

palette = frames[45].quantize(128, Image.Quantize.MAXCOVERAGE)
tour = [*range(45, 15, -3), *range(15, 84, 3), *range(84, 45, -3)]
first, *rest = (frames[t].quantize(palette=palette, dither=Image.Dither.NONE) for t in tour)
pauses = [900 if t in (15, 84) else 140 for t in tour]
gif = Path(__file__).with_suffix(".gif")
first.save(gif, save_all=True, append_images=rest, duration=pauses, loop=0)
