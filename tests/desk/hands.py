"""Somebody at the desk in Chromium, with a mouse or with a keyboard alone."""

import base64
import os
from pathlib import Path

from playwright.sync_api import expect

from rocteach.building.site import runtime
from tests.reports.pages import scrolls_sideways
from tests.site.browsing import AXE, Visitor, serious_violations

_DROP = """(files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, data] of files) {
        dataTransfer.items.add(new File([Uint8Array.from(atob(data), (c) => c.charCodeAt())], name));
    }
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""  # noqa: E501


class Hands:
    def __init__(self, browser, address, keyboard=False):
        self.visitor = Visitor(browser, address.partition("desk/")[0])
        self.keyboard, self.address = keyboard, address
        self.open()

    def open(self):
        self.page = self.visitor.context.new_page()
        self.page.on("filechooser", lambda _: None)  # Listening only when one is due is too late.
        self.page.goto(self.address)

    def sees(self, words, selector="main"):
        expect(self.page.locator(selector)).to_contain_text(words)
        self.page.wait_for_load_state()

    def reach(self, control):
        """Press Tab until the control has the focus."""
        control.wait_for(state="attached")
        self.page.wait_for_load_state()
        for _ in range(80):
            if control.evaluate("control => control === document.activeElement"):
                return
            self.page.keyboard.press("Tab")
        raise AssertionError(f"Tab never reaches {control}")

    def use(self, control):
        if self.keyboard:
            self.reach(control)
            self.page.keyboard.press("Space" if control.get_attribute("type") else "Enter")
        else:
            control.click()

    def press(self, name, role="button"):
        self.use(self.page.get_by_role(role, name=name).first)

    def follow(self, name):
        self.press(name, "link")

    def unfold(self, words):
        self.use(self.page.locator("summary", has_text=words))

    def type(self, control, text):
        if self.keyboard:
            self.reach(control)
            self.page.keyboard.press("ControlOrMeta+a")
            self.page.keyboard.type(text)
        else:
            control.fill(text)

    def drop(self, *paths):
        chooser = self.page.locator("#drop input")
        chooser.wait_for(state="attached")
        self.page.wait_for_load_state()
        if self.keyboard:
            self.reach(chooser)
            with self.page.expect_file_chooser() as asked:
                self.page.keyboard.press("Space")
            asked.value.set_files(paths)
        else:
            files = [[path.name, base64.b64encode(path.read_bytes()).decode()] for path in paths]
            self.page.evaluate(_DROP, files)

    def download(self, name, folder):
        with self.page.expect_download() as started:
            self.follow(name)
        started.value.save_as(path := folder / started.value.suggested_filename)
        return path

    def check_screen(self, name):
        """Note what is inaccessible or too wide. DESK_SCREENS names a folder for pictures."""
        if self.keyboard:
            return
        page, folder = self.page, os.environ.get("DESK_SCREENS")
        page.wait_for_load_state()
        # The desk's security policy would refuse a script tag.
        page.evaluate((runtime.npm_package(AXE) / "axe.min.js").read_text(encoding="utf-8"))
        self.visitor.troubles += [f"{name}: {found}" for found in serious_violations(page)]
        for width in (390, 1280):
            page.set_viewport_size({"width": width, "height": 800})
            if scrolls_sideways(page):
                self.visitor.troubles.append(f"{name}: wider than {width} pixels")
            if folder:
                page.screenshot(path=Path(folder, f"{name}-{width}.png"), full_page=True)
