"""Telling from a download's names who sent each file."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from rocteach.classroom.download import Kind, ZipName, without_litter
from rocteach.classroom.names import fold, unpadded
from rocteach.classroom.papers import Paper, Sender

_MOODLE = re.compile(r"(?P<name>.*?)(?:_(?P<account>\d+))?_assignsubmission_[a-z]+(?:_.*)?")
_CANVAS = re.compile(
    r"(?P<name>[^\s]*?)_?(?P<late>(?<![^_])(?i:LATE)_)?(?<![^_])(?P<account>\d+|anon_[^\W_]+)"
    r"_(?:(?P<file>\d+)_.+|(?:text|link)\.html)"
)


def find_senders(
    papers: Sequence[Paper], assignments: Collection[str], is_known: Callable[[str], bool]
) -> None:
    """Set each paper's `sender`, where names give one. `is_known` recognises a student's id."""
    placed = [paper for paper in papers if paper.kind != Kind.OUTSIDE]
    for paper in placed:
        paper.sender = next(filter(None, map(_from_moodle, without_litter(paper.path))), None)
    rest = [paper for paper in placed if not paper.sender]
    if len(rest) < len(placed):
        # Folders that only wrap Moodle's are nobody's.
        wrappers = {paper.path[:1] for paper in placed if paper.sender}
        rest = [paper for paper in rest if paper.path[:1] not in wrappers]
    _Layout({*map(fold, assignments)}, is_known).descend(rest, depth=0, zipped=False)


def _from_moodle(part: str) -> Sender | None:
    found = _MOODLE.fullmatch(part)
    if not found:
        return None
    # Only the group of those who are in no group comes without a number.
    return (
        Sender("moodle", found["account"], found["name"])
        if found["account"]
        else Sender("moodle", found["name"])
    )


def _teams(papers: Sequence[Paper]) -> set[frozenset[str]]:
    return {frozenset(map(fold, paper.ids)) for paper in papers if paper.ids}


def _children(papers: Sequence[Paper], depth: int) -> dict[str, list[Paper]]:
    children = defaultdict(list)
    for paper in papers:
        if len(without_litter(paper.path)) > depth:
            children[paper.path[depth]].append(paper)
    return children


def _is_folder(papers: Sequence[Paper], depth: int) -> bool:
    return any(len(paper.path) > depth + 1 or paper.kind == Kind.FOLDER for paper in papers)


def _has_notebook(papers: Sequence[Paper]) -> bool:
    return any(paper.kind in (Kind.NOTEBOOK, Kind.OTHER_LESSON) for paper in papers)


@dataclass(frozen=True)
class _Layout:
    assignments: set[str]
    is_known: Callable[[str], bool]

    def descend(self, papers: Sequence[Paper], depth: int, zipped: bool) -> None:
        """Share out what lies in a folder or zip that is not one student's."""
        children = _children(papers, depth)
        for name, sender in self._from_canvas(children).items():
            for paper in children.pop(name):
                paper.sender = sender
        folders = {name: inside for name, inside in children.items() if _is_folder(inside, depth)}
        loose = _teams([p for name in children.keys() - folders.keys() for p in children[name]])
        filled = sum(map(_has_notebook, folders.values()))
        for name, inside in folders.items():
            is_zip = isinstance(name, ZipName)
            student = re.sub(r"(?i)\.zip$", "", name) if is_zip else name
            if self._names_a_student(student, inside):
                owned = not is_zip or depth > 0 or len(folders) > 1
            elif is_zip or fold(name) in self.assignments:
                owned = False
            elif len(loose) > filled:  # a Drive folder, whose subfolders may be called anything
                owned = _has_notebook(inside) and not _teams(inside)
            else:
                alone = filled == 1 and _has_notebook(inside)
                owned = not self._holds_a_class(inside, depth + 1, alone, zipped)
            if owned:
                for paper in inside:
                    paper.sender = Sender("folder", str(student))
            else:
                self.descend(inside, depth + 1, is_zip)

    def _names_a_student(self, name: str, papers: Sequence[Paper]) -> bool:
        typed = {unpadded(text) for paper in papers for text in paper.ids}
        return unpadded(name) in typed or self.is_known(name)

    def _holds_a_class(
        self, papers: Sequence[Paper], depth: int, alone: bool, zipped: bool
    ) -> bool:
        """Whether a folder wraps several students' work. One `alone` needs less evidence."""
        children = _children(papers, depth)
        folders = [
            name
            for name, inside in children.items()
            if _is_folder(inside, depth) and _has_notebook(inside)
            if fold(name) not in self.assignments
        ]
        students = {sender.account for sender in self._from_canvas(children).values()}
        if any(self._names_a_student(name, children[name]) for name in folders):
            return True
        if not alone:
            return len(students) > 1 or len(_teams(papers)) > 2
        # A zip is usually made from a folder, and Drive's always is.
        return bool(students) or max(len(folders), len(_teams(papers))) > (0 if zipped else 1)

    def _from_canvas(self, children: dict[str, list[Paper]]) -> dict[str, Sender]:
        """The senders of a folder's files, if Canvas named them.

        A student's own name for a file can fit the pattern (lab_123_456_final.ipynb), so most
        files must fit it, and the numbers must behave as Canvas's do.
        """
        found = {}
        for name, inside in children.items():
            match = _CANVAS.fullmatch(name)
            typed = {fold(text) for paper in inside for text in paper.ids}
            if match and fold(match["name"]) not in self.assignments and match["file"] not in typed:
                found[name] = Sender("canvas", match["account"], match["name"], bool(match["late"]))
        senders = set(found.values())
        one_name_each = len(senders) == len({sender.account for sender in senders})
        others = sum(_has_notebook(children[name]) for name in children.keys() - found.keys())
        return found if one_name_each and len(found) > others else {}
