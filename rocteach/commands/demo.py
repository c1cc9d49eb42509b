"""`rocteach demo`: a made-up class goes through a small term on Moodle."""

import csv
import io
import itertools
import random
import zipfile
from collections.abc import Mapping
from pathlib import Path

from rich.console import Console

from rocteach import samples
from rocteach.commands.grade import Options, grade
from rocteach.commands.term import mark, totals
from rocteach.course.creating import init
from rocteach.course.folder import Course
from rocteach.course.names import words
from rocteach.grading.results import ClassResults
from rocteach.reports.terminal import say

DEFAULT_DIRECTORY = Path("rocedu-demo")
_NAMES = [
    "Ana Ribeiro",
    "Ben Okafor",
    "Chen Wei",
    "Débora Gonçalves",
    "Emil Novak",
    "Fatima Haddad",
    "Gabriel Souza",
    "Hana Sato",
    "Ivan Petrov",
    "Júlia Costa",
    "Kofi Mensah",
    "Lena Fischer",
]
_LATE = 6  # In stage1.
_LEFT_TO_MARK = 4  # In the lab, so that the marking page has something to show.

Files = dict[str, bytes]  # One student's, by name.


def demo(directory: Path | None = None) -> Path:
    """Play the term in a new course, and return its folder."""
    folder, console = _unused(directory or DEFAULT_DIRECTORY), Console()
    course, chance = init(folder), random.Random(1)
    term = {"stage1": _stage1(chance), "stage2": _stage2(chance), "lab": _lab(chance)}
    say(console, f"A made-up class of {len(_NAMES)} hands in {', '.join(term)}. In {folder}:")
    for number, (lesson, handed_in) in enumerate(term.items(), 1):
        download, sheet = _download(course.root, lesson, handed_in, first=100 * number + 1)
        say(console, f"rocteach grade {lesson} {download.name} --sheet {sheet.name}", "\n$ ")
        results = grade(lesson, download, course.root, Options(sheet), console, trusted=True)
        _mark_by_hand(course, results, chance, _number(_LEFT_TO_MARK) if lesson == "lab" else "")
        grade(lesson, None, course.root, console=Console(file=io.StringIO()), trusted=True)
    console.print()
    say(console, "All the written answers but one pair's have now had made-up marks.")
    say(console, "rocteach mark lab", "\n$ ")
    mark("lab", course.root)
    say(console, "rocteach totals", "\n$ ")
    totals(course.root)
    console.print()
    say(console, "Open stage1's class report first.")
    return course.root


def _unused(wanted: Path) -> Path:
    """`wanted` if it is new or empty, else a fresh folder: nothing is ever overwritten."""
    if wanted == DEFAULT_DIRECTORY:
        others = (Path(f"{wanted}-{n}") for n in itertools.count(2))
    else:
        others = (wanted / f"{DEFAULT_DIRECTORY}-{n}" for n in itertools.count(2))
    return next(
        path
        for path in itertools.chain([wanted], others)
        if not path.exists() or (path.is_dir() and not any(path.iterdir()))
    )


def _number(student: int) -> str:
    return str(2024001 + student)


def _stage1(chance: random.Random) -> dict[int, Files]:
    """The first week, with the mishaps that a real one has."""

    def work(student: int, **wrong: int | None) -> bytes:
        bodies = {f: None if i is None else samples.WRONG[f][i] for f, i in wrong.items()}
        return samples.hand_in("stage1", [_number(student)], bodies, chance=chance)

    usual, blank = "stage1.ipynb", samples.blank("stage1")
    strict = {"confusion_counts": 0, "true_positive_rate": 0, "false_positive_rate": 0}
    return {
        0: {usual: work(0)},
        1: {usual: work(1, **strict, accuracy_at=0)},
        2: {f"Copy of {usual}": work(2, roc_points=0)},
        3: {usual: blank, "stage1 (1).ipynb": work(3)},
        4: {usual: blank},
        5: {usual: work(5)[:20_000]},
        _LATE: {"my homework": work(_LATE, false_positive_rate=1, roc_points=None)},
        7: {usual: work(7, **strict), "final.ipynb": work(7, roc_points=1)},
        9: {usual: work(9, true_positive_rate=0, roc_points=0)},
        10: {usual: work(10, accuracy_at=1, roc_points=0), "notes.pdf": b"%PDF-1.7"},
        11: {usual: work(11)},
    }


def _stage2(chance: random.Random) -> dict[int, Files]:
    handed_in = {}
    for student, name in enumerate(_NAMES):
        edition = "stage2-pt" if name in ("Débora Gonçalves", "Júlia Costa") else "stage2"
        bodies = {"auc_ranks": None} if student % 4 == 1 else {}
        notebook = samples.hand_in(edition, [_number(student)], bodies, chance=chance)
        handed_in[student] = {f"{edition}.ipynb": notebook}
    return handed_in


def _lab(chance: random.Random) -> dict[int, Files]:
    """One of each pair hands in. The other is found by the number typed in earlier lessons."""
    teams = {first: [_number(first), _number(first + 1)] for first in range(0, len(_NAMES), 2)}
    return {
        sender: {"lab.ipynb": samples.hand_in("lab", team, chance=chance)}
        for sender, team in teams.items()
    }


def _download(
    folder: Path, lesson: str, handed_in: Mapping[int, Files], first: int
) -> tuple[Path, Path]:
    """Write Moodle's zip and its worksheet, which number the students anew in each assignment."""
    download, sheet = folder / f"{lesson}-download.zip", folder / f"{lesson}-worksheet.csv"
    with zipfile.ZipFile(download, "w", zipfile.ZIP_DEFLATED) as archive:
        for student, files in handed_in.items():
            own = f"{_NAMES[student]}_{first + student}_assignsubmission_file"
            for name, data in files.items():
                archive.writestr(f"{own}/{name}", data)
    titles = "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Last modified (grade)"
    with sheet.open("w", encoding="utf-8-sig", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(titles.split(","))
        for student, name in enumerate(_NAMES):
            status = "Submitted for grading" if student in handed_in else "No submission"
            if (lesson, student) == ("stage1", _LATE):
                status += " - 3 hours late"
            email = f"{words(name)[0]}@example.org"
            writer.writerow(
                [f"Participant {first + student}", name, email, status, "", "10.00", "-"]
            )
    return download, sheet


def _mark_by_hand(course: Course, results: ClassResults, chance: random.Random, skip: str) -> None:
    """Mark the written answers as in formgrader, but for the one with the id `skip` in it."""
    with course.gradebook() as gradebook:
        for result in (r for r in results.works if r.submission and skip not in r.submission.ids):
            name = result.master.assignment
            for own in (own for own in result.grades.values() if own.score is None):
                row = gradebook.find_grade(own.grade_id, name, name, result.student.key)
                row.manual_score = chance.randint(2, int(own.max_score))
                row.needs_manual_grade = False
        gradebook.db.commit()
