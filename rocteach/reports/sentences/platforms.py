"""The sentences about downloads, sheets and uploads."""

SENTENCES: dict[str, str] = {
    # Why a file of the download is not read.
    "file_other": "it is not a notebook",
    "file_office": "it is an office document, not a notebook",
    "file_is_format_3": (
        "the notebook is in format 3, from before 2015: open it in Jupyter and save it again"
    ),
    "file_litter": "it is a checkpoint or a system file",
    "file_receipt": "the platform added it to the download",
    "file_link": "it is a link, or not an ordinary file",
    "file_outside": "its path points outside the download",
    "file_too_deep": "it is over {limit} folders deep",
    "file_password": "it is locked with a password",
    "file_compression": "its compression is not the usual one (deflate)",
    "file_damaged": "it is damaged or cannot be read ({cause})",
    "file_too_large": "it is over the limit of {megabytes} MB for a notebook",
    "download_too_large": "it takes the download past the limit of {megabytes} MB unpacked",
    "zip_too_large": (
        "it is past the limit for a zip within the download: {megabytes} MB unpacked, "
        "{files} files, {depth} zips deep"
    ),
    # One student's cell in the sheet.
    "mark_replaced": "the sheet's {held} was replaced",
    "mark_left": "the sheet's own {held} was left in place",
    "mark_capped": "the sheet's mark stops at its maximum",
    "mark_erased": "the mark given earlier, {held}, no longer holds, and the new sheet erases it",
    "mark_withdrawn": (
        "the mark given earlier, {mark}, no longer holds: if you uploaded it, remove it and its "
        "feedback by hand"
    ),
    "cell_excused": "the sheet has this student as excused (EX), so it gets no mark",
    "cell_not_assigned": "the sheet's cell reads N/A, so it gets no mark",
    "cell_locked": "the sheet says that this grade cannot be changed, so it gets no mark",
    # The whole sheet.
    "sheet_filled": 'filled {filled} of {total} rows in the column "{column}"',
    "sheet_out_of": "its marks are out of {maximum}",
    "sheet_ungraded": "{count} not filled, because only a graded student gets a mark",
    "count_cell_excused": "{count} not filled, because the sheet says excused (EX)",
    "count_cell_not_assigned": (
        "{count} not filled, because the sheet says N/A: the assignment is not theirs, or it is "
        "anonymous and its grades are not yet posted"
    ),
    "count_cell_locked": (
        "{count} not filled, because the sheet says that the grade cannot be changed: unlock it "
        "in the platform's gradebook, and download the sheet again"
    ),
    "count_mark_replaced": "{count} already had another mark in that column, which is replaced",
    "moodle_upload": (
        "the sheet replaces any mark typed in Moodle for the students whom it marks; Moodle should "
        "report {count} grades updated, less those that it has had since you took the worksheet"
    ),
    "moodle_language": "upload it with Moodle in Portuguese, or Moodle calls it unreadable",
    # The feedback zip.
    "feedback_by_hand": (
        "this platform takes no zip of feedback: attach or send each student's page from feedback/"
    ),
    "feedback_unreachable": (
        "the feedback zip cannot reach {students}, who handed in nothing that it can go back "
        "under: send their pages from feedback/"
    ),
    "feedback_differs": (
        "the feedback zip has nothing for {students}, who would get one file between them while "
        "their marks or comments differ: send each their own page from feedback/"
    ),
    "feedback_awaits_group": (
        "the feedback zip has nothing for {students}, because their whole group would get it and "
        "not all of the group is graded"
    ),
    "feedback_one_copy": (
        "where a pair handed in once ({count} of them), the feedback zip reaches both only in a "
        "group assignment: give --sheet to learn whom it misses"
    ),
}
