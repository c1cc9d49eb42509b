"""Which of this machine's files students' code may read. Every kind of sandbox follows this."""

from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path

import rocedu
from rocedu.data import DATASETS
from rocteach import material
from rocteach.course.folder import Course
from rocteach.running.environment import Python

INSIDE = Path(__file__).with_name("inside").resolve()
ROCEDU = Path(rocedu.__file__).parent.resolve()

# Folders and files, outer ones first, each with whether it may be read. The nearest one decides.
Visible = dict[Path, bool]


def visible_files(course: Course, python: Python, system: Iterable[str | PathLike]) -> Visible:
    """The system's and Python's own files, less what is private among them.

    Python may be inside the course, and rocteach inside Python. A link is listed with its target.
    """
    shown = {*map(Path, system), python.executable, *python.libraries, ROCEDU, DATASETS.resolve()}
    shown |= {prefix / folder for prefix in python.prefixes for folder in ("lib", "lib64")}
    # The students have these already, in their notebooks.
    shown |= {material.course_data(course.root, m.lesson) for m in course.masters.values()}
    if python.extras:
        shown.add(python.extras)
    shown |= {path.resolve() for path in shown}
    private = {course.root, Path.home(), Path(material.__file__).parent, material.ROOT}
    private |= {library / "rocteach" for library in python.libraries}
    hidden = {path.resolve() for path in private if path.is_dir()}

    visible: Visible = {}
    for path in sorted(shown | hidden):
        outer = next((visible[above] for above in path.parents if above in visible), False)
        if path.exists() and (path in shown) != outer:
            visible[path] = path in shown
    return visible


def wholly_visible(visible: Visible) -> Iterator[Path]:
    """The same files, as the largest folders in which nothing is hidden, and single files."""
    hidden = [path for path, is_shown in visible.items() if not is_shown]

    def parts(path: Path) -> Iterator[Path]:
        if path.is_symlink() or path in hidden:
            return
        if any(other.is_relative_to(path) for other in hidden):
            for part in path.iterdir():
                yield from parts(part)
        else:
            yield path

    for path in visible:
        yield from parts(path)
