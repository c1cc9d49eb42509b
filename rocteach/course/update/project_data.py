"""What `[project]` in course.toml does: two cells of the project, and the file that they read."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path

from nbformat import NotebookNode

from rocteach import material
from rocteach.building.master import code_of
from rocteach.course.cases import clean_cases
from rocteach.course.settings import ProjectData
from rocteach.course.update.tailoring import as_markdown
from rocteach.errors import UserError

PROJECT = "project"
_FILE = "project.csv"
_LOADING = f'data = pd.read_csv(rocedu.data_path("{_FILE}"))'


def with_own_data(ours: NotebookNode, own: ProjectData) -> NotebookNode:
    """Our master, with their data in the cell that sets `label`, and their paragraph above it."""
    master = deepcopy(ours)
    place = next(i for i, cell in enumerate(master.cells) if "\nlabel = " in cell.source)
    master.cells[place - 1].source = f"> {as_markdown(own.about)}"
    master.cells[place].source = f"{_LOADING}\nlabel = {json.dumps(own.label, ensure_ascii=False)}"
    return master


def data_changes(
    root: Path, own: ProjectData | None, master: NotebookNode
) -> dict[Path, bytes | None]:
    """The clean copy of their file, if it must be written, or removed (None). Else nothing."""
    copy = material.course_data(root, PROJECT) / _FILE
    if own is None:
        return {copy: None} if copy.exists() and _FILE not in code_of(master) else {}
    path = root / Path(own.path).expanduser()
    if path.resolve().parent == copy.parent.resolve():
        raise UserError(
            f"Students get every file in {copy.parent}, and a clean copy of your data is made "
            f"there. Move {path.name} beside course.toml, and change `path` under [project]."
        )
    data = clean_cases(path, own.label, own.positive)
    return {} if copy.exists() and copy.read_bytes() == data else {copy: data}


@contextmanager
def as_if_changed(root: Path, assignment: str, changes: dict[Path, bytes | None]) -> Iterator[Path]:
    """A folder from which to make the release, as the course will be after the changes."""
    if not changes:
        yield root
        return
    with tempfile.TemporaryDirectory() as scratch:
        for folder in ("exercises", f"data/{PROJECT}", f"source/{assignment}"):
            if (root / folder).is_dir():
                shutil.copytree(root / folder, Path(scratch, folder))
        for path, data in changes.items():
            changed = scratch / path.relative_to(root)
            changed.unlink(missing_ok=True)
            if data is not None:
                changed.parent.mkdir(parents=True, exist_ok=True)
                changed.write_bytes(data)
        yield Path(scratch)
