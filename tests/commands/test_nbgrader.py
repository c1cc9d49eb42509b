"""nbgrader's own commands and formgrader, run as an instructor would run them."""

import csv
import json
import os
import shutil
import socket
import subprocess
import sys
import sysconfig
import time
from pathlib import Path

import pytest
import requests
from bs4 import BeautifulSoup
from nbformat import v4

from rocteach import material
from rocteach.course import storage
from rocteach.samples import WRITTEN, WRONG, blank, hand_in
from tests.classroom import Classroom, graded_cell, outcomes

pytestmark = pytest.mark.slow
SCRIPTS = sysconfig.get_path("scripts")
MARKUP = "</pre><script>alert(1)</script>\n\n![x](x.png) $\\href{javascript:x}{y}$ <b>"
TPR = "true_positive_rate"
PARTLY_RIGHT = {TPR: WRONG[TPR][0], "roc_points": None}  # 4 + 4 + 3 + 4 + 0 points.


def nbgrader(root, *args, activated=False, fails=False):
    path = [folder for folder in os.get_exec_path() if folder != SCRIPTS]
    env = os.environ | {"PATH": os.pathsep.join([SCRIPTS] * activated + path)}
    done = subprocess.run(
        [Path(SCRIPTS, "nbgrader"), *args], cwd=root, env=env, capture_output=True, text=True
    )
    assert bool(done.returncode) == fails, done.stderr
    return done.stderr


def exported(root, **options):
    nbgrader(root, "export", **options)
    with (root / "grades.csv").open(encoding="utf-8") as file:
        rows = (row for row in csv.DictReader(file) if row["assignment"] == "stage1")
        return {row["student_id"]: float(row["score"]) for row in rows}


def collect(root, files):
    for name, data in files.items():
        storage.write(root / "submitted" / name, data)


def configure(root, line):
    with (root / "nbgrader_config.py").open("a", encoding="utf-8") as config:
        config.write(f"\n{line}\n")


def test_the_ordinary_commands_agree_with_rocteach(classroom):
    root, work = classroom.root, b"\xef\xbb\xbf" + hand_in("stage1", bodies=PARTLY_RIGHT)
    renamed = {"bo/stage1/Cópia de stage1.ipynb": hand_in("stage1")}
    blank_beside = {"bo/stage1/stage1.ipynb": blank("stage1")}
    collect(root, {"ana/stage1/stage1.ipynb": work, **renamed, **blank_beside})
    nbgrader(root, "autograde", "stage1")
    classroom.mark_by_hand("ana", "stage1", 2)
    nbgrader(root, "generate_feedback", "stage1")
    assert "17 of 24" in classroom.feedback("ana", "stage1")
    # With submissions in the gradebook, this fails unless our record of the cells is nbgrader's.
    nbgrader(root, "generate_assignment", "stage1", "--force")
    assert exported(root) == {"ana": 17, "bo": 20}
    marks = classroom.grade("stage1", classroom.hand_in({"ana/x": work}))
    assert outcomes(marks) == {"ana": "graded 17", "bo": "graded 20"}
    assert exported(root) == {"ana": 17, "bo": 20}


def test_the_folders_are_those_that_the_course_has_set(classroom):
    configure(classroom.root, 'c.CourseDirectory.autograded_directory = "graded"')
    collect(classroom.root, {"ana/stage1/stage1.ipynb": (work := hand_in("stage1"))})
    nbgrader(classroom.root, "autograde", "stage1")
    classroom.grade("stage1", classroom.hand_in({"bo/x": work}))
    assert (classroom.root / "submitted/ana/stage1/stage1.ipynb").read_bytes() == work
    assert len([*classroom.root.glob("graded/*/stage1/stage1.ipynb")]) == 2
    assert not (classroom.root / "autograded").exists()
    assert exported(classroom.root) == {"ana": 20, "bo": 20}


def test_nbgraders_late_penalty_and_ours_outlast_its_commands(classroom):
    root = classroom.root
    classroom.grade(
        "stage1", classroom.hand_in({"ana_LATE_1_1_x": hand_in("stage1")}), late_penalty=25
    )
    nbgrader(root, "autograde", "stage1", "--force")
    assert exported(root) == {"ana_1": 15}
    configure(root, 'c.LateSubmissionPlugin.penalty_method = "zero"')
    nbgrader(root, "db", "assignment", "add", "stage1", "--duedate=2020-01-01 00:00:00 UTC")
    late = {"stage1.ipynb": hand_in("stage1"), "timestamp.txt": b"2020-02-01 00:00:00 UTC"}
    collect(root, {f"bo/stage1/{name}": data for name, data in late.items()})
    nbgrader(root, "autograde", "stage1", "--student=bo")
    nbgrader(root, "generate_feedback", "stage1", "--student=bo")
    assert exported(root) == {"ana_1": 15, "bo": 0}
    assert "late" in classroom.feedback("bo", "stage1")


def test_a_release_with_a_new_test_is_refused_before_anything_is_deleted(classroom):
    classroom.grade("stage1", classroom.hand_in({"ana/x": hand_in("stage1")}))
    with classroom.editing("stage1") as (master, _):
        master.cells.append(graded_cell("extra", "assert True"))
    before = classroom.stored()
    said = nbgrader(classroom.root, "generate_assignment", "stage1", "--force", fails=True)
    assert "Nothing was changed" in said and classroom.stored() == before


def test_another_assignment_goes_nbgraders_way(tmp_path):
    ours = (material.ROOT / "nbgrader_config.py").read_text(encoding="utf-8")
    stub = 'c = get_config()\nc.ClearSolutions.code_stub = {"python": "pass  # yours"}\n'
    (tmp_path / "nbgrader_config.py").write_text(stub + ours, encoding="utf-8")
    answer = graded_cell("x", "### BEGIN SOLUTION\nx = 1\n### END SOLUTION")
    answer.metadata.nbgrader.update(grade=False, solution=True, locked=False)
    del answer.metadata.nbgrader["points"]
    kernel = {"name": "python3", "display_name": "Python", "language": "python"}
    own = v4.new_notebook(
        cells=[answer, graded_cell("t", "assert x")], metadata={"kernelspec": kernel}
    )
    for folder in ("source", "submitted/ana"):
        storage.write(tmp_path / folder / "own" / "own.ipynb", v4.writes(own).encode())
    for command in ("generate_assignment", "generate_solution", "autograde", "generate_feedback"):
        nbgrader(tmp_path, command, "own")
    released = json.loads((tmp_path / "release/own/own.ipynb").read_bytes())
    assert released["cells"][0]["source"] == ["pass  # yours"]
    assert (tmp_path / "solution/own/own.ipynb").exists()
    assert "4.0 / 4.0" in (tmp_path / "feedback/ana/own/own.html").read_text(encoding="utf-8")


def test_a_plain_nbgrader_course_gives_the_same_shares_of_its_own_points(tmp_path):
    shutil.copytree(material.ROOT / "source" / "stage1", tmp_path / "source" / "stage1")
    with Classroom(tmp_path).editing("stage1") as (_, cells):
        cells[f"test_{TPR}"].source += "\nassert True"
        cells[f"test_{TPR}"].metadata.nbgrader.points = 10
    nbgrader(tmp_path, "generate_assignment", "stage1", activated=True)
    collect(tmp_path, {"ana/stage1/stage1.ipynb": hand_in("stage1", bodies=PARTLY_RIGHT)})
    nbgrader(tmp_path, "autograde", "stage1", activated=True)
    assert exported(tmp_path) == {"ana": 12 + 7.5}


@pytest.fixture
def formgrader(classroom, tmp_path):
    """Makes requests to a Jupyter server that runs in the course folder."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = [f"--port={port}", "--ip=127.0.0.1", "--IdentityProvider.token=t", "--allow-root"]
    env = os.environ | {f"JUPYTER_{kind}_DIR": str(tmp_path) for kind in ("RUNTIME", "CONFIG")}
    session = requests.Session()
    session.trust_env, session.headers["Authorization"] = False, "token t"

    def request(method, path, **more):
        reply = session.request(method, f"http://127.0.0.1:{port}/formgrader/{path}", **more)
        reply.raise_for_status()
        return reply

    command = [sys.executable, "-m", "jupyter_server", *options]
    with subprocess.Popen(command, cwd=classroom.root, env=env) as server:
        try:
            while server.poll() is None:
                try:
                    request("GET", "api/status")
                    break
                except requests.ConnectionError:
                    time.sleep(0.2)
            yield request
        finally:
            server.terminate()


def test_formgrader_grades_marks_and_writes_feedback(classroom, formgrader):
    commented = {"accuracy_at": "return ((score >= t) == y).mean()  # <script>alert(2)</script>"}
    work = hand_in("stage1", [], PARTLY_RIGHT | commented, f"{WRITTEN}\n{MARKUP}")
    collect(classroom.root, {"cy/stage1/stage1.ipynb": work})
    assert formgrader("POST", "api/submission/stage1/cy/autograde").json()["success"]
    assert formgrader("GET", "api/submission/stage1/cy").json()["score"] == 15

    with classroom.gradebook() as gradebook:
        written = gradebook.find_grade("written_answer", "stage1", "stage1", "cy")
        grade_id, submission_id = written.id, written.notebook_id
    page = formgrader("GET", f"submissions/{submission_id}/").text
    assert "<script>alert" not in page
    panel = BeautifulSoup(page, "html.parser").find(id="written_answer").find_parent(class_="panel")
    assert WRITTEN in panel.text and "<script>alert(1)</script>" in panel.text

    formgrader("PUT", f"api/grade/{grade_id}", json={"manual_score": 3})
    assert formgrader("POST", "api/submission/stage1/cy/autograde").json()["success"]
    assert formgrader("POST", "api/assignment/stage1/cy/generate_feedback").json()["success"]
    assert "18 of 24" in classroom.feedback("cy", "stage1")
