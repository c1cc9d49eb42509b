"""Make course.tar.xz, a course folder of format 2 with made-up hand-ins.

Run it with the Python of a checkout of commit e89f7a7, from that checkout's root.
"""

import re
import shutil
import tarfile
import tempfile
from pathlib import Path

from rocteach.commands.term import totals
from rocteach.course.creating import init
from rocteach.samples import WRONG, blank, hand_in
from tests.classroom import Classroom, moodle
from tests.reports.pages import Marker

NAMES = ["Ana Silva", "João Lima", "Cy Young", "Ed Ito", "Fay Wu", "Gil Roy", "Hal Berg"]
KEPT = ("stage1", "stage1-pt", "stage2", "stage4", "lab")
STRICT = {"true_positive_rate": WRONG["true_positive_rate"][0]}
TICKS = [{"text": "Is right.", "value": 3, "given": True}, {"text": "Is short.", "value": 1}]


def send(download, files):
    """The notebooks go without their packed archive, which grading never reads."""
    shutil.rmtree(room.folder / download, ignore_errors=True)
    small = {name: re.sub(rb'[^"\\ ]{5000,}', b"", data) for name, data in files.items()}
    return room.hand_in(small, download)


def on_moodle(first, files):
    return {moodle(NAMES[who], first + who, name): data for (who, name), data in files.items()}


def worksheet(first, late=()):
    titles = "Identifier,Full name,ID number,Email address,Status,Grade,Maximum Grade\n"
    return titles + "".join(
        f"Participant {first + i},{name},807{i},u{i}@example.org,"
        f"Submitted for grading{' - 1 day late' if i in late else ''},,10\n"
        for i, name in enumerate(NAMES)
    )


def numbered_list(students):
    rows = (f"{n},807{i},{NAMES[i]},u{i}@example.org\n" for n, i in enumerate(students, 1))
    return "No,Student ID,Name,Email\n" + "".join(rows)


def key_of(name):
    return next(r.student.key for r in room.results.results if r.student.name == name)


def anonymous(member):
    member.uname = member.gname = ""
    return member


with tempfile.TemporaryDirectory() as scratch:
    room = Classroom(init(Path(scratch) / "course").root)
    shutil.rmtree(room.root / "release")
    with room.gradebook() as gradebook:
        for name in set(room.course.masters) - set(KEPT):
            gradebook.remove_assignment(name)
            shutil.rmtree(room.root / "source" / name)

    # Drive folders. Ana drops out, the list is renumbered, and this release joins by "No".
    for lesson, students in [("stage2", [0, 1, 2]), ("stage4", [1, 2])]:
        files = {f"{i}.ipynb": hand_in(lesson, [f"807{i}"], written=f"By {i}.") for i in students}
        room.grade(lesson, send(lesson, files), numbered_list(students))
        for i in students:
            room.mark_by_hand(key_of(NAMES[i]), lesson, i + 1)
        room.grade(lesson)

    stage1 = {
        (0, "x.ipynb"): hand_in("stage1", ["8070"]),
        (1, "x.ipynb"): hand_in("stage1-pt", ["8071"], {"roc_points": None}, "Peço a TPR."),
        (2, "a.ipynb"): hand_in("stage1", ["8072"]),
        (2, "b.ipynb"): hand_in("stage1", ["8072"], STRICT),
        (3, "x.ipynb"): blank("stage1"),
        (4, "x.ipynb"): hand_in("stage1", ["8074"], written="A first thought."),
        (5, "x.ipynb"): hand_in("stage1", ["8075"], written="By Gil."),
        (6, "x.ipynb"): hand_in("stage1", ["8076"], STRICT),
    }
    download = send("stage1", on_moodle(101, stage1))
    room.grade("stage1", download, worksheet(101, late=(0, 1)), late_penalty=50)
    room.mark_by_hand(key_of("João Lima"), "stage1-pt", 2, "Muito bem.")
    room.mark_by_hand(key_of("João Lima"), "stage1-pt", 1, cell="test_roc_points")
    room.mark_by_hand(key_of("Fay Wu"), "stage1", 4, "A fine first thought.")
    room.mark_by_hand(key_of("Hal Berg"), "stage1", 2, cell="test_true_positive_rate")
    marker = Marker(room)
    room.grade("stage1", marks=[marker.download("Say why.", TICKS, **{"Ana Silva_101": 3})])
    shutil.copytree(download / "Fay Wu_105_assignsubmission_file", room.folder / "fay-first")
    stage1[4, "x.ipynb"] = hand_in("stage1", ["8074"], written="A second thought.")
    stage1[6, "x.ipynb"] = hand_in("stage1", ["8076"])
    code = room.code("stage1", moodle("Cy Young", 103, "a.ipynb"))
    room.grade(
        "stage1",
        send("stage1", on_moodle(101, stage1)),
        give=[f"{code}=Cy Young_103"],
        accept=["Ed Ito_104"],
        excuse=["Ana Silva_101"],
    )
    Marker(room, name="waiting").download("Good.", TICKS, **{"Gil Roy_106": 3})  # Not brought in.

    # Ana and João get a comment, and then take other partners. Fay and Gil stay together.
    def lab(*teams):
        files = {
            (a, "x.ipynb"): hand_in("lab", [f"807{a}", f"807{b}"], written=f"By {a} and {b}.")
            for a, b in teams
        }
        room.grade("lab", send("lab", on_moodle(201, files)), worksheet(201))

    lab((0, 1), (2, 3), (4, 5))
    room.mark_by_hand(key_of("Ana Silva"), "lab", 1, "For Ana and João alone.")
    room.mark_by_hand(key_of("Gil Roy"), "lab", 3, "Good pair.")
    lab((0, 3), (2, 1), (4, 5))
    totals(room.root)
    # After the last run, so only the gradebook knows of it.
    room.mark_by_hand(key_of("Cy Young"), "lab", 2)

    (room.folder / "sheet.csv").unlink()
    for made_again in ("feedback", ".rocteach/cache"):
        shutil.rmtree(room.root / made_again)
    with tarfile.open(Path(__file__).with_name("course.tar.xz"), "w:xz", preset=9) as archive:
        for path in sorted(room.folder.iterdir()):
            archive.add(path, path.name, filter=anonymous)
