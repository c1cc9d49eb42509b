"""Grading made-up notebooks one at a time, with no gradebook."""

import shutil
from dataclasses import dataclass

from rocteach import material
from rocteach.course.folder import Course
from rocteach.grading.autograder import Autograder
from rocteach.handins.submission import Submission, read_submission
from rocteach.reports.sentences import say
from rocteach.running.limits import Limits

QUICK = Limits(call_seconds=1.5, cell_seconds=1.5, memory=2**28)


def make_course(root, *assignments, source=material.ROOT / "source"):
    for name in assignments or ["stage1"]:
        shutil.copytree(source / name, root / "source" / name)
    shutil.copy(material.ROOT / "nbgrader_config.py", root)
    return Course.open(root)


@dataclass
class Graded:
    submission: Submission
    grades: list

    def __getitem__(self, name):
        return next(grade for grade in self.grades if grade.grade_id == f"test_{name}")

    @property
    def lost(self):
        """The points of each test that did not earn them all."""
        tests = (grade for grade in self.grades if grade.grade_id.startswith("test_"))
        return {g.grade_id[5:]: g.auto_score for g in tests if g.auto_score != g.max_score}

    @property
    def notes(self):
        return "; ".join(say(n) for part in [self.submission, *self.grades] for n in part.notes)

    @property
    def doubts(self):
        return "; ".join(say(n) for part in [self.submission, *self.grades] for n in part.doubts)

    @property
    def feedback(self):
        return "\n".join(line for grade in self.grades for line in grade.explanation)


class Grader(Autograder):
    def __init__(self, course, limits=QUICK, **options):
        super().__init__(course, limits, **options)
        self.course = course

    def __call__(self, notebook, assignment=None):
        submission = read_submission(bytes(notebook), [*self.course.masters.values()])
        master = self.course.master(assignment or submission.assignment)
        ((_, grades),) = self.grade([(master, submission)])
        assert isinstance(grades, list), say(grades)
        return Graded(submission, grades)
