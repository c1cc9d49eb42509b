"""Whom each notebook is for, going by its sender and by the ids typed in it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from rocteach.classroom.download import Kind
from rocteach.classroom.names import could_be_one_person, fold, squeeze, unpadded
from rocteach.classroom.papers import Paper, Sender
from rocteach.classroom.roster import Roster, Student


@dataclass
class Claim:
    """A notebook that asks for a mark for some students."""

    paper: Paper
    students: list[Student]
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)


def listing(students: Iterable[Student | Sender]) -> str:
    return " and ".join(student.label for student in students)


def find_claims(papers: Sequence[Paper], roster: Roster, in_teams: bool) -> list[Claim]:
    """Every notebook's claim. Also tells each student what they sent, readable or not."""
    bundles: dict[Sender | Paper, list[Paper]] = defaultdict(list)
    for paper in papers:
        if paper.sender or paper.handed_in:
            bundles[paper.sender or paper].append(paper)
    # Senders come first, so that an id typed in any notebook can find them.
    senders = {who: _senders(bundle, roster, in_teams) for who, bundle in bundles.items()}

    claims = []
    for who, bundle in bundles.items():
        open_ = [paper for paper in bundle if paper.edition and not paper.given_in_run]
        given = [paper for paper in bundle if paper.edition and paper.given_in_run]
        made = [Claim(paper, _named(paper.given_to, roster)) for paper in given]
        for paper in [paper for paper in open_ if paper.attempted] or open_:
            if in_teams:
                made.append(_team_claim(paper, senders[who], roster))
            else:
                made.append(_single_claim(paper, senders[who], roster))
        owners = senders[who] or [student for claim in made for student in claim.students]
        if not made and (in_teams or not senders[who]):
            # Those whom a broken file used to mark keep a row, which says what has happened.
            owners = [*owners, *_named([i for paper in bundle for i in paper.earlier_ids], roster)]
        for owner in dict.fromkeys(owners or _last_resort(bundle, roster)):
            owner.sent += bundle
        claims += made
    _count_senders(claims, senders)
    return [claim for claim in claims if claim.students]


def _senders(bundle: list[Paper], roster: Roster, in_teams: bool) -> list[Student]:
    """Who sent these files. Nobody, if the ids in the notebook have to speak for the sender."""
    sender = bundle[0].sender
    if not sender:
        return []
    if group := roster.group(sender):
        return group
    readable = [paper.ids for paper in bundle if paper.edition]
    typed = [text for ids in readable or [paper.earlier_ids for paper in bundle] for text in ids]
    if student := roster.of_sender(sender, typed[0] if typed and not in_teams else ""):
        return [student]
    # A platform's number says nothing of which partner this is, and one row each is enough.
    return [] if in_teams and typed else [roster.unlisted(sender)]


def _named(ids: Sequence[str], roster: Roster) -> list[Student]:
    return list(dict.fromkeys(map(roster.typed, ids)))


def _last_resort(bundle: list[Paper], roster: Roster) -> list[Student]:
    """Whose row shows that a file could not be graded."""
    paper = bundle[0]
    if paper.given_in_run:
        return _named(paper.given_to, roster)
    if paper.edition or paper.kind == Kind.OTHER:
        return []
    return _named(paper.ids, roster) or [_after_the_file(paper, roster)]


def _after_the_file(paper: Paper, roster: Roster) -> Student:
    return roster.add(f"file:{paper.code}", paper.path[-1])


def _without_ids(paper: Paper, roster: Roster) -> Claim:
    if paper.sender:
        return Claim(paper, [roster.unlisted(paper.sender)], doubts=[f"{paper} names nobody"])
    if not paper.attempted:
        return Claim(paper, [])
    doubt = f"no id is typed in {paper}, and the download does not say who sent it"
    return Claim(paper, [_after_the_file(paper, roster)], doubts=[doubt])


def _by_typed_ids(paper: Paper, roster: Roster) -> list[Student]:
    """The students named. They go by these ids, with a class list as they would without."""
    for text in paper.ids:
        student = roster.typed(text)
        for listed in student.listed[:1]:
            spelt = [known for known in listed.ids if unpadded(known) == unpadded(text)]
            student.label = max([*spelt, squeeze(text)], key=lambda id_: len(squeeze(id_)))
    return _named(paper.ids, roster)


def _single_claim(paper: Paper, senders: list[Student], roster: Roster) -> Claim:
    if not senders:
        return (
            Claim(paper, _by_typed_ids(paper, roster)) if paper.ids else _without_ids(paper, roster)
        )
    claim = Claim(paper, senders)
    for text in paper.ids:
        found = roster.find(text)
        if not found:
            claim.notes.append(f"the id typed in the notebook is {text}")
        elif not {*found} & {*senders}:
            claim.doubts.append(f"{paper} carries another student's id, {text}")
    return claim


def _team_claim(paper: Paper, senders: list[Student], roster: Roster) -> Claim:
    if not paper.ids:
        if not senders:
            return _without_ids(paper, roster)
        return Claim(paper, senders, ["the team is left empty in the notebook"])
    if len(senders) >= len(paper.ids) > 1 and not any(map(roster.find, paper.ids)):
        return Claim(paper, senders)  # a Moodle group says who is in it, whatever they typed
    team = _by_typed_ids(paper, roster)
    claim = Claim(paper, list(dict.fromkeys([*senders, *team])))
    if len(team) < len(paper.ids):
        claim.notes.append("the team names the same student twice")
    elif len(claim.students) == 1:
        claim.notes.append("the team names no partner")
    if len(team) > 2 and {*team} != {*senders}:
        claim.doubts.append(f"the team in {paper} has {len(team)} members")
    if roster.sheet and (unknown := [student for student in team if not student.listed]):
        claim.doubts.append(f"the team in {paper} names {listing(unknown)}, not on the class list")
    elif senders and not {*senders} & {*team}:
        claim.doubts.append(f"{listing(senders)} sent {paper}, whose team is {listing(team)}")
    elif len(senders) > 1 and {*team} - {*senders}:
        claim.doubts.append(f"the team in {paper} is not the group, {listing(senders)}")
    elif paper.sender and not senders and not _may_be_among(paper.sender, team):
        claim.doubts.append(f"{paper.sender.label} sent {paper}, whose team is {listing(team)}")
    return claim


def _may_be_among(sender: Sender, team: list[Student]) -> bool:
    return any(could_be_one_person(student.name, sender.name) for student in team)


def _count_senders(claims: list[Claim], senders: dict[Sender | Paper, list[Student]]) -> None:
    """Where senders cannot be matched to ids, an outsider still shows if there are too many."""
    teams: dict[frozenset[str], list[Claim]] = defaultdict(list)
    for claim in claims:
        paper = claim.paper
        if paper.sender and not senders[paper.sender] and paper.ids and not paper.given_in_run:
            teams[frozenset(map(fold, paper.ids))].append(claim)
    for team, made in teams.items():
        sent_by = dict.fromkeys(claim.paper.sender for claim in made if claim.paper.sender)
        if len(sent_by) > len(team):
            for claim in made:
                claim.doubts.append(f"a team of {len(team)} was handed in by {listing(sent_by)}")
