"""The instructor's moves, made through the commands and formgrader's tables."""

import contextlib
import hashlib
import io
import json
import os
import re
from unittest import mock

from sqlalchemy.orm import Session

from rocteach.commands import term
from tests.classroom import Classroom
from tests.reports.pages import page_data


class Killed(BaseException):
    pass


@contextlib.contextmanager
def killed_at(step):
    """Stops just before the step-th write that lasts, and lets none through after it."""
    left = [step]

    def mortal(write):
        def counted(*args, **kwargs):
            left[0] -= 1
            if left[0] < 0:
                raise Killed
            return write(*args, **kwargs)

        return counted

    with (
        mock.patch.object(os, "replace", mortal(os.replace)),
        mock.patch.object(Session, "commit", mortal(Session.commit)),
    ):
        yield


class Instructor(Classroom):
    def gradebook(self):
        return self.course.gradebook()

    def in_formgrader(self, lesson):
        """The token of the work that formgrader shows for each student key."""
        with self.gradebook() as gradebook:
            keys = [row.student_id for row in gradebook.assignment_submissions(lesson)]
        paths = {key: self.course.path("autograded", key, lesson) for key in sorted(keys)}
        return {
            key: re.search(r"work-\d+-", path.read_text(encoding="utf-8"))[0]
            for key, path in paths.items()
            if path.exists()
        }

    def marking_page(self, lesson):
        with contextlib.redirect_stdout(io.StringIO()):
            return page_data(term.mark(lesson, self.root)[0])

    def download_marks(self, page, marker, revision, decisions):
        """A file as the page's script writes it. `decisions` is by the answer's position."""
        marks = []
        for at, decision in decisions.items():
            answer = page["answers"][at]
            told = ("answer", "points", "labels", "before", "file", "decided")
            marks.append(
                {name: answer[name] for name in told if name in answer}
                | {"grade_id": answer["gradeId"], "mark": decision.points}
                | {"comment": decision.comment, "ticks": decision.ticks}
            )
        file = {name: page[name] for name in ("format", "lesson", "page")}
        path = self.folder / f"{marker}-{revision}.json"
        path.write_text(json.dumps(file | {"marker": marker, "revision": revision, "marks": marks}))
        return path

    def uploads(self, lesson):
        """The sheet, or None while it is provisional, and the feedback zip."""
        sheet, feedback = (self.output(f"{lesson}-{end}") for end in ("sheet.csv", "feedback.zip"))
        return sheet.read_bytes() if sheet.exists() else None, feedback.read_bytes()

    def totals(self):
        with contextlib.redirect_stdout(io.StringIO()):
            term.totals(self.root, missing_as_zero=True)
        return self.read("totals.csv")

    def join(self, one, other, apart):
        term.join(self.root, one, other, apart=apart)


def content_of(work):
    return hashlib.sha256(work.data).hexdigest()
