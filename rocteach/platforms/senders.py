"""Telling from a download's names who sent each file."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from rocteach.course.files import File, Kind, Sender
from rocteach.course.names import fold, unpadded
from rocteach.course.notes import note
from rocteach.platforms.download import without_litter
from rocteach.platforms.known import PLATFORMS
from rocteach.platforms.no_platform import Folder
from rocteach.platforms.platform import Entries, Sheet, has_notebook


def find_senders(
    files: Sequence[File],
    assignments: Collection[str],
    is_known: Callable[[str], bool],
    sheet: Sheet | None = None,
) -> None:
    """Set each file's `sender` and `order`, where names give them, and set receipts aside.

    `is_known` recognises a student's id.
    """
    placed = [file for file in files if file.kind != Kind.OUTSIDE]
    for file in placed:
        parts = without_litter(file.path)
        found = (platform.sender(part) for part in parts for platform in PLATFORMS.values())
        file.sender = next(filter(None, found), None)
    # Folders that only wrap a platform's are nobody's.
    taken = {file.path[:1] for file in placed if file.sender}
    rest = [file for file in placed if file.path[:1] not in taken]
    _Walk({*map(fold, assignments)}, is_known, sheet).descend(rest, depth=0, zipped=False)
    platforms = {PLATFORMS[file.sender.platform] for file in placed if file.sender}
    for file in placed:
        if file.sender:
            file.order = PLATFORMS[file.sender.platform].order(file)
        if file.kind == Kind.OTHER and any(platform.is_receipt(file) for platform in platforms):
            file.kind, file.problem = Kind.LITTER, note("file_receipt")


@dataclass(frozen=True)
class _Walk:
    """Goes down a download until it meets a platform's names, or a folder for each student."""

    assignments: set[str]
    is_known: Callable[[str], bool]
    sheet: Sheet | None

    def descend(self, files: Sequence[File], depth: int, zipped: bool) -> None:
        """Share out what lies in a folder or zip that is not one student's."""
        entries = _entries(files, depth)
        for name, sender in self._named_by_a_platform(entries).items():
            for file in entries.pop(name):
                file.sender = sender
        folders = {name: inside for name, inside in entries.items() if _is_folder(inside, depth)}
        loose = _teams([f for name in entries.keys() - folders.keys() for f in entries[name]])
        filled = sum(map(has_notebook, folders.values()))
        for name, inside in folders.items():
            is_zip = name.lower().endswith(".zip")
            student = name[: -len(".zip")] if is_zip else name
            if self._names_a_student(student, inside):
                owned = not is_zip or depth > 0 or len(folders) > 1
            elif is_zip or fold(name) in self.assignments:
                owned = False
            elif len(loose) > filled:  # A Drive folder, whose subfolders may be called anything.
                owned = has_notebook(inside) and not _teams(inside)
            else:
                alone = filled == 1 and has_notebook(inside)
                owned = not self._holds_a_class(inside, depth + 1, alone, zipped)
            if owned:
                for file in inside:
                    file.sender = Sender(Folder.key, student)
            else:
                self.descend(inside, depth + 1, is_zip)

    def _named_by_a_platform(self, entries: Entries) -> dict[str, Sender]:
        found = (each.senders(entries, self.assignments, self.sheet) for each in PLATFORMS.values())
        return next(filter(None, found), {})

    def _names_a_student(self, name: str, files: Sequence[File]) -> bool:
        typed = {unpadded(text) for file in files for text in file.ids}
        return unpadded(name) in typed or self.is_known(name)

    def _holds_a_class(self, files: Sequence[File], depth: int, alone: bool, zipped: bool) -> bool:
        """Whether a folder wraps several students' work. One `alone` needs less evidence."""
        entries = _entries(files, depth)
        folders = [
            name
            for name, inside in entries.items()
            if _is_folder(inside, depth) and has_notebook(inside)
            if fold(name) not in self.assignments
        ]
        students = {sender.account for sender in self._named_by_a_platform(entries).values()}
        if any(self._names_a_student(name, entries[name]) for name in folders):
            return True
        if not alone:
            return len(students) > 1 or len(_teams(files)) > 2
        # A zip is usually made from a folder, and Drive's always is.
        return bool(students) or max(len(folders), len(_teams(files))) > (0 if zipped else 1)


def _entries(files: Sequence[File], depth: int) -> dict[str, list[File]]:
    entries = defaultdict(list)
    for file in files:
        if len(without_litter(file.path)) > depth:
            entries[file.path[depth]].append(file)
    return entries


def _is_folder(files: Sequence[File], depth: int) -> bool:
    return any(len(file.path) > depth + 1 or file.kind == Kind.FOLDER for file in files)


def _teams(files: Sequence[File]) -> set[frozenset[str]]:
    return {frozenset(map(fold, file.ids)) for file in files if file.ids}
