"""The project away from its checkout. Dependencies are borrowed, so nothing is downloaded."""

import json
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest
from hatchling.builders.wheel import WheelBuilder
from jupyterlab.commands import get_app_dir

from tests.classroom import Classroom
from tests.project.lab import started
from tests.project.pythons import ROOT, borrowing_python, run

pytestmark = pytest.mark.slow
BUILD = (sys.executable, "-m", "build", "--no-isolation")


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working files as they would be committed now."""
    folder = tmp_path_factory.mktemp("repository")
    run("git", "init", "--bare", folder)
    git = ["git", f"--git-dir={folder}", f"--work-tree={ROOT}", "-c", "commit.gpgsign=false"]
    run(*git, "add", "--all", cwd=ROOT)
    run(*git, "-c", "user.name=Test", "-c", "user.email=test", "commit", "-m", "All", cwd=ROOT)
    return folder


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from the sdist, so that it proves both."""
    folder = tmp_path_factory.mktemp("dist")
    run(*BUILD, "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


def install(origin, folder):
    """The `rocteach` command of a new environment."""
    python = borrowing_python(folder)
    options = ["--no-index", "--no-deps", "--no-build-isolation", "--ignore-installed"]
    run(python, "-m", "pip", "install", *options, "--no-compile", origin)
    return python.with_stem("rocteach")


@pytest.fixture(scope="module")
def rocteach(wheel, tmp_path_factory):
    return install(wheel, tmp_path_factory.mktemp("installed"))


def test_an_install_from_git_is_the_wheel(repository, wheel, tmp_path, environment):
    """So what the other tests show of the wheel holds for it too."""
    command = install(f"git+{repository.as_uri()}", tmp_path / "from-git")
    assert run(command, "--version", cwd=tmp_path, env=environment)
    (package,) = tmp_path.glob("from-git/**/site-packages/rocteach")
    with ZipFile(wheel) as archive:
        for name in (name for name in archive.namelist() if ".dist-info/" not in name):
            assert (package.parent / name).read_bytes() == archive.read(name), name


def test_the_wheel_holds_the_packages_the_data_and_the_lessons(wheel, repository):
    material = ["docs", "notebooks", "source", "release", "solutions", "nbgrader_config.py"]
    homes = {"rocedu": "", "rocteach": "", "datasets": "rocedu/"}
    homes |= dict.fromkeys(material, "rocteach/packaged/")
    committed = run("git", f"--git-dir={repository}", "ls-files", "-z", *homes).split("\0")[:-1]
    with ZipFile(wheel) as archive:
        held = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert held == {homes[Path(name).parts[0]] + name for name in committed}


def test_only_an_editable_install_gets_no_copies():
    (hook,) = WheelBuilder(str(ROOT)).get_build_hooks("dist").values()
    for kind, copied in [("standard", True), ("editable", False)]:
        build_data = {"force_include": {}}
        hook.initialize(kind, build_data)
        assert bool(build_data["force_include"]) == copied


def test_start_opens_the_course(rocteach, tmp_path, environment):
    # JupyterLab keeps its pages beside the borrowed packages, not among them.
    with started(
        [rocteach, "start"], tmp_path, environment | {"JUPYTERLAB_DIR": get_app_dir()}
    ) as lab:
        assert lab.address.path == "/lab/tree/stage1.ipynb"
        assert b"jupyter-config-data" in lab.request(lab.address.path)
        assert json.loads(lab.request("/api/contents/stage1.ipynb"))["content"]["cells"]
        data = lab.printed_by("import rocedu.data; print(rocedu.data.DATASETS)")
    assert Path(data).is_relative_to(rocteach.parents[1])
    assert (tmp_path / "rocedu-notebooks" / "lab.ipynb").exists()


def test_the_demo_is_a_small_term_and_overwrites_nothing(rocteach, tmp_path, environment):
    own = tmp_path / "rocedu-demo" / "nbgrader_config.py"
    own.parent.mkdir()
    own.write_bytes(b"mine")
    assert "made-up" in run(rocteach, "demo", cwd=tmp_path, env=environment)
    assert [path.read_bytes() for path in own.parent.iterdir()] == [b"mine"]
    classroom = Classroom(tmp_path / "rocedu-demo-2")
    rows = classroom.marks("stage1").values()
    assert {row["status"] for row in rows} == {"graded", "review", "unreadable", "missing"}
    graded = [row for row in rows if row["status"] == "graded"]
    assert len({row["score"] for row in graded}) > 2
    for row in graded:
        assert list((classroom.root / "feedback" / row["student"]).glob("*/*.html"))
    assert [row["status"] for row in classroom.marks("lab").values()] == ["graded"] * 12
    totals = classroom.read("totals.csv")
    assert len(totals) == 12 and {bool(row["total"]) for row in totals} == {True, False}
    with classroom.gradebook() as gradebook:
        assert len(gradebook.students) == 12


def test_the_site_is_built(rocteach, tmp_path, environment):
    run(
        rocteach, "site", "www", "--only", "stage1-pt", "--no-python", cwd=tmp_path, env=environment
    )
    for page in ["index", "guide/grading", "pt/stage1", "pt/slides/stage1", "pt/summary"]:
        assert "</h1>" in (tmp_path / "www" / f"{page}.html").read_text(encoding="utf-8")
