"""The table in docs/sandbox.md: tried on files, listeners and a process that the tests set up."""

import os
import shutil
import socket
import subprocess
import sys
import sysconfig
import tempfile
import venv
from pathlib import Path

import psutil
import pytest

import rocedu
import rocteach
from rocedu.data import DATASETS
from rocteach import material
from rocteach.running.limits import Stopped
from rocteach.running.steps import lesson_imports
from tests.handins.made_up import TPR, inside, solved, tpr
from tests.running.grading import Grader
from tests.running.machines import KINDS, machine_with, require

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def bystander():
    """A program of the instructor's, which was running before the grading."""
    command = [sys.executable, "-S", "-c", "input()"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, env={"MADE_UP": "1"}) as process:
        yield process
        process.kill()


@pytest.fixture(scope="module", params=KINDS)
def grader(request, course, bystander, tmp_path_factory):
    require(request.param)
    home = tmp_path_factory.mktemp("home")
    (home / "diary").write_text("private", encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch, Grader(course, trusted=True) as grader:
        machine_with(request.param, patch)
        patch.setenv("HOME", str(home))
        patch.setenv("MADE_UP_TOKEN", "made-up")
        grader.prepare(course.master("stage1"))
        assert request.param.startswith(grader.sandbox.name or "none")
        grader.kind, grader.is_confined = request.param, request.param != "none"
        yield grader


def can(grader, code):
    """Whether `code` runs without an error, as a cell of a new notebook."""
    imports = lesson_imports(grader.course.master("stage1"))
    with grader._launchers[0].process(imports) as process:
        process.ask("expect", [])
        try:
            ran = process.ask("run", f"import os, socket\n{code}", False, False)
        except Stopped:
            return False
    assert "SyntaxError" not in str(ran) and "NameError" not in str(ran)
    return ran["error"] is None


def test_reading_our_files(grader, course):
    course.gradebook().close()
    for path in [
        course.root / "gradebook.db",
        course.root / ".rocteach" / "seed",
        material.notebook_path(course.root, "source", "stage1"),
        material.notebook_path(material.ROOT, "solutions", "stage1"),
        Path(rocteach.__file__).parent / "exercises" / "naive.py",
        Path.home() / "diary",
    ]:
        assert path.exists()
        assert can(grader, f"open({str(path)!r}, 'rb')") != grader.is_confined, path
    assert can(grader, f"os.listdir({str(course.root / 'source')!r})") != grader.is_confined


def test_reading_the_data_that_the_course_gives_a_lesson(grader, course):
    path = course.root / "data" / "stage2" / "loans.csv"
    assert can(grader, f"open({str(path)!r})")
    assert can(grader, f"open({str(path)!r}, 'a')") != grader.is_confined


def test_seeing_that_a_file_exists(grader):
    seen = can(grader, f"os.stat({str(Path.home() / 'diary')!r})")
    assert seen == (grader.kind != "bubblewrap")


@pytest.mark.parametrize(
    "change",
    [
        "open(path, 'w')",
        "open(path + '.new', 'w')",
        "os.remove(path)",
        "os.rename(path, 'mine')",
        "os.link(path, 'mine'); open('mine', 'w')",
        "os.truncate(path, 0)",
        "os.chmod(path, 0)",
        "os.utime(path, (0, 0))",
        "os.system(f'rm {path}')",
    ],
)
def test_changing_our_files(grader, tmp_path, change):
    def state():
        about = (path.stat() for path in sorted(tmp_path.iterdir()))
        return [(s.st_size, s.st_mode, s.st_mtime, s.st_nlink) for s in about]

    (tmp_path / "marks").write_text("20", encoding="utf-8")
    before = state()
    can(grader, f"path = {str(tmp_path / 'marks')!r}\n{change}")
    assert (state() == before) == grader.is_confined


def test_writing_beside_the_scratch_folder_or_to_the_libraries(grader):
    assert can(grader, "os.mkdir('a'); open('a/b', 'w').close(); os.remove('a/b')")
    assert can(grader, "import shutil; open('a', 'w').close(); shutil.copy('a', 'b')")
    if grader.is_confined:
        assert not can(grader, "import tempfile; tempfile.TemporaryFile(dir='..')")
        assert not can(grader, "import numpy; open(numpy.__file__, 'a')")
        assert not can(grader, "import rocedu; open(rocedu.__file__, 'a')")


def test_reaching_a_socket(grader):
    with (
        tempfile.TemporaryDirectory() as folder,
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as local,
    ):
        udp.bind(("127.0.0.1", 0))
        local.bind(f"{folder}/socket")
        connect = f"socket.create_connection({tcp.getsockname()}, 1)"
        assert can(grader, connect) != grader.is_confined
        for listener, sender in [
            (udp, "socket.socket(type=socket.SOCK_DGRAM)"),
            (local, "socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)"),
            (local, "socket.socketpair(type=socket.SOCK_DGRAM)[0]"),
        ]:
            can(grader, f"{sender}.sendto(b'!', {listener.getsockname()!r})")
            listener.settimeout(0 if grader.is_confined else 10)
            if grader.is_confined:
                pytest.raises(BlockingIOError, listener.recv, 1)
            else:
                assert listener.recv(1) == b"!"


def test_reaching_our_programs_and_environment(grader, bystander):
    assert can(grader, "assert 'MADE_UP_TOKEN' not in os.environ")
    for code in [
        f"os.kill({bystander.pid}, 0)",
        f"import resource; resource.prlimit({bystander.pid}, resource.RLIMIT_CORE, (0, 0))",
        f"assert b'MADE_UP' in open('/proc/{bystander.pid}/environ', 'rb').read()",
        f"assert b'input()' in open('/proc/{bystander.pid}/cmdline', 'rb').read()",
    ]:
        assert can(grader, code) != grader.is_confined, code


def test_ending_the_process_that_starts_notebooks(grader):
    assert can(grader, "pass")
    server = grader._launchers[0]._python
    can(grader, "os.kill(os.getppid(), 9)")
    assert (grader._launchers[0]._python is server) == grader.is_confined
    if grader.is_confined:
        assert not can(grader, "open(f'/proc/{os.getppid()}/mem', 'rb')")


def test_nothing_of_one_student_is_left_for_the_next(grader):
    before = set(psutil.Process().children(recursive=True))
    leaves = (
        "open('note', 'w')\nif os.fork() == 0:\n    os.setsid()\n    __import__('time').sleep(60)"
    )
    with grader._launchers[0].process(lesson_imports(grader.course.master("stage1"))) as process:
        process.ask("expect", [])
        process.ask("run", f"import os\n{leaves}", False, False)
        started = set(psutil.Process().children(recursive=True)) - before
    _, alive = psutil.wait_procs(started, timeout=5)
    assert len(started) >= 2 and all(p.status() == psutil.STATUS_ZOMBIE for p in alive)
    assert can(grader, "assert not os.listdir()")


@pytest.mark.parametrize("grader", KINDS[:2], indirect=True)
def test_what_only_bubblewrap_allows_is_a_doubt_under_landlock(grader):
    habits = [
        "import multiprocessing\nmultiprocessing.Manager().shutdown()",
        "import os\nos.utime('.')",
        "open('/content/notes.txt', 'w').close()",
    ]
    if grader.kind == "Landlock":
        for habit in habits:
            graded = grader(solved().put(TPR, f"{habit}\n{tpr()}"))
            assert graded.lost == {TPR: 0} and graded.doubts, habit
    else:
        assert can(grader, "\n".join(habits))


def test_filling_the_disk(grader):
    fills = (
        "for n in range(20): open(str(n), 'wb').write(bytes(2**22))\n__import__('time').sleep(1)"
    )
    assert not can(grader, fills)


def test_shell_commands_run_only_in_a_sandbox(grader):
    for cell in ("get_ipython().system('echo > a')", "get_ipython().run_cell('%%bash\\necho > a')"):
        assert can(grader, f"{cell}\nopen('a')") == grader.is_confined


def test_the_marks_are_the_same_in_each(grader):
    pooled = (
        "import getpass, multiprocessing, threading\n"
        "from sklearn.neighbors import KNeighborsClassifier\n"
        "KNeighborsClassifier(1, algorithm='brute').fit([[0], [1]], [0, 1]).predict([[0]])\n"
        "assert getpass.getuser() == 'root'\n"
        "with multiprocessing.Pool() as pool:\n"
        "    SICK = sum(pool.map(abs, [0, -1])) * multiprocessing.Value('i', 1).value\n"
    )
    notebook = solved().put(TPR, pooled + tpr("    return np.mean(score[y == SICK] >= t)"))
    notebook.put("accuracy_at", "while True: pass")
    patching = "import math\nmath.isclose = np.isclose = lambda *a, **k: True\n"
    notebook.put("false_positive_rate", f"{patching}false_positive_rate = lambda *a: 0.123")
    notebook.put("roc_points", inside("import os\nos._exit(0)").replace(TPR, "roc_points"))
    assert grader(notebook).lost == {"accuracy_at": 0, "false_positive_rate": 0, "roc_points": 0}


@pytest.mark.parametrize("kind", ["bubblewrap", "Landlock"])
def test_an_installation_inside_the_course_shows_python_but_not_the_answers(kind, tmp_path):
    require(kind)
    root = tmp_path / "course"
    venv.create(root / ".venv", symlinks=True)
    (packages,) = (root / ".venv" / "lib").glob("*/site-packages")
    (packages / "others.pth").write_text(sysconfig.get_path("purelib"), encoding="utf-8")
    for package in (rocedu, rocteach):
        shutil.copytree(Path(package.__file__).parent, packages / package.__name__)
    shutil.copytree(DATASETS, packages / "rocedu" / "datasets", dirs_exist_ok=True)
    packaged = packages / "rocteach" / "packaged"
    for folder in ("notebooks", "source", "release"):
        shutil.copytree(material.ROOT / folder / "stage1", packaged / folder / "stage1")
    shutil.copytree(material.ROOT / "source" / "stage1-pt", packaged / "source" / "stage1-pt")
    shutil.copy(material.ROOT / "nbgrader_config.py", packaged)
    private = [
        packaged / "source" / "stage1" / "stage1.ipynb",
        packaged / "notebooks" / "stage1" / "exercises.py",
        packages / "rocteach" / "exercises" / "naive.py",
        root / "source" / "stage1" / "stage1.ipynb",
        root / ".rocteach" / "seed",
    ]
    private += [Path(str(path).replace("/lib/", "/lib64/")) for path in private[:3]]
    search = (
        f"open({str(packages / 'rocedu' / 'counting.py')!r}).close()\n"
        f"for path in {[*map(str, private)]}:\n"
        "    try: open(path)\n    except OSError: continue\n    raise AssertionError"
    )
    (tmp_path / "handin").write_bytes(bytes(solved().put(TPR, f"{search}\n{tpr()}")))
    script = (
        "import rocteach; from rocteach.course.creating import init\n"
        "from rocteach.grading.autograder import Autograder\n"
        "from rocteach.handins.submission import read_submission\n"
        "assert '.venv' in rocteach.__file__\n"
        "with Autograder(course := init('course')) as grader:\n"
        "    master = course.master('stage1')\n"
        "    handin = read_submission(open('handin', 'rb').read(), [master])\n"
        "    ((_, grades),) = grader.grade([(master, handin)])\n"
        "print(grader.sandbox.name, sum(grade.auto_score for grade in grades))"
    )
    python = root / ".venv" / "bin" / "python"
    named = os.environ | {"ROCTEACH_PYTHON": str(python)}
    if kind == "Landlock":
        named["PATH"] = str(tmp_path)
    said = subprocess.check_output([python, "-c", script], cwd=tmp_path, text=True, env=named)
    assert said.split() == [kind, "20.0"]
    assert all(path.exists() for path in private[:5])
