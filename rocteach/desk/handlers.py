"""The desk over HTTP. Jupyter Server checks the token, the host and cross-site requests."""

import asyncio
import hashlib
import tempfile
import time
import uuid
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import IO, Any
from urllib.parse import urlsplit

from jupyter_server.base.handlers import JupyterHandler
from tornado import web

from rocteach.desk.actions import ACTIONS
from rocteach.desk.pages import PAGES
from rocteach.desk.replies import Download, Form, GoTo, Html, Links, Notice, Page, Reply, link
from rocteach.desk.state import Desk, NoCourse
from rocteach.desk.tray import admit
from rocteach.errors import UserError
from rocteach.reports.pages import render, script
from rocteach.running.consent import NoSandbox

_PACKAGE = "rocteach.desk"
_QUICK = 1.5  # Seconds. Work that takes longer gets a progress bar.
_FRESH = 10  # Seconds for which a page that was waited for may still be shown.


@dataclass
class Job:
    """Work that has been started for a request, and whose reply has yet to be sent."""

    future: Future[Reply]
    finished: float = field(default=float("inf"), init=False)

    def __post_init__(self) -> None:
        self.future.add_done_callback(lambda _: setattr(self, "finished", time.monotonic()))


def answer(desk: Desk, work: Callable[[], Reply], on_error: Callable[[str], Reply]) -> Reply:
    """The work's reply, or the question or the message that stopped it."""
    try:
        reply = work()
    except NoCourse:
        reply = GoTo("welcome")
    except NoSandbox as problem:
        desk.held, reply = (problem, work), GoTo("consent")
    except (UserError, OSError) as error:
        reply = on_error(desk.tray.in_own_names(str(error)) if desk.has_course else str(error))
    # Here and not when the reply is sent, so that it is still shown if the tab has been closed.
    if isinstance(reply, GoTo) and reply.notice:
        desk.notice = reply.notice
    return reply


class DeskHandler(JupyterHandler):
    def initialize(self, desk: Desk, jobs: dict[str, Job]) -> None:  # type: ignore[override]
        self.desk, self.jobs = desk, jobs

    @property
    def content_security_policy(self) -> str:
        """Only our two scripts run, whatever a page may quote, and nothing is fetched elsewhere."""
        scripts = f"{script('desk.js', _PACKAGE)[1]} {script('marking.js')[1]}"
        return (
            f"default-src 'none'; script-src {scripts}; style-src 'unsafe-inline'; img-src data:; "
            "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
        )

    def set_default_headers(self) -> None:
        super().set_default_headers()
        self.set_header("Cache-Control", "no-store")
        self.set_header("Referrer-Policy", "same-origin")


class PageHandler(DeskHandler):
    @web.authenticated
    async def get(self, name: str) -> None:
        address = f"{name}?{self.request.query}"
        if name == "after":  # An action that took a while.
            if address not in self.jobs:
                return self._send(GoTo("term"))
        elif name not in PAGES:
            raise web.HTTPError(404)
        elif address not in self.jobs or self.jobs[address].finished < time.monotonic() - _FRESH:
            work = partial(PAGES[name], self.desk, self._form())
            self.jobs[address] = self._start(work, _error_page)
        job = self.jobs[address]
        if await _is_done(job, None if name.startswith("get-") else _QUICK):
            self.jobs.pop(address, None)
            self._send(job.future.result())
        else:
            self._send(Page("working.html", {"job": address}))

    @web.authenticated
    async def post(self, name: str) -> None:
        if name not in ACTIONS:
            raise web.HTTPError(404)
        for address in [known for known in self.jobs if not known.startswith("after?")]:
            del self.jobs[address]  # A page that was made before this action is out of date.
        work = partial(ACTIONS[name], self.desk, self._form())
        if name == "save-marks":
            job = self._start(work, lambda text: {"error": text})
            await _is_done(job, None)
            reply = job.future.result()
            return self._send(reply if isinstance(reply, dict) else {"error": "Reload this page."})
        came_from = urlsplit(self.request.headers.get("Referer", ""))
        page = came_from.path.rpartition("/")[2]
        back = f"{page}?{came_from.query}" if page in PAGES else "term"
        job = self._start(work, lambda text: GoTo(back, Notice(text, is_error=True)))
        # The browser is sent on in any case, so that reloading never repeats an action.
        if await _is_done(job, _QUICK) and isinstance(job.future.result(), GoTo):
            return self._send(job.future.result())
        self.jobs[address := link("after", job=uuid.uuid4().hex)] = job
        self._send(GoTo(address))

    def _form(self) -> Form:
        fields = {
            name: [value.decode(errors="replace") for value in values]
            for name, values in self.request.arguments.items()
        }
        return Form(fields, self.request.body)

    def _start(self, work: Callable[[], Reply], on_error: Callable[[str], Reply]) -> Job:
        return Job(self.desk.worker.start(partial(answer, self.desk, work, on_error)))

    def _send(self, reply: Reply) -> None:
        xsrf = self.xsrf_token.decode()  # Asking for it also sets the cookie that scripts read.
        match reply:
            case GoTo(address):
                self.redirect(address, status=303)
            case Page(template, values):
                notice = None
                if template != "working.html":
                    notice, self.desk.notice = self.desk.notice, None
                frame = {
                    "xsrf": xsrf,
                    "notice": notice,
                    "has_course": self.desk.has_course,
                    "link": link,
                    "Links": Links,
                    "script": script("desk.js", _PACKAGE)[0],
                }
                self.finish(render(template, _PACKAGE, **frame, **values))
            case Html(data):
                self.finish(data)
            case Download(name, data):
                self.set_header("Content-Type", "application/octet-stream")
                self.set_attachment_header(name)
                self.finish(data)
            case dict():
                self.finish(reply)


class ProgressHandler(DeskHandler):
    @web.authenticated
    async def get(self) -> None:
        job = self.jobs.get(self.get_argument("job", strip=False))
        is_done = not job or await _is_done(job, 0.4)
        self.finish({"finished": is_done, **asdict(self.desk.worker.progress)})


@web.stream_request_body
class DropHandler(DeskHandler):
    """Takes one file into the tray. It goes straight to the disk, as a download can be large."""

    _draft: IO[bytes] | None = None

    def set_default_headers(self) -> None:
        super().set_default_headers()
        self.set_header("Connection", "close")  # Tornado does that when a file is refused unread.

    async def prepare(self) -> None:  # type: ignore[override]
        await super().prepare()
        if not self.current_user or self.request.method != "PUT":
            raise web.HTTPError(403)
        size = int(self.request.headers.get("Content-Length", 0))
        try:
            self._name, self._tray = admit(self.get_argument("name"), size), self.desk.tray
            self._tray.folder.mkdir(parents=True, exist_ok=True)
            self._draft = tempfile.NamedTemporaryFile(dir=self._tray.folder, delete=False)  # noqa: SIM115
        except (UserError, OSError) as error:
            self.finish({"error": str(error)})
            return
        self._digest, self._error = hashlib.sha256(), ""
        self.request.connection.set_max_body_size(size)  # type: ignore[union-attr]

    def data_received(self, chunk: bytes) -> None:
        if self._draft and not self._error:
            self._digest.update(chunk)
            try:
                self._draft.write(chunk)
                self._draft.flush()
            except OSError as error:
                self._error = f"{self._name} could not be kept: {error.strerror}."

    @web.authenticated
    async def put(self) -> None:
        assert self._draft is not None
        if not self._error:
            self._draft.close()
            draft, self._draft = Path(self._draft.name), None
            # On the worker, so that the tray never changes under a run that is reading it.
            add = partial(self._tray.add, draft, self._name, self._digest.hexdigest())
            await asyncio.wrap_future(self.desk.worker.start(add))
        self.finish({"error": self._error})

    def on_finish(self) -> None:
        if self._draft:
            self._draft.close()
            Path(self._draft.name).unlink(missing_ok=True)

    def on_connection_close(self) -> None:
        super().on_connection_close()
        self.on_finish()


class AdmitHandler(DeskHandler):
    @web.authenticated
    def get(self) -> None:
        """Asked before a file is sent, since a browser shows no reply to a refused upload."""
        try:
            admit(self.get_argument("name"), int(self._size()))
        except UserError as error:
            self.finish({"error": str(error)})
        else:
            self.finish({"error": ""})

    def _size(self) -> float:
        return Form({"size": [self.get_argument("size")]}).number("size") or 0


def _error_page(text: str) -> Reply:
    return Page("error.html", {"text": text})


async def _is_done(job: Job, seconds: float | None) -> bool:
    """Wait for the job, for so long at most. It goes on whether or not anyone waits."""
    waiting: asyncio.Future[Any] = asyncio.wrap_future(job.future)
    await asyncio.wait([waiting], timeout=seconds)
    return job.future.done()
