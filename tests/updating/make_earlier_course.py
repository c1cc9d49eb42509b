"""Make made_by_0.2.0.tar.xz: a course folder of that release, with made-up hand-ins for stage1.

Run it with the Python of a checkout of commit e89f7a7, from that checkout's root.
"""

import shutil
import tarfile
import tempfile
from pathlib import Path

from rocteach.commands.grade import Options, grade
from rocteach.course.creating import init
from rocteach.samples import WRONG, hand_in

KEPT = ("stage1", "stage2", "quiz")
HAND_INS = {
    "ana": hand_in("stage1", ["ana"]),
    "bo": hand_in("stage1", ["bo"], {"accuracy_at": WRONG["accuracy_at"][0]}, written=""),
}


def anonymous(member):
    member.uname = member.gname = ""
    return member


with tempfile.TemporaryDirectory() as scratch:
    top = Path(scratch)
    course = init(top / "course")
    with course.gradebook() as gradebook:
        for name in set(course.masters) - set(KEPT):
            gradebook.remove_assignment(name)
            for step in ("source", "release"):
                shutil.rmtree(course.root / step / name)
    for student, notebook in HAND_INS.items():
        (top / "stage1" / student).mkdir(parents=True)
        (top / "stage1" / student / "stage1.ipynb").write_bytes(notebook)
    grade("stage1", top / "stage1", course.root, Options())
    with course.gradebook() as gradebook:
        mark = gradebook.find_grade("written_answer", "stage1", "stage1", "ana")
        mark.manual_score, mark.needs_manual_grade = 3, False
        gradebook.db.commit()
    grade("stage1", None, course.root, Options())
    shutil.rmtree(course.root / "feedback")

    with tarfile.open(
        Path(__file__).with_name("made_by_0.2.0.tar.xz"), "w:xz", preset=9
    ) as archive:
        archive.add(course.root, "course", filter=anonymous)
