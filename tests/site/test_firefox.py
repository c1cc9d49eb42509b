"""The main path once in Firefox, which Playwright cannot drive. This speaks WebDriver BiDi."""

import json
import re
import shutil
import subprocess
import time
from contextlib import closing, contextmanager

import nbformat
import pytest
import websocket

from tests.browser.jupyterlab import PATIENCE
from tests.site.working import RIGHT, by_role

pytestmark = pytest.mark.slow

HELPERS = """
const one = (selector) => document.querySelector(selector);
async function until(found) {
    for (const start = Date.now(); !found(); await new Promise((done) => setTimeout(done, 100))) {
        if (Date.now() - start > %d) throw new Error(`Never: ${found}`);
    }
    return found();
}
function type(selector, text) {
    one(selector).focus();
    one(selector).select();
    document.execCommand("insertText", false, text);
}
"""


class Firefox:
    def __init__(self, socket):
        self.socket, self.sent, self.errors = socket, 0, []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.tab = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        self.sent += 1
        self.socket.send(json.dumps({"id": self.sent, "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv())).get("id") != self.sent:
            if reply["params"]["level"] == "error":
                self.errors.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    def open(self, url):
        self.send("browsingContext.navigate", context=self.tab, url=url, wait="complete")

    def run(self, script):
        """What the script returns. It may use `await` and the helpers."""
        done = self.send(
            "script.evaluate",
            expression=f"(async () => {{ {HELPERS % (PATIENCE * 1000)} {script} }})()",
            target={"context": self.tab},
            awaitPromise=True,
            userActivation=True,
        )
        assert done["type"] == "success", done["exceptionDetails"]["text"]
        return done["result"].get("value")


def wait_for(found):
    deadline = time.monotonic() + PATIENCE
    while not found():
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return found()


@contextmanager
def firefox(home):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        pytest.skip("there is no Firefox on PATH, so the site was tried only in Chromium")
    settings = {
        "browser.download.dir": str(home),
        "browser.download.folderList": 2,
        "network.dns.disabled": True,  # It can then reach nothing but the site's own address.
    }
    (home / "profile").mkdir()
    lines = [f"user_pref({json.dumps(key)}, {json.dumps(one)});" for key, one in settings.items()]
    (home / "profile" / "user.js").write_text("\n".join(lines), encoding="utf-8")
    command = [program, "--headless", "--no-remote", "--profile", home / "profile"]
    log = home / "firefox.log"
    with log.open("wb") as output:
        process = subprocess.Popen([*command, "--remote-debugging-port=0"], stderr=output)
    try:
        address = wait_for(lambda: re.search(r"listening on (ws:\S+)\n", log.read_text("utf-8")))
        options = {"timeout": 2 * PATIENCE, "suppress_origin": True}
        with closing(websocket.create_connection(f"{address[1]}/session", **options)) as socket:
            yield Firefox(socket)
    finally:
        process.terminate()
        process.wait()


def test_a_lesson_from_prediction_to_download_then_practice(address, tmp_path):
    with firefox(tmp_path) as browser:
        browser.open(f"{address}stage1.html")
        assert browser.run("""
            const after = one("[data-name=rubber_stamp] + *");
            const before = after.offsetHeight;
            one("[data-name=rubber_stamp] [value=b]").click();
            return before === 0 && after.offsetHeight > 0;""")
        assert browser.run("""
            const box = await until(() => one(".simulator.ready:has(button)"));
            const before = box.querySelector(".sentence").textContent;
            box.querySelector("button").click();
            return box.querySelector(".sentence").textContent !== before;""")
        said = browser.run(f"""
            const box = "[data-name=true_positive_rate]";
            await until(() => one(`${{box}} .prism-code-editor`));
            type(".identity input", "ana");
            for (const skip of document.querySelectorAll(".skip")) skip.click();
            type(".written textarea", "An answer.");
            type(`${{box}} textarea`, {json.dumps(RIGHT)});
            one(`${{box}} .check`).click();
            const said = await until(() => one(`${{box}} .result`).textContent);
            one(".download").click();
            return said;""")
        assert said.startswith("true_positive_rate: right.")
        saved = tmp_path / "stage1.ipynb"
        wait_for(lambda: saved.exists() and saved.read_bytes().endswith(b"}"))
        notebook = nbformat.read(saved, 4)
        assert by_role(notebook, "answer")["true_positive_rate"].source == RIGHT
        assert '"ana"' in by_role(notebook, "identity")[None].source

        browser.open(f"{address}practice.html?lesson=stage1")
        assert "FPR" in browser.run("""
            await until(() => one(".typed input"));
            type(".typed input", "0,5");
            one("[type=submit]").click();
            return one(".working").textContent;""")
        assert browser.run("return one('.sidebar-tree .progress').textContent") == "2 of 6"
    # Firefox may lay out a formula that has only half arrived. test_files.py checks them whole.
    assert [error for error in browser.errors if not error.startswith("Invalid markup")] == []
