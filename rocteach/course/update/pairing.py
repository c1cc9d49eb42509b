"""Which cell of one version of a notebook is which cell of another.

Ids are not enough: a lesson's cell gets a new id when it is reworded, and so does a pasted one.
"""

from collections.abc import Callable, Hashable, Sequence

from nbformat import NotebookNode
from rapidfuzz import fuzz

from rocteach.course.master import grade_id_of, role_of

Cells = Sequence[NotebookNode]
Pairs = dict[int, int]  # From a position in the old version to one in the new.

_ALIKE = 60  # Per cent. Two paragraphs that have nothing to do with each other reach about 45.


def pair_cells(old: Cells, new: Cells) -> Pairs:
    """Pair by name or equal text, then by likeness, then by standing beside a paired cell."""
    pairs = pair_by_name(old, new)
    _pair_by_likeness(old, new, pairs)
    _pair_by_place(old, new, pairs)
    return pairs


def pair_by_name(old: Cells, new: Cells) -> Pairs:
    """The pairs that are certain: the same grade id, cell id, role or text."""
    pairs: Pairs = {}
    keys: list[Callable[[NotebookNode], Hashable]] = [grade_id_of, id_of, _named_role, _text]
    for key in keys:
        free: dict[Hashable, list[int]] = {}
        for j in _unpaired(new, pairs):
            free.setdefault(key(new[j]), []).append(j)
        for i, cell in enumerate(old):
            if i not in pairs and key(cell) and free.get(key(cell)):
                pairs[i] = free[key(cell)].pop(0)
    return pairs


def id_of(cell: NotebookNode) -> str:
    """The cell's id, which Colab may save in its metadata."""
    return cell.get("id") or cell.metadata.get("id", "")


def _named_role(cell: NotebookNode) -> Hashable:
    """A role that only one cell of a notebook has, or None."""
    name = cell.metadata.get("rocedu", {}).get("name")
    return (role_of(cell), name) if name or role_of(cell) == "question" else None


def _text(cell: NotebookNode) -> Hashable:
    return None if grade_id_of(cell) else (cell.cell_type, cell.source.strip())


def _unpaired(new: Cells, pairs: Pairs) -> list[int]:
    taken = set(pairs.values())
    return [j for j in range(len(new)) if j not in taken]


def _may_pair(a: NotebookNode, b: NotebookNode) -> bool:
    has_name = grade_id_of(a) or grade_id_of(b) or _named_role(a) or _named_role(b)
    return a.cell_type == b.cell_type and not has_name


def _pair_by_likeness(old: Cells, new: Cells, pairs: Pairs) -> None:
    free = _unpaired(new, pairs)
    scored = [
        (fuzz.ratio(old[i].source, new[j].source), i, j)
        for i in range(len(old))
        for j in free
        if i not in pairs and _may_pair(old[i], new[j])
    ]
    for likeness, i, j in sorted(scored, reverse=True):
        if likeness >= _ALIKE and i not in pairs and j not in pairs.values():
            pairs[i] = j


def _pair_by_place(old: Cells, new: Cells, pairs: Pairs) -> None:
    # First the cells that stand before a paired one: a text leads up to the code below it.
    for step, positions in ((1, reversed(range(len(old)))), (-1, range(len(old)))):
        for i in positions:
            if i not in pairs and i + step in pairs:
                j = pairs[i + step] - step
                if j in _unpaired(new, pairs) and _may_pair(old[i], new[j]):
                    pairs[i] = j
