"""The file that the marking page downloads, and bringing its marks into the record.

A page remembers the decision that stood when it was made. A mark replaces only that, or what the
same marker gave in an earlier download. Anything else is somebody's later decision, and stays.
"""

import glob
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from rocteach.course.grades import ManualGrade, Tick
from rocteach.course.names import digest
from rocteach.course.notes import Note, note
from rocteach.course.record import Lesson
from rocteach.course.text import decode
from rocteach.errors import UserError
from rocteach.grading import manual
from rocteach.grading.results import ClassResults, Result

FORMAT = 2
LARGEST = 20_000_000  # Bytes.


@dataclass(frozen=True)
class MarkedAnswer:
    grade_id: str
    answer: str  # See `answer_digest`.
    points: float
    labels: list[str]  # Whom to name, should the students no longer be in the class.
    before: dict[str, tuple[float | None, str]]  # The page's mark and comment, by each `handle`.
    mark: float | None
    comment: str
    ticks: tuple[Tick, ...] = ()
    # Format 1 has neither of these.
    file: str = ""  # The code of the file that was marked.
    decided: int | None = None  # The time of the decision that the page showed, or 0.


@dataclass(frozen=True)
class MarksFile:
    format: int
    lesson: str
    page: str  # New for each run of `rocteach mark`.
    marker: str  # New for each browser.
    revision: int  # Grows with every change that the marker makes.
    marks: list[MarkedAnswer]
    name: str = ""  # Under which it was saved.
    newer_download: str = ""  # The name of a later download that lies beside it.


Offer = tuple[MarksFile, MarkedAnswer]


def handle(result: Result) -> str:
    """Stands for a student in the page and the file, without saying who it is."""
    return digest(result.student.key)[:16]


def answer_digest(result: Result, grade_id: str) -> str:
    assert result.submission is not None
    return digest(result.submission.answers[grade_id])[:16]


def read_marks_file(path: Path, lesson: str) -> MarksFile:
    """The file's contents. Raises UserError unless it holds possible marks for `lesson`."""
    try:
        with path.open("rb") as stream:
            file = parse_marks(stream.read(LARGEST + 1), str(path), lesson)
        # A browser saves a second download of stage1-marks.json as stage1-marks (1).json.
        copies = path.parent.glob(f"{glob.escape(path.stem)}*([0-9]*){path.suffix}")
        newest = max([path, *copies], key=lambda copy: copy.stat().st_mtime)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    return replace(file, name=path.name, newer_download="" if newest == path else newest.name)


def parse_marks(data: bytes, name: str, lesson: str | None = None) -> MarksFile:
    """As `read_marks_file`, for the bytes of a file with this name, and any lesson if none."""
    not_ours = f"{name} is not a file downloaded from the marking page"
    if len(data) > LARGEST:
        raise UserError(f"{not_ours}: it is larger than {LARGEST // 10**6} MB.")
    try:
        stored = msgspec.json.decode(decode(data), type=dict)
        if isinstance(stored.get("format"), int) and stored["format"] > FORMAT:
            raise UserError(f"{name} comes from a newer version of rocteach. Upgrade to use it.")
        file = msgspec.convert(stored, MarksFile)
    except (msgspec.DecodeError, RecursionError) as error:
        raise UserError(f"{not_ours} ({error}). Use its Download button.") from error
    if lesson and file.lesson != lesson:
        raise UserError(f"{name} holds marks for {file.lesson!r}, not for {lesson}.")
    for marked in file.marks:
        if not 0 <= (marked.mark or 0) <= marked.points:
            raise UserError(
                f"{name} gives {' and '.join(marked.labels)} {marked.mark:g} of "
                f"{marked.points:g} points. No mark was entered."
            )
    return replace(file, name=name, newer_download="")


def enter_marks(
    files: Sequence[MarksFile], results: ClassResults, lesson: Lesson, now: Callable[[], int]
) -> None:
    """Record the files' decisions. The results get a note on what was new, and on each refusal."""
    teams = defaultdict(list)
    for result in results.results:
        if result.grades:
            teams[result.student.team].append(result)
    count = 0
    for (code, grade_id), offers in _offers(files, teams, results.warnings).items():
        result = teams[code][0]
        assert result.submission is not None
        given = manual.in_force(
            lesson, result.master, code, result.submission.answers, result.history
        )
        before = standing = given.get(grade_id)
        problem = _disagreement(offers)
        for offer in [] if problem else offers:
            outcome = _after(offer, standing, result, now)
            if isinstance(outcome, Note):
                problem = outcome
            else:
                standing = outcome
        if problem:
            labels = [partner.student.label for partner in teams[code]]
            results.warnings.append(_refusal(labels, grade_id, problem))
        if standing and before and standing.time == before.time:
            lesson.manual_grades[standing.file][grade_id] = standing  # Only its revisions are new.
        elif standing:
            manual.decide(lesson, standing)
            results.marked_now.add(code)
            count += 1
    names = [file.name for file in files]
    if count:
        results.notes.append(note("marks_entered", count=count))
    else:
        results.notes.append(note("nothing_new", files=names))
    for file in files:
        if file.newer_download and file.newer_download not in names:
            results.warnings.append(
                note("newer_download", file=file.name, newer=file.newer_download)
            )


def compare_ticks(results: ClassResults) -> list[Note]:
    """A warning for each question whose ticks are worth more for some students than for others."""
    found = defaultdict(set)
    for grade in (grade for work in results.works for grade in work.grades.values()):
        if grade.ticks:
            values = " + ".join(f"{round(tick.value, 2):g}" for tick in grade.ticks)
            found[grade.grade_id, grade.max_score].add(values)
    return [
        note("tick_values_differ", cell=cell, values=sorted(values), lesson=results.master.lesson)
        for (cell, _), values in found.items()
        if len(values) > 1
    ]


def _offers(
    files: Sequence[MarksFile], teams: dict[str, list[Result]], refusals: list[Note]
) -> dict[tuple[str, str], list[Offer]]:
    """Each marker's newest mark for each answer that still counts, by file code and grade id."""
    team_of = {handle(result): code for code, team in teams.items() for result in team}
    newest: dict[tuple[str, str], dict[str, Offer]] = defaultdict(dict)
    for file in sorted(files, key=lambda file: file.revision):
        for marked in file.marks:
            codes = _files_marked(marked, teams, team_of)
            if not codes:
                gone = note("marked_answer_gone", file=file.name)
                refusals.append(_refusal(marked.labels, marked.grade_id, gone))
            for code in codes:
                if problem := _outdated(marked, file.name, teams[code][0]):
                    refusals.append(_refusal(marked.labels, marked.grade_id, problem))
                else:
                    newest[code, marked.grade_id][file.marker] = file, marked
    return {answer: list(by_marker.values()) for answer, by_marker in newest.items()}


def _files_marked(
    marked: MarkedAnswer, teams: dict[str, list[Result]], team_of: dict[str, str]
) -> list[str]:
    """The code of the file that was marked, or of a later one from the very same students."""
    if marked.file in teams:
        return [marked.file]
    return [
        code
        for code in {team_of[known] for known in marked.before if known in team_of}
        if all(handle(result) in marked.before for result in teams[code])
        if not marked.file or marked.file in teams[code][0].history
    ]


def _refusal(labels: list[str], grade_id: str, reason: Note) -> Note:
    return note("mark_refused", students=" and ".join(labels), cell=grade_id, reason=reason)


def _outdated(marked: MarkedAnswer, file: str, result: Result) -> Note | None:
    if marked.grade_id not in result.master.written:
        return note("marked_answer_gone", file=file)
    if marked.answer != answer_digest(result, marked.grade_id):
        return note("marked_answer_changed", file=file)
    if marked.points != (points := result.master.points[marked.grade_id]):
        return note("marked_points_changed", file=file, before=marked.points, after=points)
    return None


def _disagreement(offers: list[Offer]) -> Note | None:
    marked = [(file, answer) for file, answer in offers if answer.mark is not None]
    if len({(answer.mark, answer.ticks) for _, answer in marked}) > 1:
        versions = [f"{answer.mark:g} in {file.name}" for file, answer in marked]
        if len({answer.mark for _, answer in marked}) == 1:
            versions = [f"one set of ticks in {file.name}" for file, _ in marked]
        return note("marks_files_disagree", versions=versions)
    if len({answer.comment for _, answer in offers} - {""}) > 1:
        versions = [f"one comment in {file.name}" for file, answer in offers if answer.comment]
        return note("marks_files_disagree", versions=versions)
    return None


def _after(
    offer: Offer, standing: ManualGrade | None, result: Result, now: Callable[[], int]
) -> ManualGrade | Note:
    """The decision that stands once a marker's is brought in, or why theirs is refused."""
    (file, marked), own = offer, result.student.file
    assert own is not None and result.submission is not None
    answer = result.submission.answers[marked.grade_id]
    blank = ManualGrade(own.code, marked.grade_id, own.content, answer, marked.points)
    standing = standing or blank
    shown_mark, shown_comment = marked.before.get(
        handle(result), next(iter(marked.before.values()))
    )
    # With no mark on the page, the one from before stands, or comes back.
    points = shown_mark if marked.mark is None else marked.mark
    wanted = replace(blank, points=points, comment=marked.comment, ticks=marked.ticks)

    if file.revision <= standing.revisions.get(file.marker, -1):
        is_older = file.revision < standing.revisions[file.marker]
        if is_older and not _says_the_same(wanted, standing):
            return note("marks_file_old", file=file.name)
        return standing
    if marked.decided is None:
        is_unchanged = (standing.points, standing.comment) == (shown_mark, shown_comment)
    else:
        is_unchanged = standing.time == marked.decided
    if not (is_unchanged or standing.marker == file.marker):
        # Somebody has decided since. The file can only add what they have left open.
        if (
            standing.total is None
            and standing.comment
            and shown_mark is None
            and not marked.comment
        ):
            wanted = replace(wanted, comment=standing.comment)
        elif marked.mark is None and not standing.comment and not shown_comment:
            wanted = replace(standing, comment=marked.comment)
        elif points != standing.points:
            new, other = ("no mark" if p is None else float(p) for p in (points, standing.points))
            return note("mark_conflicts", file=file.name, mark=new, other=other)
        elif not _says_the_same(wanted, standing):
            return note("comment_conflicts", file=file.name)

    revisions = standing.revisions | {file.marker: file.revision}
    if _says_the_same(wanted, standing) and standing.time and not standing.doubt:
        return replace(standing, revisions=revisions)
    return replace(
        wanted,
        file=own.code,
        extra_credit=standing.extra_credit,
        time=now(),
        marker=file.marker,
        revisions=revisions,
    )


def _says_the_same(one: ManualGrade, other: ManualGrade) -> bool:
    parts = ("points", "out_of", "comment", "ticks")
    return all(getattr(one, part) == getattr(other, part) for part in parts)
