"""How soon the desk shows the result of a decision, as a share of the time that grading took.

    python -m benchmarks.desk [--size 200] [--repeats 5]

A made-up class hands in stage1 on Moodle. Every time is taken over HTTP, from the request to the
last byte of the page that shows the result. The browser's own drawing is not in it.
"""

import argparse
import random
import statistics
import tempfile
import time
import zipfile
from pathlib import Path

from benchmarks.made_up_class import honest_stage
from rocteach import samples
from rocteach.course.creating import init
from rocteach.grading.autograder import Autograder
from tests.desk.serving import Client, running_desk

TITLES = "Identifier,Full name,ID number,Status,Grade,Maximum Grade,Last modified (grade)"


def write_class(folder, size, reviews):
    """The download and the worksheet. The first `reviews` students send two different notebooks."""
    chance, rows = random.Random(1), [TITLES]
    with zipfile.ZipFile(download := folder / "download.zip", "w") as archive:
        for number in range(size):
            name, typed = f"Student {number:03}", str(2024000 + number)
            rows.append(f"Participant {number + 1},{name},{typed},Submitted for grading,,10.00,-")
            for copy in range(2 if number < reviews else 1):
                wrong = {
                    f: chance.choice(b) for f, b in samples.WRONG.items() if chance.random() < 0.2
                }
                written = honest_stage(typed, chance).written or "I do not know."
                archive.writestr(
                    f"{name}_{number + 1}_assignsubmission_file/stage1 ({copy}).ipynb",
                    samples.hand_in("stage1", [typed], wrong, written, chance),
                )
    (sheet := folder / "worksheet.csv").write_text("\n".join(rows), encoding="utf-8")
    return download, sheet


def seconds(work, *arguments, **options):
    start = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - start


def measure(client, files, repeats):
    """The time of grading, and those of each kind of decision."""
    grading = seconds(client.drop(*files).press, "Grade stage1")
    assert "stage1 is graded" in client.text("#notice")
    times = {"settling a review": [], "overruling a mark": [], "saving a mark": []}
    client.follow("Settle")
    for _ in range(repeats):
        times["settling a review"].append(seconds(client.press, "Count this one"))
        assert "The file counts for" in client.text("#notice")
    client.open("lesson?lesson=stage1").follow("Student 000")
    for turn in range(repeats):
        taken = seconds(client.press, "mark for roc_points", points=str(turn % 4))
        times["overruling a mark"].append(taken)
        assert "now has" in client.text("#notice")
    data = client.marking_data("stage1")
    for turn in range(repeats):
        times["saving a mark"].append(seconds(client.save_marks, data, turn + 1, {turn: 3}))
    marked = [a for a in client.marking_data("stage1")["answers"] if a["standing"] == 3]
    assert len(marked) == repeats
    return grading, times


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--size", type=int, default=200)
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        course = init(Path(scratch, "course"))
        with Autograder(course) as autograder:
            _ = autograder.students_python  # Installed now, if need be, and not while timing.
        files = write_class(Path(scratch), options.size, options.repeats)
        with running_desk(course.root) as address:
            grading, times = measure(Client(address), files, options.repeats)
    print(f"grading {options.size} students: {grading:.1f} s")
    for name, taken in times.items():
        middle, slowest = statistics.median(taken), max(taken)
        print(
            f"{name}: median {middle:.2f} s, 1/{grading / middle:.0f} of grading; "
            f"slowest {slowest:.2f} s, 1/{grading / slowest:.0f}"
        )


if __name__ == "__main__":
    main()
