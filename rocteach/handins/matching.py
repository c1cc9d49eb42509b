"""The one notebook that each student is graded on, and every reason to doubt that choice."""

from collections import defaultdict

from rocteach.course.files import File, Kind
from rocteach.course.notes import Note, note
from rocteach.course.record import Ruling
from rocteach.course.students import Student
from rocteach.handins.evidence import Evidence
from rocteach.handins.lateness import is_late, remember_lateness
from rocteach.handins.owners import HandIn, Owners, Taught, labels
from rocteach.handins.roster import Roster
from rocteach.platforms import PLATFORMS

_FILES_NOTED = 5


def match(lesson: Evidence, roster: Roster, taught: Taught) -> list[Student]:
    """Everyone on the lesson's sheet or in its downloads, each with the file that counts."""
    remember_lateness(lesson)
    owners = Owners(lesson, roster, taught)
    chosen_by_ruling = _rulings(lesson, owners)
    own: dict[Student, list[HandIn]] = defaultdict(list)
    for hand_in in owners.hand_ins:
        for student in hand_in.students:
            own[student].append(hand_in)
    by_account = not lesson.in_teams and not all(
        PLATFORMS[sender.platform].accounts_are_ids for sender in lesson.by_sender
    )
    for student in owners.students:
        _label(student, bool(own[student]), by_account)

    standing = {s: _standing(s, own[s], *chosen_by_ruling.get(s, ("", 0))) for s in owners.students}
    replaced = defaultdict(list)
    for file in lesson.lesson.files:
        if file.replaced_in and file.assignment:
            replaced[file.origin].append(file)
    for student, hand_ins in standing.items():
        if hand_ins:
            chosen = _choose(student, hand_ins, lesson)
            _doubt_rivals(student, hand_ins, chosen, standing, lesson)
            older = (file for hand_in in hand_ins for file in replaced[hand_in.file.origin])
            settled_in = chosen_by_ruling.get(student, ("", 0))[1]
            _doubt_order(student, chosen.file, list(dict.fromkeys(older)), settled_in)
    for student in owners.students:
        _remark(student, lesson)
    _doubt_vanished(owners.students, lesson)
    return owners.students


def why_not_graded(file: File, graded: File | None, ruling: Ruling | None) -> Note:
    """The reason that `file` gave no mark. `graded` is the file that counts for its sender."""
    if file.problem:
        return file.problem
    if ruling and not ruling.people:
        return note("set_aside")
    if file.replaced_in:
        return note("replaced")
    if ruling:
        return note("given_away", to=[[*one.ids, *one.names, "a row"][0] for one in ruling.people])
    if graded and file.fingerprint == graded.fingerprint:
        return note("second_copy")
    if not file.attempted:
        return note("blank_file" if graded else "blank_and_nameless")
    return note("other_graded")


def _rulings(lesson: Evidence, owners: Owners) -> dict[Student, tuple[str, int]]:
    """For each student, the code of the file that they were last given, and the run of that."""
    files = {file.code: file for file in lesson.lesson.files if file.assignment}
    latest = {}
    for code, ruling in lesson.lesson.rulings.items():
        for student in owners.given(files[code]) if code in files else ():
            latest[student] = code, ruling.run
    return latest


def _label(student: Student, has_work: bool, by_account: bool) -> None:
    folders = [s for s in student.senders if PLATFORMS[s.platform].accounts_are_ids]
    if folders:
        student.label = folders[0].label
    elif by_account and student.senders:
        student.label = student.senders[0].label
    elif not (by_account or has_work) and student.listed and student.listed[0].ids:
        student.label = student.listed[0].ids[0]


def _standing(student: Student, hand_ins: list[HandIn], given: str, given_in: int) -> list[HandIn]:
    """The hand-ins without those that a ruling has set aside, or blanks beside solved work."""
    left = [h for h in hand_ins if h.file.code == given or h.file.first_run > given_in]
    if hand_ins and not left:
        student.doubts.append(note("given_file_gone"))
        left = hand_ins
    return [h for h in left if h.file.attempted or h.file.code == given] or left


def _choose(student: Student, hand_ins: list[HandIn], lesson: Evidence) -> HandIn:
    """Set the student's file: their own before a partner's, and the newest of those."""
    newest = max(hand_ins, key=lambda h: (h.file in student.sent, h.file.first_run, h.file.name))
    # Partners who both sent the same work must be graded on the same copy of it.
    copies = [h for h in hand_ins if h.file.fingerprint == newest.file.fingerprint]
    chosen = min(
        copies,
        key=lambda h: (-len(h.students), is_late(h.file, lesson), h.file.first_run, h.file.name),
    )
    student.file, student.team = chosen.file, chosen.file.code
    student.notes += chosen.notes
    student.doubts += [doubt for hand_in in hand_ins for doubt in hand_in.doubts]
    if partners := [other for other in chosen.students if other is not student]:
        student.notes.append(note("with", partners=labels(partners)))
    return chosen


def _doubt_rivals(
    student: Student,
    hand_ins: list[HandIn],
    chosen: HandIn,
    standing: dict[Student, list[HandIn]],
    lesson: Evidence,
) -> None:
    """Doubt a student who has more than one team or piece of work, and that student's partners."""
    ruled = lesson.lesson.rulings
    if chosen.file.code not in ruled:
        for partner in chosen.students:
            if not any(h.file.fingerprint == chosen.file.fingerprint for h in standing[partner]):
                doubt = note("partner_elsewhere", file=str(chosen.file), partner=partner.label)
                student.doubts.append(doubt)

    senders = {hand_in.file.sender for hand_in in hand_ins}
    files = [
        f"{file} ({file.sender.label})" if len(senders) > 1 and file.sender else str(file)
        for file in (hand_in.file for hand_in in hand_ins)
    ]
    teams = {frozenset(hand_in.students) for hand_in in hand_ins if len(hand_in.students) > 1}
    if len(teams) > 1:
        doubt = note("two_teams", student=student.label, count=len(teams), files=files)
    elif len({h.file.fingerprint for h in hand_ins}) > 1 and chosen.file.attempted:
        from_one_sender = len(senders) == 1 and None not in senders
        code = "different_work" if from_one_sender else "claimed_twice"
        doubt = note(code, student=student.label, files=files)
    else:
        return
    student.doubts += [doubt, note("score_of", file=str(chosen.file))]
    student.rivals += [hand_in.file for hand_in in hand_ins if hand_in is not chosen]
    for hand_in in hand_ins:
        for partner in hand_in.students:
            is_in_all = all(partner in other.students for other in hand_ins)
            if not is_in_all and hand_in.file.code not in ruled:
                partner.doubts.append(doubt)


def _doubt_order(student: Student, graded: File, replaced: list[File], settled_in: int) -> None:
    """Note the work that the graded file replaces, and doubt it where that may be the later."""
    others = [file for file in replaced if file.fingerprint != graded.fingerprint]
    if any(file.first_run < graded.first_run for file in others):
        student.notes.append(note("replaces"))
    for file in others:
        if file.returned_in > settled_in and file.last_run > graded.last_run:
            student.doubts.append(note("came_back", file=str(file), graded=str(graded)))
            student.rivals.append(file)
        elif file.may_be_later and file.replaced_in > settled_in and file.attempted:
            student.maybe_later.append(file)


def _doubt_vanished(students: list[Student], lesson: Evidence) -> None:
    """Doubt a file that may have been sent again, under the same name and a mistyped id."""
    in_doubt = {
        file.code
        for student in students
        if student.doubts
        for file in filter(None, [student.file, *student.rivals])
    }
    for student in students:
        file = student.file
        if not file or file.code in lesson.lesson.rulings:
            continue
        if file.vanished or file.namesake in in_doubt:
            student.doubts.append(note("vanished", file=str(file)))


def _remark(student: Student, lesson: Evidence) -> None:
    file, notes, rulings = student.file, student.notes, lesson.lesson.rulings
    if file:
        if file.sender and file.sender not in student.senders:
            notes.append(note("handed_in_by", sender=file.sender.label))
        if file.code in rulings:
            notes.append(note("given", file=str(file)))
        if file.last_run < lesson.last_download:
            notes.append(note("earlier_download"))
    student.late = any(is_late(one, lesson) for one in ([file] if file else student.sent))
    if student.late:
        notes.append(note("late"))
    if lesson.sheet and not student.listed and not student.is_placeholder:
        student.doubts.append(note("unlisted", student=student.label))
    if student.sent and any(row.draft for row in student.listed):
        notes.append(note("draft"))
    if not (student.sent or file) and any(row.submitted for row in student.listed):
        notes.append(note("not_downloaded"))
    others = [other for other in student.sent if other.handed_in and other is not file]
    others.sort(key=lambda other: other.kind == Kind.OTHER)
    for other in others[:_FILES_NOTED]:
        reason = why_not_graded(other, file, rulings.get(other.code))
        notes.append(note("not_graded", file=str(other), reason=reason))
    if others[_FILES_NOTED:]:
        notes.append(note("more_files", count=len(others) - _FILES_NOTED))
