"""Each released notebook as a student meets it on Colab: alone, offline, with nothing installed."""

import ast
import re
import shutil
import subprocess
from functools import cache

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from rocteach import material
from rocteach.building.archive import unpack
from tests.project.pythons import ROOT, borrowing_python, colab_python, run

pytestmark = pytest.mark.slow

# Run by the Python under test, so that the client's versions are its own too.
EXECUTE = """
import sys, nbclient, nbformat
import matplotlib.font_manager  # Its first import ever may complain of being slow.
notebook = nbformat.read(sys.argv[1], as_version=4)
nbclient.execute(notebook, kernel_name="python3", timeout=300, startup_timeout=300)
nbformat.write(notebook, sys.argv[1])
"""
NOT_INSTALLED = "import importlib.util; assert not importlib.util.find_spec('rocedu')"


@cache
def offline():
    """What to put before a command to cut its network, where bubblewrap can."""
    wrapper = ["bwrap", "--dev-bind", "/", "/", "--unshare-net", "--die-with-parent"]
    return wrapper if shutil.which("bwrap") and subprocess.call([*wrapper, "true"]) == 0 else []


@pytest.fixture(scope="module")
def python(request, tmp_path_factory):
    if request.param == "colab":
        return colab_python()
    return borrowing_python(tmp_path_factory.mktemp("current"))


@pytest.fixture
def execute(python, tmp_path, environment):
    def executed(cells):
        path = tmp_path / "alone" / "lesson.ipynb"
        path.parent.mkdir()
        nbformat.write(nbformat.v4.new_notebook(cells=cells), path)
        run(*offline(), python, "-c", EXECUTE, path.name, cwd=path.parent, env=environment)
        return nbformat.read(path, as_version=4).cells

    return executed


def cells_of(folder, assignment):
    return nbformat.read(material.notebook_path(ROOT, folder, assignment), as_version=4).cells


def with_role(cells, role):
    return [cell for cell in cells if cell.metadata.get("rocedu", {}).get("role") == role]


# The quiz has no solutions to put in. tests/questions runs it.
LESSONS = [name for name in material.assignments() if "-" not in name and name != "quiz"]


@pytest.mark.parametrize("lesson", LESSONS)
def test_the_translated_release_stands_for_the_english_one(lesson):
    """Their code differs only in its words, so running one shows that the other runs."""

    def code_and_archive(assignment):
        cells = [cell for cell in cells_of("release", assignment) if cell.cell_type == "code"]
        (setup,) = with_role(cells, "setup")
        shapes = [
            re.sub(r"value=(['\"]).*?(?<!\\)\1", "", ast.dump(ast.parse(c.source))) for c in cells
        ]
        return shapes, unpack(setup.source)

    (code, archive), (translated_code, translated) = map(code_and_archive, [lesson, f"{lesson}-pt"])
    assert code == translated_code
    assert [name for name in archive if archive[name] != translated.get(name)] == []


@pytest.mark.parametrize(
    ("python", "assignment"),
    [("current", "stage1"), *(("colab", f"{lesson}-pt") for lesson in LESSONS)],
    indirect=["python"],
)
def test_an_answered_release_runs_from_top_to_bottom(assignment, execute):
    cells = cells_of("release", assignment)
    solutions = with_role(cells_of("source", assignment), "answer")
    for answer, solution in zip(with_role(cells, "answer"), solutions, strict=True):
        answer.source = solution.source
    for prediction in with_role(cells, "predict"):
        prediction.source = prediction.source.replace('choice = "?"', 'choice = "a"')
    # The setup cell must bear a second run, and leave the checks working.
    again = [new_code_cell(with_role(cells, role)[0].source) for role in ("setup", "test")]

    cells = execute([new_code_cell(NOT_INSTALLED), *cells, *again])

    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    assert [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"] == []
    assert all(cell.outputs for cell in with_role(cells, "test") + with_role(cells, "predict"))
    shown = {kind for output in outputs for kind in output.get("data", {})}
    assert {"image/png", "application/vnd.jupyter.widget-view+json"} <= shown


@pytest.mark.parametrize("python", ["current", "colab"], indirect=True)
def test_a_report_shows_one_figure_and_one_card_wherever_it_stands(execute):
    (setup,) = with_role(cells_of("release", "stage5"), "setup")
    call = "rocedu.report(*rocedu.load_patients())"
    placings = [call, f"{call}\nx = 1", f"{call}\nimport matplotlib.pyplot as plt; plt.show()"]
    for cell in execute([setup, *map(new_code_cell, placings)])[1:]:
        figure, card = cell.outputs
        assert "image/png" in figure.data
        assert card.data["text/html"].count("container-type") == 1
        assert "<table" in card.data["text/html"]


def test_the_colab_python_has_the_pinned_versions():
    lines = (
        (ROOT / "rocteach" / "running" / "colab-pins.txt").read_text(encoding="utf-8").splitlines()
    )
    pins = dict(line.split("==") for line in lines if "==" in line)
    ask = "import importlib.metadata as m, sys; print(*map(m.version, sys.argv[1:]))"
    assert run(colab_python(), "-c", ask, *pins).split() == list(pins.values())
