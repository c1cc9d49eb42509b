"""Taking a download into the record, and reading each notebook that the record keeps."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from rocteach import platforms
from rocteach.course.files import COLLECTED, File, Kind, Sender
from rocteach.course.folder import Course
from rocteach.course.notes import note
from rocteach.course.record import LessonRecord, Record, Store
from rocteach.errors import UserError
from rocteach.handins import history
from rocteach.handins.evidence import Evidence
from rocteach.handins.history import is_blind
from rocteach.handins.linking import make_roster
from rocteach.handins.submission import Submission, Unreadable, read_submission

_MOST_IDS, _LONGEST_ID = 10, 200  # Each id typed may become a row of the marks file.


class Submissions:
    """The notebooks that a run meets, each read once, by the digest of their bytes."""

    def __init__(self, course: Course, store: Store) -> None:
        self._masters, self._store = list(course.masters.values()), store
        self._read: dict[str, Submission] = {}

    def add(self, data: bytes, lesson: str) -> tuple[str, Submission]:
        """The digest and the submission. Only `lesson`'s notebooks are kept, and get a digest."""
        submission = read_submission(data, self._masters)
        if submission.lesson != lesson:
            return "", submission
        content = self._store.keep(data)
        return content, self._read.setdefault(content, submission)

    def __getitem__(self, content: str) -> Submission:
        if content not in self._read:
            self._read[content] = read_submission(self._store.kept(content), self._masters)
        return self._read[content]

    def answers(self, content: str) -> dict[str, str]:
        """The digests of a kept file's answers, or nothing if it can no longer be read."""
        try:
            return dict(self[content].answers) if self._store.has(content) else {}
        except Unreadable:
            return {}


def read_download(
    source: Path, course: Course, lesson: str, submissions: Submissions
) -> Iterator[File]:
    """Every file of the download, with what reading it showed."""
    place = source.resolve()
    written = [course.folder(step) for step in ("submitted", "autograded", "feedback")]
    written += [course.root / "marks", course.root / ".rocteach" / "files"]
    if place == course.root or any(map(place.is_relative_to, written)):
        raise UserError(
            f"Grading writes to {source}, and originals must not change. "
            "Copy the hand-ins to a folder of their own."
        )
    for file, data in platforms.files(source, skip=course.root):
        if file.kind == Kind.NOTEBOOK and not file.problem:
            try:
                file.content, submission = submissions.add(data, lesson)
                _describe(file, submission, lesson)
            except Unreadable as cause:
                file.problem = cause.note
                if ".ipynb" not in file.path[-1].lower() and b'"cell_type"' not in data:
                    file.kind = Kind.OTHER
        yield file


def read_again(files: Iterable[File], lesson: str, submissions: Submissions) -> None:
    """Bring the earlier downloads' files up to date with today's masters and today's reader."""
    for file in files:
        if not file.content:
            continue
        try:
            submission = submissions[file.content]
        except Unreadable as cause:
            file.assignment, file.problem = "", cause.note
        else:
            _describe(file, submission, lesson)


def take_download(files: Sequence[File], source: Path, course: Course, evidence: Evidence) -> None:
    """Add the files to the lesson's. A download that is mostly another lesson's is refused."""
    if all(file.kind == Kind.LITTER for file in files):
        raise UserError(f"{source} holds no hand-ins.")
    lesson, roster = evidence.record, make_roster([evidence])
    senders = (file.sender for file in lesson.files if file.sender)
    folders = {s.account for s in senders if platforms.PLATFORMS[s.platform].accounts_are_ids}

    def is_a_students_id(name: str) -> bool:
        return name in folders or bool(roster.on_sheet(name, evidence))

    # A folder that has held the whole class is no student's, even when it holds one notebook.
    shared = {
        part for file in lesson.files if file.ids and not file.sender for part in file.path[:-1]
    }
    platforms.find_senders(files, [*course.masters, *shared], is_a_students_id, evidence.sheet)
    _refuse_another_lessons(files, source, evidence.name)
    folder = str(source.resolve()) if source.is_dir() else ""
    lesson.files = history.add_download(lesson.files, files, folder, lesson.runs)
    for file in files:
        ruling = lesson.rulings.get(file.code)
        if ruling and not ruling.people and file.sent_again_in > ruling.run:
            del lesson.rulings[file.code]  # It was set aside, and its sender has uploaded it anew.


def collected_file(key: str, content: str, lesson: str) -> File:
    """A notebook in submitted/, as a hand-in in that student's own folder."""
    path = (COLLECTED, key, f"{lesson}.ipynb")
    return File(path, Kind.NOTEBOOK, sender=Sender("folder", key), content=content)


def take_collected(file: File, name: str, lesson: LessonRecord, submissions: Submissions) -> None:
    """Add a `collected_file` to the lesson's, like a download with a single hand-in."""
    read_again([file], name, submissions)
    lesson.runs += 1
    lesson.files = history.add_download(lesson.files, [file], COLLECTED, lesson.runs)


def refuse_another_sheet(files: Iterable[File], evidence: Evidence, record: Record) -> None:
    """Raise UserError if the platform's sheet is another assignment's, as far as that shows."""
    senders = {f.sender for f in files if f.sender and evidence.lists_accounts(f.sender)}
    named = [sender for sender in senders if not is_blind(sender)]
    strangers = [s for s in named if not evidence.rows_of(s) or evidence.other_names(s)]
    if len(strangers) > max(len(named) / 2, 1):
        raise UserError(
            f"The sheet does not have {len(strangers)} of the {len(named)} senders under the "
            "numbers that the download gives them. Is it another assignment's, or another "
            "class's? Download it again. Nothing was changed."
        )
    # A group's name, or an anonymous number, may fit the worksheet of any assignment.
    if evidence.has_statuses and any(is_blind(s) or evidence.members(s) for s in senders):
        for name, other in record.lessons.items():
            if name != evidence.name and evidence.record.sheet in other.sheet_files:
                raise UserError(
                    f"This is the sheet that was given for {name}. Download {evidence.name}'s own. "
                    "Nothing was changed."
                )


def _refuse_another_lessons(files: Sequence[File], source: Path, lesson: str) -> None:
    with_ours = {file.origin for file in files if file.assignment}
    others = [f for f in files if f.kind == Kind.OTHER_LESSON and f.origin not in with_ours]
    with_others = {file.origin for file in others}
    if len(with_others) > len(with_ours):
        found = ", ".join(sorted({file.problem.values["found"] for file in others if file.problem}))
        raise UserError(
            f"{len(with_others)} of the hand-ins in {source} are of {found}, and "
            f"{len(with_ours) or 'none'} of {lesson}. Is it the right download? "
            "Nothing was changed."
        )


def _describe(file: File, submission: Submission, lesson: str) -> None:
    file.ids = tuple(text[:_LONGEST_ID] for text in submission.ids[:_MOST_IDS])
    if submission.lesson == lesson:
        file.assignment, file.problem = submission.assignment, None
        file.attempted, file.fingerprint = submission.attempted, submission.fingerprint
    else:
        file.kind, file.assignment = Kind.OTHER_LESSON, ""
        file.problem = note("other_lesson", found=submission.assignment, wanted=lesson)
