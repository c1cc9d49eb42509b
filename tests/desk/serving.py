"""A desk in this process, and somebody who uses it without a browser. The benchmark shares this."""

import asyncio
import json
import socket
import threading
from concurrent.futures import Future
from contextlib import contextmanager
from urllib.parse import urljoin

import requests
from bs4 import BeautifulSoup

from rocteach.desk.server import make_server


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


@contextmanager
def running_desk(folder):
    """Gives the desk's address, with its token."""
    started = Future()

    async def serve():
        try:
            server, stop = make_server(folder, free_port(), open_browser=False), asyncio.Event()
        except Exception as error:
            return started.set_exception(error)
        loop = asyncio.get_running_loop()
        loop.call_later(0.01, started.set_result, (server, loop, stop))
        await stop.wait()
        server.http_server.stop()
        await server.http_server.close_all_connections()
        server.close_desk()

    thread = threading.Thread(target=asyncio.run, args=[serve()], daemon=True)
    thread.start()
    server, loop, stop = started.result()
    try:
        yield server.address
    finally:
        loop.call_soon_threadsafe(stop.set)
        thread.join()


class Client:
    """Follows links and sends forms as a browser does, and waits at each progress bar."""

    def __init__(self, address):
        self.session, self.url = requests.Session(), address
        self.session.trust_env = False
        self.open(address)

    def open(self, address):
        return self._show(self.session.get(urljoin(self.url, address)))

    def text(self, selector="main"):
        return " ".join(" ".join(part.get_text() for part in self.page.select(selector)).split())

    def follow(self, words):
        return self.open(self._named("a", words)["href"])

    def fetch(self, words):
        """The bytes behind a link."""
        return self.session.get(urljoin(self.url, self._named("a", words)["href"])).content

    def press(self, words, **typed):
        button = self._named("button", words)
        form = button.find_parent("form")
        fields = {}
        for field in [*form.select("input[name], textarea"), *[button] * button.has_attr("name")]:
            if field.get("type") != "checkbox" or field.has_attr("checked"):
                fields.setdefault(field["name"], []).append(field.get("value", field.get_text()))
        address, fields = urljoin(self.url, form["action"]), fields | typed
        if form.get("method") != "post":
            return self._show(self.session.get(address, params=fields))
        return self._show(self.session.post(address, fields, headers={"Referer": self.url}))

    def put(self, name, data):
        """Send one file. Returns why it was refused, or nothing."""
        address = urljoin(self.url, "drop")
        sent = self.session.put(address, data, params={"name": name}, headers=self._xsrf())
        return sent.json()["error"]

    def drop(self, *paths, lesson=""):
        for path in paths:
            assert self.put(path.name, path.read_bytes()) == ""
        return self.open(f"dropped?lesson={lesson}")

    def marking_data(self, lesson):
        return json.loads(self.open(f"marking?lesson={lesson}").page.select_one("#data").string)

    def save_marks(self, data, revision, marks, marker="a browser"):
        """Post marks, by the answer's position, as the marking page does."""
        told = ("answer", "points", "labels", "before", "file", "decided")
        entries = [
            {name: answer[name] for name in told}
            | {"grade_id": answer["gradeId"], "mark": marks[at], "comment": ""}
            for at, answer in enumerate(data["answers"])
            if at in marks
        ]
        file = {name: data[name] for name in ("format", "lesson", "page")}
        file |= {"marker": marker, "revision": revision, "marks": entries}
        address = urljoin(self.url, data["desk"]["save"])
        return self.session.post(address, json.dumps(file), headers=self._xsrf()).json()

    def _xsrf(self):
        return {"X-XSRFToken": self.session.cookies["_xsrf"]}

    def _named(self, tag, words):
        for found in self.page.select(tag):
            if words in found.get("aria-label", "") or words in " ".join(found.get_text().split()):
                return found
        raise AssertionError(f"No {tag} says {words!r} on: {self.text()}")

    def _show(self, response):
        response.raise_for_status()
        self.url, self.page = response.url, BeautifulSoup(response.content, "html.parser")
        return self.open(self.url) if self.page.select_one("#bar") else self
