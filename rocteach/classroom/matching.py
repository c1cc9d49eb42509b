"""The one notebook that each student is marked on, and every reason to doubt that choice."""

import re
from collections import defaultdict
from collections.abc import Sequence

from rocteach.classroom.claims import Claim, find_claims, listing
from rocteach.classroom.download import Kind
from rocteach.classroom.names import digest
from rocteach.classroom.papers import Paper
from rocteach.classroom.roster import Roster, Student
from rocteach.classroom.sheets import Sheet

_FILES_NOTED = 5
_LATE = re.compile(r"\blate\b|\batrasad", re.IGNORECASE)
_DRAFT = re.compile("draft|rascunho", re.IGNORECASE)
_SUBMITTED = re.compile("submitted for|enviado para", re.IGNORECASE)


def match(papers: Sequence[Paper], sheet: Sheet | None, in_teams: bool, run: int) -> list[Student]:
    """Everyone on the class list or in the download."""
    roster = Roster(sheet)
    claims = defaultdict(list)
    for claim in find_claims(papers, roster, in_teams):
        for student in claim.students:
            claims[student].append(claim)
    by_platform = not in_teams and any(p.sender and p.sender.platform != "folder" for p in papers)
    for student in roster.students:
        _label(student, bool(claims[student]), by_platform)
    for student in roster.students:
        if claims[student]:
            _choose(student, _standing(claims[student]), run)
        _remark(student, sheet)
    return roster.students


def _label(student: Student, claimed: bool, by_platform: bool) -> None:
    folders = [sender for sender in student.senders if sender.platform == "folder"]
    if folders:
        student.label = folders[0].label
    elif by_platform and student.senders:
        student.label = student.senders[0].label
    elif not (by_platform or claimed) and student.listed and student.listed[0].ids:
        student.label = student.listed[0].ids[0]


def _standing(claims: list[Claim]) -> list[Claim]:
    """Without blanks beside solved work, and without what the instructor has overruled."""
    ruling = max(claims, key=lambda claim: claim.paper.given_in_run)
    if ruled := ruling.paper.given_in_run:
        later = [c for c in claims if c.paper.first_run > ruled and c.paper.attempted]
        return [ruling, *later]
    return [claim for claim in claims if claim.paper.attempted] or claims


def _choose(student: Student, claims: list[Claim], run: int) -> None:
    chosen = max(claims, key=lambda c: (c.paper in student.sent, c.paper.first_run, c.paper.name))
    paper = student.paper = chosen.paper
    same = [claim for claim in claims if claim.paper.fingerprint == paper.fingerprint]
    team = max((claim.students for claim in same), key=len)
    student.team = digest(paper.fingerprint, sorted(member.identities[0] for member in team))
    for claim in claims:
        student.doubts += claim.doubts
    student.notes += chosen.notes
    _compare(student, claims, paper)

    if partners := [member for member in team if member is not student]:
        student.notes.append(f"with {listing(partners)}")
    if paper.sender and paper.sender not in student.senders:
        student.notes.append(f"handed in by {paper.sender.label}")
    if paper.given_in_run:
        student.notes.append(f"given {paper} by the instructor")
    if paper.replaces:
        student.notes.append("it replaces an earlier hand-in")
    if paper.vanished:
        student.doubts.append(f"{paper} is no longer in the download")
    elif paper.last_run < run:
        student.notes.append("from an earlier download")
    # The platform calls only the sender late, but the work is the team's.
    _note_lateness(student, [paper], [member for member in team if paper in member.sent])


def _note_lateness(student: Student, papers: list[Paper], senders: list[Student]) -> None:
    statuses = [row.status for s in senders for row in s.listed if _LATE.search(row.status)]
    student.late = bool(statuses) or any(paper.sender and paper.sender.late for paper in papers)
    if student.late:
        student.notes.append(": ".join(["late", *statuses[:1]]))


def _compare(student: Student, claims: list[Claim], graded: Paper) -> None:
    """Doubt a student who has more than one team or piece of work, and that student's partners."""
    senders = {claim.paper.sender for claim in claims}
    files = ", ".join(_described(claim.paper, len(senders) > 1) for claim in claims)
    teams = {frozenset(c.students): c.students for c in claims if len(c.students) > 1}
    if len(teams) > 1:
        problem = f"{student.label} is claimed by {len(teams)} teams: {files}"
    elif len({claim.paper.fingerprint for claim in claims}) > 1 and graded.attempted:
        problem = f"there are different hand-ins for {student.label}: {files}"
    else:
        return
    student.doubts += [problem, f"the score is that of {graded}"]
    for claim in claims:
        for partner in claim.students:
            shared = all(partner in other.students for other in claims)
            if not shared and not claim.paper.given_in_run:
                partner.doubts.append(problem)


def _described(paper: Paper, with_sender: bool) -> str:
    return f"{paper} from {paper.sender.label}" if paper.sender and with_sender else str(paper)


def _remark(student: Student, sheet: Sheet | None) -> None:
    if sheet and not student.listed:
        student.doubts.append(f"{student.label} is not on the class list")
    status = student.listed[0].status if student.listed else ""
    if student.sent and _DRAFT.search(status):
        student.notes.append("Moodle shows this as a draft, not submitted")
    if student.sent and not student.paper:
        _note_lateness(student, student.sent, [student])
    if not (student.sent or student.paper) and _SUBMITTED.search(status):
        student.notes.append("the sheet says that work was submitted, but none was downloaded")
    others = [paper for paper in student.sent if paper.handed_in and paper is not student.paper]
    others.sort(key=lambda paper: paper.kind == Kind.OTHER)
    for paper in others[:_FILES_NOTED]:
        student.notes.append(f"{paper} was not graded: {set_aside(paper, student.paper)}")
    if others[_FILES_NOTED:]:
        student.notes.append(f"nor were {len(others) - _FILES_NOTED} more: see the list of files")


def set_aside(paper: Paper, graded: Paper | None) -> str:
    """Why a file gave no mark, where `graded` gave its sender's."""
    if paper.problem:
        return paper.problem
    if paper.given_in_run:
        return f"the instructor gave it to {' and '.join(paper.given_to) or 'nobody'}"
    if graded and paper.fingerprint == graded.fingerprint:
        return "it is a second copy of the same work"
    if not paper.attempted:
        return "it is blank" if graded else "it is blank, and no id is typed in it"
    return "another hand-in was graded"
