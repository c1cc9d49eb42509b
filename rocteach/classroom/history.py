"""Joining a download to the earlier ones: it may be the whole class again, or only late work."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from rocteach.classroom.download import Kind
from rocteach.classroom.papers import Paper


def merge(earlier: Sequence[Paper], new: Sequence[Paper], source: str, run: int) -> list[Paper]:
    """The new papers, after the earlier ones that they do not replace."""
    known = {paper.code: paper for paper in earlier}
    by_origin, by_name = defaultdict(list), defaultdict(list)
    for paper in new:
        paper.source, paper.first_run, paper.last_run = source, run, run
        if before := known.get(paper.code):
            paper.first_run, paper.replaces = before.first_run, before.replaces
            paper.given_to, paper.given_in_run = before.given_to, before.given_in_run
            paper.earlier_ids = before.earlier_ids
        if paper.handed_in:
            by_origin[paper.origin].append(paper)
            by_name[paper.sender, paper.path[-1]].append(paper)

    codes = {paper.code for paper in new}
    absent = [paper for paper in earlier if paper.code not in codes]
    repeated = _repeated_runs(earlier, codes)
    kept = []
    for paper in absent:
        again = paper.last_run in repeated
        same_place = again or paper.source == source
        namesakes = by_name[paper.sender, paper.path[-1]]
        successors = _successors(paper, by_origin[paper.origin], namesakes, same_place)
        if paper.edition and not same_place and any(s.code in paper.replaces for s in successors):
            # An old download, given again, must not quietly undo a newer hand-in.
            for successor in successors:
                successor.first_run = 0
            kept.append(paper)
        elif successors:
            for successor in successors:
                _succeed(successor, paper)
        elif paper.edition:
            paper.vanished |= again or (same_place and bool(namesakes))
            kept.append(paper)
        elif not again and (paper.sender or paper.kind in (Kind.NOTEBOOK, Kind.OTHER_LESSON)):
            kept.append(paper)
    return [*kept, *new]


def _successors(
    paper: Paper, same_origin: list[Paper], namesakes: list[Paper], same_place: bool
) -> list[Paper]:
    """The new files that take this one's place.

    Anyone can type any id and choose any file name, so without a sender it takes two of: the same
    ids, the same name, the same download.
    """
    if paper.sender:
        return same_origin
    if same_place:
        unnamed = [other for other in namesakes if not (paper.ids and other.ids)]
        return (same_origin if paper.ids else []) or unnamed
    return [other for other in namesakes if paper.ids and other in same_origin]


def _succeed(successor: Paper, paper: Paper) -> None:
    if paper.edition and paper.fingerprint != successor.fingerprint:
        successor.replaces = (*successor.replaces, *paper.replaces, paper.code)
    if not successor.edition and not successor.earlier_ids:
        successor.earlier_ids = paper.given_to or (
            paper.ids if paper.edition else paper.earlier_ids
        )


def _repeated_runs(earlier: Sequence[Paper], codes: set[str]) -> set[int]:
    """The runs whose download this is once more: half of their hand-ins are here, unchanged."""

    def hand_ins(papers: Sequence[Paper]) -> Counter[int]:
        return Counter(run for run, _ in {(p.last_run, p.origin) for p in papers if p.handed_in})

    present = hand_ins([paper for paper in earlier if paper.code in codes])
    return {run for run, total in hand_ins(earlier).items() if 2 * present[run] >= total}
