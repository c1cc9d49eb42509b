"""Rows of the roster that may be one person, and `rocteach join`, which says whether they are."""

from collections.abc import Collection, Mapping
from itertools import combinations

from rocteach.course.names import fold, unpadded, words
from rocteach.course.people import Join, Person, kind_of
from rocteach.errors import UserError
from rocteach.handins.classes import Class
from rocteach.handins.roster import Roster


def look_alikes(
    roster: Roster, lessons_of: Mapping[Person, set[str]]
) -> list[tuple[Person, Person]]:
    """The pairs who may be one person, given the lessons that each is in."""
    apart = {frozenset(map(roster.recognise, pair)) for pair in roster.told_apart}
    pairs = []
    for one, other in combinations(lessons_of, 2):
        if one.is_known_apart_from(other) or frozenset((one, other)) in apart:
            continue
        never_meet = lessons_of[one].isdisjoint(lessons_of[other])
        if _share_a_name_or_id(one, other) or (never_meet and not _clearly_differ(one, other)):
            pairs.append((one, other))
    return pairs


def join_people(
    one: str, other: str, same: bool, classes: Collection[Class], joins: list[Join]
) -> None:
    """Add to `joins` that the people with these names are one, or are not."""
    students = [s for class_ in classes for s in class_.students if not s.is_placeholder]
    names: dict[Person, set[str]] = {student.person: set() for student in students}
    for student in students:
        names[student.person] |= {student.label, student.key, *student.person.ids}
    first, second = _named(one, names), _named(other, names)
    if first is second:
        advice = "" if same else " If you joined them, use --undo."
        raise UserError(f"{one} and {other} are one person already, {first.label}.{advice}")
    sheets = {class_.evidence.sheet_place for class_ in classes} & first.places & second.places
    if same and sheets:
        raise UserError(
            f"{one} and {other} are two rows of the {min(sheets)}, so they are two people. To move "
            "a hand-in from one to the other, use `rocteach grade --give`."
        )
    joins[:] = [join for join in joins if join.same or not _is_about(join, one, other)]
    joins.append(Join((one, other), (first.identity, second.identity), same))


def undo_join(one: str, other: str, joins: list[Join]) -> None:
    """Take out of `joins` what was said of these two."""
    kept = [join for join in joins if not _is_about(join, one, other)]
    if len(kept) == len(joins):
        known = "; ".join(" and ".join(join.labels) for join in joins) or "nobody"
        raise UserError(f"Nothing has been said of {one} and {other}. It has been of: {known}.")
    joins[:] = kept


def _is_about(join: Join, one: str, other: str) -> bool:
    return {*map(fold, join.labels)} == {fold(one), fold(other)}


def _named(text: str, names: dict[Person, set[str]]) -> Person:
    """The person with this name in the totals, or else with this label or id in any lesson."""
    found = [person for person in names if person.label == text]
    found = found or [person for person, own in names.items() if fold(text) in map(fold, own)]
    if len(found) > 1:
        raise UserError(
            f"{text} fits each of {', '.join(p.label for p in found)}. Name one of those."
        )
    if not found:
        raise UserError(
            f"Nobody is called {text}. Spell it as in the `student` column of totals.csv."
        )
    return found[0]


def _share_a_name_or_id(one: Person, other: Person) -> bool:
    if one.names and other.names and one.may_be_called(other.names):
        return True
    ours, theirs = ({*map(unpadded, [*p.ids, *p.typed_ids])} for p in (one, other))
    return bool(ours & theirs)


def _clearly_differ(one: Person, other: Person) -> bool:
    """A surname and an address can change together, and blind marking leaves nothing to compare."""
    ours, theirs = ({*map(kind_of, [*p.ids, *p.typed_ids])} for p in (one, other))
    if not (one.names and other.names):
        return bool(ours & theirs)
    shares_a_word = set(words(" ".join(one.names))) & set(words(" ".join(other.names)))
    return not shares_a_word or bool(ours & theirs - {"address"})
