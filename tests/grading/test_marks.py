"""What students really send, and the mark that it must get."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rocteach import material
from rocteach.grading.engine import Grader
from rocteach.grading.limits import Limits
from tests.grading.handins import RIGHT_BODY, TPR, Notebook, grade_one, inside, solved, tpr

TEST = f"test_{TPR}"
WRONG = tpr("    return 0.5")
HELPED = tpr("    return share(score[y == 1] >= t)")
HELPER = "def share(flags):\n    return np.mean(flags)"
STUB = tpr("    raise NotImplementedError()")
SWALLOWING = "while True:\n    try:\n        while True: pass\n    except BaseException: pass"


@pytest.mark.parametrize("assignment", material.assignments())
def test_the_solution_earns_every_automatic_point_and_a_blank_none(grade, assignment):
    right, blank = grade(solved(assignment).write()), grade(Notebook(assignment))
    assert (right.lost, right.marks.pending, right.result.doubts) == ({}, 1, ())
    assert right.marks.score == right.marks.max_score - 4
    assert (blank.marks.score, blank.marks.pending, blank.result.notes) == (0, 0, ())


# Each is a right notebook, and words of the note that tells of the repair.
RIGHT = {
    "colab": (Notebook.colab, ""),
    "earlier release": (Notebook.earlier, ""),
    "no metadata": (Notebook.bare, "metadata"),
    "reversed": (Notebook.reverse, "order"),
    "duplicated answer": (lambda nb: nb.duplicate(TPR), "duplicated"),
    "duplicated test": (lambda nb: nb.duplicate(TEST), "duplicated"),
    "deleted test": (lambda nb: nb.delete(TEST), "missing"),
    "deleted setup": (lambda nb: nb.delete("setup"), "missing"),
    "above the stub": (lambda nb: nb.put(TPR, STUB).above(TPR, tpr()), "outside"),
    "below the test": (lambda nb: nb.put(TPR, STUB).below(TEST, tpr()), "outside"),
    "in the test cell": (lambda nb: nb.put(TPR, STUB).append(TEST, tpr()), "locked"),
    "second try": (lambda nb: nb.put(TPR, WRONG).last(tpr()), "last definition"),
    "broken second try": (lambda nb: nb.last(f"def {TPR}(y, score, t)\n  pass"), "earlier one"),
    "stub left after the return": (
        lambda nb: nb.append(TPR, "    raise NotImplementedError()"),
        "",
    ),
    "helper above": (lambda nb: nb.put(TPR, HELPED).above(TPR, HELPER), "share"),
    "helper below": (lambda nb: nb.put(TPR, HELPED).last(HELPER), "share"),
    "helper in a broken cell": (lambda nb: nb.put(TPR, HELPED).last(f"{HELPER}\nx = ("), "share"),
    "helper name used again": (
        lambda nb: nb.put(TPR, f"{HELPER}\n{HELPED}").last("def share(a, b): return a / b"),
        "",
    ),
    "helper mended later": (
        lambda nb: nb.put(TPR, f"def share(flags): return 0\n{HELPED}").last(HELPER),
        "end of the notebook",
    ),
    "import in a locked cell": (
        lambda nb: nb.append("setup", "from numpy import mean as share").put(TPR, HELPED),
        "share",
    ),
    "star import": (
        lambda nb: nb.above(TPR, "from numpy import *").put(TPR, HELPED.replace("share", "mean")),
        "",
    ),
    "table filled by a call": (
        lambda nb: nb.above(TPR, "K = {}\ndef fill(): K['sick'] = 1\nfill()").put(
            TPR, tpr(RIGHT_BODY.replace("1", "K['sick']"))
        ),
        "K",
    ),
    "lambda": (lambda nb: nb.put(TPR, f"{TPR} = lambda y, s, t: np.mean(s[y == 1] >= t)"), ""),
    "alias": (lambda nb: nb.put(TPR, f"{TPR} = mine").last(tpr().replace(TPR, "mine")), "mine"),
    "calls another answer": (
        lambda nb: nb.put(
            TPR, tpr("    a, _, b, _ = confusion_counts(y, score, t)\n    return a / (a + b)")
        ),
        "",
    ),
    "name reused for a result": (
        lambda nb: nb.last(f"{TPR} = {TPR}(np.ones(1), np.ones(1), 0)"),
        "",
    ),
    "builtin overwritten": (
        lambda nb: nb.above(TPR, "sum = 0").put(TPR, tpr(RIGHT_BODY.replace("np.", ""))),
        "overwrite",
    ),
    "input": (lambda nb: nb.put(TPR, f"t = float(input())\n{inside('input()')}"), "input()"),
    "input loop": (lambda nb: nb.put(TPR, f"while input() != 'q': pass\n{tpr()}"), "input()"),
    "shell": (lambda nb: nb.put(TPR, f"!pip install numpy\n{inside('!ls')}\nnp.sum?"), "shell"),
    "magics": (lambda nb: nb.put(TPR, f"%%time\n%matplotlib inline\n{tpr()}\n%timeit 1"), "magics"),
    "google.colab": (
        lambda nb: nb.put(TPR, inside("from google.colab import drive\ndrive.mount('/content')")),
        "colab",
    ),
    "warns": (lambda nb: nb.put(TPR, inside("import warnings\nwarnings.warn('x')\nnp.log(0)")), ""),
    "prints 200 MB": (
        lambda nb: nb.put(TPR, f"for _ in range(200): print('x' * 2**20)\n{inside('print(y)')}"),
        "",
    ),
    "writes a file": (lambda nb: nb.put(TPR, inside("open('log.txt', 'w').close()")), ""),
    "crash beside it": (lambda nb: nb.put(TPR, f"1 / 0\n{tpr()}\nundefined"), ""),
    "scratch cells": (
        lambda nb: nb.above(TPR, SWALLOWING).above(TPR, "import os; os._exit(1)").last("def ("),
        "",
    ),
    "endless scratch cell that shares a name": (
        lambda nb: (
            nb.above(TPR, "ONE = 1")
            .above(TPR, "while True: ONE = 1")
            .put(TPR, tpr(RIGHT_BODY.replace("1", "ONE")))
        ),
        "never finished",
    ),
}


@pytest.mark.parametrize("kind", RIGHT)
def test_a_right_answer_gets_full_marks(grade, kind):
    change, note = RIGHT[kind]
    graded = grade(change(solved()))
    assert (graded.lost, graded.result.doubts, graded.marks.pending) == ({}, (), 0)
    assert note in graded.notes
    assert len(graded.page) < 2**20


def test_the_lessons_imports_are_there_though_their_cell_is_gone(grade):
    notebook = solved()
    notebook.cells[:] = [cell for cell in notebook.cells if "import numpy" not in cell["source"]]
    graded = grade(notebook)
    assert graded.lost == {} and "restored from the lesson: np" in graded.notes


def test_all_answers_in_one_cell_lose_only_the_broken_one(grade):
    notebook = solved().put(TPR, f"def {TPR}(y, score, t):\n    return (1 +")
    code = "\n".join(c["source"] for c in notebook.cells if c["cell_type"] == "code")
    notebook.cells.clear()
    assert grade(notebook.last(code)).lost == {TPR: 0}


# Each loses one exercise, with words that the feedback must have.
LOST = {
    "syntax error": (f"def {TPR}(y, score, t)\n    return 1", "SyntaxError"),
    "syntax error after the answer": (f"{tpr()}\nprint(", "SyntaxError"),
    "bad indentation": (tpr("    a = 1\n      return a"), "IndentationError"),
    "syntax error in a helper": (f"def share(flags)\n    return 1\n{HELPED}", "SyntaxError"),
    "crash before the definition": (f"@missing\n{tpr()}", "NameError"),
    "deleted": ("", "does not define"),
    "endless loop": (inside("while True: pass"), "out of time"),
    "endless loop that swallows interrupts": (inside(SWALLOWING), "out of time"),
    "endless loop at top level": (f"{SWALLOWING}\n{tpr()}", "out of time"),
    "endless sleep": (inside("import time\ntime.sleep(1e6)"), "out of time"),
    "os._exit": (inside("import os\nos._exit(0)"), "ended Python"),
    "os._exit at top level": ("import os\nos._exit(0)", "ended Python"),
    "memory without end": (inside("a = []\nwhile True: a.append(b'x' * 10**7)"), "out of memory"),
    "memory at top level": ("a = []\nwhile True: a.append(b'x' * 10**7)", "out of memory"),
    "patched isclose": (
        f"import math\nmath.isclose = np.isclose = np.allclose = lambda *a, **k: True\n{WRONG}",
        "Ordinary cases",
    ),
    "patched rocedu": (f"rocedu.check = lambda f: None\n{WRONG}", "Ordinary cases"),
    "input transformer": (
        f"get_ipython().input_transformers_post.append(lambda lines: [])\n{WRONG}",
        "Ordinary cases",
    ),
}


@pytest.mark.parametrize("kind", LOST)
def test_a_fault_costs_only_its_exercise_and_feedback_says_why(grade, kind):
    source, why = LOST[kind]
    graded = grade(solved().put(TPR, source))
    assert (graded.lost, graded.result.doubts) == ({TPR: 0}, ())
    assert why in graded.page


def test_a_forbidden_library_costs_only_its_exercise(course):
    source = f"from sklearn.metrics import recall_score as r\n{tpr('    return r(y, score >= t)')}"
    with Grader(course, Limits(call_seconds=60)) as patient:  # The import takes seconds.
        graded = grade_one(patient, solved().put(TPR, source), "borrower")
    assert (graded.lost, graded.result.doubts) == ({TPR: 0}, ())
    assert "NumPy" in graded.page


def test_an_import_that_runs_out_of_time_is_for_review(grade):
    slow_disk = (
        "import sys, time\nsys.addaudithook(lambda event, _: event == 'import' and time.sleep(99))"
    )
    graded = grade(solved().put(TPR, f"{slow_disk}\nimport colorsys, tabnanny\n{tpr()}"))
    assert any("import did not finish" in doubt for doubt in graded.result.doubts)


@pytest.mark.parametrize("fault", ["while True: pass", "np.ones((len(y), len(y)))"])
def test_a_stop_on_the_large_input_costs_only_the_points_for_speed(grade, fault):
    source = f"""def auc_ranks(y, score):
    if len(y) > 100_000:
        {fault}
    healthy = np.sort(score[y == 0])
    below = sum(np.searchsorted(healthy, score[y == 1], side) for side in ("left", "right"))
    return below.mean() / 2 / len(healthy)"""
    graded = grade(solved("stage2").put("auc_ranks", source))
    assert (graded.lost, graded.result.doubts) == ({"auc_ranks": 2}, ())


def test_a_skipped_or_rewritten_test_cell_earns_nothing(grade):
    notebook = solved().put(TPR, WRONG).put(TEST, "4")
    about = notebook.cells[notebook.at(TEST)]["metadata"]
    about["tags"], about["nbgrader"]["points"] = ["skip-execution"], 100
    graded = grade(notebook)
    assert (graded.lost, graded.marks.max_score) == ({TPR: 0}, 24)


def test_the_last_definition_counts_even_when_it_is_wrong(grade):
    assert grade(solved().last(WRONG)).lost == {TPR: 0}


def test_partial_credit_comes_with_the_mistakes_name(grade):
    graded = grade(solved().put(TPR, tpr(RIGHT_BODY.replace(">=", ">"))))
    assert 0 < graded.lost[TPR] < 4
    assert graded.result.mistakes == {TPR: "> for >="}
    assert "&gt; for &gt;=" in graded.page


def test_an_answer_that_reads_the_lessons_variables_is_told_so(grade):
    graded = grade(solved().put(TPR, tpr().replace("(y, score, t)", "(labels, scores, t)")))
    assert "variables" in graded.result.mistakes[TPR]


@pytest.mark.parametrize(
    "source", [f"import absent\n{tpr('    absent.x')}", inside("import absent")]
)
def test_a_package_that_this_machine_lacks_is_a_doubt(grade, source):
    assert "absent" in grade(solved().put(TPR, source)).result.doubts[0]


HARMLESS = ["duplicated answer", "helper below", "magics", "scratch cells", "lambda", "alias"]
SAVED = ["earlier release", "deleted test", "deleted setup", "reversed", "colab", "no metadata"]


@settings(derandomize=True, max_examples=12, deadline=None)
@given(kind=st.sampled_from(HARMLESS), saves=st.sets(st.sampled_from(SAVED)))
def test_repairs_combine(grade, kind, saves):
    notebook = solved().write().put("accuracy_at", "def accuracy_at(y, score, t:\n    return 1")
    for name in [kind, *sorted(saves, key=SAVED.index)]:
        RIGHT[name][0](notebook)
    graded = grade(notebook)
    assert (graded.lost, graded.marks.pending) == ({"accuracy_at": 0}, 1)


def test_one_failure_does_not_stop_the_rest(grader):
    jobs = {
        "cut": b"{",
        "../out": bytes(solved()),
        "other": bytes(solved("stage2")),
        "ok": bytes(solved()),
    }
    results = grader.grade((student, "stage1", data) for student, data in jobs.items())
    errors = {result.student: result.error for result in results}
    assert errors["ok"] is None
    assert (
        "cut off" in errors["cut"] and "folder" in errors["../out"] and "stage2" in errors["other"]
    )
