import os
import shutil
import sys

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# Or grading would install the students' environment on the machine.
os.environ.setdefault("ROCTEACH_PYTHON", os.environ.get("ROCEDU_COLAB_PYTHON", sys.executable))
os.environ["UV_PYTHON_DOWNLOADS"] = "never"
# Every core has a worker already, and a numerical library's idle threads would spin on it.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="run the tests marked slow too")


def pytest_configure(config):
    config.option.loadscopereorder = False  # xdist would start with the job of most tests.


@pytest.hookimpl(tryfirst=True)  # Before xdist reads the groups.
def pytest_collection_modifyitems(config, items):
    """Leave out the slow tests unless asked, and queue the rest as jobs, the longest first."""
    slow = [item for item in items if item.get_closest_marker("slow")]
    if not config.getoption("--all"):
        config.hook.pytest_deselected(items=slow)
        items[:] = [item for item in items if not item.get_closest_marker("slow")]
    for item in items:
        item.add_marker(pytest.mark.xdist_group(_job(item)))
    # The quick jobs come last, where they keep every worker busy to the end.
    with_slow_tests = {_job(item) for item in slow}
    items.sort(key=lambda item: (_job(item) != "site", _job(item) not in with_slow_tests))


def _job(item):
    """The name of the tests that share this one's costly set-up, and so go to one worker.

    That is its file, or all the tests of the built site: a second worker would only wait for it.
    """
    if "site" in item.fixturenames:
        return "site"
    return f"{item.path.parent.name}.{item.path.stem}"


@pytest.fixture(autouse=True)
def _figures_stay_off_screen():
    # Not through MPLBACKEND, which the kernels that tests start would inherit.
    import matplotlib.pyplot as plt

    plt.switch_backend("agg")
    yield
    plt.close("all")


@pytest.fixture(scope="session")
def new_course(tmp_path_factory):
    from rocteach.course.creating import init

    return init(tmp_path_factory.mktemp("course")).root


@pytest.fixture
def classroom(new_course, tmp_path):
    from tests.classroom import Classroom

    return Classroom(shutil.copytree(new_course, tmp_path / "Métodos (2)"))


@pytest.fixture(scope="session")
def _grades_given():
    return {}


@pytest.fixture
def run_once(monkeypatch, _grades_given):
    """Each notebook is really graded, but only once in all tests. Lists those asked for."""
    from rocteach.grading.autograder import Autograder

    grade, asked = Autograder.grade, []

    def remembered(self, jobs):
        keys = {s: (self.stamp(master), master.assignment, repr(s.cells)) for master, s in jobs}
        new = [(master, s) for master, s in jobs if keys[s] not in _grades_given]
        _grades_given.update({keys[s]: grades for s, grades in (grade(self, new) if new else ())})
        for submission, key in keys.items():
            asked.append(submission)
            yield submission, _grades_given[key]

    monkeypatch.setattr(Autograder, "grade", remembered)
    return asked
