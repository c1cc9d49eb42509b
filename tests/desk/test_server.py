"""The command, and who may reach what it serves."""

import importlib
import os
import re
import signal
import socket
import subprocess
import sys
from urllib.parse import urljoin

import psutil
import pytest
import requests

from rocteach.desk.actions import ACTIONS
from rocteach.desk.pages import PAGES
from rocteach.desk.state import Desk, NoCourse
from rocteach.desk.worker import Worker
from rocteach.material import ROOT
from rocteach.samples import hand_in
from tests.desk.serving import Client, free_port

COMMAND = [sys.executable, "-m", "rocteach", "desk", "--no-browser"]


def stranger():
    session = requests.Session()
    session.trust_env = False
    return session


def test_without_the_token_it_shows_and_does_nothing(classroom, address):
    before, session = classroom.stored(), stranger()
    for name in [*PAGES, "after", "progress", "admit", "formgrader"]:
        reply = session.get(urljoin(address, name))
        assert "/login" in reply.url and "stage1" not in reply.text
    xsrf = {"X-XSRFToken": session.cookies["_xsrf"]}
    for name in ACTIONS:
        assert session.post(urljoin(address, name), headers=xsrf).status_code == 403
    assert session.put(urljoin(address, "drop?name=a.csv"), b"id", headers=xsrf).status_code == 403
    assert classroom.stored() == before


def test_a_form_from_another_site_does_nothing(classroom, client):
    before, session = classroom.stored(), client.session
    assert session.post(urljoin(client.url, "save-course-settings")).status_code == 403
    assert session.put(urljoin(client.url, "drop?name=a.csv"), b"id").status_code == 403
    assert session.get(client.url, headers={"Host": "example.org"}).status_code == 403
    for path in ("/api/kernels", "/api/contents", "/files/course.toml"):
        assert session.get(urljoin(client.url, path)).status_code == 404
    assert classroom.stored() == before


def test_the_clone_is_no_course_and_the_one_made_beside_it_is_found(classroom):
    clone = classroom.folder / "clone"
    for name in ("notebooks", "rocedu", "rocteach"):
        (clone / name).mkdir(parents=True)
    (clone / "nbgrader_config.py").write_bytes((ROOT / "nbgrader_config.py").read_bytes())
    with pytest.raises(NoCourse):
        _ = Desk(clone).opened
    made = classroom.root.rename(Desk(clone).suggested_folder())
    assert made != clone and Desk(clone).opened.course.root == made


def test_teach_is_the_desk(monkeypatch):
    run, handed = importlib.import_module("run"), []
    monkeypatch.setattr(run, "prepare", lambda extra: None)
    monkeypatch.setattr(run, "hand_over", lambda *command: handed.append(command))
    run.main(["teach", "--no-browser"])
    assert handed == [("rocteach", ["desk", "--no-browser"])]


def test_closing_stops_the_work_at_its_next_item():
    worker, done = Worker(), []
    worker.start(lambda: [done.append(item) for item in worker.track(iter(int, 1), None, "")])
    while not done:
        pass
    worker.close()
    assert worker.progress.done == len(done)


@pytest.mark.slow
def test_the_command_serves_on_loopback_with_formgrader_beside_it(classroom, unrun, tmp_path):
    bait = "<img src=x onerror=alert(1)>"
    classroom.grade("stage1", classroom.hand_in({"x.ipynb": hand_in("stage1", [bait])}))
    (tmp_path / "jupyter_server_config.py").write_text(
        "c.ServerApp.base_url = '/mine/'\nc.IdentityProvider.token = ''"
    )
    environment = os.environ | {"JUPYTER_CONFIG_DIR": str(tmp_path)}
    command = [*COMMAND, "--course", str(classroom.root), "--port", str(port := free_port())]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            address = process.stdout.readline().split()[-1]
            assert re.fullmatch(rf"http://127.0.0.1:{port}/desk/term\?token=\w{{48}}", address)
            sockets = psutil.Process(process.pid).net_connections()
            assert [tuple(one.laddr) for one in sockets] == [("127.0.0.1", port)]

            client = Client(address).follow("Formgrader")
            assert "/formgrader/gradebook" in client.url
            listing = urljoin(client.url, "/formgrader/api/submitted_notebooks/stage1/stage1")
            [submission] = client.session.get(listing).json()
            client.open(f"/formgrader/submissions/{submission['id']}/")
            assert "onerror" in client.page.get_text() and not client.page.select("img[onerror]")
            assert stranger().get(listing).url != listing

            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 0
        finally:
            process.kill()


@pytest.mark.slow
def test_a_port_that_is_taken_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        command = [*COMMAND, "--course", str(tmp_path), "--port", port]
        done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1 and f"cannot listen on port {port}" in done.stderr
