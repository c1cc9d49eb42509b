"""The files that each assignment should have, and what to say of them. Nothing is written."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode, v4
from nbgrader.utils import find_all_files

from rocedu import i18n
from rocteach import material
from rocteach.building.quiz import as_resit
from rocteach.building.releasing import release
from rocteach.course.database import check_release
from rocteach.course.folder import Course
from rocteach.course.master import Master, grade_id_of, load_master, load_notebook
from rocteach.course.offered import offered_lessons
from rocteach.course.record import lessons_with_hand_ins
from rocteach.course.settings import Settings
from rocteach.course.update import originals, project_data, revising
from rocteach.course.update.changes import Change, Kind
from rocteach.course.update.merging import Conflict
from rocteach.course.update.project_data import PROJECT
from rocteach.course.update.revising import Revision
from rocteach.course.update.tailoring import names_with_role
from rocteach.errors import UserError
from rocteach.questions.bank import QUIZ, RESIT, SITTINGS
from rocteach.questions.value import new_value, value_of, with_value


@dataclass
class Plan:
    """What to do for one assignment, in this order."""

    assignment: str
    moves: dict[Path, Path] = field(default_factory=dict)  # Folders, and where each goes.
    files: dict[Path, bytes | None] = field(default_factory=dict)  # None removes the file.
    changes: list[Change] = field(default_factory=list)

    def tell(self, kind: Kind, text: str) -> None:
        self.changes.append(Change(self.assignment, kind, text))

    def write(self, path: Path, data: bytes) -> bool:
        """Plan this file, unless it is there already. Returns whether it was planned."""
        if path.is_file() and path.read_bytes() == data:
            return False
        self.files[path] = data
        return True


class Planner:
    def __init__(self, course: Course, settings: Settings) -> None:
        self.course, self.settings = course, settings
        self.with_hand_ins = _lessons_with_hand_ins(course)
        self._new_values = {lesson: new_value() for lesson in SITTINGS}

    def plan(self, assignment: str) -> Plan:
        """The plan for an assignment that the settings name, or that the course has."""
        plan, master = Plan(assignment), self.course.masters.get(assignment)
        try:
            if assignment in self.settings.assignments:
                self._teach(plan, *self.settings.assignments[assignment])
            elif master and not _is_from_us(master):
                self._release(plan, load_notebook(self._path("source", assignment)))
            elif master:
                self._set_aside(plan, master)
        except UserError as error:
            plan = Plan(assignment)
            plan.tell(Kind.FAILED, f"It stays as it is. {error}")
        return plan

    def _teach(self, plan: Plan, lesson: str, language: str) -> None:
        name = plan.assignment
        path, aside = self._path("source", name), self._aside(name)
        master = self.course.masters.get(name)
        if path.parent.exists() and any(path.parent.glob("*.ipynb")):
            if not master or (master.lesson, master.language) != (lesson, language):
                plan.tell(Kind.HELD, "You have an assignment of your own with this name. It stays.")
                return
            notebook = self._merge(plan, path, lesson, language)
        elif aside.exists() and not path.parent.exists():
            plan.moves[aside.parent] = path.parent
            plan.tell(Kind.ADDED, "Its master comes back, as you had it when it was set aside.")
            notebook = self._merge(plan, aside, lesson, language)
        else:
            notebook = self._add(plan, lesson, language)
        self._release(plan, notebook)

    def _add(self, plan: Plan, lesson: str, language: str) -> NotebookNode:
        base = theirs = ours = self._installed(lesson, language)
        quiz = self.course.masters.get(material.edition(QUIZ, language))
        if lesson == RESIT and quiz and quiz.lesson == QUIZ:
            edited = load_notebook(self._path("source", quiz.assignment))
            base, theirs = (
                with_value(as_resit(notebook), _value_in(ours))
                for notebook in (self._original(edited, QUIZ, language), edited)
            )
        settings = self.settings
        if lesson in self.with_hand_ins and (other := self._any_edition(lesson)):
            settings = revising.as_handed_out(settings, other)
        revision = revising.revise(base, theirs, ours, settings)
        plan.write(self._path("source", plan.assignment), _as_file(revision.master))
        self._keep_original(plan, revision)
        plan.tell(Kind.ADDED, "A new assignment.")
        return revision.master

    def _merge(self, plan: Plan, path: Path, lesson: str, language: str) -> NotebookNode:
        theirs, ours = load_notebook(path), self._installed(lesson, language)
        base = self._original(theirs, lesson, language)
        revision = revising.revise(base, theirs, ours, self.settings)
        if lesson in self.with_hand_ins:
            within = self._within_hand_ins(plan, path, base, ours, revision)
            if within is None:
                return theirs
            revision = within
        if revision.master != theirs:
            plan.files[self._path("source", plan.assignment)] = _as_file(revision.master)
            told = revising.differences(theirs.cells, revision.master.cells)
            plan.tell(Kind.MERGED, f"The master: {'; '.join(told) or 'no text changed'}.")
        plan.changes += [_told(plan.assignment, conflict) for conflict in revision.conflicts]
        self._keep_original(plan, revision)
        return revision.master

    def _within_hand_ins(
        self, plan: Plan, path: Path, base: NotebookNode, ours: NotebookNode, unhindered: Revision
    ) -> Revision | None:
        """As much of a revision as can change no mark, or None if that is nothing."""
        theirs, master = load_notebook(path), load_master(path)
        assert master
        if master.is_quiz:
            if revising.differences(theirs.cells, unhindered.master.cells):
                plan.tell(Kind.HELD, "It has hand-ins, so its master stays as it is.")
            return None
        given = names_with_role(theirs.cells, "given")
        if differing := given ^ names_with_role(unhindered.master.cells, "given"):
            names = ", ".join(sorted(differing))
            plan.tell(Kind.HELD, f"It has hand-ins, so `given` does not change {names}.")
        settings = revising.as_handed_out(self.settings, master)
        frozen = revising.cells_that_marks_rest_on(master, theirs)
        revision = revising.revise(base, theirs, ours, settings, frozen)
        if _grade_ids(revision.master) != _grade_ids(theirs):
            plan.tell(
                Kind.HELD,
                "It has hand-ins, and the newer lesson has other graded cells. So its master "
                "stays as it is.",
            )
            return None
        if revision.held:
            plan.tell(
                Kind.HELD,
                f"It has hand-ins, so the cells that marks rest on stay as they are. We have "
                f"changed {revision.held} of those.",
            )
        return revision

    def _release(self, plan: Plan, master: NotebookNode) -> None:
        name, lesson = plan.assignment, master.metadata.rocedu.lesson
        path = self._path("release", name)
        if lesson in SITTINGS and path.exists():
            value = _value_in(load_notebook(path))
            if value and value != _value_in(master):
                raise UserError(
                    f'Its release has quiz_value = "{value}", and its master has not. A new '
                    "release would give students other numbers. Put that line back in the "
                    f"master. If you never handed this quiz out, you can delete {path} instead."
                )
        if lesson in self.with_hand_ins and name in self.course.masters:
            with self.course.gradebook() as gradebook:
                check_release(gradebook, self.course.masters[name])
        is_new = not self._path("source", name).exists()
        data = self._project_data(plan, master) if lesson == PROJECT else {}
        with project_data.as_if_changed(self.course.root, name, data) as root:
            made = _as_file(release(master, root, self.course.config))
        written = [plan.write(path, made)]
        folder = next(iter(plan.moves), self._path("source", name).parent)
        # As nbgrader does, release the other files that lie beside the master.
        for file in map(Path, find_all_files(str(folder), [*self.course.directory.ignore])):
            if file.suffix != ".ipynb":
                written.append(
                    plan.write(path.parent / file.relative_to(folder), file.read_bytes())
                )
        if any(written) and not is_new:
            plan.tell(Kind.RELEASED, f"A new release: {self._short(path)}")

    def _project_data(self, plan: Plan, master: NotebookNode) -> dict[Path, bytes | None]:
        """Plan what `[project]` changes among the data files, and return those changes."""
        changes = project_data.data_changes(self.course.root, self.settings.project, master)
        if changes and PROJECT in self.with_hand_ins:
            raise UserError(
                "It has hand-ins, so its data cannot change. Put [project] in course.toml, and "
                "the file that it names, back as they were."
            )
        plan.files |= changes
        return changes

    def _set_aside(self, plan: Plan, master: Master) -> None:
        if master.lesson in self.with_hand_ins:
            plan.tell(
                Kind.HELD, "The settings leave it out, but its lesson has hand-ins. It stays."
            )
            return
        name, aside = plan.assignment, self._aside(plan.assignment)
        plan.moves[self._path("source", name).parent] = aside.parent
        released = self._path("release", name).parent
        plan.files = {path: None for path in released.rglob("*") if path.is_file()}
        plan.tell(
            Kind.SET_ASIDE,
            f"The settings leave it out. Its master goes to {self._short(aside.parent)}, and "
            "comes back if you teach it again.",
        )

    def _installed(self, lesson: str, language: str) -> NotebookNode:
        if lesson not in SITTINGS:
            ours = originals.installed(material.edition(lesson, language))
            if lesson == PROJECT and self.settings.project:
                return project_data.with_own_data(ours, self.settings.project)
            return ours
        quiz = originals.installed(material.edition(QUIZ, language))
        return with_value(
            as_resit(quiz) if lesson == RESIT else quiz, self._value(lesson, language)
        )

    def _original(self, theirs: NotebookNode, lesson: str, language: str) -> NotebookNode:
        name = material.edition(lesson, language)
        if (path := originals.original_path(self.course.root, name)).exists():
            original = load_notebook(path)
        elif lesson == RESIT:
            original = self._installed(lesson, language)
        else:
            original = originals.closest_release(name, theirs)
        if lesson in SITTINGS:
            return with_value(original, self._value(lesson, language))
        return original

    def _keep_original(self, plan: Plan, revision: Revision) -> None:
        path = originals.original_path(self.course.root, plan.assignment)
        plan.write(path, _as_file(revision.original))

    def _value(self, lesson: str, language: str) -> str:
        """This edition's quiz value, or another edition's, wherever one is left. Else a new one."""
        for locale in (language, *i18n.languages()):
            name = material.edition(lesson, locale)
            places = [
                self._path("source", name),
                self._path("release", name),
                self._aside(name),
                originals.original_path(self.course.root, name),
            ]
            for path in filter(Path.exists, places):
                if value := _value_in(load_notebook(path)):
                    return value
        return self._new_values[lesson]

    def _any_edition(self, lesson: str) -> Master | None:
        return self.course.masters.get(self.course.edition_of(lesson))

    def _path(self, step: str, assignment: str) -> Path:
        return self.course.path(step, ".", assignment)

    def _aside(self, assignment: str) -> Path:
        return material.notebook_path(self.course.root / ".rocteach", "set-aside", assignment)

    def _short(self, path: Path) -> Path:
        return path.relative_to(self.course.root) if path.is_relative_to(self.course.root) else path


def _lessons_with_hand_ins(course: Course) -> set[str]:
    """By our record, by the gradebook, and by what `nbgrader collect` has brought in."""
    lessons = lessons_with_hand_ins(course.root)
    with course.gradebook() as gradebook:
        graded = {each.name for each in gradebook.assignments if each.num_submissions}
    for name, master in course.masters.items():
        folder = course.path("submitted", "*", name).parent
        if name in graded or any(course.root.glob(os.path.relpath(folder, course.root))):
            lessons.add(master.lesson)
    return lessons


def _is_from_us(master: Master) -> bool:
    """Whether it is an assignment that we make, and not a copy that the instructor has named."""
    has_our_name = master.assignment == material.edition(master.lesson, master.language)
    return has_our_name and master.lesson in (*offered_lessons(), RESIT)


def _told(assignment: str, conflict: Conflict) -> Change:
    theirs, ours = (_shown(cell) for cell in (conflict.theirs, conflict.ours))
    number = conflict.position + 1
    if theirs is None:
        text = f"You removed a cell before cell {number}, and we have changed it. It stays removed."
    elif ours is None:
        text = f"You changed cell {number}, and we have removed it. Yours stays."
    else:
        text = f"You changed cell {number}, and so have we. Yours stays."
    return Change(assignment, Kind.CONFLICT, text, theirs, ours)


def _shown(cell: NotebookNode | None) -> str | None:
    if cell is None:
        return None
    points = cell.metadata.get("nbgrader", {}).get("points")
    return cell.source if points is None else f"{cell.source}\n(points: {points})"


def _grade_ids(notebook: NotebookNode) -> set[str]:
    return set(map(grade_id_of, notebook.cells))


def _value_in(notebook: NotebookNode) -> str:
    return value_of(cell.source for cell in notebook.cells if cell.cell_type == "code")


def _as_file(notebook: NotebookNode) -> bytes:
    return f"{v4.writes(notebook)}\n".encode()
