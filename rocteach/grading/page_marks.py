"""Bringing the marks of the marking page into the record.

A download changes only what its marker has changed: since the page was made, or since their last
download came in. If somebody else has changed that too, the download's mark is refused.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from rocteach.course.grades import ManualGrade, PageMark
from rocteach.course.names import digest
from rocteach.course.notes import Note, note
from rocteach.course.record import LessonRecord
from rocteach.grading import manual
from rocteach.grading.marks_file import MarkedAnswer, MarksFile, answer_digest, handle
from rocteach.grading.results import ClassResults, Result

Offer = tuple[MarksFile, MarkedAnswer]


def enter_marks(
    files: Sequence[MarksFile], results: ClassResults, lesson: LessonRecord, now: Callable[[], int]
) -> None:
    """Record the files' decisions. The results get a note on what was new, and on each refusal."""
    teams, count = results.teams, 0
    for (code, grade_id), offers in _offers(files, teams, results.warnings).items():
        result = teams[code][0]
        before = manual.standing(lesson, result, grade_id)
        if disagreement := _disagreement([one for one in offers if not _is_in(*one, lesson)]):
            reasons = [disagreement]
        else:
            reasons = list(filter(None, (_enter(*offer, result, lesson, now) for offer in offers)))
        labels = [partner.student.label for partner in teams[code]]
        results.warnings += [_refusal(labels, grade_id, reason) for reason in reasons[:1]]
        if manual.standing(lesson, result, grade_id) != before:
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


def _key(file: MarksFile, marked: MarkedAnswer) -> str:
    return digest(file.marker, marked.file or sorted(marked.before), marked.grade_id)[:16]


def _is_in(file: MarksFile, marked: MarkedAnswer, lesson: LessonRecord) -> bool:
    """Whether this download, or a later one of its marker's, has been brought in for the answer."""
    last = lesson.page_marks.get(_key(file, marked))
    return last is not None and file.revision <= last.revision


def _enter(
    file: MarksFile,
    marked: MarkedAnswer,
    result: Result,
    lesson: LessonRecord,
    now: Callable[[], int],
) -> Note | None:
    """Record what the marker has changed in one answer, or return why that is refused."""
    standing = manual.standing(lesson, result, marked.grade_id)
    shown = marked.before.get(handle(result), [*marked.before.values()][0])
    last = lesson.page_marks.get(_key(file, marked))
    if last and _is_in(file, marked, lesson):
        says = marked.mark, marked.ticks, marked.comment
        is_outdated = says != (last.points, last.ticks, last.comment)
        return note("marks_file_old", file=file.name) if is_outdated else None
    if not (last and (last.page == file.page or last.time > (marked.decided or 0))):
        last = _on_a_new_page(marked, shown, last, standing)

    merged, is_current = standing, standing.time == last.time
    if (marked.mark, marked.ticks) != (last.points, last.ticks):
        points = manual.counted_points(standing, marked.points)
        known = shown[0] if last.points is None else last.points
        # An answer without a mark is open, unless its mark may have been taken away since.
        has_new_comment = standing.comment not in (last.comment, marked.comment)
        was_never_marked = not standing.time or (known is None and has_new_comment)
        is_open = points is None and (is_current or was_never_marked)
        agrees = (points, standing.ticks) == (marked.mark, marked.ticks)
        if not (is_open or agrees or (is_current and points == known)):
            new, other = ("no mark" if p is None else float(p) for p in (marked.mark, points))
            return note("mark_conflicts", file=file.name, mark=new, other=other)
        merged = replace(
            merged, points=marked.mark, ticks=marked.ticks, out_of=marked.points, doubt=None
        )
    if marked.comment != last.comment:
        if standing.comment not in (last.comment, marked.comment):
            return note("comment_conflicts", file=file.name)
        merged = replace(merged, comment=marked.comment)
    if merged != standing:
        manual.decide(lesson, merged := replace(merged, time=now(), marker=file.marker))
        last = replace(last, time=merged.time)
    lesson.page_marks[_key(file, marked)] = PageMark(
        file.page, file.revision, last.time, marked.mark, marked.ticks, marked.comment
    )
    return None


def _on_a_new_page(
    marked: MarkedAnswer,
    shown: tuple[float | None, str],
    last: PageMark | None,
    standing: ManualGrade,
) -> PageMark:
    """What the marker started from: the comment that was `shown`, and the mark if it was theirs."""
    time = marked.decided
    if time is None:  # Format 1 does not say which decision it showed, so only the values tell.
        time = 0 if shown == (None, "") else standing.time
    if last and last.time == time and standing.out_of == marked.points:
        return replace(last, comment=shown[1])
    return PageMark("", 0, time, None, (), shown[1])
