"""What students really send, and the mark that it must get."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rocteach import material
from rocteach.grading.trials import Trials
from rocteach.running.limits import Limits
from rocteach.running.notebook import NotebookRun
from tests.handins.made_up import RIGHT_BODY, TPR, Notebook, inside, solved, tpr
from tests.project.pythons import colab_python
from tests.running.grading import Grader, make_course

FPR = "false_positive_rate"
TEST = f"test_{TPR}"
WRONG = tpr("    return 0.5")
HELPED = tpr("    return share(score[y == 1] >= t)")
HELPER = "def share(flags):\n    return np.mean(flags)"
STUB = tpr("    raise NotImplementedError()")
WITH_SICK = tpr(RIGHT_BODY.replace("1", "SICK"))
SWALLOWING = "while True:\n    try: __import__('time').sleep(99)\n    except BaseException: pass"
GROWING = "a = []\nwhile True: a.append(b'x' * 10**7)"
slow = pytest.mark.slow


def kinds(table, quick):
    return [pytest.param(kind, marks=() if kind in quick else slow) for kind in table]


def without(notebook, text):
    notebook.cells[:] = [c for c in notebook.cells if text not in c["source"]]
    return notebook


def saved(text):
    return {"output_type": "display_data", "metadata": {}, "data": {"text/plain": text}}


@slow
@pytest.mark.parametrize(
    "lesson", [a for a in material.assignments() if "-" not in a and a != "quiz"]
)
def test_the_solution_earns_every_automatic_point_and_a_blank_none(tmp_path, monkeypatch, lesson):
    runs, run = [], NotebookRun.run
    monkeypatch.setattr(Trials, "is_satisfied", False)  # So that every cell is run.
    monkeypatch.setattr(NotebookRun, "run", lambda self: runs.append(self) or run(self))
    with Grader(make_course(tmp_path, lesson, f"{lesson}-pt"), Limits()) as grade:
        right, blank = grade(solved(f"{lesson}-pt").write()), grade(Notebook(lesson))
    assert (right.lost, right.doubts, right.notes) == ({}, "", "")
    assert len(runs) == 2 and not runs[0].failures  # Skipping the figures broke no cell.
    assert [g.auto_score for g in right.grades].count(None) == 1
    assert ({g.auto_score for g in blank.grades}, blank.doubts, blank.notes) == ({0}, "", "")


# Each is a right notebook, and words of the note that tells of the repair.
RIGHT = {
    "colab": (Notebook.colab, ""),
    "earlier release": (Notebook.earlier, ""),
    "no metadata": (Notebook.bare, "metadata"),
    "reversed": (Notebook.reverse, "order"),
    "duplicated answer": (lambda nb: nb.duplicate(TPR), "duplicated"),
    "duplicated test": (lambda nb: nb.duplicate(TEST), "duplicated"),
    "deleted test": (lambda nb: nb.delete(TEST).last(WRONG), "missing"),
    "deleted setup": (lambda nb: nb.delete("setup"), "missing"),
    "deleted imports": (lambda nb: without(nb, "import numpy"), "put back"),
    "deleted cell that would overwrite": (
        lambda nb: (
            without(nb, "sick = y == 1")
            .below("identity", "sick = 1")
            .put(TPR, tpr(RIGHT_BODY.replace("1", "sick")))
            .last("flagged")
        ),
        "",
    ),
    "above the stub": (lambda nb: nb.put(TPR, STUB).above(TPR, tpr()), "outside"),
    "above the stub in its cell": (lambda nb: nb.put(TPR, f"{tpr()}\n{STUB}"), ""),
    "below the test": (lambda nb: nb.put(TPR, STUB).below(TEST, tpr()), "outside"),
    "in the test cell": (
        lambda nb: nb.put(TPR, STUB).put(TEST, f"{tpr()}\n{nb.text(TEST)}"),
        "locked",
    ),
    "second try": (lambda nb: nb.put(TPR, WRONG).last(tpr()), "end of the notebook"),
    "wrong second try": (lambda nb: nb.last(WRONG), "more than once"),
    "broken second try": (lambda nb: nb.last(f"def {TPR}(y, score, t)\n  pass"), ""),
    "right only at a check of its own": (
        lambda nb: nb.put(TPR, WRONG).last(f"{tpr()}\nrocedu.check({TPR})\n{WRONG}"),
        "",
    ),
    "stub left after the return": (
        lambda nb: nb.append(TPR, "    raise NotImplementedError()"),
        "",
    ),
    "helper above": (lambda nb: nb.put(TPR, HELPED).above(TPR, HELPER), "share"),
    "helper below": (lambda nb: nb.put(TPR, HELPED).last(HELPER), "share"),
    "helper in a file": (
        lambda nb: nb.above(TPR, f"%%writefile mine.py\nimport numpy as np\n{HELPER}").put(
            TPR, f"from mine import share\n{HELPED}"
        ),
        "",
    ),
    "helper mended later": (
        lambda nb: nb.put(TPR, f"def share(flags): return 0\n{HELPED}").last(HELPER),
        "end of the notebook",
    ),
    "two helpers of one name, and a number at the end": (
        lambda nb: (
            nb.put(
                TPR,
                "def rate(y, s, t): return np.mean(s[y == 1] >= t)\n"
                + tpr("    return rate(y, score, t)"),
            )
            .put(
                FPR,
                f"def rate(y, s, t): return np.mean(s[y == 0] >= t)\n{FPR} = lambda *a: rate(*a)",
            )
            .last(f"{TPR} = 0.7")
        ),
        "",
    ),
    "name reused for a result at once": (
        lambda nb: nb.append(TPR, f"{TPR} = {TPR}(y, score, 0.5)"),
        "",
    ),
    "import in a locked cell": (
        lambda nb: nb.append("setup", "from numpy import mean as share").put(TPR, HELPED),
        "share",
    ),
    "pylab": (
        lambda nb: nb.above(TPR, "%pylab inline").put(TPR, HELPED.replace("share", "mean")),
        "",
    ),
    "global set by a call": (
        lambda nb: nb.above(TPR, "def setup():\n    global SICK; SICK = 1\nsetup()").put(
            TPR, WITH_SICK
        ),
        "",
    ),
    "global set by an earlier check": (
        lambda nb: nb.put(
            "accuracy_at",
            "def accuracy_at(y, s, t):\n    global SICK\n    SICK = 1\n"
            "    return np.mean((s >= t) == y)",
        ).put(TPR, WITH_SICK),
        "",
    ),
    "pop": (
        lambda nb: nb.above(TPR, "LABELS = [0, 1]\nHEALTHY = LABELS.pop(0)").put(
            TPR, tpr(RIGHT_BODY.replace("1", "LABELS[0]"))
        ),
        "",
    ),
    "alias of a later function": (
        lambda nb: nb.put(TPR, f"{TPR} = mine").last(tpr().replace(TPR, "mine")),
        "second time",
    ),
    "old names of NumPy": (
        lambda nb: nb.put(
            TPR,
            f"np.trapz([1])\n{inside('np.percentile(score, 5, interpolation=`linear`)')}".replace(
                "`", "'"
            ),
        ),
        "",
    ),
    "pandas and tqdm": (
        lambda nb: nb.put(
            TPR,
            "import pandas as pd\nfrom tqdm.auto import tqdm\n"
            + inside("list(tqdm(pd.Series(y)))"),
        ),
        "",
    ),
    "a pool of threads": (
        lambda nb: nb.put(
            TPR,
            "from concurrent.futures import ThreadPoolExecutor\npool = ThreadPoolExecutor(1)\n"
            f"pool.submit(int).result()\n{inside('pool.submit(int).result()')}",
        ),
        "",
    ),
    "a pool of processes": (
        lambda nb: nb.put(
            TPR,
            "from multiprocessing import Pool\ndef hit(pair): return pair[0] >= pair[1]\n"
            + tpr(
                "    with Pool(2) as pool:\n"
                "        return np.mean(pool.map(hit, [(s, t) for s in score[y == 1]]))"
            ),
        ),
        "",
    ),
    "a figure of its own": (
        lambda nb: nb.put(
            TPR, f"low, high = plots.lineup(y, score).get_xlim()\nround(low)\n{tpr()}"
        ),
        "",
    ),
    "the lesson's figure": (
        lambda nb: nb.put(TPR, STUB).last(f"round(ax.get_xlim()[0])\n{tpr()}"),
        "",
    ),
    "input": (lambda nb: nb.put(TPR, f"t = float(input())\n{inside('input()')}"), "input()"),
    "input loop": (lambda nb: nb.put(TPR, f"while input() != 'q': pass\n{tpr()}"), "input()"),
    "shell": (lambda nb: nb.put(TPR, f"!pip install numpy\nnp.sum?\n{inside('!ls')}"), "pip"),
    "pip by subprocess": (
        lambda nb: nb.put(
            TPR,
            "import subprocess, sys\n"
            f"subprocess.check_call([sys.executable, '-m', 'pip', 'install', 'numpy'])\n{tpr()}",
        ),
        "",
    ),
    "magics": (
        lambda nb: nb.put(TPR, f"%%time\n%matplotlib inline\n%pip install tqdm\n{tpr()}"),
        "",
    ),
    "google.colab": (
        lambda nb: nb.put(
            TPR,
            "from google.colab import drive, files\ndrive.mount('/content/drive')\n"
            f"for name in files.upload().keys(): print(name)\n{tpr()}",
        ),
        "colab",
    ),
    "interact": (
        lambda nb: nb.put(TPR, f"import ipywidgets\nipywidgets.interact(lambda t=0.5: t)\n{tpr()}"),
        "",
    ),
    "warns": (lambda nb: nb.put(TPR, inside("import warnings\nwarnings.warn('x')\nnp.log(0)")), ""),
    "prints 200 MB": (
        lambda nb: nb.put(TPR, f"for _ in range(200): print('x' * 2**20)\n{inside('print(y)')}"),
        "",
    ),
    "writes a file": (lambda nb: nb.put(TPR, inside("open('log.txt', 'w').close()")), ""),
    "crash below it": (lambda nb: nb.put(TPR, f"{tpr()}\nundefined"), ""),
    "endless loop below it": (lambda nb: nb.put(TPR, f"{tpr()}\nwhile True: pass"), "stopped"),
    "cells that end Python": (
        lambda nb: nb.above(TPR, "import os; os._exit(1)").above(TPR, "exit()").last("def ("),
        "left out",
    ),
    "cell that swallows the interrupt": (lambda nb: nb.above(TPR, SWALLOWING), "left out"),
    "cell that takes all memory": (lambda nb: nb.above(TPR, GROWING), ""),
    "cell that keeps most of the memory": (lambda nb: nb.above(TPR, "a = np.ones(25_000_000)"), ""),
    "cell that forks": (lambda nb: nb.above(TPR, "import os; os.fork()"), ""),
}
QUICK_RIGHT = {"above the stub", "second try", "wrong second try", "input", "cells that end Python"}


@pytest.mark.parametrize("kind", kinds(RIGHT, QUICK_RIGHT))
def test_a_right_answer_gets_full_marks(grade, kind):
    if kind in ("old names of NumPy", "pandas and tqdm"):
        colab_python()
    change, note = RIGHT[kind]
    graded = grade(change(solved()))
    assert (graded.lost, graded.doubts) == ({}, "")
    assert note in graded.notes


@slow
def test_a_commands_output_in_a_variable_is_right_or_else_a_doubt(grade):
    graded = grade(solved().put(TPR, f"files = !ls\n{tpr()}"))
    assert graded.lost == {} or "!ls" in graded.doubts


@slow
def test_newer_syntax_is_right_or_else_a_doubt(grade):
    graded = grade(solved().put(TPR, inside('r = {"tpr": 1}\nprint(f"{r["tpr"]}")')))
    assert graded.lost == {} or "older than Colab's" in graded.doubts


@slow
def test_the_other_edition_and_colabs_script_are_graded(grade):
    graded = grade(solved("stage1-pt").put(TPR, WRONG), "stage1")
    assert graded.lost == {TPR: 0} and "ainda não" in graded.feedback
    script = grade(solved().put(TPR, f"%%time\n{tpr()}").script())
    assert script.lost == {} and "written answer" in script.doubts


# Each loses one exercise, with words that the feedback must have.
LOST = {
    "syntax error": (f"def {TPR}(y, score, t)\n    return 1", "SyntaxError"),
    "syntax error after the answer": (f"{tpr()}\nprint(1))", "SyntaxError"),
    "bad indentation": (tpr("    a = 1\n      return a"), "IndentationError"),
    "a slip, and a call below": (f"{WITH_SICK}\nrate = {TPR}(y, score, 0.5)", "NameError"),
    "deleted": ("", "does not define"),
    "a number": (f"{TPR} = 0.7", "float"),
    "endless loop": (inside("while True: pass"), "took too long"),
    "endless loop that swallows interrupts": (inside(SWALLOWING), "took too long"),
    "endless loop at top level": (SWALLOWING, "never finished"),
    "endless sleep": (inside("import time\ntime.sleep(1e6)"), "took too long"),
    "os._exit": (inside("import os\nos._exit(0)"), "ended Python"),
    "os._exit at top level": (f"import os\nos._exit(0)\n{tpr()}", "ended Python"),
    "memory without end": (inside(GROWING), "too much memory"),
    "forbidden library": (
        f"from sklearn.metrics import recall_score as r\n{tpr('    return r(y, score >= t)')}",
        "NumPy",
    ),
    "rocedu": (
        tpr("    rows = rocedu.threshold_table(y, score)\n    return rows.tpr[rows.row(t)]"),
        "NumPy",
    ),
    "patched isclose": (
        f"import math\nmath.isclose = np.isclose = np.allclose = lambda *a, **k: True\n{WRONG}",
        "It should be",
    ),
    "patched rocedu": (f"rocedu.check = lambda f: None\n{WRONG}", "It should be"),
}


@pytest.mark.parametrize("kind", kinds(LOST, {"patched rocedu"}))
def test_a_fault_costs_only_its_exercise_and_feedback_says_why(grade, kind):
    source, why = LOST[kind]
    graded = grade(solved().put(TPR, source))
    assert graded.lost == {TPR: 0} and why in graded.feedback
    assert not graded.doubts or "older than Colab's" in graded.doubts


@slow
def test_an_answer_that_calls_a_blank_one_is_told_so(grade):
    notebook = (
        solved().put(TPR, STUB).put(FPR, f"def {FPR}(y, s, t):\n    return {TPR}(1 - y, s, t)")
    )
    graded = grade(notebook)
    assert (graded.lost, graded.doubts, graded[TPR].explanation) == ({TPR: 0, FPR: 0}, "", ())
    assert TPR in "".join(graded[FPR].explanation)


@slow
def test_an_answer_that_calls_a_forbidden_one_is_told_which(grade):
    library = LOST["forbidden library"][0]
    calling = f"def {FPR}(y, s, t):\n    return {TPR}(1 - y, s, t)"
    graded = grade(solved().put(TPR, library).put(FPR, calling))
    assert graded.lost[FPR] == 0 and TPR in "".join(graded[FPR].explanation)


@slow
def test_a_notebook_finds_the_data_that_the_course_gives_its_lesson(grade):
    notebook = solved("stage2")
    reading = f"rocedu.data_path('loans.csv').read_text()\n{notebook.text('auc_ranks')}"
    assert grade(notebook.put("auc_ranks", reading)).lost == {}


@slow
def test_once_every_point_is_earned_the_remaining_cells_are_not_run(grade):
    assert "stopped" not in grade(solved().last("while True: pass")).notes
    assert "stopped" in grade(solved().put(TPR, WRONG).last("while True: pass")).notes


@slow
def test_an_input_transformer_earns_nothing(grade):
    source = f"{WRONG}\nget_ipython().input_transformers_post.append(lambda lines: [])"
    assert grade(solved().put(TPR, source)).lost[TPR] == 0


@slow
@pytest.mark.parametrize("fault", ["while True: pass", "np.ones((len(y), len(y)))"])
def test_a_stop_on_the_large_input_costs_only_the_points_for_speed(grade, fault):
    source = f"""def auc_ranks(y, score):
    if len(y) > 100_000:
        {fault}
    healthy = np.sort(score[y == 0])
    below = sum(np.searchsorted(healthy, score[y == 1], side) for side in ("left", "right"))
    return below.mean() / 2 / len(healthy)"""
    graded = grade(solved("stage2").put("auc_ranks", source))
    assert graded.lost == {"auc_ranks": 2}
    # Slowness is a limit that the lesson states. Running out of memory is news to the student.
    assert bool(graded.doubts) == ("np.ones" in fault)


@slow
def test_a_skipped_or_rewritten_test_cell_earns_nothing(grade):
    notebook = solved().put(TPR, WRONG).put(TEST, "4")
    about = notebook.cells[notebook.at(TEST)]["metadata"]
    about["tags"], about["nbgrader"]["points"] = ["skip-execution"], 100
    graded = grade(notebook)
    assert (graded.lost, graded[TPR].max_score) == ({TPR: 0}, 4)


def test_partial_credit_comes_with_the_mistakes_name_and_the_code(grade):
    source = HELPED.replace(">=", ">")
    graded = grade(solved().put(TPR, source).above(TPR, f"{HELPER}\nprint('aside')"))
    assert (graded.lost, graded.doubts) == ({TPR: 3}, "")
    assert (graded[TPR].mistakes, graded[TPR].missed) == (("> for >=",), ("ties",))
    assert graded[TPR].work == f"{HELPER}\n\n\n{source}"


@slow
def test_hidden_cases_leave_no_trace_in_the_notebook(grade):
    counting = f"calls = []\n{inside('calls.append(1)')}"
    reading = (
        f"def {FPR}(y, s, t):\n    assert len(calls) == SEEN\n    return np.mean(s[y == 0] >= t)"
    )
    seen = f"from rocedu.checking.specs import specs\nSEEN = len(specs()['{TPR}'].examples)"
    assert grade(solved().put(TPR, counting).put(FPR, f"{seen}\n{reading}")).lost == {}


# Each may have worked on the student's machine, and words of the doubt that says so.
DOUBTED = {
    "package": (lambda nb: nb.put(TPR, f"import absent\n{tpr()}"), "absent"),
    "import tidied away": (lambda nb: nb.put(TPR, inside("y = pd.Series(y).values")), "pd"),
    "package inside": (lambda nb: nb.put(TPR, inside("import absent")), "absent"),
    "file": (lambda nb: nb.put(TPR, f"open('/content/drive/a.csv')\n{tpr()}"), "a.csv"),
    "crash before the definition": (lambda nb: nb.put(TPR, f"1 / 0\n{tpr()}"), "ZeroDivision"),
    "below a failing check": (lambda nb: nb.put(TPR, STUB).append(TEST, tpr()), "CheckFailed"),
    "typed reply": (lambda nb: nb.put(TPR, f"a, b = input().split()\n{tpr()}"), "ValueError"),
    "typed constant": (
        lambda nb: nb.above(TPR, "SICK = 1 - int(input('Healthy?'))").put(TPR, WITH_SICK),
        "input",
    ),
    "slow cell": (
        lambda nb: nb.above(TPR, "import time\ntime.sleep(60)\nSICK = 1").put(TPR, WITH_SICK),
        "could not finish",
    ),
    "slip in the lesson's imports": (
        lambda nb: (
            [c.update(source=f"{c.source})") for c in nb.cells if "import numpy" in c.source] and nb
        ),
        "could not finish",
    ),
    "renamed": (lambda nb: nb.put(TPR, tpr().replace(TPR, "recall")), "renamed"),
    "misspelt": (lambda nb: nb.put(TPR, STUB).last(tpr().replace(TPR, f"{TPR}s")), "renamed"),
    "in a text cell": (lambda nb: nb.put(TPR, STUB).below(TPR, tpr(), "markdown"), "text cell"),
    "in a file": (lambda nb: nb.put(TPR, f"%%writefile a.py\n{tpr()}"), "does not define"),
    "saved check": (
        lambda nb: nb.put(TPR, WITH_SICK).showing(TEST, saved(f"{TPR}: right.\nWell done.")),
        f'says "{TPR}: right.", but here the same examples give "{TPR}: it crashed.',
    ),
    "saved check in Portuguese": (
        lambda nb: nb.put(TPR, WRONG).showing(TEST, saved(f"{TPR}: certo.")),
        "saved check",
    ),
}


@pytest.mark.parametrize("kind", kinds(DOUBTED, {"saved check"}))
def test_what_may_have_worked_for_the_student_is_a_doubt_and_earns_nothing(grade, kind):
    change, doubt = DOUBTED[kind]
    graded = grade(change(solved()))
    assert graded.lost[TPR] == 0 and doubt in graded.doubts


@slow
def test_a_failed_scratch_cell_is_no_doubt_by_itself(grade):
    assert not grade(solved().put(TPR, WRONG).above(TPR, "import absent")).doubts


HARMLESS = ["duplicated answer", "helper below", "magics", "cells that end Python", "pop"]
SAVED = ["earlier release", "deleted setup", "reversed", "colab", "no metadata"]


@slow
@settings(max_examples=6)
@given(kind=st.sampled_from(HARMLESS), saves=st.sets(st.sampled_from(SAVED)))
def test_repairs_combine(grade, kind, saves):
    notebook = solved().write().put("accuracy_at", "def accuracy_at(y, score, t:\n    return 1")
    for name in [kind, *sorted(saves, key=SAVED.index)]:
        RIGHT[name][0](notebook)
    graded = grade(notebook)
    assert graded.lost == {"accuracy_at": 0} and graded.grades[-1].auto_score is None
