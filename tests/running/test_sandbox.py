"""What students' code can reach: tried on files and a listener that each test sets up."""

import os
import shutil
import socket
import subprocess
import sysconfig
import time
import venv
from pathlib import Path

import psutil
import pytest

import rocedu
import rocteach
from rocedu.data import DATASETS
from rocteach import material
from rocteach.course.seed import course_seed
from rocteach.handins.submission import read_submission
from rocteach.reports.sentences import say
from rocteach.running.limits import Limits
from tests.handins.made_up import RIGHT_BODY, TPR, inside, solved
from tests.running.grading import Grader

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def grader(grade):
    grade(solved())
    return grade


@pytest.fixture
def confined(grader):
    if grader.warnings:
        pytest.skip("bubblewrap is absent or does not work here")


def warned(grader):
    return " ".join(map(say, grader.warnings))


@pytest.fixture
def unconfined(course, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with Grader(course) as grader:
        yield grader


def can(grader, code):
    """Whether `code` runs without an error, as part of a right answer."""
    return grader(solved().put(TPR, inside(code))).lost == {}


def test_the_network_and_our_files_are_reachable_only_without_bubblewrap(
    confined, grader, unconfined, course
):
    course_seed(course.root)
    course.gradebook().close()
    private = [
        course.root / "gradebook.db",
        course.root / ".rocteach" / "seed",
        material.notebook_path(course.root, "source", "stage1"),
        material.notebook_path(material.ROOT, "solutions", "stage1"),
        material.ROOT / "notebooks" / "stage1" / "lesson.md",
        Path(rocteach.__file__).parent / "exercises" / "stage1.py",
    ]
    with socket.create_server(("127.0.0.1", 0), backlog=200) as listener:
        connect = f"import socket\nsocket.create_connection({listener.getsockname()}, 1).close()"
        for code in [connect, *(f"open({str(path)!r}, 'rb').close()" for path in private)]:
            assert not can(grader, code), code
            assert can(unconfined, code), code


def test_home_and_environment_are_out_of_sight(confined, course, monkeypatch, tmp_path):
    (tmp_path / "diary").write_text("private", encoding="utf-8")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("MADE_UP_TOKEN", "made-up")
    with Grader(course) as grader:
        assert can(grader, "import os\nassert 'MADE_UP_TOKEN' not in os.environ")
        assert not can(grader, f"open({str(tmp_path / 'diary')!r})")
        assert not can(grader, "import os\nopen(os.path.expanduser('~/diary'))")


def test_only_the_scratch_folder_can_be_written(confined, grader):
    assert can(grader, "open('here', 'w').close()")
    folders = ["/", "/dev/shm", str(Path(rocedu.__file__).parent), sysconfig.get_path("purelib")]
    asserts = "".join(f"\nassert not os.access({folder!r}, os.W_OK)" for folder in folders)
    assert can(grader, f"import os{asserts}")


def test_nothing_of_one_student_is_left_for_the_next(confined, grader):
    leaves = (
        "import os, time\nif not os.path.exists('note'):\n    open('note', 'w').close()\n"
        "    if os.fork() == 0:\n        os.setsid()\n        time.sleep(60)"
    )
    finds = (
        "import os\nassert not os.listdir()\n"
        "ours = {'1', str(os.getpid()), str(os.getppid())}\n"
        "assert {p for p in os.listdir('/proc') if p.isdigit()} <= ours"
    )
    assert can(grader, leaves)
    assert can(grader, finds)


def test_the_process_that_starts_students_cannot_be_ended_or_opened(confined, grader):
    assert can(grader, "import os\nos.kill(1, 9)")
    assert not can(grader, "open('/proc/1/mem', 'rb')")


def test_an_installation_inside_the_course_shows_python_but_not_the_answers(confined, tmp_path):
    root = tmp_path / "course"
    venv.create(root / ".venv", symlinks=True)
    (packages,) = (root / ".venv" / "lib").glob("*/site-packages")
    (packages / "others.pth").write_text(sysconfig.get_path("purelib"), encoding="utf-8")
    for package in (rocedu, rocteach):
        shutil.copytree(Path(package.__file__).parent, packages / package.__name__)
    shutil.copytree(DATASETS, packages / "rocedu" / "datasets", dirs_exist_ok=True)
    packaged = packages / "rocteach" / "packaged"
    for folder in ("source", "release"):
        shutil.copytree(material.ROOT / folder / "stage1", packaged / folder / "stage1")
    shutil.copy(material.ROOT / "nbgrader_config.py", packaged)
    search = (
        f"import os\nseen = [f for _, _, files in os.walk({str(root)!r}) for f in files]\n"
        "assert 'counting.py' in seen\n"
        "assert not {'stage1.ipynb', 'stage1.py', 'gradebook.db', 'seed'} & set(seen)"
    )
    (tmp_path / "handin").write_bytes(bytes(solved().put(TPR, inside(search))))
    script = (
        "import rocteach; from rocteach.course.creating import init\n"
        "from rocteach.grading.autograder import Autograder\n"
        "from rocteach.handins.submission import read_submission\n"
        "assert '.venv' in rocteach.__file__\n"
        "with Autograder(course := init('course')) as grader:\n"
        "    master = course.master('stage1')\n"
        "    handin = read_submission(open('handin', 'rb').read(), [master])\n"
        "    ((_, grades),) = grader.grade([(master, handin)])\n"
        "print(grader.warnings, sum(grade.auto_score for grade in grades))"
    )
    python = root / ".venv" / "bin" / "python"
    named = os.environ | {"ROCTEACH_PYTHON": str(python)}
    said = subprocess.check_output([python, "-c", script], cwd=tmp_path, text=True, env=named)
    assert said.split() == ["[]", "20.0"]


def test_without_bubblewrap_it_says_so_and_still_limits(unconfined):
    notebook = solved().put(TPR, inside("import time\ntime.sleep(1e6)"))
    notebook.put("accuracy_at", "from rocteach.exercises.naive import *")
    assert unconfined(notebook).lost == {TPR: 0, "accuracy_at": 0}
    assert "not installed" in warned(unconfined)


def test_without_bubblewrap_no_shell_command_is_run(unconfined, tmp_path):
    made = tmp_path / "made"
    assert unconfined(solved().last(f"!touch {made}").last(f"%%bash\ntouch {made}")).lost == {}
    assert not made.exists()


@pytest.mark.skipif(os.name == "nt", reason="bubblewrap is never on Windows")
def test_a_bubblewrap_that_does_not_work_is_reported(course, monkeypatch, tmp_path):
    program = tmp_path / "bwrap"
    program.write_text("#!/bin/sh\necho 'no namespaces' >&2\nexit 1\n", encoding="utf-8")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with Grader(course) as grader:
        assert grader(solved()).lost == {}
        assert "no namespaces" in warned(grader)


def test_without_fork_or_bubblewrap_the_marks_are_the_same(course, grade, monkeypatch, tmp_path):
    notebook = solved().put(TPR, inside("").replace(RIGHT_BODY, RIGHT_BODY.replace(">=", ">")))
    notebook.put("accuracy_at", "while True: pass").put("roc_points", "import os\nos._exit(0)")
    expected = grade(notebook).lost
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delattr(os, "fork", raising=False)
    with Grader(course) as grader:
        assert grader(notebook).lost == expected
        assert "no fork" in warned(grader)
    assert len(expected) == 3


def test_passing_the_limit_by_the_clock_is_a_doubt(course):
    with Grader(course, Limits(call_seconds=60, exercise_seconds=2)) as grader:
        graded = grader(solved().put(TPR, inside("import time\ntime.sleep(1)")))
    assert graded.lost == {TPR: 0} and "very slow" in graded.doubts


def test_a_notebook_that_outlasts_the_clock_keeps_its_marks_so_far(course):
    with Grader(course, Limits(notebook_seconds=12)) as grader:
        graded = grader(solved().above("roc_points", "import time\ntime.sleep(25)"))
    assert graded.lost == {"roc_points": 0} and "very slow" in graded.doubts


def test_closing_half_way_leaves_no_process(course):
    def jobs():
        notebook = solved().put(TPR, inside("import time\ntime.sleep(1e6)"))
        master = course.master("stage1")
        yield master, read_submission(bytes(notebook), [master])
        while len(set(psutil.Process().children(recursive=True)) - before) < 3:
            time.sleep(0.05)
        raise KeyboardInterrupt

    before = set(psutil.Process().children(recursive=True))
    with pytest.raises(KeyboardInterrupt), Grader(course, Limits(call_seconds=600)) as grader:
        list(grader.grade(jobs()))
    assert set(psutil.Process().children(recursive=True)) <= before
