"""Grading one lesson for a whole class: from the record's files to everyone's results."""

from collections.abc import Collection, Mapping, Sequence

from rocteach import platforms
from rocteach.course.files import COLLECTED, File
from rocteach.course.folder import Course
from rocteach.course.names import digest
from rocteach.course.notes import Note, note
from rocteach.course.record import Store
from rocteach.course.students import Student
from rocteach.grading import formgrader, manual, reviews
from rocteach.grading.autograder import Autograder
from rocteach.grading.cache import Autograded, GradeCache, GradingJob, Track, untracked
from rocteach.grading.entering import enter_results
from rocteach.grading.gradebook import Gradebook, Snapshot, open_lesson
from rocteach.grading.marks_file import MarksFile
from rocteach.grading.page_marks import enter_marks
from rocteach.grading.penalties import take_penalty
from rocteach.grading.results import ClassResults, Result, Status
from rocteach.handins.classes import Class
from rocteach.handins.downloads import Submissions, read_again
from rocteach.handins.enrolling import find_classes
from rocteach.handins.evidence import Evidence
from rocteach.handins.lateness import can_tell_lateness


def evidence_of_term(course: Course, store: Store) -> dict[str, Evidence]:
    """What each lesson in the record says about who is who, by the lesson's name."""
    in_teams = {master.lesson for master in course.masters.values() if master.in_teams}
    found = {}
    for name, lesson in store.record.lessons.items():
        data = store.kept(lesson.sheet) if lesson.sheet else None
        sheet = platforms.read_sheet(data, name, lesson.column) if data else None
        found[name] = Evidence(name, lesson, sheet, name in in_teams)
    return found


def classes_of_term(course: Course, store: Store) -> dict[str, Class]:
    """Match every lesson's files to students, on one roster. Nothing is saved."""
    return find_classes(list(evidence_of_term(course, store).values()), store.record.joins)


class LessonGrader:
    """Grades the lesson of which `assignment` is an edition."""

    def __init__(
        self,
        course: Course,
        assignment: str,
        store: Store,
        autograder: Autograder,
        track: Track = untracked,
        submissions: Submissions | None = None,
    ) -> None:
        self.course, self.store, self.autograder, self.track = course, store, autograder, track
        self.master = course.master(assignment)
        self.lesson = store.lesson(self.master.lesson)
        self.submissions = submissions or Submissions(course, store)
        self.cache = GradeCache(course, autograder, self.submissions)

    def read_again(self) -> None:
        """Read the kept files that may count, with today's masters."""
        files = [
            file
            for file in self.lesson.files
            if not file.replaced_in
            or file.may_be_later
            or file.returned_in
            or file.code in self.lesson.rulings
        ]
        read_again(self.track(files, len(files), "Reading"), self.master.lesson, self.submissions)

    def find_class(self) -> Class:
        return classes_of_term(self.course, self.store)[self.master.lesson]

    def grade(
        self,
        class_: Class,
        accept: Collection[Student] = (),
        marks: Sequence[MarksFile] = (),
        overrulings: Sequence[manual.Overruling] = (),
    ) -> ClassResults:
        """Grade what has changed, update the gradebook and the record, and return the results."""
        students = sorted(class_.students, key=lambda s: (s.label.casefold(), s.label))
        files = [f for s in students for f in [*s.candidates, *s.maybe_later]]
        results = ClassResults(self.course, self.master, [], self.lesson.files)
        results.blind, results.rulings = class_.evidence.blind, self.lesson.rulings
        with open_lesson(self.course, self.master.assignment) as gradebook:
            formgrader.refuse_an_older_record(gradebook, self.lesson, self.store)
            self.store.save()
            autograded = self.cache.grade(dict.fromkeys(map(_job, files)), self.track)
            results.results = [self._automatic(student, autograded) for student in students]
            work = {
                result.student.key: self.snapshot(file.code, _job(file), autograded[_job(file)])
                for result in results.results
                if (file := result.student.file) and result.grades
            }
            manual.add_history(results, self.lesson, accept)
            gradebook.load()
            self.take_edits(gradebook, work, {r.student.key: r.history for r in results.results})
            if marks:
                enter_marks(marks, results, self.lesson, self.store.record.now)
            for overruling in overrulings:
                manual.overrule(overruling, results, self.lesson, self.store.record.now())
            shown = {r.student.key: (r, work[r.student.key]) for r in results.results if r.grades}
            for result, own in shown.values():
                own.manual = manual.add_to(result, self.lesson, own.file)
                self._doubt_order(result, autograded)
                take_penalty(result, own, class_.evidence, gradebook)
                own.collected = _is_original(result.student)
                self._doubt_lost_record(result, own, result.student in accept)
                _name(result.student, results.blind, gradebook)
            reviews.review(results, class_, accept)

            # Format 1 kept no copy of what nbgrader's commands had graded, so that stays as it is.
            kept = (
                key for key, old in gradebook.snapshots.items() if old.content or not old.collected
            )
            withdrawn = [key for key in kept if key not in shown]
            enter_results(
                self.course, self.store, self.lesson, gradebook, shown, withdrawn, self.track
            )
        results.graded = sum(_job(s.file) in self.cache.fresh for s in students if s.file)
        results.warnings += [*self.autograder.warnings, *_compare_editions(results)]
        if self.lesson.late_penalty and not can_tell_lateness(class_.evidence):
            results.warnings.append(note("lateness_unknown"))
        return results

    def snapshot(self, code: str, job: GradingJob, autograded: Autograded) -> Snapshot:
        """What the gradebook should hold for a file, so far without what is given by hand."""
        answers, master = self.submissions.answers(job.content), self.course.master(job.assignment)
        stamp = digest(autograded.stamp, autograded.in_students_python)
        return Snapshot(job.assignment, code, job.content, answers, master.points, stamp=stamp)

    def take_edits(
        self, gradebook: Gradebook, work: Mapping[str, Snapshot], histories: Mapping[str, set[str]]
    ) -> None:
        """Bring in formgrader's edits. `work` and `histories` are by the student's key."""
        for key, own in work.items():
            master = self.course.master(own.assignment)
            own.manual = manual.in_force(self.lesson, master, own.file, own.answers, histories[key])
        formgrader.take_edits(gradebook, self.lesson, self.store, work)
        if gradebook.written and not self.lesson.begun:
            self.lesson.before_loss = {key: old.digest for key, old in gradebook.snapshots.items()}
        manual.read_answers_again(self.lesson, self.submissions)

    def add_automatic(self, result: Result, job: GradingJob, autograded: Autograded) -> None:
        """Give a result its automatic grades, with their notes and doubts."""
        result.master = self.course.master(job.assignment)
        result.submission = self.submissions[job.content]
        result.grades = {grade.grade_id: grade for grade in autograded.grades}
        result.notes += result.submission.notes
        result.doubts += [*autograded.doubts, *result.submission.doubts]
        for grade in autograded.grades:
            result.notes += grade.notes
            result.doubts += grade.doubts

    def _automatic(self, student: Student, autograded: Mapping[GradingJob, Autograded]) -> Result:
        result = Result(student, self.master, Status.MISSING)
        result.notes, result.doubts = [*student.notes], [*student.doubts]
        if file := student.file:
            self.add_automatic(result, _job(file), autograded[_job(file)])
            if student.key != student.label:
                result.notes.append(note("known_as", key=student.key))
            for rival in [*student.candidates, *student.maybe_later]:
                if autograded[_job(rival)].grades:
                    result.rival_scores[rival.code] = autograded[_job(rival)].points
        return result

    def _doubt_order(self, result: Result, autograded: Mapping[GradingJob, Autograded]) -> None:
        """Doubt work that replaced a better file, or another team's, in an unknown order."""
        student, graded = result.student, result.student.file
        assert graded is not None
        for file in student.maybe_later:
            master = self.course.master(file.assignment)
            answers = self.submissions.answers(file.content)
            given = manual.in_force(self.lesson, master, file.code, answers, result.history)
            other = manual.with_manual(autograded[_job(file)].grades, given)
            if reviews.would_fall(other, result.grades) or reviews.names_others(
                file, graded, master
            ):
                result.doubts.append(note("order_unknown", file=str(file), graded=str(graded)))
                student.rivals.append(file)

    def _doubt_lost_record(self, result: Result, work: Snapshot, is_accepted: bool) -> None:
        """Doubt a student whose work, penalty or marks by hand went with a lost record."""
        key, before_loss = result.student.key, self.lesson.before_loss
        if is_accepted or before_loss.get(key, work.digest) == work.digest:
            before_loss.pop(key, None)
        else:
            result.doubts.append(note("record_lost"))


def _is_original(student: Student) -> bool:
    """Whether the student's file is the one that was found in their own folder of submitted/."""
    return bool(student.file and student.file.path[:2] == (COLLECTED, student.key))


def _job(file: File) -> GradingJob:
    return GradingJob(file.content, file.assignment)


def _compare_editions(results: ClassResults) -> list[Note]:
    """A warning if the editions that were handed in give different points."""
    editions = list(dict.fromkeys(result.master for result in results.works))
    names = dict.fromkeys(name for master in editions for name in master.points)
    cells = [name for name in names if len({m.points.get(name) for m in editions}) > 1]
    totals = [f"{m.assignment} {sum(m.points.values()):g}" for m in editions]
    return [note("editions_differ", cells=cells, totals=totals)] if cells else []


def _name(student: Student, blind: bool, gradebook: Gradebook) -> None:
    name = "" if blind else student.name
    emails = (text for row in student.listed for text in row.ids if "@" in text and not blind)
    first, last = platforms.split_name(name) if name else ("", student.label)
    # Formgrader writes names into its page as HTML, and a label may be what a student typed.
    first, last = (part.replace("<", "‹").replace(">", "›") for part in (first, last))
    gradebook.name_student(student.key, first, last, next(emails, None))
