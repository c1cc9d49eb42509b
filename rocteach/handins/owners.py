"""Whose work each file is. It is theirs when its sender and the ids typed in it agree on them.

Where the two disagree, the file stays with the sender, and a doubt says what each one says.
"""

from rocteach.course.files import File, Sender
from rocteach.course.names import unpadded
from rocteach.course.notes import note
from rocteach.course.people import Person
from rocteach.course.students import Student
from rocteach.handins import teams
from rocteach.handins.classes import Class, HandIn
from rocteach.platforms import PLATFORMS


def find_hand_ins(class_: Class, settled_ids: teams.SettledIds) -> list[HandIn]:
    """The lesson's hand-ins. Everyone whom they name is added to the class."""
    lesson = class_.evidence
    without_sender = ([file] for file in lesson.files if file.handed_in and not file.sender)
    hand_ins: list[HandIn] = []
    for files in [*lesson.by_sender.values(), *without_sender]:
        sender = files[0].sender
        senders = _senders(sender, class_) if sender else []
        notebooks = [file for file in files if file.assignment]
        own = [HandIn(f, class_.given(f)) for f in notebooks if f.code in lesson.rulings]
        unruled = [file for file in notebooks if file.code not in lesson.rulings]
        for file in [file for file in unruled if file.attempted] or unruled:
            own.append(_hand_in(file, senders, class_, settled_ids))
        hand_ins += [hand_in for hand_in in own if hand_in.students]

        is_all_given = not unruled and any(file.code in lesson.rulings for file in files)
        if is_all_given and not any(_has_a_place(student, hand_ins) for student in senders):
            # Nothing is left of a sender whom the list lacks, and whose work is somebody else's.
            for student in senders:
                del class_.by_person[student.person]
            senders = []
        named = [student for hand_in in own for student in hand_in.students]
        if not own:
            senders = _owners_of_unreadable(files, senders, class_)
        elif not (senders or (sender and class_.is_somebody_else(sender, named))):
            senders = named
        for student in dict.fromkeys(senders):
            student.sent += files
    teams.count_senders(hand_ins, class_)
    _doubt_namesakes(hand_ins, class_)
    return hand_ins


def _has_a_place(student: Student, hand_ins: list[HandIn]) -> bool:
    return bool(student.listed) or any(student in hand_in.students for hand_in in hand_ins)


def _senders(sender: Sender, class_: Class) -> list[Student]:
    """Who is behind a sender. Nobody, if the ids in the notebook must speak for it."""
    lesson = class_.evidence
    if rows := lesson.members(sender):
        people = dict.fromkeys(class_.roster.on_row(row, lesson) for row in rows)
        return [class_.by_person[person] for person in people]
    if not (person := class_.roster.behind(sender, lesson)):
        return []
    student = class_.student(person, sender.label, sender.name)
    student.senders.append(sender)
    for name in lesson.other_names(sender):
        student.doubts.append(note("names_differ", sheet=name, download=sender.name))
    return [student]


def _hand_in(
    file: File, senders: list[Student], class_: Class, settled_ids: teams.SettledIds
) -> HandIn:
    if not (file.ids or senders):
        return HandIn(file, [_unknown_author(file, class_)] if file.attempted else [])
    if file.sender and PLATFORMS[file.sender.platform].is_default_group(file.sender):
        named = [p for text in file.ids for p in class_.roster.identify(text, class_.evidence)]
        if len(senders) > 1 and any(student.person not in named for student in senders):
            return HandIn(file, senders, doubts=[note("default_group", file=str(file))])
    if class_.evidence.in_teams:
        return teams.hand_in_of_team(file, senders, class_, settled_ids)
    if not (senders and file.sender):
        return HandIn(file, list(dict.fromkeys(map(class_.with_typed_id, file.ids))))
    hand_in = HandIn(file, senders)
    for text in [] if class_.evidence.blind else file.ids:
        _compare_id(text, hand_in, file.sender, class_)
    return hand_in


def _compare_id(text: str, hand_in: HandIn, sender: Sender, class_: Class) -> None:
    """Doubt or note a typed id that is not the sender's."""
    lesson, people = class_.evidence, {student.person for student in hand_in.students}
    found = class_.roster.with_id(text, lesson)
    if people.intersection(found):
        return
    # No sheet has the id, but somebody else has typed it in all their work of other lessons.
    found = found or [
        person
        for person in class_.roster.typed_ids.find(text)
        if person not in people and person.typed.keys() - {lesson.name}
        if {*map(unpadded, person.typed_ids)} == {unpadded(text)}
    ]
    others = [p for p in found if p in class_.by_person or any(map(p.is_known_apart_from, people))]
    by_name_alone = hand_in.students[0].listed and lesson.is_known_only_by_name(sender)
    about = {"file": str(hand_in.file), "id": text, "senders": [sender.label]}
    if others:
        hand_in.doubts.append(note("anothers_id", owners=list(map(str, others)), **about))
    elif by_name_alone and lesson.lists_ids_like(text):
        hand_in.doubts.append(note("nobodys_id", **about))
    else:
        hand_in.notes.append(note("typed_id", id=text))


def _owners_of_unreadable(
    files: list[File], senders: list[Student], class_: Class
) -> list[Student]:
    """Those whose rows say that these files came, and that none can be graded."""
    lesson, first, owners = class_.evidence, files[0], list(senders)
    if first.code in lesson.rulings and not senders:
        return class_.given(first)
    if lesson.in_teams or not senders:
        earlier = (text for file in files for text in file.earlier_ids)
        known = [text for text in earlier if not (senders and class_.cannot_look_up(text))]
        owners += map(class_.with_typed_id, known)
    if owners or not first.is_notebook:
        return owners
    return [class_.with_typed_id(text) for text in first.ids] or [_unknown_author(first, class_)]


def _unknown_author(file: File, class_: Class) -> Student:
    student = class_.unknown("file", file, file.path[-1])
    student.doubts.append(note("no_id", file=str(file)))
    return student


def _doubt_namesakes(hand_ins: list[HandIn], class_: Class) -> None:
    """Doubt a typed id that alone tells a sender from a namesake, who may have sent the file.

    That is so if nothing has come from the namesake, or if the two may have swapped their ids: a
    sender of that name has typed another id before.
    """
    lesson, roster = class_.evidence, class_.roster
    have_work = {student.person for hand_in in hand_ins for student in hand_in.students}
    have_work |= {student.person for student in class_.students if student.senders}
    everyone = class_.by_person if lesson.sheet else roster.people
    without_work = [person for person in everyone if person not in have_work]
    swapped = _swapped(hand_ins, class_)
    for hand_in in hand_ins:
        file, sender = hand_in.file, hand_in.file.sender
        if not (sender and sender.name and lesson.is_known_only_by_name(sender)):
            continue
        owners = [s.person for s in hand_in.students if s.person.may_be_called([sender.name])]
        namesakes = [
            person
            for person in dict.fromkeys([*without_work, *swapped])
            if person.names and person.may_be_called([sender.name]) and person not in owners
            if any(map(person.is_known_apart_from, owners))
        ]
        if namesakes and file.code not in lesson.rulings:
            about = {"file": str(file), "name": sender.name, "ids": list(file.ids)}
            hand_in.doubts.append(note("namesake", others=class_.labels_of(namesakes), **about))


def _swapped(hand_ins: list[HandIn], class_: Class) -> list[Person]:
    """Those who have a sender's name, where the sender has changed from one's id to another's."""
    lesson, swapped = class_.evidence, []
    for file in (hand_in.file for hand_in in hand_ins):
        if file.sender and file.code not in lesson.rulings:
            for old in lesson.replaced[file.origin]:
                changed = sorted({*old.ids} ^ {*file.ids})
                named = dict.fromkeys(p for t in changed for p in class_.roster.with_id(t, lesson))
                same_name = [person for person in named if person.may_be_called([file.sender.name])]
                if len(same_name) > 1:
                    swapped += same_name
    return swapped
