"""Which Python the hand-ins run on. Nothing here leaves the machine but the one real install."""

import subprocess
import sys
import venv
from pathlib import Path

import pytest

from rocteach.course.folder import Course
from rocteach.errors import UserError
from rocteach.grading import autograder
from rocteach.reports.sentences import say
from rocteach.running import environment
from tests.handins.made_up import TPR, inside, solved, tpr
from tests.running.grading import Grader, make_course

NEEDED = str(environment._NEEDED)


@pytest.fixture
def new_machine(monkeypatch, tmp_path):
    """The folder in which the environment is to be made."""
    cache = tmp_path / "cache"
    monkeypatch.delenv("ROCTEACH_PYTHON")
    monkeypatch.setenv("UV_PYTHON_DOWNLOADS", "never")
    monkeypatch.setattr(environment.platformdirs, "user_cache_path", lambda name: cache)
    return cache


@pytest.fixture
def offline(new_machine, monkeypatch):
    monkeypatch.setenv("UV_OFFLINE", "1")
    monkeypatch.setenv("UV_NO_CACHE", "1")


@pytest.mark.slow
def test_the_environment_is_installed_once_at_colabs_versions(
    new_machine, monkeypatch, tmp_path, capsys
):
    (tmp_path / "pins.txt").write_text("cycler\n", encoding="utf-8")
    monkeypatch.setattr(environment, "PINS", tmp_path / "pins.txt")
    monkeypatch.setattr(
        environment, "_DESCRIBE", environment._DESCRIBE.replace(NEEDED, "['cycler']")
    )
    python = environment.colab_python()
    assert [*python.prefixes[0].rglob("cycler-0.12.1.dist-info")] and python.extras.is_dir()
    assert "done once" in capsys.readouterr().err
    assert environment.colab_python() == python and capsys.readouterr().err == ""
    assert len([*new_machine.iterdir()]) == 1


def test_the_pins_are_on_colabs_list():
    listed = environment.read_pins(environment.COLAB_PACKAGES)
    assert environment.read_pins(environment.PINS).items() <= listed.items()


def test_only_a_python_that_has_wheels_is_asked_for(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(environment.sys, "version_info", (3, 14, 0))
        newer = [choice[0] for choice in environment._interpreters()]
    assert newer == ["3.13", "3.13", "3.12", "3.11"]
    monkeypatch.setattr(environment.sysconfig, "get_platform", lambda: "win-arm64")
    assert all("windows-x86_64" in choice[0] for choice in environment._interpreters())


def test_with_no_such_python_the_remedy_is_given(new_machine, monkeypatch):
    monkeypatch.setattr(environment, "_interpreters", lambda: [["3.99"]])
    with pytest.raises(environment.NotMade, match="install Python 3.13"):
        environment.colab_python()


@pytest.mark.slow
def test_the_fallback_says_so_once_and_doubts_only_exceptions(offline, new_machine, course):
    with Grader(course) as grade:
        crashed, wrong = (grade(solved().put(TPR, inside(c))) for c in ("np.gone", "return 0.5"))
        assert not grade.students_python
        assert ["could not be made" in say(w) for w in grade.warnings].count(True) == 1
    assert crashed.lost == wrong.lost == {TPR: 0}
    assert "students' versions" in crashed.doubts and not wrong.doubts
    assert not [*new_machine.iterdir()]


@pytest.mark.slow
def test_a_syntax_error_is_a_doubt_only_on_a_python_older_than_colabs(grade, monkeypatch):
    broken = solved().put(TPR, tpr("    return 1 +"))
    for version, is_doubt in [((3, 11), False), ((3, 99), True)]:
        monkeypatch.setattr("rocteach.grading.doubts.COLAB_VERSION", version)
        assert ("older than Colab's" in grade(broken).doubts) == is_doubt


def test_the_stamp_makes_no_environment_and_follows_the_setting(new_machine, course, monkeypatch):
    master = course.master("stage1")
    with Grader(course) as default:
        monkeypatch.setenv("ROCTEACH_PYTHON", sys.executable)
        with Grader(course) as named:
            assert default.stamp(master) != named.stamp(master)
    assert not new_machine.exists()


def test_the_stamp_follows_the_counting_that_every_check_rests_on(course, monkeypatch):
    master, read = course.master("stage1"), Path.read_bytes
    with Grader(course) as grader:
        before = grader.stamp(master)
        monkeypatch.setattr(autograder, "_code", autograder._code.__wrapped__)
        assert grader.stamp(master) == before
        monkeypatch.setattr(
            Path, "read_bytes", lambda path: b"" if path.name == "counting.py" else read(path)
        )
        assert grader.stamp(master) != before


def test_the_setting_names_an_interpreter(new_machine, tmp_path):
    config = make_course(tmp_path / "course").root / "nbgrader_config.py"
    with config.open("a", encoding="utf-8") as file:
        file.write(f"\nc.Rocteach.python = {sys.executable!r}\n")
    with Grader(Course.open(config.parent)) as grade:
        assert grade.students_python and not new_machine.exists()


def test_an_unfit_interpreter_is_refused_with_the_cause(tmp_path):
    venv.create(tmp_path / "bare")
    (python,) = tmp_path.glob("bare/*/python" + ".exe" * (sys.platform == "win32"))
    with pytest.raises(UserError, match="lacks what the lessons need: numpy.*ROCTEACH_PYTHON"):
        environment.named_python(str(python.relative_to(tmp_path)), tmp_path)
    with pytest.raises(UserError, match="absent does not run as Python"):
        environment.named_python("absent", tmp_path)


def test_an_install_that_is_cut_short_leaves_nothing(new_machine, monkeypatch):
    def uv(*arguments, folder):
        if arguments[0] == "pip":
            raise subprocess.CalledProcessError(1, "uv", stderr=b"No space left")
        (folder / "environment").mkdir()

    monkeypatch.setattr(environment, "uv", uv)
    with pytest.raises(environment.NotMade, match="No space left"):
        environment.colab_python()
    assert not [*new_machine.iterdir()]
