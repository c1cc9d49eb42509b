"""What the site's templates and scripts say, for the catalogue."""

import re

from rocedu.i18n import N_, _

OF_THE_THEME = (
    N_("On this page"),
    N_("Back to top"),
    N_("Skip to content"),
    N_("Next"),
    N_("Previous"),
    N_("Home"),
)

# The words in reveal.js's speaker view, each with what stands around it in that script.
OF_THE_SPEAKER_VIEW = {
    N_("Speaker View"): "- {}</title>",
    N_("Loading speaker view..."): ">{}<",
    N_("Upcoming"): ">{}<",
    N_("Time"): ">{} <",
    N_("Click to Reset"): ">{}<",
    N_("Pacing – Time to finish current slide"): ">{}<",
    N_("Notes"): ">{}<",
    N_("Layout"): "'{}'",
    N_("Default"): "'{}'",
    N_("Wide"): "'{}'",
    N_("Tall"): "'{}'",
    N_("Notes only"): "'{}'",
    N_("Error connecting to main window."): "'{}<br>",
    N_("Please try closing and reopening the speaker view."): "<br>{}'",
}

_WORDS = {
    "language": N_("Language"),
    "colab": N_("Open in Colab"),
    "slides": N_("Slides"),
    "read": N_("Lesson page"),
    "minutes": N_("{minutes} min"),
    "timing": N_("{minutes} min. This slide starts at minute {start} of {total}."),
    "keys": N_("Arrow keys move on. S opens the speaker's notes, and F fills the screen."),
    "student_id": N_("Your student id"),
    "kept_here": N_(
        "What you type stays in this browser, and is sent nowhere. "
        "At the end of the page you can download it as a notebook to hand in."
    ),
    "not_kept": N_("This browser cannot save your work. Download it before you leave the page."),
    "predict": N_("Predict."),
    "is_right": N_("({letter}) is right."),
    "is_wrong": N_("Not ({letter}): it is ({right})."),
    "with_answer": N_("With a right answer to the exercise, this shows:"),
    "form": N_("To change these values, use the notebook. As they stand, this shows:"),
    "simulator": N_("Simulator"),
    "no_frames": N_("The simulator could not be loaded. Check your connection, and move it again."),
    "code_of": N_("Your code for {name}"),
    "check": N_("Run and check"),
    "hint": N_("Hint"),
    "stop": N_("Stop"),
    "reset": N_("Start again"),
    "really_reset": N_("Delete your code for this exercise, and start again?"),
    "editor_keys": N_("Shift+Enter runs. Esc, then Tab, leaves the editor."),
    "no_python": N_(
        "This copy of the site has no Python. You can write here, but check it in the notebook."
    ),
    "lacks": N_(
        "This page has only NumPy and Python's standard library, so it cannot run `{module}`. "
        "Do without it, or download your work below and check it in the notebook."
    ),
    "loading": N_("Loading Python, this once: {done} of {total} MB"),
    "starting": N_("Starting Python…"),
    "stopped": N_("Stopped. Your code is still here."),
    "failed": N_("Python could not run here: {error}. Try again, or use the notebook."),
    "error": N_("Your code stopped at line {line}, before the check."),
    "your_answer": N_("Your answer:"),
    "hand_in": N_("Hand it in"),
    "how_to_hand_in": N_(
        "Download your work as a notebook, and send that one `.ipynb` file where your instructor "
        "asks. Each exercise is marked on its own, with partial credit, so hand in even if one "
        "does not pass. You can also open the file in Colab, and go on there."
    ),
    "download": N_("Download my work"),
    "no_id": N_("A student id is empty, so your instructor may not know whose work this is."),
    "no_written": N_("The written answer is empty."),
    "anyway": N_("Download anyway"),
    "downloaded": N_("Downloaded {file}. Exercises that pass their check: {passed} of {total}."),
    "unchecked": N_("Not checked on this page: {names}."),
    "no_download": N_("The notebook could not be fetched: {error}. Your work is still here."),
    # Progress, and the file of all the work
    "continue": N_("Continue"),
    "started": N_("started"),
    "finished": N_("✓ finished"),
    "so_far": N_("{done} of {total}"),
    "move_work": N_("Take it to another device, or clear it."),
    "save_work": N_("Save it all to a file"),
    "open_work": N_("Open a saved file"),
    "clear_work": N_("Clear this browser"),
    "saved": N_("Saved as {file}. On another device, open it from this page."),
    "opened": N_("The work in {file} is now in this browser."),
    "really_open": N_("This browser has different work in: {places}. Replace it with the file's?"),
    "unchanged": N_("Nothing was changed."),
    "not_work": N_(
        "{file} is not a file of work from this site, or it is damaged. Nothing was changed."
    ),
    "is_notebook": N_(
        "{file} is a notebook, which opens in Colab. Here, choose a file whose name begins with"
        " rocedu-work."
    ),
    "too_new": N_("{file} was saved by a newer version of this site. Nothing was changed."),
    "really_clear": N_(
        "Delete the student id and all the work in this browser? Only a saved file can bring it"
        " back."
    ),
    "cleared": N_("This browser now holds no work and no student id."),
    # A lesson's tasks
    "notebook": N_("Blank notebook"),
    "blank": N_("blank"),
    "partner_id": N_("Your partner's student id"),
    "covered": N_("The rest of this section is covered until you choose."),
    "skip": N_("Skip the prediction"),
    "needs_notebook": N_(
        "Part of this lesson needs more than this page has, such as pandas or scikit-learn. "
        "Each such exercise says so. Do those in the notebook."
    ),
    "needs_package": N_(
        "This exercise needs `{module}`, and this page has only NumPy. You can write it here, "
        "but check it in the notebook."
    ),
    "needs_more": N_(
        "This page cannot check this exercise. You can write it here, but check it in the notebook."
    ),
    "go_on_in_notebook": N_("Download your work to go on there."),
    "running": N_("Running {name}…"),
    "endless": N_(
        "The code of `{name}` did not finish, and was stopped. Look for a loop that cannot end."
    ),
    "cut_short": N_(
        "The code of the earlier exercise `{name}` does not finish, so only its functions were "
        "used here."
    ),
    "passed_before": N_("`{name}` passed its check."),
    "failed_before": N_("`{name}` has not passed yet. Run it again to see why."),
    "uses_changed": N_("This code uses {names}, which you changed after this check."),
    "last_hint": N_(
        "That was the last hint. Work the check's small example by hand, then `print` your own "
        "steps for it, and find the first that differs."
    ),
    "solution_waits": N_("Once you have made an attempt, you can also read a worked solution."),
    "ask_someone": N_("If you are still stuck, read on, and take that example to your instructor."),
    "show_solution": N_("Show a worked solution"),
    "the_idea": N_("The idea."),
    "after_solution": N_(
        "Other answers are right too. Now close this, and write your own from memory."
    ),
    "word_count": N_("Words so far: {count}."),
    "marked_by_instructor": N_(
        "This answer goes into your download, and your instructor marks it."
    ),
    "mark_it": N_("Mark it yourself"),
    "write_first": N_("Write your own answer first, in a few sentences."),
    "tick_points": N_("Tick each thing that your answer does:"),
    "own_mark": N_("Your own mark: {points} of {total}."),
    "model_answer": N_("Show a model answer"),
    "switch_on": N_("Change `{name}` to `True`"),
    "really_settle": N_(
        "This can be done only once, and it locks your choices:\n\n{choices}\n\nGo on?"
    ),
    "settled": N_("Done. Your choices above are now locked."),
    "not_settled": N_(
        "You have not yet made your choices final, so the download lacks their results."
    ),
    "site_changed": N_("the site has changed, so reload this page"),
    "not_loaded": N_("This could not be loaded: {error}. Check your connection, and try again."),
    # Practice
    "practice": N_("Practice"),
    "practice_is": N_("Questions with fresh numbers, and a mock exam"),
    "practise": N_("Practise"),
    "why_practise": N_(
        "Can you do it without the lesson in front of you? Each question has fresh numbers, and"
        " shows its working."
    ),
    "practise_this": N_("Questions on this lesson"),
    "questions_on": N_("Questions on"),
    "all_lessons": N_("All lessons, mixed"),
    "one_at_a_time": N_("One at a time"),
    "mock_exam": N_("Mock exam"),
    "no_questions": N_("There are no practice questions on these lessons."),
    "try_again": N_("Try again"),
    "check_answer": N_("Check"),
    "give_up": N_("I don't know: show me"),
    "next_question": N_("Next question"),
    "choose_one": N_("Choose one of the options."),
    "type_share": N_("Type one number between 0 and 1, such as `0.35`, `0,35`, `35%` or `7/20`."),
    "type_count": N_("Type one whole number, such as `35`, and nothing else."),
    "right": N_("✓ Right: {right}"),
    "not_right": N_("✗ Not right. The answer is {right}."),
    "no_answer": N_("The answer is {right}."),
    "working": N_("The working"),
    "comes_back": N_(
        "This kind of question will come back with new numbers, until you have it right twice "
        "running."
    ),
    "all_mastered": N_(
        "You have now had each kind of question here right twice running. Try the mock exam, or"
        " another lesson."
    ),
    "mastery": N_("How far you are with each kind of question"),
    "mastered": N_("✓ right twice running"),
    "right_once": N_("right once"),
    "missed": N_("comes back"),
    "not_tried": N_("not tried"),
    "exam_rules": N_(
        "One question of each kind, {count} in all. Nothing is marked until the end. You will "
        "need a plain calculator."
    ),
    "mark_exam": N_("Mark my exam"),
    "really_mark": N_(
        "These questions have no answer that can be read: {numbers}. Mark the exam anyway?"
    ),
    "exam_mark": N_("Your mark: {right} of {count}. Each question's working is below."),
    "new_exam": N_("Another exam, with new numbers"),
}

# What each of rocedu's plots is, for a reader who cannot see it.
_PLOTS = {
    "lineup": N_("Each case is a mark at its score, in one row for each class."),
    "histograms": N_("A histogram of the scores for each class."),
    "confusion": N_("A confusion matrix."),
    "staircase": N_("A ROC curve, with the diagonal of no skill."),
    "auc_area_strips": N_("A ROC curve, with the area under it shaded."),
    "pair_grid": N_("One square for each pair of a positive and a negative case."),
    "precision_recall_plot": N_("A precision-recall curve."),
    "ap_area": N_("A precision-recall curve, with the area under its steps shaded."),
    "cost_curve": N_("The total cost at each threshold."),
    "equal_cost_line": N_("A ROC curve, touched by a line of equal cost."),
    "spread": N_("A histogram of repeated measurements, with the middle 95% shaded."),
    "intervals": N_("Each estimate, with its interval."),
    "reliability": N_("A reliability diagram, with the diagonal of true probabilities."),
    "decision_curve": N_("A decision curve: the net benefit at each threshold."),
    "auc_by_class": N_("The AUC of each class against the rest."),
}


def translated() -> dict[str, str]:
    return {key: _(text) for key, text in _WORDS.items()}


def kinds_of_plot(source: str) -> str:
    """A sentence for each kind of plot that this code calls."""
    called = dict.fromkeys(re.findall(r"\.(\w+)\(", source))
    return " ".join(_(_PLOTS[name]) for name in called if name in _PLOTS)
