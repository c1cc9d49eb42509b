"""Who is in a team, by the ids typed in its notebook and by those who sent it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from rocteach.course.files import File
from rocteach.course.names import fold, unpadded
from rocteach.course.notes import Note, note
from rocteach.course.people import Person
from rocteach.course.students import Student
from rocteach.handins.classes import Class, HandIn, labels
from rocteach.handins.evidence import Evidence
from rocteach.handins.roster import Roster

# For typed ids that no sheet has: the people whom the instructor once said that they meant.
SettledIds = Mapping[frozenset[str], list[Person]]


def find_settled_ids(lessons: Sequence[Evidence], roster: Roster) -> SettledIds:
    settled = {}
    for lesson in lessons:
        for file in lesson.record.files:
            if ruling := lesson.rulings.get(file.code):
                found = {text: roster.identify(text, lesson) for text in file.ids}
                named = {person for people in found.values() for person in people}
                given = filter(None, map(roster.recognise, ruling.people))
                unnamed = [person for person in given if person not in named]
                unknown = frozenset(unpadded(text) for text in found if not found[text])
                if len(unknown) == len(unnamed):
                    settled[unknown] = unnamed
    return settled


def hand_in_of_team(
    file: File, senders: list[Student], class_: Class, settled_ids: SettledIds
) -> HandIn:
    if not file.ids:
        return HandIn(file, senders, [note("empty_team")])
    knows_an_id = any(class_.roster.identify(text, class_.evidence) for text in file.ids)
    if len(senders) >= len(file.ids) > 1 and not knows_an_id:
        return HandIn(file, senders)  # A group says who is in it, whatever they typed.
    typed = list({fold(text): text for text in file.ids}.values())
    unknown = [text for text in typed if senders and class_.cannot_look_up(text)]
    team = list(dict.fromkeys(class_.with_typed_id(text) for text in typed if text not in unknown))
    settled = settled_ids.get(frozenset(map(unpadded, unknown)), [])
    if settled and all(person in class_.by_person for person in settled):
        team, unknown = [*team, *(class_.by_person[person] for person in settled)], []
    size = len(team) + len(unknown)
    unnamed = [student for student in senders if student not in team]
    has_another_id = len(typed) == 1 and any(student.person.typed_ids for student in unnamed)
    if len(unnamed) <= len(unknown) and not has_another_id:
        team += unnamed  # The unknown ids are taken to include their own.

    hand_in = HandIn(file, list(dict.fromkeys([*senders, *team])))
    if len(team) < size:
        hand_in.unknown_ids = unknown
    if size < len(file.ids):
        hand_in.notes.append(note("named_twice"))
    elif size == len(hand_in.students) == 1:
        hand_in.notes.append(note("no_partner"))
    if size > 2 and set(team) != set(senders):
        hand_in.doubts.append(note("large_team", file=str(file), size=size))
    if doubt := _doubt_team(file, senders, team, class_):
        hand_in.doubts.append(doubt)
    return hand_in


def count_senders(hand_ins: list[HandIn], class_: Class) -> None:
    """Where ids cannot be matched to senders, compare how many sent a team's work with its size."""
    lesson, by_team = class_.evidence, defaultdict(list)
    for hand_in in hand_ins:
        file, sender = hand_in.file, hand_in.file.sender
        if sender and file.ids and file.code not in lesson.rulings:
            is_known = class_.roster.behind(sender, lesson) or lesson.members(sender)
            if hand_in.unknown_ids or not is_known:
                by_team[frozenset(map(fold, file.ids))].append(hand_in)
    for ids, copies in by_team.items():
        sent_by = dict.fromkeys(filter(None, (hand_in.file.sender for hand_in in copies)))
        known = list(dict.fromkeys(s for one in copies if one.unknown_ids for s in one.students))
        if len(sent_by) > len(ids):
            for hand_in in copies:
                hand_in.doubts.append(note("many_senders", size=len(ids), senders=labels(sent_by)))
        elif len(known) == len(ids):  # Each of them sent a notebook that names this team.
            for hand_in in copies:
                hand_in.students = known
        elif known:
            _add_placeholder(copies[0], known, class_)
            _doubt_other_teams(copies[0], hand_ins, class_)


def _doubt_team(
    file: File, senders: list[Student], team: list[Student], class_: Class
) -> Note | None:
    about, sheet = (
        {"file": str(file), "team": labels(team) or list(file.ids)},
        class_.evidence.sheet,
    )
    if sheet and (unlisted := [student for student in team if not student.listed]):
        return note("partner_unlisted", file=str(file), ids=labels(unlisted))
    if senders and not set(senders) & set(team):
        return note("outsider", senders=labels(senders), **about)
    if len(senders) > 1 and set(team) - set(senders):
        return note("not_the_group", group=labels(senders), **about)
    if senders or not file.sender:
        return None
    has_their_name = any(student.person.may_be_called([file.sender.name]) for student in team)
    # Without a sheet, a name that is nobody's may be a group's.
    if (sheet and not has_their_name) or class_.is_somebody_else(file.sender, team):
        return note("outsider", senders=[file.sender.label], **about)
    return None


def _add_placeholder(hand_in: HandIn, known: list[Student], class_: Class) -> None:
    """Add a row for the partner who cannot be found, so that the sender's mark stands."""
    file = hand_in.file
    partner = class_.unknown("partner", file, f"partner of {known[0].label}")
    partner.is_placeholder = True
    about = {"file": str(file), "code": file.code, "known": labels(known)}
    if class_.evidence.blind:
        partner.doubts.append(note("partner_hidden", **about))
    else:
        partner.doubts.append(note("partner_unknown", ids=hand_in.unknown_ids, **about))


def _doubt_other_teams(hand_in: HandIn, hand_ins: list[HandIn], class_: Class) -> None:
    """Doubt the other teams that a partner who cannot be found may have been in."""
    unknown = {unpadded(text) for text in hand_in.unknown_ids}
    typists = {person for text in unknown for person in class_.roster.typed_ids.find(text)}
    sent_before = {file.fingerprint for file in class_.evidence.replaced[hand_in.file.origin]}
    for other in hand_ins:
        if set(other.students) & set(hand_in.students):
            continue
        has_the_id = not unknown.isdisjoint(map(unpadded, other.file.ids))
        has_its_typist = any(student.person in typists for student in other.students)
        if has_the_id or has_its_typist or other.file.fingerprint in sent_before:
            other.doubts.append(note("may_be_named", file=str(hand_in.file)))
        if has_the_id:
            hand_in.doubts.append(note("may_be_named", file=str(other.file)))
