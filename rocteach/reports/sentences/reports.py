"""The sentences about a marks file from the marking page, and those that the reports add."""

_REFUSED = {
    "marked_answer_gone": "{file} marks an answer that is no longer graded",
    "marked_answer_changed": "the answer has changed since the page for {file} was made",
    "marked_points_changed": "{file} marks it out of {before}, but it is now worth {after}",
    "marks_file_old": "a later download than {file} has already marked it",
    "marks_files_disagree": "the files disagree: {versions}",
    "mark_conflicts": (
        "{file} gives {mark}, but somebody else has marked this answer or commented on it since "
        "its page was made, so {other} stands"
    ),
    "comment_conflicts": (
        "{file} would replace a comment from formgrader or another file, written since its page "
        "was made"
    ),
}

SENTENCES = {
    **_REFUSED,
    "mark_refused": "the mark for {students} ({cell}) was refused: {reason}",
    "tick_values_differ": (
        "the ticks for {cell} are not worth the same for everyone ({values}): make them equal on "
        "a new page, from `rocteach mark {lesson}`"
    ),
    "accepted_doubts": "accepted by the instructor, although: {doubts}",
    "penalty_taken": "points taken off for late work: {points}",
}
