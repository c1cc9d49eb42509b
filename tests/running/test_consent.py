"""Where no sandbox passes the probe, nothing runs until the instructor says so."""

import os
import shutil
import subprocess
import sys
import sysconfig
from dataclasses import replace
from pathlib import Path

import pytest

from rocteach import samples
from rocteach.errors import UserError
from rocteach.reports.sentences import say
from rocteach.running import consent
from rocteach.running.environment import describe
from rocteach.running.sandbox import Bubblewrap, Sandbox, Seatbelt
from tests.handins.made_up import solved
from tests.running.grading import Grader, make_course
from tests.running.machines import machine_with, require


@pytest.fixture(autouse=True)
def state(monkeypatch, tmp_path):
    """Where this machine keeps consents."""
    monkeypatch.setattr(consent.platformdirs, "user_state_path", lambda name: tmp_path / "state")
    return tmp_path / "state"


@pytest.fixture
def bare(monkeypatch):
    machine_with("none", monkeypatch)


def only(kind, monkeypatch):
    monkeypatch.setattr("rocteach.grading.autograder.sandboxes", lambda *given: [kind(*given)])


@pytest.mark.slow
def test_nothing_runs_before_consent(bare, course, tmp_path):
    notebook = solved().last(f"open({str(tmp_path / 'ran')!r}, 'w')").put("accuracy_at", "")
    with Grader(course) as grade, pytest.raises(UserError, match="--no-sandbox"):
        grade(notebook)
    assert not (tmp_path / "ran").exists()
    consent.give_consent(course.root)
    with Grader(course) as grade:
        assert grade(notebook).lost == {"accuracy_at": 0}
        assert str(consent.consent_file(course.root)) in say(grade.warnings[0])
    assert (tmp_path / "ran").exists()


@pytest.mark.slow
def test_the_commands_stop_and_then_remember(classroom, tmp_path):
    require("none")
    root, ran = classroom.root, tmp_path / "ran"
    handin = root / "submitted" / "ana" / "stage1" / "stage1.ipynb"
    handin.parent.mkdir(parents=True)
    handin.write_bytes(bytes(solved().below("identity", f"open({str(ran)!r}, 'w')")))
    shutil.copytree(root / "submitted", root / "download")
    (tmp_path / "landlockpy.py").write_text("def abi_version(): return 0", encoding="utf-8")
    machine = os.environ | {
        "PATH": sysconfig.get_path("scripts"),
        "PYTHONPATH": os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")]),
        "XDG_STATE_HOME": str(tmp_path / "state"),
    }

    def run(command):
        arguments = [sys.executable, "-m", *command.split()]
        done = subprocess.run(arguments, cwd=root, env=machine, capture_output=True, text=True)
        return done.returncode, " ".join((done.stdout + done.stderr).split())

    for command in ("rocteach grade stage1 download", "nbgrader autograde stage1"):
        status, said = run(command)
        assert status and "apt install bubblewrap" in said and "Traceback" not in said, said
        assert not ran.exists() and not (root / "autograded").exists()
    assert run("rocteach grade stage2 --no-sandbox")[0] == 0 and not ran.exists()
    status, said = run("nbgrader autograde stage1")
    assert status == 0 and "runs without a sandbox" in said and ran.exists(), said


def test_consent_is_for_one_course_on_one_machine(tmp_path, monkeypatch):
    root = make_course(tmp_path / "course").root
    consent.give_consent(root)
    consent.require_consent(root, "")
    with pytest.raises(UserError):
        consent.require_consent(shutil.copytree(root, tmp_path / "copy"), "")
    with monkeypatch.context() as patch, pytest.raises(UserError):
        patch.setattr(consent.platform, "node", lambda: "another machine, with the same home")
        consent.require_consent(root, "")
    shutil.rmtree(root)
    with pytest.raises(UserError):
        consent.require_consent(make_course(root).root, "")


@pytest.mark.parametrize(
    ("system", "remedy"),
    [("linux", "apt install"), ("darwin", "Terminal"), ("win32", "WSL"), ("sunos5", "on Linux")],
)
def test_each_system_gets_its_remedy(course, monkeypatch, system, remedy):
    with monkeypatch.context() as patch, pytest.raises(UserError, match=remedy):
        patch.setattr(sys, "platform", system)
        consent.require_consent(course.root, "")


def test_the_quiz_and_our_own_hand_ins_need_no_consent(bare, tmp_path, state):
    course = make_course(tmp_path / "course", "quiz", "stage1")
    with Grader(course) as grade:
        assert grade(samples.blank("quiz")).grades and not grade.warnings
    with Grader(course, trusted=True) as grade:
        grade.prepare(course.master("stage1"))
        assert not grade.warnings
    assert not state.exists()


@pytest.mark.slow
def test_a_sandbox_that_holds_nothing_is_not_trusted(course, monkeypatch):
    class Leaking(Sandbox):
        name = "leaking"

    only(Leaking, monkeypatch)
    with Grader(course) as grade, pytest.raises(UserError) as refusal:
        grade(solved())
    for found in ("read a file", "write to a file", "make a file", "reach a socket"):
        assert found in str(refusal.value)
    assert not [*course.root.glob(".probe*")]


@pytest.mark.slow
def test_one_leak_is_enough(course, monkeypatch):
    class SharingTheNetwork(Bubblewrap):
        def _wrapper(self, scratch):
            return [*super()._wrapper(scratch), "--share-net"]

    require("bubblewrap")
    only(SharingTheNetwork, monkeypatch)
    with Grader(course) as grade, pytest.raises(UserError, match="could reach a socket"):
        grade(solved())


@pytest.mark.slow
def test_a_bubblewrap_that_may_not_run_gives_way_to_landlock(course, monkeypatch, tmp_path):
    require("Landlock")
    program = tmp_path / "bwrap"
    program.write_text("#!/bin/sh\necho 'no namespaces' >&2\nexit 1\n", encoding="utf-8")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    kept = tmp_path / "not theirs.csv"
    kept.touch()
    tidying = f"import os\nos.chdir('..')\nos.remove({str(kept)!r})"
    with Grader(course) as grade:
        assert grade(solved().below("identity", tidying)).lost == {}
        assert (grade.sandbox.name, grade.warnings, kept.exists()) == ("Landlock", [], True)
    monkeypatch.setattr("landlockpy.abi_version", lambda: 0)
    with Grader(course) as grade, pytest.raises(UserError, match="no namespaces.*kernel lacks"):
        grade(solved())


def test_seatbelts_rules_end_with_the_course_hidden_and_hold_no_path(course, tmp_path):
    python = describe(sys.executable)
    for root in (course.root, Path(pytest.__file__).resolve().parent):
        command = Seatbelt(replace(course, root=root), python).command(tmp_path, {})
        profile = command[command.index("-p") + 1]
        given = dict(value.split("=", 1) for value in command[2 : command.index("-p") : 2])
        rules = [line for line in profile.splitlines() if '(param "' in line]
        verdicts = [r.split()[0] for r in rules if root.is_relative_to(given[r.split('"')[1]])]
        assert verdicts == ([] if root == course.root else ["(allow", "(deny"])
        assert "(deny default)" in profile and str(root) not in profile
        assert profile.count("(") == profile.count(")")
