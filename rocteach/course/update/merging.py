"""A three-way merge of notebooks, cell by cell.

The base is the master as we last gave it. Theirs is the instructor's now, and ours the newer one.
"""

from collections.abc import Collection
from copy import deepcopy
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from nbformat import NotebookNode

from rocteach.course.master import role_of
from rocteach.course.update.pairing import Cells, pair_by_name, pair_cells

_GRADING = ("grade_id", "grade", "solution", "locked", "task", "points")


@dataclass(eq=False)
class _Versions:
    """One cell in each of the three notebooks, or None where a notebook lacks it."""

    base: NotebookNode | None = None
    theirs: NotebookNode | None = None
    ours: NotebookNode | None = None
    is_frozen: bool = False


@dataclass(frozen=True)
class Conflict:
    position: int  # Of their cell in the merged notebook, or of the cell that follows its place.
    theirs: NotebookNode | None
    ours: NotebookNode | None


@dataclass
class Merged:
    cells: list[NotebookNode] = field(default_factory=list)
    next_base: list[NotebookNode] = field(default_factory=list)  # Ours, but for what was held.
    conflicts: list[Conflict] = field(default_factory=list)
    held: int = 0  # How many frozen cells we would have changed.


def merge(base: Cells, theirs: Cells, ours: Cells, frozen: Collection[int] = ()) -> Merged:
    """Take each cell from the side that changed it. Where both did, theirs stays.

    `frozen` are positions in `theirs` of cells that must stay as they are.
    """
    merged = Merged()
    in_base, in_theirs, in_ours = _aligned(base, theirs, ours)
    for position in frozen:
        in_theirs[position].is_frozen = True
    for versions in _in_order(in_base, in_theirs, in_ours):
        was, their, our = map(content, (versions.base, versions.theirs, versions.ours))
        if versions.is_frozen:
            cell = deepcopy(versions.theirs)
            merged.held += our not in (was, their)
        elif their in (was, our):
            cell = _ours_with_their_metadata(versions)
        else:
            cell = _theirs_with_our_id(versions)
            if our != was:
                merged.conflicts.append(Conflict(len(merged.cells), cell, versions.ours))
        if cell is not None:
            merged.cells.append(cell)
    for versions in dict.fromkeys([*in_ours, *in_base]):
        if (cell := versions.base if versions.is_frozen else versions.ours) is not None:
            merged.next_base.append(cell)
    return merged


def content(cell: NotebookNode | None) -> tuple | None:
    """What an edit changes. Running a cell, or saving it in another editor, changes none of it."""
    if cell is None:
        return None
    grading = cell.metadata.get("nbgrader", {})
    lines = [line.rstrip() for line in cell.source.strip().splitlines()]
    return cell.cell_type, lines, [grading.get(key) or None for key in _GRADING]


def _aligned(
    base: Cells, theirs: Cells, ours: Cells
) -> tuple[list[_Versions], list[_Versions], list[_Versions]]:
    """Each notebook as a list of `_Versions`, which the lists share where they share a cell."""
    in_base = [_Versions(base=cell) for cell in base]

    def against_base(cells: Cells) -> list[_Versions]:
        shared = {j: in_base[i] for i, j in pair_cells(base, cells).items()}
        return [shared.get(j, _Versions()) for j in range(len(cells))]

    in_theirs, in_ours = against_base(theirs), against_base(ours)
    their_new = [i for i, versions in enumerate(in_theirs) if versions.base is None]
    our_new = [j for j, versions in enumerate(in_ours) if versions.base is None]
    added_by_both = pair_by_name([theirs[i] for i in their_new], [ours[j] for j in our_new])
    for i, j in added_by_both.items():
        in_ours[our_new[j]] = in_theirs[their_new[i]]
    for versions, cell in zip(in_theirs, theirs, strict=True):
        versions.theirs = cell
    for versions, cell in zip(in_ours, ours, strict=True):
        versions.ours = cell
    return in_base, in_theirs, in_ours


def _in_order(
    base: list[_Versions], theirs: list[_Versions], ours: list[_Versions]
) -> list[_Versions]:
    """Our order. A cell that they moved, or that only they have, follows the cell that it did."""
    runs = SequenceMatcher(None, base, theirs, autojunk=False).get_matching_blocks()
    in_place = {versions for run in runs for versions in theirs[run.b : run.b + run.size]}
    placed_by_them = [v for v in theirs if v not in in_place or v.ours is None]
    order = [versions for versions in ours if versions not in placed_by_them]
    for versions in placed_by_them:
        before = theirs[: theirs.index(versions)]
        at = order.index(before[-1]) + 1 if before else 0
        if at < len(order) and _is_new_and_belongs_above(order[at]):
            at += 1
        order.insert(at, versions)
    return order


def _is_new_and_belongs_above(versions: _Versions) -> bool:
    """Whether we added this cell, and nothing should part it from the answer above it."""
    if versions.theirs is not None or versions.ours is None:
        return False
    return role_of(versions.ours) in ("test", "instructions")


def _ours_with_their_metadata(versions: _Versions) -> NotebookNode | None:
    """Our cell, with what they set beside its content, such as a tag or a slide type."""
    base, theirs, ours = versions.base, versions.theirs, versions.ours
    if ours is None or theirs is None:
        return deepcopy(ours)
    cell = deepcopy(theirs if content(theirs) == content(ours) else ours)
    cell.id, cell.metadata = ours.id, deepcopy(theirs.metadata)
    before = base.metadata if base else {}
    for key in before.keys() - ours.metadata.keys():
        cell.metadata.pop(key, None)
    for key, value in ours.metadata.items():
        if value != before.get(key):
            cell.metadata[key] = deepcopy(value)
    return cell


def _theirs_with_our_id(versions: _Versions) -> NotebookNode | None:
    """Their cell, under the id by which the next update will know it."""
    cell = deepcopy(versions.theirs)
    if cell is not None and versions.ours is not None:
        cell.id = versions.ours.id
    return cell
