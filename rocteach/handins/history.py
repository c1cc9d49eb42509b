"""Each sender's history: which of their files, over all downloads, are their latest hand-in.

The platform's own order decides. A file that was seen before never displaces a later one. Where
the order is unknown, the file that was given last counts, and the other is marked `may_be_later`.
"""

from collections import defaultdict
from collections.abc import Sequence

from rocteach.course.files import File, Kind, Sender
from rocteach.platforms import PLATFORMS


def add_download(earlier: Sequence[File], new: Sequence[File], folder: str, run: int) -> list[File]:
    """All the lesson's files, once this download is in. `folder` is empty for a zip."""
    _reveal(earlier, new)
    known = {file.code: file for file in earlier}
    codes = {file.key: file.code for file in earlier}
    for file in new:
        file.first_code = codes.get(file.key, file.code)
        file.folder, file.runs = folder, (run,)
        if before := known.get(file.code):
            file.runs, file.earlier_ids = (*before.runs, run), before.earlier_ids
            file.replaced_in, file.returned_in = before.replaced_in, before.returned_in
            is_sent_again = is_from_a_platform(file) and file.order > before.order > 0
            file.sent_again_in = run if is_sent_again else before.sent_again_in
            file.may_be_later = before.may_be_later
            file.called_late, file.called_on_time = before.called_late, before.called_on_time

    current = _by_origin([file for file in earlier if not file.replaced_in])
    origin_of_name = {file.path[-1]: file.origin for file in new if not file.sender}
    for origin, files in _by_origin(new).items():
        # A file without a sender is not replaced while another student's file has its name.
        own = [
            f
            for f in current[origin]
            if f.sender or origin_of_name.get(f.path[-1], origin) == origin
        ]
        _place(_latest_attempt(files, run), own, run)
    present = {file.code for file in new}
    absent = [file for file in earlier if file.code not in present]
    _replace_by_name([file for file in absent if not (file.sender or file.replaced_in)], new, run)
    for file in new:
        if file.code in known:  # An older download takes back no later time.
            file.order = max(file.order, known[file.code].order)
    return [*filter(_is_worth_keeping, absent), *new]


def _by_origin(files: Sequence[File]) -> dict[str, list[File]]:
    grouped = defaultdict(list)
    for file in files:
        if file.handed_in:
            grouped[file.origin].append(file)
    return grouped


def _is_worth_keeping(file: File) -> bool:
    """Whether a file that this download lacks still tells something about a student."""
    if file.replaced_in:
        return file.kind == Kind.NOTEBOOK and not file.problem
    return file.is_notebook or bool(file.sender)


def _latest_attempt(files: list[File], run: int) -> list[File]:
    """One sender's files from their last attempt with a notebook on. The others are replaced."""
    if not (files[0].sender and PLATFORMS[files[0].sender.platform].lists_attempts):
        return files
    last = max((file.order for file in files if file.is_notebook), default=0)
    latest = [file for file in files if file.order >= last]
    for file in files:
        if file not in latest:
            file.replaced_in = file.replaced_in or run
    return latest


def _place(new: list[File], current: list[File], run: int) -> None:
    """Put one sender's files of this download before or after their latest hand-in so far."""
    codes = {file.code for file in new}
    unseen = [file for file in new if file.first_run == run]
    returned = [file for file in new if file.replaced_in and file.assignment]
    gone = [file for file in current if file.code not in codes]
    sender = new[0].sender
    if not sender and not returned:
        gone = [file for file in gone if _is_succeeded(file, unseen, new[0].folder)]

    new_order, old_order = _order(new), _order(current)
    is_ordered = bool(gone and new_order and old_order)
    is_later = is_ordered and new_order > old_order
    only_seen_work = returned and not any(file.assignment for file in unseen)
    if is_ordered and new_order < old_order:
        for file in unseen:
            # The time of a file in a plain zip is that of the student's own computer.
            file.replaced_in, file.may_be_later = run, not is_from_a_platform(file)
    elif only_seen_work and _has_work(gone) and not (is_later and _orders_by_name(sender)):
        for file in returned:
            file.returned_in = file.returned_in or run
        for file in unseen:
            file.replaced_in = run
    else:
        for file in gone:
            file.replaced_in, file.may_be_later, file.returned_in = run, not is_later, 0
        for file in new:
            file.replaced_in, file.may_be_later, file.returned_in = 0, False, 0
            if not file.assignment and not file.earlier_ids:
                file.earlier_ids = next(filter(None, map(_ids_of, gone)), ())


def _order(files: list[File]) -> int:
    """A hand-in's place in the order. Moodle dates a text typed online by its download."""
    notebooks = [file for file in files if file.is_notebook]
    return max((file.order for file in notebooks or files), default=0)


def _is_succeeded(file: File, unseen: list[File], folder: str) -> bool:
    """Whether new files with the same typed ids take the place of one that has no sender.

    Anyone can type any id, so it also takes the same file name, or the same folder.
    """
    same_folder = bool(folder) and file.folder == folder
    same_name = any(other.path[-1] == file.path[-1] for other in unseen)
    return same_folder or (same_name and bool(file.ids or not file.assignment))


def _replace_by_name(absent: list[File], new: Sequence[File], run: int) -> None:
    """Without a sender, a file gives way to a new one of its name if either has no id to compare.

    One that has an id gives way only within its own folder: many students' files have one name.
    """
    by_name = {file.path[-1]: file for file in new if file.handed_in and not file.sender}
    for file in absent:
        successor = by_name.get(file.path[-1])
        if not successor or (file.assignment and file.ids and successor.ids):
            continue
        same_folder = bool(file.folder) and file.folder == successor.folder
        is_later = successor.first_run == run and not 0 < successor.order < file.order
        if same_folder or (is_later and not (file.assignment or _ids_of(file))):
            file.replaced_in, file.may_be_later = run, bool(successor.assignment)
            if not successor.assignment:
                successor.earlier_ids = _ids_of(file)


def _reveal(earlier: Sequence[File], new: Sequence[File]) -> None:
    """Give an anonymous sender's earlier files the name that a download now shows for them."""
    named = [file for file in new if file.sender and not is_blind(file.sender)]
    by_account = {file.origin: file.sender for file in named}
    by_content = defaultdict(list)
    for file in named:
        by_content[file.content].append(file)
    hidden = [file for file in earlier if file.sender and is_blind(file.sender)]
    for file in hidden:
        same = by_content[file.content] if file.content else []
        # Partners may send the same bytes. Then the number of the attachment tells them apart.
        senders = {other.sender for other in same if len(same) == 1 or other.order == file.order}
        if len(senders) == 1:
            by_account.setdefault(file.origin, *senders)
    for file in hidden:
        file.first_code = file.code
        file.sender = by_account.get(file.origin, file.sender)


def _ids_of(file: File) -> tuple[str, ...]:
    return file.ids if file.assignment else file.earlier_ids


def _has_work(files: list[File]) -> bool:
    return any(file.assignment for file in files)


def is_blind(sender: Sender) -> bool:
    return PLATFORMS[sender.platform].is_blind(sender)


def is_from_a_platform(file: File) -> bool:
    return file.sender is not None and not PLATFORMS[file.sender.platform].accounts_are_ids


def _orders_by_name(sender: Sender | None) -> bool:
    """Whether a file's order is in its name, which no unpacking or copying can change."""
    return sender is not None and PLATFORMS[sender.platform].order_in_names
