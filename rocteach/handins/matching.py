"""The one notebook that each student is graded on, and every reason to doubt that choice."""

from rocteach.course.files import File, Kind
from rocteach.course.names import fold
from rocteach.course.notes import Note, note
from rocteach.course.record import Ruling
from rocteach.course.students import Student
from rocteach.handins.classes import Class, HandIn, labels
from rocteach.handins.evidence import Evidence
from rocteach.handins.lateness import is_late, is_students_work_late, remember_lateness
from rocteach.handins.resent import doubt_resent
from rocteach.platforms import PLATFORMS

_FILES_NOTED = 5


def match(class_: Class, hand_ins: list[HandIn]) -> None:
    """Give each student the file that counts for them, with their notes and doubts."""
    lesson = class_.evidence
    remember_lateness(lesson)
    own = _by_student(class_, hand_ins)
    by_account = not lesson.in_teams and not all(
        PLATFORMS[sender.platform].accounts_are_ids for sender in lesson.by_sender
    )
    for student in own:
        _label(student, bool(own[student]), by_account)

    standing = {student: _standing(student, own[student], lesson) for student in own}
    for student in own:
        if standing[student]:
            chosen = _choose(student, standing[student], lesson)
            _doubt_rivals(student, chosen, standing, lesson)
            _doubt_broken(student, chosen.file)
            _doubt_order(student, chosen.file, standing[student], lesson)
    for student in own:
        _remark(student, lesson)
    doubt_resent(class_.students, lesson)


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


def _by_student(class_: Class, hand_ins: list[HandIn]) -> dict[Student, list[HandIn]]:
    """Each student's hand-ins. Without any, the last file that they were given stands, in doubt."""
    notebooks = {file.code: file for file in class_.evidence.record.files if file.assignment}
    for code in class_.evidence.rulings:
        for student in class_.given(notebooks[code]) if code in notebooks else []:
            student.given.append(code)
    own: dict[Student, list[HandIn]] = {student: [] for student in class_.students}
    for hand_in in hand_ins:
        for student in hand_in.students:
            own[student].append(hand_in)
    for student in own:
        if student.given and not (own[student] or student.sent):
            file = notebooks[student.given[-1]]
            doubt = note("given_replaced", file=str(file))
            own[student].append(HandIn(file, [student], doubts=[doubt]))
    return own


def _label(student: Student, has_work: bool, by_account: bool) -> None:
    if student.folder:
        student.label = student.folder.label
    elif by_account and student.senders:
        student.label = student.senders[0].label
    elif not (by_account or has_work) and student.listed and student.listed[0].ids:
        student.label = student.listed[0].ids[0]


def _standing(student: Student, hand_ins: list[HandIn], lesson: Evidence) -> list[HandIn]:
    """The hand-ins without those that a ruling has set aside, or blanks beside solved work."""
    given, given_in = student.given[-1:], lesson.last_ruling(student)
    newer = [h for h in hand_ins if max(h.file.first_run, h.file.sent_again_in) > given_in]
    left = [h for h in hand_ins if h.file.code in given or h in newer]
    if hand_ins and not left:
        student.doubts.append(note("given_file_gone"))
        left = hand_ins
    left = [h for h in left if h.file.code in given or not any(_group_replaced(h, o) for o in left)]
    return [h for h in left if h.file.attempted or h.file.code in given] or left


def _group_replaced(old: HandIn, new: HandIn) -> bool:
    """Whether another member has sent a group's later work. Canvas gives it their account."""
    before, after = old.file, new.file
    if not (before.sender and after.sender and PLATFORMS[after.sender.platform].order_in_names):
        return False
    if not before.sender.name or before.sender.name != after.sender.name:
        return False
    is_later = before.order < after.order and not before.came_with(after)
    return is_later and set(old.students) == set(new.students)


def _choose(student: Student, hand_ins: list[HandIn], lesson: Evidence) -> HandIn:
    """Set the student's file: their own before a partner's, and the newest of those."""
    newest = max(hand_ins, key=lambda h: (h.file in student.sent, h.file.first_run, h.file.name))
    # Partners who both sent the same work must be graded on the same copy of it.
    copies = [h for h in hand_ins if h.file.fingerprint == newest.file.fingerprint]
    chosen = min(
        copies,
        key=lambda h: (-len(h.students), is_late(h.file, lesson), h.file.first_run, h.file.name),
    )
    student.file, student.copies = chosen.file, [copy.file for copy in copies]
    student.notes += chosen.notes
    student.doubts += [doubt for hand_in in hand_ins for doubt in hand_in.doubts]
    if partners := [other for other in chosen.students if other is not student]:
        student.notes.append(note("with", partners=labels(partners)))
    return chosen


def _doubt_rivals(
    student: Student, chosen: HandIn, standing: dict[Student, list[HandIn]], lesson: Evidence
) -> None:
    """Doubt a student who has more than one team or piece of work, and that student's partners."""
    hand_ins, ruled = standing[student], lesson.rulings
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
            if not all(partner in other.students for other in hand_ins):
                partner.doubts.append(doubt)


def _doubt_broken(student: Student, graded: File) -> None:
    """Their own file may be one that has broken, and this one a classmate's with their id."""
    if graded.sender and graded in student.sent:
        return
    for own in student.sent:
        is_same_team = graded.sender and {*map(fold, own.earlier_ids)} == {*map(fold, graded.ids)}
        if own.earlier_ids and not is_same_team:
            files = [str(graded), str(own)]
            student.doubts.append(note("claimed_twice", student=student.label, files=files))


def _doubt_order(student: Student, graded: File, hand_ins: list[HandIn], lesson: Evidence) -> None:
    """Note the work that the graded file replaces, and doubt it where that may be the later."""
    origins = dict.fromkeys(hand_in.file.origin for hand_in in hand_ins)
    student.replaced = [file for origin in origins for file in lesson.replaced[origin]]
    settled_in = lesson.last_ruling(student)
    others = [file for file in student.replaced if file.fingerprint != graded.fingerprint]
    if any(file.first_run < graded.first_run for file in others):
        student.notes.append(note("replaces"))
    for file in others:
        came_last = file.last_run > graded.last_run or file.order > graded.order > 0
        if file.returned_in > settled_in and came_last:
            student.doubts.append(note("came_back", file=str(file), graded=str(graded)))
            student.rivals.append(file)
        elif file.may_be_later and file.replaced_in > settled_in and file.attempted:
            student.maybe_later.append(file)


def _remark(student: Student, lesson: Evidence) -> None:
    file, notes, rulings = student.file, student.notes, lesson.rulings
    if file:
        if file.sender and file.sender not in student.senders:
            notes.append(note("handed_in_by", sender=file.sender.label))
        if file.code in rulings:
            notes.append(note("given", file=str(file)))
        if file.last_run < lesson.last_download:
            notes.append(note("earlier_download"))
    student.late = is_students_work_late(student, lesson)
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
