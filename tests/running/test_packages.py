"""Colab's other packages. One test installs seaborn; the rest have a folder of made-up wheels."""

import os
import zipfile
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rocteach.grading.cache import GradeCache, GradingJob
from rocteach.handins.submission import read_submission
from rocteach.reports.sentences import say
from rocteach.running import environment, packages
from rocteach.running.imports import imported_modules
from rocteach.running.limits import Limits
from rocteach.running.packages import Packages, package_of
from tests.handins.made_up import TPR, inside, solved, tpr
from tests.project.pythons import colab_python
from tests.running.grading import Grader, make_course
from tests.running.machines import machine_with, require


@pytest.mark.parametrize(
    ("source", "modules"),
    [
        ("import numpy as np, seaborn as sns", "numpy seaborn"),
        ("def f():\n\tfrom sympy.abc import (x,\n y)", "sympy"),
        ("x = 1; import numba.core  # import torch", "numba"),
        ("try: import xgboost\nexcept: import lightgbm; import shap", "xgboost lightgbm shap"),
        ("m = importlib.import_module('plotly.express')\n%load_ext Cython", "plotly Cython"),
        ("# import jax\n# note: import jax\nfrom . import a\nimportant = 1", ""),
        ("!pip install keras\nprint('do not import jax')", ""),
    ],
)
def test_imports_are_found_wherever_they_stand(source, modules):
    assert imported_modules(source) == set(modules.split())


def test_a_module_leads_to_its_package():
    modules = "seaborn yaml dateutil skimage matplotlib_venn Cython torch seaborne google json"
    assert [*map(package_of, modules.split())] == [
        *("seaborn", "pyyaml", "python-dateutil", "scikit-image", "matplotlib-venn", "cython"),
        *[None] * 4,
    ]
    assert all(package_of(module) for module, name in packages._PACKAGE_OF.items() if name)


@given(st.text() | st.from_regex(r"import [\w., -]{1,20}", fullmatch=True))
def test_no_text_leads_to_a_name_that_is_not_on_the_list(text):
    listed = environment.read_pins(environment.COLAB_PACKAGES)
    assert {*map(package_of, imported_modules(text))} <= {None, *listed}


@pytest.fixture
def python(monkeypatch, tmp_path):
    """The students' environment on a machine that has installed nothing more."""
    (tmp_path / "extras").mkdir()
    python = replace(environment.describe(colab_python()), extras=tmp_path / "extras")
    monkeypatch.delenv("ROCTEACH_PYTHON")
    monkeypatch.setattr(environment, "colab_python", lambda: python)
    return python


@pytest.fixture
def index(monkeypatch, tmp_path):
    """A folder that takes the place of the package index."""
    folder = tmp_path / "index"
    folder.mkdir()
    (tmp_path / "uv.toml").write_text("no-index = true\n", encoding="utf-8")
    monkeypatch.setenv("UV_CONFIG_FILE", str(tmp_path / "uv.toml"))
    monkeypatch.setenv("UV_FIND_LINKS", str(folder))
    monkeypatch.setenv("UV_OFFLINE", "1")
    return folder


def publish(index, name, version, needs="", code=""):
    about = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
    about += "".join(f"Requires-Dist: {other}\n" for other in needs.split())
    with zipfile.ZipFile(index / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
        wheel.writestr(f"{name}.py", f"version = {version!r}\n{code}")
        wheel.writestr(f"{name}-{version}.dist-info/METADATA", about)
        wheel.writestr(f"{name}-{version}.dist-info/WHEEL", "Wheel-Version: 1.0\n")
        wheel.writestr(f"{name}-{version}.dist-info/RECORD", "")


@pytest.mark.slow
def test_seaborn_among_the_lessons_imports_costs_nothing(python, course, capsys):
    notebook = solved().put(TPR, f"assert sns.__version__ == '0.13.2'\n{tpr()}")
    cell = next(cell for cell in notebook.cells if "import numpy" in cell["source"])
    cell["source"] = f"import seaborn as sns\n{cell['source']}"
    with Grader(course, Limits()) as grade:
        graded = grade(notebook)
    assert (graded.lost, graded.doubts, grade.warnings) == ({}, "", [])
    assert "Installing seaborn==0.13.2" in capsys.readouterr().err
    assert Packages(python).folder("seaborn") and capsys.readouterr().err == ""
    assert not (python.extras / "seaborn" / "numpy").exists()


@pytest.mark.slow
def test_only_who_imports_a_package_has_it_and_nobody_can_change_it(
    python, index, course, monkeypatch
):
    require("Landlock")
    machine_with("Landlock", monkeypatch)
    for name, version in [("mpmath", "1.3.0"), ("mpmath", "9"), ("sympy", "9"), ("typed", "1")]:
        publish(index, name, version)
    publish(index, "sympy", "1.14.0", needs="mpmath", code="import mpmath")
    uses = (
        "import sympy\nassert (sympy.version, sympy.mpmath.version) == ('1.14.0', '1.3.0')\n"
        "try: open(sympy.__file__, 'a')\nexcept OSError: pass\nelse: return 0"
    )
    lacks = "import importlib.util\nassert not importlib.util.find_spec('sympy')"
    with Grader(course) as grade:
        assert grade(solved().put(TPR, inside(uses))).lost == {}
        assert grade(solved().put(TPR, inside(lacks))).lost == {}
        assert "typed" in grade(solved().put(TPR, "!pip install typed\nimport typed")).doubts
    assert os.listdir(python.extras) == ["sympy"]


def test_a_package_with_no_wheel_is_not_built(python, index, tmp_path):
    with zipfile.ZipFile(index / "sympy-1.14.0.zip", "w") as source:
        source.writestr("sympy-1.14.0/setup.py", f"open({str(tmp_path / 'built')!r}, 'w')")
    installer = Packages(python)
    assert installer.folder("sympy") is None and "wheel" in installer.failures["sympy"]
    assert not (tmp_path / "built").exists() and not os.listdir(python.extras)


def test_the_limits_on_size_hold(python, index, monkeypatch, capsys):
    monkeypatch.setattr(packages, "LARGEST_PACKAGE", 10**6)
    monkeypatch.setattr(packages, "LARGEST_TOTAL", 15 * 10**5)
    publish(index, "sympy", "1.14.0", code="#" * 2 * 10**6)
    publish(index, "mpmath", "1.3.0", code="#" * 6 * 10**5)
    publish(index, "toml", "0.10.2")
    for is_first in (True, False):
        installer = Packages(python)
        assert installer.folder("sympy") is None and "limit" in installer.failures["sympy"]
        assert ("Installing" in capsys.readouterr().err) == is_first
    assert installer.folder("mpmath") and not installer.folder("toml")
    assert sorted(os.listdir(python.extras)) == ["mpmath", "sympy.too-large"]


@pytest.mark.slow
def test_a_failed_install_is_a_review_and_the_next_run_mends_it(python, index, tmp_path):
    course, job = make_course(tmp_path / "course"), GradingJob("content", "stage1")
    data = bytes(solved().put(TPR, f"import sympy\n{tpr()}"))
    submissions = {job.content: read_submission(data, [course.master("stage1")])}

    def run():
        with Grader(course) as grader:
            cache = GradeCache(course, grader, submissions)
            return cache.grade([job])[job], bool(cache.fresh), " ".join(map(say, grader.warnings))

    first, _, warned = run()
    assert any(grade.doubts for grade in first.grades) and "imports sympy" in warned
    assert run()[:2] == (first, False)
    publish(index, "sympy", "1.14.0")
    mended, is_fresh, warned = run()
    assert (mended.points - first.points, is_fresh, warned) == (4, True, "")
