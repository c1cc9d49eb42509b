"""Carrying out the plans. A file is copied before it is replaced, and replaced in one step."""

import shutil
from contextlib import nullcontext
from datetime import datetime
from itertools import count
from pathlib import Path

from rocteach.course import storage
from rocteach.course.database import register
from rocteach.course.folder import Course
from rocteach.course.settings import SETTINGS, load_settings, write_template
from rocteach.course.update.changes import Change, Kind, Update
from rocteach.course.update.originals import original_path
from rocteach.course.update.planning import Plan, Planner
from rocteach.errors import UserError


def update(directory: Path | str, dry_run: bool = False) -> Update:
    """Update the course in `directory`, and return what was changed, or would be."""
    course = Course.open(directory)
    settings = load_settings(course.root)
    with nullcontext() if dry_run else storage.only_run(course.root):
        planner = Planner(course, settings)
        plans = [planner.plan(name) for name in {**settings.assignments, **course.masters}]
        changes = [change for plan in plans for change in plan.changes]
        if not (course.root / SETTINGS).exists():
            changes.insert(0, Change(SETTINGS, Kind.ADDED, "A file for your course's settings."))
        if dry_run:
            return Update(changes, dry_run=True)
        done = _keep_copies(course, plans, changes)
        write_template(course.root)
        _apply(course, plans, planner.with_hand_ins)
    return done


def add_missing(course: Course) -> None:
    """Add the assignments that the settings name and the course lacks. Nothing is replaced."""
    settings = load_settings(course.root)
    planner = Planner(course, settings)
    missing = [a for a in settings.assignments if not course.path("source", ".", a).exists()]
    plans = [planner.plan(assignment) for assignment in missing]
    for plan in plans:
        for change in plan.changes:
            if change.kind == Kind.FAILED:
                raise UserError(f"{plan.assignment}: {change.text}")
        released = course.path("release", ".", plan.assignment).parent
        for path in [*plan.files]:
            if path.is_relative_to(released) and path.exists():
                del plan.files[path]
    _apply(course, plans, planner.with_hand_ins)


def _keep_copies(course: Course, plans: list[Plan], changes: list[Change]) -> Update:
    """Copy each file that a plan will replace, with the report. Returns the update to report."""
    replaced = {}
    for plan in plans:
        for path in plan.files:
            is_ours = path == original_path(course.root, plan.assignment)
            if not is_ours and (present := _present(plan, path)):
                replaced[path] = present
        for target in plan.moves.values():
            replaced |= {path: path for path in target.rglob("*") if path.is_file()}
    if not replaced and not any(change.kind == Kind.CONFLICT for change in changes):
        return Update(changes)
    names = (f"{datetime.now():%Y-%m-%d}-{number}" for number in count(1))
    folder = next(p for name in names if not (p := course.root / "replaced" / name).exists())
    for path, present in replaced.items():
        inside = path.is_relative_to(course.root)
        name = path.relative_to(course.root if inside else path.anchor)
        storage.write(folder / name, present.read_bytes())
    done = Update(changes, copies=folder)
    storage.write(folder / "report.txt", f"{done.report()}\n".encode())
    return done


def _present(plan: Plan, path: Path) -> Path | None:
    """Where the file is now that will be at `path` after the plan's moves, if there is one."""
    for folder, target in plan.moves.items():
        if path.is_relative_to(target):
            path = folder / path.relative_to(target)
    return path if path.is_file() else None


def _apply(course: Course, plans: list[Plan], with_hand_ins: set[str]) -> None:
    for plan in plans:
        for folder, target in plan.moves.items():
            if target.exists():
                shutil.rmtree(target)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(folder, target)
        # The master comes before its original: if the run ends between them, the next one finds
        # that both sides made the same change.
        for path, data in plan.files.items():
            if data is None:
                storage.remove(path)
                storage.prune(path.parent, course.folder("release"))
            else:
                storage.write(path, data)
    _update_gradebook(course, plans, with_hand_ins)


def _update_gradebook(course: Course, plans: list[Plan], with_hand_ins: set[str]) -> None:
    """List each assignment's cells and points. One that has hand-ins or a due date is kept."""
    failed = {c.assignment for plan in plans for c in plan.changes if c.kind == Kind.FAILED}
    masters = Course(course.root, course.config).masters
    with course.gradebook() as gradebook:
        known = {assignment.name: assignment for assignment in gradebook.assignments}
        for name in (plan.assignment for plan in plans if plan.assignment not in failed):
            if name in masters:
                if name not in known or masters[name].lesson not in with_hand_ins:
                    register(gradebook, masters[name])
            elif name in known and name in course.masters and not known[name].duedate:
                gradebook.remove_assignment(name)
