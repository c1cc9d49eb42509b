"""Opening a course's record, which is first brought to today's format if it is older."""

from collections.abc import Iterator
from contextlib import contextmanager

from rocteach.course import storage
from rocteach.course.folder import Course, refuse_lost_record
from rocteach.course.record import Record, Store, read_record, stored_format
from rocteach.grading.migration import format1
from rocteach.grading.migration.format2 import OldRecord
from rocteach.grading.migration.format3 import upgrade


@contextmanager
def open_store(course: Course) -> Iterator[Store]:
    """The course's record, locked against other runs. An older one is kept in format-N/."""
    refuse_lost_record(course.root)
    with storage.only_run(course.root):
        match stored_format(course.root):
            case 1:
                store = Store(course.root, Record())
                upgrade(format1.read_format1(course, store), course, store)
                store.save()
                (store.folder / "format-1").mkdir(exist_ok=True)
                for path in (store.folder / name for name in format1.STORES):
                    if path.exists():
                        path.rename(store.folder / "format-1" / path.name)
            case 2:
                store = Store(course.root, Record())
                storage.write(store.folder / "format-2" / store.path.name, store.path.read_bytes())
                upgrade(read_record(course.root, OldRecord), course, store)
                store.save()
            case _:
                store = Store(course.root)
        yield store
