"""The zip that takes each student's feedback back to the platform."""

import zipfile
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from rocteach.course import storage
from rocteach.course.files import Sender
from rocteach.course.notes import Note, note
from rocteach.platforms.known import PLATFORMS
from rocteach.platforms.platform import Feedback, Sheet


def write_feedback_zip(
    path: Path, lesson: str, pages: Sequence[Feedback], sheet: Sheet | None
) -> list[Note]:
    """Write the zip, and return notes on those whom its upload will not reach.

    An account that several students read gets a page only if all are graded and have the same one.
    """
    readers = _readers(pages, sheet)
    entries, notes = {}, []
    for sender, shared in readers.items():
        who = [page.student.label for page in shared]
        graded = {row for page in shared for row in page.student.listed}
        if sheet and not graded.issuperset(sheet.members(sender)):
            notes.append(note("feedback_awaits_group", students=who))
        elif len({page.html for page in shared}) > 1:
            notes.append(note("feedback_differs", students=who))
        else:
            name, data = PLATFORMS[sender.platform].feedback_file(sender, shared[0], lesson)
            entries[name] = data
    senders = (file.sender for page in pages for file in page.student.sent if file.sender)
    if not all(PLATFORMS[sender.platform].takes_feedback_zip for sender in senders):
        notes.append(note("feedback_by_hand"))
    elif readers or (sheet and sheet.rules.takes_uploads):
        notes += _out_of_reach(pages, readers, sheet)
    if not readers:
        entries = {f"{page.student.key}/{lesson}-feedback.html": page.html for page in pages}
    with storage.replacing(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        for name, data in entries.items():
            archive.writestr(name, data, zipfile.ZIP_DEFLATED, compresslevel=1)
    return notes


def _readers(pages: Sequence[Feedback], sheet: Sheet | None) -> dict[Sender, list[Feedback]]:
    """The pages of those who will see what is sent to each account."""
    readers: dict[Sender, list[Feedback]] = defaultdict(list)
    partners: dict[str, list[Feedback]] = defaultdict(list)  # Those who have no account to send to.
    for page in pages:
        found = [s for each in PLATFORMS.values() for s in each.addresses(page.student, sheet)]
        # A download and a sheet may spell the name of one account in two ways.
        for sender in {sender.identity: sender for sender in reversed(found)}.values():
            readers[sender].append(page)
        if not found and page.student.file_code:
            partners[page.student.file_code].append(page)
    for sender, shared in readers.items():
        if PLATFORMS[sender.platform].may_be_group(sender, sheet):
            shared += partners[shared[0].student.file_code]
    return readers


def _out_of_reach(
    pages: Sequence[Feedback], readers: dict[Sender, list[Feedback]], sheet: Sheet | None
) -> list[Note]:
    accounts = Counter(page.student for shared in readers.values() for page in shared)
    missed = [page.student.label for page in pages if page.student not in accounts]
    notes = [note("feedback_unreachable", students=missed)] if missed else []
    # Without the platform's sheet, a group looks like one partner who sent the pair's work.
    pairs = sum(len(shared) > accounts[shared[0].student] for shared in readers.values())
    if pairs and not (sheet and sheet.rules.takes_uploads):
        notes.append(note("feedback_one_copy", count=pairs))
    return notes
