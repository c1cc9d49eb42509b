"""`rocteach grade` against plain nbgrader, and then on a large class.

    python benchmarks/grading.py                            # 60 hand-ins compared, then 600
    python benchmarks/grading.py --lesson lab --compare 40 --large 0
    python benchmarks/grading.py --compare 2 --large 4      # a quick trial

The hand-ins are made up, and no two have the same code in any exercise. Both sides start from files
on disk in a ready course, and end with marks and feedback. The students' Python is installed
beforehand, which is not timed. The plain course has no configuration, and the same seed for its
hidden tests. Exits 1 if any mark differs.

The contenders take turns, so that other load on the machine falls on all of them. In each round,
plain nbgrader grades its next part of the class, and rocteach grades the whole class from nothing,
once in each sandbox. nbgrader's extra starts are taken off its time, and rocteach's is the mean.
"""

import argparse
import csv
import ctypes
import json
import os
import platform
import random
import shutil
import sys
import sysconfig
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from subprocess import STDOUT
from unittest.mock import patch

import psutil
from nbgrader.api import Gradebook

from rocteach import samples
from rocteach.course.creating import init
from rocteach.course.folder import Course
from rocteach.errors import UserError
from rocteach.grading.autograder import Autograder

Marks = dict[str, dict[str, float]]  # By student and exercise.

_PR_SET_CHILD_SUBREAPER = 36


@dataclass(frozen=True)
class Cost:
    seconds: float = 0
    cpu: float = 0
    memory: int = 0

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(self.seconds + other.seconds, self.cpu + other.cpu)

    def __mul__(self, factor: float) -> "Cost":
        return Cost(self.seconds * factor, self.cpu * factor)


def write_class(folder: Path, lesson: str, size: int) -> None:
    """In nbgrader's layout, which is also one subfolder per student."""
    chance = random.Random(0)
    for number in range(size):
        student = f"s{number:04}"
        bodies = {
            name: chance.choice([*wrong, None])
            for name, wrong in samples.WRONG.items()
            if chance.random() < 0.3
        }
        notebook = json.loads(samples.hand_in(lesson, [student], bodies, chance=chance))
        for cell in notebook["cells"]:
            if cell["metadata"].get("rocedu", {}).get("role") == "answer":
                # No result can be reused from one student to the next.
                before, quotes, body = cell["source"].rpartition('"""\n')
                if "NotImplementedError" not in body:
                    cell["source"] = f"{before}{quotes}    attempt = {number}\n{body}"
        path = folder / student / lesson / f"{lesson}.ipynb"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(notebook), encoding="utf-8")


def tree_memory(process: psutil.Process) -> int:
    """Proportional set size where there is one, so that pages shared by forks count once."""
    total = 0
    with suppress(psutil.NoSuchProcess):
        for member in [process, *process.children(recursive=True)]:
            with suppress(psutil.Error):
                memory = member.memory_full_info()
                total += getattr(memory, "pss", memory.rss)
    return total


def cpu_so_far() -> float:
    """The processor time of every process that we started, and that has ended."""
    if sys.platform == "linux":  # Orphans come to us: see `main`.
        with suppress(ChildProcessError):
            while True:
                os.wait()
    times = os.times()
    return times.children_user + times.children_system


def run(folder: Path, *arguments: str, path: str, watch: bool = False) -> Cost:
    """Time `python -m ...` in `folder`. Memory is sampled only with `watch`: it costs time."""
    with tempfile.TemporaryFile() as log:
        cpu, start, peak = cpu_so_far(), time.perf_counter(), 0
        process = psutil.Popen(
            [sys.executable, "-m", *arguments],
            cwd=folder,
            env={**os.environ, "PATH": path},
            stdout=log,
            stderr=STDOUT,
        )
        while watch and process.poll() is None:
            peak = max(peak, tree_memory(process))
            with suppress(psutil.TimeoutExpired):
                process.wait(0.5)
        failed, seconds = process.wait(), time.perf_counter() - start
        if failed:
            log.seek(0)
            sys.exit(f"{' '.join(arguments)} failed:\n{log.read().decode(errors='replace')}")
    return Cost(seconds, cpu_so_far() - cpu, peak)


def sandboxes(course: Course, lesson: str) -> dict[str, str]:
    """This machine's sandboxes, each with a PATH that leads to it. Without bwrap it is Landlock."""
    found: dict[str, str] = {}
    for path in (os.environ["PATH"], sysconfig.get_path("scripts")):
        with patch.dict(os.environ, PATH=path), Autograder(course) as autograder:
            if not autograder.students_python:
                sys.exit("The students' Python could not be installed.")
            with suppress(UserError):
                autograder.prepare(course.master(lesson))
            if autograder.sandbox:
                found.setdefault(autograder.sandbox.name, path)
    return found or sys.exit("This machine has no sandbox.")


def ours(
    course: Course, lesson: str, handins: Path, path: str, watch: bool = False
) -> tuple[Cost, Marks]:
    """Grade in a copy of the course, in which nothing has been graded yet."""
    with tempfile.TemporaryDirectory() as scratch:
        root = shutil.copytree(course.root, Path(scratch, "course"))
        cost = run(root, "rocteach", "grade", lesson, str(handins), path=path, watch=watch)
        with (root / "marks" / f"{lesson}.csv").open(encoding="utf-8-sig", newline="") as stream:
            rows = [row for row in csv.DictReader(stream) if row["status"] in ("graded", "review")]
        if not len(rows) == len([*root.glob("feedback/*/*/*.html")]) == len([*handins.iterdir()]):
            sys.exit("rocteach did not give marks and feedback to every student.")
    exercises = course.master(lesson).exercises
    return cost, {row["student"]: {name: float(row[name]) for name in exercises} for row in rows}


class Plain:
    """An nbgrader course with no configuration, and with the master and the seed of ours."""

    def __init__(self, root: Path, course: Course, lesson: str) -> None:
        self._root, self._lesson = root, lesson
        shutil.copytree(course.root / "source" / lesson, root / "source" / lesson)
        (root / ".rocteach").mkdir()
        shutil.copy(course.root / ".rocteach" / "seed", root / ".rocteach")
        self._nbgrader("generate_assignment")

    def grade(self, students: list[Path]) -> Cost:
        for folder in students:
            shutil.copytree(folder, self._root / "submitted" / folder.name)
        return self._nbgrader("autograde") + self._nbgrader("generate_feedback")

    def marks(self) -> Marks:
        with Gradebook(f"sqlite:///{self._root / 'gradebook.db'}") as gradebook:
            return {
                notebook.student.id: {
                    grade.name.removeprefix("test_"): round(grade.score, 4)
                    for grade in notebook.grades
                    if grade.name.startswith("test_")
                }
                for notebook in gradebook.notebook_submissions(self._lesson, self._lesson)
            }

    def _nbgrader(self, command: str) -> Cost:
        # It finds alembic and its kernel's Python on PATH.
        path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
        return run(self._root, "nbgrader", command, self._lesson, path=path)


def line(name: str, size: int, cost: Cost) -> str:
    each = cost * (1 / size)
    return f"{name:<22}{size:>4} hand-ins{each.seconds:>8.3f} s each{each.cpu:>8.3f} s of CPU each"


def compare(
    folder: Path, course: Course, lesson: str, size: int, rounds: int, paths: dict[str, str]
) -> bool:
    """Print each contender's time. True if every mark agrees."""
    write_class(folder / "handins", lesson, size)
    students, plain = sorted(folder.glob("handins/*")), Plain(folder / "plain", course, lesson)
    baseline, costs, given = Cost(), dict.fromkeys(paths, Cost()), []
    for turn in range(rounds):
        part = students[turn::rounds]
        cost = plain.grade(part)
        baseline += cost
        print(f"round {turn + 1}: {line('plain nbgrader', len(part), cost)}", flush=True)
        for name in sorted(paths, reverse=turn % 2 == 1):
            cost, marks = ours(course, lesson, folder / "handins", paths[name])
            costs[name] += cost * (1 / rounds)
            given.append(marks)
            print(f"round {turn + 1}: {line(f'rocteach, {name}', size, cost)}", flush=True)
    if rounds > 1:
        baseline += plain.grade([]) * (1 - rounds)

    print(line("plain nbgrader", size, baseline))
    for name, cost in costs.items():
        print(line(f"rocteach, {name}", size, cost), end=": ")
        print(f"{baseline.seconds / cost.seconds:.1f} times faster", end="")
        print(f", with {baseline.cpu / cost.cpu:.1f} times less CPU" if cost.cpu else "")
    expected = plain.marks()
    differing = {s: marks[s] for marks in given for s in marks if marks[s] != expected.get(s)}
    print(f"every exercise's mark agrees for {size - len(differing)} of {size}")
    for student, theirs in differing.items():
        print(f"  {student}: {theirs} against {expected.get(student)}")
    return not differing


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--lesson", default="stage1")
    parser.add_argument("--compare", type=int, default=60, help="hand-ins for both; 0 to skip")
    parser.add_argument("--rounds", type=int, default=3, help="turns that each contender takes")
    parser.add_argument("--large", type=int, default=600, help="hand-ins for rocteach; 0 to skip")
    options = parser.parse_args()
    print(f"{platform.platform()}, Python {platform.python_version()}, {os.cpu_count()} cores")
    if sys.platform == "linux":  # Or the time of a process whose parent was killed would be lost.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    agrees, lesson = True, options.lesson
    with tempfile.TemporaryDirectory() as scratch:
        course = init(Path(scratch, "course"))
        paths = sandboxes(course, lesson)
        if size := options.compare:
            agrees = compare(Path(scratch), course, lesson, size, min(options.rounds, size), paths)
        if size := options.large:
            write_class(Path(scratch, "large"), lesson, size)
            name, path = next(iter(paths.items()))
            cost, _ = ours(course, lesson, Path(scratch, "large"), path, watch=True)
            print(line(f"rocteach, {name}", size, cost))
            print(f"peak memory of the process tree: {cost.memory / 1e6:.0f} MB")
    sys.exit(not agrees)


if __name__ == "__main__":
    main()
