"""The sentences about reading and running a notebook."""

_UNREADABLE = {
    "file_empty": "the file is empty",
    "json_damaged": "the notebook's JSON is cut off or damaged",
    "file_is_pdf": "the file is a PDF, not a notebook",
    "file_is_archive": "the file is a zip archive or an office document, not a notebook",
    "file_is_web_page": "the file is a web page, not a notebook",
    "file_is_picture": "the file is a picture, not a notebook",
    "file_is_text": "the file is a script or other text, with no JSON, not a notebook",
    "file_has_no_cells": "the file is JSON, but not a notebook: it has no cells",
    "notebook_too_large": "the file is larger than the limit of {limit} MB",
    "too_many_cells": "the notebook has more than the limit of {limit} cells",
    "too_much_code": "the cells hold more than the limit of {limit} MB of code",
    "no_exercise": "the notebook holds no exercise of this course",
}

_READING = {
    "byte_order_mark": "a byte order mark was ignored",
    "format_3": "the notebook was read in the old format 3",
    "colab_script": (
        "this is Colab's Download .py: its code was graded, but ask for the .ipynb with the "
        "written answer"
    ),
    "metadata_lost": "the cells had lost their metadata; answers were found by their content",
    "cells_duplicated": "duplicated cells were merged: {cells}",
    "cells_missing": "missing cells were restored: {cells}",
    "cells_changed": "locked cells were changed, and the master's tests were used: {cells}",
    "cells_reordered": "the cells are out of order",
    "stand_ins": "{names} met a stand-in, and had no effect",
    "defined_twice": (
        "{exercise}: defined more than once; the better of the one at its check and the last "
        "definition was graded"
    ),
    "answer_elsewhere": "{exercise}: the answer was found outside its cell",
    "helpers_elsewhere": "{exercise}: uses {names} from other cells",
    "ids_differ": "the notebook gives different ids: {ids}",
    "written_recovered": "{cell}: text was recovered from outside the answer's cell",
    "written_elsewhere": "{cell} is blank; the student wrote text earlier in the notebook",
    "written_lost": "the cell of {cell} is gone; look for the answer in the hand-in",
}

_RUNNING = {
    "cell_stopped": "a cell never finished, and was stopped: {code}",
    "cell_left_out": "a cell that ended Python or never finished was left out: {code}",
    "cells_run_again": "{exercise}: cells that are out of order were run a second time",
    "graded_at_end": "{exercise}: graded as it stands at the end of the notebook",
    "syntax_error": "{exercise}: syntax error",
    "stopped_time": "{exercise}: stopped (time)",
    "stopped_memory": "{exercise}: stopped (memory)",
    "stopped_exit": "{exercise}: stopped (exit)",
    "very_slow": "{exercise}: very slow in all, though no single call passed the time limit",
    "import_failed": "{exercise}: an import failed here ({error})",
    "too_many_threads": "{exercise}: it starts more threads or processes than are allowed here",
    "import_missing": "{exercise}: it uses {name}, whose import may have been deleted since",
    "hidden_cases_failed": (
        '{exercise}: the check says "right", but hidden cases failed, and cost points ({aspects})'
    ),
    "needs_typing": "{exercise}: it depends on what the student typed at input()",
    "needs_outside": "{exercise}: it may need a file or the network, which it lacks here ({error})",
    "cell_failed_here": "{exercise}: it may need a cell that could not finish here ({error})",
    "error_in_fallback": (
        "{exercise}: it raised an exception, and was not run on the students' versions ({error})"
    ),
    "older_python": (
        "{exercise}: a syntax error on Python {version}, which is older than Colab's ({error})"
    ),
    "saved_check_passed": (
        '{exercise}: the notebook\'s saved check says "{saved}", but here the same examples give '
        '"{here}"'
    ),
    "not_defined_there": (
        "{exercise} is written where Python does not define it, such as a text cell"
    ),
    "renamed": "{exercise} is not defined, but {others} is: it may have been renamed",
    "trial_failed": "{exercise}: the test itself failed ({error})",
    "master_fails": "{exercise}: the master's own solution fails this test here ({error})",
    "object_not_copied": (
        "{exercise}: the test failed on an object that cannot be copied between processes"
    ),
    "quiz_ambiguous": "{question}: another reading of {typed} would change the mark",
    "quiz_shown_for_other": (
        "the saved questions are those of the id {shown}, but the answers were marked for {id}"
    ),
    "cells_put_back": "cells of the lesson were put back, to make {names}",
    "grader_fault": "a fault on this side ({error})",
}

_WARNINGS = {
    "no_sandbox": (
        "Students' code runs without a sandbox ({error}), as --no-sandbox allowed. It can reach "
        "the network and every file of yours, this course's solutions and gradebook included. To "
        "take that back, delete {file}."
    ),
    "not_installed": (
        "A hand-in imports {name}, which Colab has, but it could not be installed ({error}). "
        "Whoever lost points for want of it is up for review."
    ),
    "no_fork": "This system has no fork, so each notebook starts Python anew: it is slower.",
    "no_students_python": (
        "The students' Python, with Colab's versions, could not be made ({error}). Hand-ins run in "
        "the present environment instead, and an exercise lost to an exception is up for review."
    ),
}

SENTENCES = {**_UNREADABLE, **_READING, **_RUNNING, **_WARNINGS}
