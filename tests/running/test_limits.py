"""Limits on time, and the end of every process, whatever the system."""

import os
import time

import psutil
import pytest

from rocteach.handins.submission import read_submission
from rocteach.reports.sentences import say
from rocteach.running import limits
from rocteach.running.limits import Limits
from tests.handins.made_up import RIGHT_BODY, TPR, inside, solved
from tests.running.grading import Grader
from tests.running.machines import machine_with

pytestmark = pytest.mark.slow


def test_without_fork_or_a_sandbox_the_marks_are_the_same(course, grade, monkeypatch):
    notebook = solved().put(TPR, inside("").replace(RIGHT_BODY, RIGHT_BODY.replace(">=", ">")))
    notebook.put("accuracy_at", "while True: pass").put("roc_points", "import os\nos._exit(0)")
    notebook.above(
        "confusion_counts",
        "import multiprocessing\ndef one(n): return n\n"
        "with multiprocessing.Pool() as pool: SICK = sum(pool.map(one, [0, 1]))",
    ).put("false_positive_rate", f"assert SICK\n{notebook.text('false_positive_rate')}")
    expected = grade(notebook).lost
    machine_with("none", monkeypatch)
    monkeypatch.delattr(os, "fork", raising=False)
    with Grader(course, trusted=True) as grader:
        assert grader(notebook).lost == expected
        assert "no fork" in say(grader.warnings[0])
    assert len(expected) == 3


def test_a_sleeper_is_stopped_where_every_process_is_said_to_be_running(grade, monkeypatch):
    monkeypatch.setattr(limits, "_STATUS_IS_KNOWN", False)
    monkeypatch.setattr(psutil.Process, "status", lambda self: psutil.STATUS_RUNNING)
    graded = grade(solved().put(TPR, inside("import time\nwhile True: time.sleep(0.2)")))
    assert (graded.lost, graded.doubts) == ({TPR: 0}, "") and "took too long" in graded.feedback


def test_eighty_threads_run_and_thousands_are_a_doubt(course):
    def starting(count):
        return solved().put(
            TPR,
            "import threading\n"
            + inside(
                "go = threading.Event()\n"
                f"try: [threading.Thread(target=go.wait).start() for _ in range({count})]\n"
                "finally: go.set()"
            ),
        )

    with Grader(course, Limits()) as grader:
        assert grader(starting(80)).lost == {}
        many = grader(starting(5000))
    assert many.lost == {TPR: 0} and "more threads" in many.doubts


def test_passing_the_limit_by_the_clock_is_a_doubt(course):
    with Grader(course, Limits(call_seconds=60, exercise_seconds=2)) as grader:
        graded = grader(solved().put(TPR, inside("import time\ntime.sleep(1)")))
    assert graded.lost == {TPR: 0} and "very slow" in graded.doubts


def test_a_notebook_that_outlasts_the_clock_keeps_its_marks_so_far(course):
    with Grader(course, Limits(notebook_seconds=12)) as grader:
        graded = grader(solved().above("roc_points", "import time\ntime.sleep(25)"))
    assert graded.lost == {"roc_points": 0} and "very slow" in graded.doubts


def test_closing_half_way_leaves_no_process(course):
    master = course.master("stage1")
    notebooks = [solved(), solved().put(TPR, inside("import time\ntime.sleep(1e6)"))]
    jobs = [(master, read_submission(bytes(notebook), [master])) for notebook in notebooks]
    before = set(psutil.Process().children(recursive=True))
    with pytest.raises(KeyboardInterrupt), Grader(course, Limits(call_seconds=600)) as grader:
        for _ in grader.grade(jobs):
            while len(set(psutil.Process().children(recursive=True)) - before) < 3:
                time.sleep(0.05)
            raise KeyboardInterrupt
    assert set(psutil.Process().children(recursive=True)) <= before
