"""The hand-ins that are compared, and the groups that they fall into."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from rocteach.course.master import Master
from rocteach.course.names import fold
from rocteach.grading.results import ClassResults
from rocteach.handins.submission import Submission

PUBLISHED = "the published solution"


@dataclass(frozen=True, eq=False)
class ComparedWork:
    label: str  # Of everyone whose work it is.
    master: Master
    submission: Submission
    team: frozenset[str]  # The ids that it names, in a lesson that is done in teams.


def hand_ins(results: ClassResults) -> list[ComparedWork]:
    """One for each piece of work that has a score."""
    labels = defaultdict(list)
    for result in results.results:
        labels[result.student.file_code].append(result.student.label)
    return [
        ComparedWork(
            " + ".join(labels[work.student.file_code]),
            work.master,
            work.submission,
            frozenset(map(fold, work.submission.ids if work.master.in_teams else ())),
        )
        for work in results.works
        if work.submission
    ]


def are_partners(one: ComparedWork, other: ComparedWork) -> bool:
    """Partners who each sent a notebook of their own are still partners."""
    return not one.team.isdisjoint(other.team)


def masters_of(works: Sequence[ComparedWork]) -> list[Master]:
    return list(dict.fromkeys(work.master for work in works))


def groups(pairs: Iterable[tuple[int, int]], alike: Callable[[int, int], bool]) -> list[list[int]]:
    """The sets that are joined by those of `pairs` that are alike, each in order."""
    group_of: dict[int, set[int]] = {}
    for one, other in pairs:
        if other not in group_of.get(one, ()) and alike(one, other):
            joined = group_of.get(one, {one}) | group_of.get(other, {other})
            group_of |= dict.fromkeys(joined, joined)
    return [sorted(group) for member, group in sorted(group_of.items()) if member == min(group)]
