"""A running `rocteach start`, seen as a browser sees it."""

import json
import re
import secrets
import socket
import subprocess
import time
from contextlib import contextmanager
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

from websocket import create_connection

from tests.listening import is_listening

_direct = build_opener(ProxyHandler({}))


class Lab:
    def __init__(self, address):
        """`address` is the one that JupyterLab prints for the reader to open."""
        self.address = urlsplit(address)

    def _url(self, scheme, path):
        return f"{scheme}://{self.address.netloc}{path}?{self.address.query}"

    def request(self, path, body=None):
        data = None if body is None else json.dumps(body).encode()
        with _direct.open(Request(self._url("http", path), data), timeout=120) as response:
            return response.read()

    def printed_by(self, code):
        """Run `code` in a new kernel of the kind that the lessons ask for."""
        kernel = json.loads(self.request("/api/kernels", {"name": "python3"}))
        url = self._url("ws", f"/api/kernels/{kernel['id']}/channels")
        channel = create_connection(url, timeout=120, http_no_proxy=["127.0.0.1"])
        header = {"msg_id": secrets.token_hex(), "msg_type": "execute_request", "version": "5.3"}
        empty = {"parent_header": {}, "metadata": {}, "channel": "shell"}
        channel.send(
            json.dumps({"header": header, "content": {"code": code, "silent": False}, **empty})
        )
        while (reply := json.loads(channel.recv()))["msg_type"] not in ("stream", "error"):
            pass
        channel.close()
        assert reply["msg_type"] == "stream", reply["content"]
        return reply["content"]["text"].strip()


@contextmanager
def started(command, folder, environment):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    log = folder / "start.log"
    with log.open("wb") as output:
        process = subprocess.Popen(
            [*command, "--no-browser", "--port", str(port)],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    try:
        deadline = time.monotonic() + 180
        address = re.compile(rb"http://127\.0\.0\.1:%d/\S+(?=\s)" % port)
        while not ((found := address.search(log.read_bytes())) and is_listening(found[0].decode())):
            assert process.poll() is None and time.monotonic() < deadline, log.read_bytes()
            time.sleep(0.1)
        yield Lab(found[0].decode())
    finally:
        process.terminate()
        process.wait(60)
