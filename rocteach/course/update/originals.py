"""Each master as we last gave it to a course, which tells the instructor's edits from ours.

A course keeps these since version 0.3.0. For older ones, earlier_masters.tar.xz holds source/ of
0.1.0 and of 0.2.0. It never needs another version.
"""

import json
import tarfile
from functools import cache
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import to_notebook_json

from rocteach import material
from rocteach.course.master import load_notebook

EARLIER_MASTERS = Path(__file__).with_name("earlier_masters.tar.xz")


def original_path(root: Path, assignment: str) -> Path:
    return root / ".rocteach" / "originals" / f"{assignment}.ipynb"


def installed(assignment: str) -> NotebookNode:
    """This version's master."""
    return load_notebook(material.notebook_path(material.ROOT, "source", assignment))


def closest_release(assignment: str, master: NotebookNode) -> NotebookNode:
    """Of all versions of this assignment, the one from which `master` differs in fewest cells."""
    texts = {cell.source.strip() for cell in master.cells}
    versions = [
        to_notebook_json(json.loads(data))
        for path, data in earlier_masters().items()
        if Path(path).stem == assignment
    ]
    return min(
        [*versions, installed(assignment)],
        key=lambda version: len(texts ^ {cell.source.strip() for cell in version.cells}),
    )


@cache
def earlier_masters() -> dict[str, bytes]:
    """The bytes of each, by a path such as 0.1.0/lab/lab.ipynb."""
    with tarfile.open(EARLIER_MASTERS) as archive:
        return {
            member.name: file.read() for member in archive if (file := archive.extractfile(member))
        }
