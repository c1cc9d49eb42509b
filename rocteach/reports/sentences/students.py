"""The sentences about whose work a file is, and about marks given by hand."""

SENTENCES: dict[str, str] = {
    # Files
    "as_worded": "{text}",
    "other_lesson": "it is the notebook of {found}, not of {wanted}",
    "given_away": "the instructor gave it to {to}",
    "set_aside": "the instructor gave it to nobody",
    "second_copy": "it is a second copy of the same work",
    "blank_file": "it is blank",
    "blank_and_nameless": "it is blank, and no id is typed in it",
    "other_graded": "another hand-in was graded",
    "not_graded": "{file} was not graded: {reason}",
    "more_files": "nor were {count} more: see the list of files",
    "may_be_better": "{file} could not be graded, and may hold better work",
    "blank": "the notebook is blank, as released: it may be the wrong file",
    "replaces": "it replaces an earlier hand-in",
    "replaced": "another hand-in has replaced it",
    "resent": "{file} may have been sent again, damaged or under another id, as {other} [{code}]",
    "vanished": "{file} was no longer in the download",
    "came_back": (
        "{file} was replaced by {graded}, and has now come again: the download may be an old one, "
        "or the student may have gone back to it"
    ),
    "order_unknown": (
        "nothing shows whether {graded} was handed in after {file}, which earns more or names "
        "another team"
    ),
    "given_file_gone": "the file that the instructor chose has been replaced, and this one is left",
    "given_replaced": "{file} was given to this student, and its sender has since replaced it",
    "given_zero": "given 0 by the instructor",
    "earlier_download": "from an earlier download",
    "different_work": "there are different hand-ins for {student}: {files}",
    "claimed_twice": "different hand-ins name {student}: {files}",
    "score_of": "the score is that of {file}",
    "given": "given {file} by the instructor",
    # Who is who
    "ambiguous_id": "the id {id} fits each of {fits}",
    "names_differ": "the sheet says {sheet}, the download {download}",
    "no_id": "no id can be read in {file}, and the download does not say who sent it",
    "typed_id": "the id typed in the notebook is {id}",
    "anothers_id": "{senders} sent {file}, but the id typed in it, {id}, is that of {owners}",
    "nobodys_id": "{senders} sent {file}, but the id typed in it, {id}, is not on the class list",
    "namesake": (
        "the download says only that {name} sent {file}. The id typed in it, {ids}, points to this "
        "student, but the name also fits {others}, who may have sent it"
    ),
    "moved": "{file} counted for {before} in an earlier run, and the sheet now says otherwise",
    "joined_wrongly": (
        "an earlier version took this student for {others}, and gave them one total. They are now "
        "apart: check any total that you have given out"
    ),
    "unlisted": "{student} is not on the class list",
    "known_as": "known as {key} in formgrader and feedback/",
    "late": "late",
    "lateness_disputed": "one sheet or download calls {file} late, and another does not",
    "newer_than_sheet": "{file} came after the sheet was made, so it may be late: give a new sheet",
    "came_another_way": "{file} did not come through the platform, so nothing shows when it came",
    "older_than_sheet": "the sheet speaks of a later hand-in, and not of {file}",
    "status_unread": 'the status "{status}" does not say whether the work was late',
    "excused": "excused from the late penalty",
    "draft": "the platform shows this as a draft, not submitted",
    "not_downloaded": "the sheet says that work was submitted, but none was downloaded",
    # Pairs
    "with": "with {partners}",
    "handed_in_by": "handed in by {sender}",
    "empty_team": "the team is left empty in the notebook",
    "named_twice": "the team names the same student twice",
    "no_partner": "the team names no partner",
    "large_team": "the team in {file} has {size} members",
    "partner_unlisted": "the team in {file} names {ids}, not on the class list",
    "outsider": "{senders} sent {file}, whose team is {team}",
    "not_the_group": "the team in {file} is not the group, {group}",
    "default_group": "{file} came from those who are in no group, and does not name all of them",
    "many_senders": "a team of {size} was handed in by {senders}",
    "two_teams": "{student} is claimed by {count} teams: {files}",
    "partner_elsewhere": "{file} names {partner}, to whom the instructor has given other work",
    "may_be_named": "{file} is another team's, and one student may be in both",
    "partner_unknown": (
        "{known} sent {file} with the ids {ids}, but the sheet has no student numbers, only "
        "names or e-mail addresses, and earlier hand-ins do not show whose they are. Give a "
        "sheet with the ID number column, or name both partners: --give {code}=EMAIL,EMAIL"
    ),
    "partner_hidden": (
        "{known} sent {file} for a team, and blind marking hides who the partner is. Grade "
        "again once identities are revealed, or name both partners: --give {code}=STUDENT,STUDENT"
    ),
    "may_be_partner": "may be a partner who could not be found",
    "partners_marks": "{cell}: the partners were given different marks ({marks}); give one again",
    "partners_comments": "{cell}: the partners had different comments, and now have both",
    # Marks given by hand
    "kept_by_hand": "{cell}: the mark given by hand was kept",
    "mark_again": "{cell} was given {score} by hand for another answer or team; mark it again",
    "overruled_before": "{cell} was given {score} by hand in another hand-in",
    "older_gradebook": (
        "{cell}: gradebook.db is an older copy, in which formgrader has {mark}; the decision or "
        "the hand-in has changed since, and the later one stands"
    ),
    "record_lost": (
        "the gradebook had other work, penalty or marks by hand, and the .rocteach folder "
        "that decided them is lost"
    ),
    "code_changed": "{cell}: the code changed after it was marked by hand",
    "points_changed": (
        "{cell} was given {score} of {out_of} by hand, but is now worth {points}; "
        "mark it again, or accept {counted} of {points}"
    ),
    "over_maximum": "{cell} was given {score} by hand, and only from 0 to {points} can count",
    # The run
    "failed": "grading failed, and is tried again on the next run: {reason}",
    "not_regraded": (
        "the master or the grader has changed, but the students' Python is not available, "
        "so the earlier marks stand"
    ),
    "editions_differ": (
        "The editions give different points for {cells}: in all, {totals}. "
        "Change each edition's master in the same way."
    ),
    "lateness_unknown": (
        "Neither this download nor this sheet says who was late, so the late penalty has taken "
        "nothing off."
    ),
    "remembered_sheet": "The sheet is the one given in an earlier run.",
    "provisional": "The sheet is provisional: it lacks the points for the written answers.",
    "edition": "{assignment} is an edition of {lesson}. All editions share one marks file.",
    "marks_entered": "Marks taken from the marking page: {count}.",
    "nothing_new": "There is nothing new in {files}.",
    "newer_download": '{file} has a newer download beside it. To bring that in: --marks "{newer}"',
    "totals_outdated": (
        "The totals no longer hold, and are now totals-outdated.csv. Run `rocteach totals`."
    ),
    # The quiz
    "shared_id": "the id {id} is also typed by {others}, who got the same numbers",
    "quiz_without_id": "no id is typed, so the numbers were not the student's own",
    "quiz_question_missing": (
        "the notebook has no question {questions}, so it may be from before the quiz was changed"
    ),
    "other_quiz": "the notebook is another course's quiz; it was scored by the numbers it showed",
}
