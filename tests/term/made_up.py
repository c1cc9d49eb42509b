"""Made-up people and hand-ins for the small course."""

import shutil
from datetime import datetime

from rocteach.grading.autograder import Autograder
from rocteach.grading.collected import grade_collected
from rocteach.grading.grader import LessonGrader
from rocteach.grading.migration import open_store
from tests.classroom import moodle
from tests.platforms.made_up import dated, zipped
from tests.term.small_course import hand_in

ANA, JOAO = moodle("Ana Silva", 101), moodle("João Lima", 102)
MONDAY, FRIDAY, SUNDAY = (datetime(2026, 9, day) for day in (14, 18, 20))
EXERCISE = "test_confusion_counts"  # The small stage1's.
LIST = "id,name\n0071,Ana Silva\n0072,Bruno Silva\n0073,Cy Young\n0074,Di Novak\n"


def work(*ids, points=4, text="An answer.", lesson="stage1"):
    return hand_in(lesson, list(ids) or [""], points, text, "")


def zip_of(room, name, files, time=MONDAY):
    data = zipped(*((dated(path, time), content) for path, content in files.items()))
    return room.hand_in({name: data}) / name


def ticks(*given):
    return [{"text": f"Point {n}.", "value": 1, "given": n in given} for n in range(1, 5)]


def ticked(room, student):
    [result] = (one for one in room.results.results if one.student.label == student)
    return [n for n, tick in enumerate(result.grades["written_answer"].ticks, 1) if tick.given]


def code_of(room, ending, lesson="stage1"):
    return next(r["code"] for r in room.read(f"{lesson}-files.csv") if r["file"].endswith(ending))


def total_of(room, student):
    """With a missing lesson as 0. Empty if it is held."""
    return next(row["total"] for row in room.totals() if row["student"] == student)


def autograde(room, key, data, lesson="stage1"):
    """What `nbgrader autograde` does with a notebook in submitted/."""
    path = room.course.path("submitted", key, lesson)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    with open_store(room.course) as store, Autograder(room.course) as autograder:
        return grade_collected(LessonGrader(room.course, lesson, store, autograder), key, data)


def autograde_again(room, lesson="stage1"):
    """What `nbgrader autograde --force` does."""
    for path in sorted(room.root.glob(f"submitted/*/{lesson}/{lesson}.ipynb")):
        autograde(room, path.parts[-3], path.read_bytes(), lesson)


def lose_record(room):
    shutil.rmtree(room.root / ".rocteach")
    (room.root / ".rocteach").mkdir()
