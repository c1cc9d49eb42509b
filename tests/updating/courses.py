"""Small courses, and what an instructor does to their masters."""

import json
from contextlib import contextmanager

from rocteach.course.creating import init
from rocteach.course.master import load_notebook
from rocteach.course.settings import save_settings
from rocteach.course.update import update
from rocteach.course.update.originals import original_path
from rocteach.material import notebook_path


def small_course(root, **settings):
    root.mkdir(parents=True, exist_ok=True)
    save_settings(root, {"lessons": ["stage1"], "languages": ["en"]} | settings)
    return init(root).root


def changed(root, **settings):
    """The update after these settings were saved."""
    save_settings(root, settings)
    return update(root)


def read(root, assignment, folder="source"):
    return load_notebook(notebook_path(root, folder, assignment))


def by_id(notebook):
    return {cell.id: cell for cell in notebook.cells}


@contextmanager
def _editing(path):
    notebook = load_notebook(path)
    yield notebook
    path.write_text(json.dumps(notebook), encoding="utf-8")


def editing(root, assignment):
    return _editing(notebook_path(root, "source", assignment))


def as_if_older(root, assignment, edit):
    """Make the course look as if our master had been like this when it was given."""
    for path in (notebook_path(root, "source", assignment), original_path(root, assignment)):
        with _editing(path) as notebook:
            edit(notebook)


def told(done, kind):
    return [change for change in done.changes if change.kind == kind]


def files(root):
    paths = (path for path in root.rglob("*") if path.is_file() and path.name != "grade.lock")
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}
