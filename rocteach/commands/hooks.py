"""Where nbgrader's commands and formgrader's buttons call into `rocteach`.

Each command makes its exporter after it has found its notebooks, and before it deletes anything.
An assignment that is not one of our lessons goes nbgrader's ordinary way.
"""

import shutil
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from nbconvert.exporters import HTMLExporter, NotebookExporter
from nbformat import v4
from nbgrader.converters import NbGraderException
from nbgrader.preprocessors import AssignLatePenalties

from rocteach.building.config import RELEASE_STEPS, SOLUTION_STEPS, without_markers
from rocteach.building.releasing import release
from rocteach.course.database import check_release
from rocteach.course.folder import Course
from rocteach.errors import UserError
from rocteach.grading.autograder import Autograder
from rocteach.grading.collected import grade_collected, graded_content, restore_penalty
from rocteach.grading.grader import LessonGrader
from rocteach.grading.migration import open_store
from rocteach.grading.results import Result
from rocteach.handins.submission import Unreadable, read_submission
from rocteach.reports.feedback import feedback_page
from rocteach.reports.sentences import say


class _InCourse:
    parent: Any  # nbgrader's converter.
    log: Any

    @cached_property
    def course(self) -> Course:
        return Course(Path(self.parent.coursedir.root).resolve(), self.parent.config)

    def is_ours(self, about: dict[str, str]) -> bool:
        return about["notebook"] == about["assignment"] and about["notebook"] in self.course.masters

    def found(self) -> Iterator[tuple[list[str], dict[str, str]]]:
        """The notebooks in each folder of one of our lessons, with its assignment and student."""
        for notebooks in self.parent.assignments.values():
            about = self.parent.init_single_notebook_resources(notebooks[0])["nbgrader"]
            if about["assignment"] in self.course.masters:
                yield notebooks, about

    @contextmanager
    def plain_errors(self) -> Iterator[None]:
        try:
            yield
        except UserError as error:
            self.log.error("%s", error)
            raise NbGraderException(str(error)) from None


class _Generating(_InCourse, NotebookExporter):
    steps: list[str]

    def from_filename(self, filename: str, resources: Any = None, **kw: Any) -> Any:
        if not self.is_ours(resources["nbgrader"]):
            return super().from_filename(filename, resources, **kw)
        exporter = NotebookExporter(config=without_markers(self.config), log=self.log)
        for preprocessor in self.steps:
            exporter.register_preprocessor(preprocessor)
        return exporter.from_filename(filename, resources, **kw)


class GenerateSolutionExporter(_Generating):
    steps = SOLUTION_STEPS


class GenerateAssignmentExporter(_Generating):
    steps = RELEASE_STEPS

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        with self.plain_errors():
            for _, about in self.found():
                master = self.course.master(about["assignment"])
                release(master.notebook, master.course)  # It names any fault in their exercises.
                if not self.parent.no_database:
                    with self.course.gradebook() as gradebook:
                        check_release(gradebook, master)


class _Grading(_InCourse):
    @cached_property
    def autograder(self) -> Autograder:
        autograder = Autograder(self.course).__enter__()
        weakref.finalize(self, autograder.__exit__, None, None, None)
        return autograder

    def grade(self, key: str, assignment: str, data: bytes) -> Result:
        with self.plain_errors(), open_store(self.course) as store:
            grader = LessonGrader(self.course, assignment, store, self.autograder)
            result = grade_collected(grader, key, data)
            while self.autograder.warnings:
                self.log.warning("%s", say(self.autograder.warnings.pop(0)))
            if not result.grades:
                raise UserError(f"{key}'s {assignment} has no mark: {say(result.doubts[0])}.")
        return result


class AutogradeExporter(_Grading, NotebookExporter):
    """nbgrader calls this twice: on the submitted notebook, then on the autograded one."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        with self.plain_errors():
            for notebooks, about in self.found():
                self.autograder.prepare(self.course.master(about["assignment"]))
                self._find_renamed(notebooks, about["assignment"])

    def from_filename(self, filename: str, resources: Any = None, **kw: Any) -> Any:
        about = resources["nbgrader"]
        if not self.is_ours(about):
            return super().from_filename(filename, resources, **kw)
        key, assignment = about["student"], about["assignment"]
        graded = self.course.path("autograded", key, assignment)
        if Path(filename).resolve() == graded.resolve():
            AssignLatePenalties(parent=self).preprocess(v4.new_notebook(), resources)
            with self.plain_errors(), open_store(self.course):
                restore_penalty(self.course, assignment, key)
        else:
            result = self.grade(key, assignment, Path(filename).read_bytes())
            for told in result.notes:
                self.log.info("%s: %s", key, say(told))
            for doubt in result.doubts:
                self.log.warning("Review the mark of %s: %s", key, say(doubt))
        return graded.read_text(encoding="utf-8"), resources | {"output_extension": ".ipynb"}

    def _find_renamed(self, notebooks: list[str], assignment: str) -> None:
        """Before nbgrader drops files of other names, give the solved one the expected name."""
        expected = Path(notebooks[0]).with_name(f"{assignment}.ipynb")
        if notebooks == [str(expected)]:
            return
        solved: dict[str | None, Path] = {}
        for path in sorted(map(Path, notebooks), key=expected.__ne__):
            with suppress(Unreadable):
                found = read_submission(path.read_bytes(), [*self.course.masters.values()])
                if found.lesson == self.course.master(assignment).lesson:
                    solved.setdefault(found.fingerprint if found.attempted else None, path)
        blank = solved.pop(None, None)
        if len(solved) > 1:
            self.log.error("%s holds solved notebooks that differ. Leave one.", expected.parent)
            notebooks.clear()
        elif (chosen := next(iter(solved.values()), blank)) and chosen != expected:
            if expected.exists():
                expected.replace(expected.with_name(f"{expected.name}.replaced"))
            shutil.copyfile(chosen, expected)
            notebooks[:] = [str(expected)]


class GenerateFeedbackExporter(_Grading, HTMLExporter):
    def from_filename(self, filename: str, resources: Any = None, **kw: Any) -> Any:
        about = resources["nbgrader"]
        if not self.is_ours(about):
            return super().from_filename(filename, resources, **kw)
        key, assignment = about["student"], about["assignment"]
        with self.plain_errors(), open_store(self.course) as store:
            # The work that the marks are for, even if submitted/ has had newer work since.
            shown = graded_content(self.course, assignment, key)
            submitted = self.course.path("submitted", key, assignment)
            data = store.kept(shown) if store.has(shown) else submitted.read_bytes()
        page = feedback_page(self.grade(key, assignment, data))
        return page.decode(), resources | {"output_extension": ".html"}
