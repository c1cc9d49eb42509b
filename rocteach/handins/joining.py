"""`rocteach join`: the instructor's word that two rows are one person, or that they are two."""

from collections.abc import Iterable

from rocteach.course.names import fold
from rocteach.course.people import Join, Person
from rocteach.errors import UserError
from rocteach.handins.term import Class


def join_people(
    one: str, other: str, same: bool, classes: Iterable[Class], joins: list[Join]
) -> None:
    """Add to `joins` that the people with these names are one, or are not."""
    students = [s for class_ in classes for s in class_.enrolments if not s.is_placeholder]
    names: dict[Person, set[str]] = {student.person: set() for student in students}
    for student in students:
        names[student.person] |= {student.label, student.key, *student.person.ids}
    first, second = _named(one, names), _named(other, names)
    if first is second:
        advice = "" if same else " If you joined them, use --undo."
        raise UserError(f"{one} and {other} are one person already, {first.label}.{advice}")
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
