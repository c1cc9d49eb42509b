"""run.py's decisions. The real venv and pip are exercised by CI, which goes through run.py."""

import importlib.util
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.project.pythons import ROOT


class Checkout:
    """A copy of run.py, whose calls to venv and pip are noted and not made."""

    def __init__(self, folder, monkeypatch):
        self.folder, self.pip = folder, lambda: 0
        monkeypatch.setattr(subprocess, "call", self.call)
        folder.mkdir()
        for name in ("run.py", "pyproject.toml"):
            shutil.copy(ROOT / name, folder)

    def call(self, command, **options):
        if "pip" in command:
            self.steps.append(command[-1])
            return self.pip()
        self.steps.append("venv")
        shutil.rmtree(command[-1], ignore_errors=True)
        self.script.program("python").parent.mkdir(parents=True)
        self.script.program("python").touch()
        return 0

    def run(self, *arguments):
        spec = importlib.util.spec_from_file_location("bootstrap", self.folder / "run.py")
        self.script, self.steps = importlib.util.module_from_spec(spec), []
        spec.loader.exec_module(self.script)
        self.script.hand_over = lambda name, rest: self.steps.append(f"{name} {rest[-1]}")
        self.script.main(list(arguments))
        return self.steps


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Checkout(tmp_path / "meu curso é este", monkeypatch)


def test_each_install_happens_once(checkout, tmp_path):
    assert checkout.run("start") == ["venv", ".", "rocteach start"]
    assert checkout.run("demo") == ["rocteach demo"]
    assert Path.cwd() == tmp_path  # Paths on the command line are the reader's.
    assert checkout.run("test", "-x") == [".[test]", "pytest -x"]
    assert checkout.run("test", "-x") == ["pytest -x"]
    assert checkout.run("start", "--no-browser") == ["rocteach --no-browser"]


def test_the_site_needs_more_than_the_course_and_less_than_the_tests(checkout):
    checkout.run("start")
    assert checkout.run("site") == [".[site]", "rocteach --serve"]
    assert checkout.run("test", "-x") == [".[test]", "pytest -x"]
    assert checkout.run("site") == ["rocteach --serve"]


def test_a_changed_pyproject_is_installed_again(checkout):
    checkout.run("test", "-x")
    with (checkout.folder / "pyproject.toml").open("a", encoding="utf-8") as file:
        file.write("# changed\n")
    assert checkout.run("start") == [".", "rocteach start"]
    assert checkout.run("test", "-x") == [".[test]", "pytest -x"]


def interrupt():
    raise KeyboardInterrupt


@pytest.mark.parametrize("pip", [lambda: 1, interrupt])
def test_an_install_that_did_not_finish_starts_afresh(checkout, pip):
    checkout.run("start")
    working, checkout.pip = checkout.pip, pip
    with pytest.raises(SystemExit, match="Run the same command"):
        checkout.run("test")
    checkout.pip = working
    assert checkout.run("start") == ["venv", ".", "rocteach start"]


def test_a_moved_checkout_or_a_lost_python_gets_a_new_environment(checkout, tmp_path):
    checkout.run("start")
    checkout.folder = checkout.folder.rename(tmp_path / "moved")
    assert checkout.run("start") == ["venv", ".", "rocteach start"]
    checkout.script.program("python").unlink()
    assert checkout.run("start") == ["venv", ".", "rocteach start"]


def test_an_old_python_is_told_what_to_do(checkout, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="3.11 or newer"):
        patch.setattr(sys, "version_info", (3, 10, 13))
        checkout.run("start")
    assert checkout.steps == []


def test_a_clones_site_has_the_solutions_unless_the_reader_says_otherwise(checkout):
    checkout.run("site")
    checkout.script.hand_over = lambda name, rest: checkout.steps.append(rest)
    checkout.script.main(["site", "--no-solutions"])
    assert checkout.steps[-1] == ["site", "--solutions", "--serve", "--no-solutions"]
