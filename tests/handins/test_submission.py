"""Knowing a notebook by its content, without running it."""

import json
from contextlib import suppress

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from rocteach import material
from rocteach.course.master import load_master
from rocteach.handins.cells import MAX_BYTES, MAX_CELLS
from rocteach.handins.submission import Unreadable, read_submission
from rocteach.reports.markup import markdown
from rocteach.reports.sentences import say
from tests.handins.made_up import ESSAY, TPR, Notebook, cell, solved, tpr


@pytest.fixture(scope="module")
def read():
    paths = (material.notebook_path(material.ROOT, "source", a) for a in material.assignments())
    masters = [*map(load_master, paths)]
    return lambda notebook: read_submission(bytes(notebook), masters)


@pytest.mark.parametrize("assignment", [a for a in material.assignments() if "quiz" not in a])
def test_each_edition_is_known_without_metadata_and_in_another_release(read, assignment):
    for notebook in (Notebook(assignment), Notebook(assignment).earlier()):
        blank = read(notebook.bare())
        assert (blank.assignment, blank.attempted, blank.doubts) == (assignment, False, ())
    assert read(Notebook(assignment)).notes == ()
    assert read(solved(assignment)).notes == ()


def test_content_outweighs_stale_metadata_and_pasted_functions(read):
    notebook = solved("stage2").last(
        "\n".join(c["source"] for c in solved().cells if "def " in c["source"])
    )
    notebook.json["metadata"]["rocedu"]["lesson"] = "stage1"
    assert read(notebook).lesson == "stage2"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \n", "empty"),
        (b'{"cells": [{"cell_type": "co', "cut off"),
        (b"%PDF-1.7\n\xe2\xe3", "PDF"),
        (b"import numpy as np\n", "script"),
        (b"<!DOCTYPE html>", "web page"),
        (b"[1, 2]", "no cells"),
        (b'{"nbformat": 3, "worksheets": [{"cells": []}]}', "format 3"),
        (b'{"a":' * 100_000, "damaged"),
        (json.dumps({"cells": [cell("print(1)")]}).encode(), "no exercise of this course"),
        (json.dumps({"cells": [{}] * (MAX_CELLS + 1)}).encode(), "limit"),
        (b" " * (MAX_BYTES + 1), "limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_notebook_is_refused_with_the_cause(read, data, cause):
    with pytest.raises(Unreadable) as refusal:
        read(data)
    assert cause in say(refusal.value.note)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_changes_nothing(read, encoding):
    marked = read(bytes(solved()).decode().encode(encoding))
    assert marked.fingerprint == read(solved()).fingerprint


@pytest.mark.parametrize(
    ("typed", "ids"),
    [
        ('student_id = ""', ()),
        ('student_id = " Ana 1 "  # mine', ("Ana 1",)),
        ("student_id = 2024001", ("2024001",)),
        ("student_id = 0012", ("0012",)),
        ("student_id = ana", ("ana",)),
        ("student_id = “ana”", ("ana",)),
        ('team = ["ana",\n        "bo"]', ("ana", "bo")),
        ('team = ["ana, bo", ""]', ("ana", "bo")),
        ('team = ["ana", ""]', ("ana",)),
        ("student_id = input()", ()),
    ],
)
def test_ids_are_read_as_typed(read, typed, ids):
    assert read(Notebook().put("identity", typed)).ids == ids


def test_two_different_ids_are_a_doubt(read):
    notebook = Notebook().put("identity", 'student_id = "ana"').last('student_id = "bo"')
    assert "different ids" in say(read(notebook).doubts[0])


@pytest.mark.parametrize("typed", ['"b"', "' B) up'", "b"])
def test_predictions(read, typed):
    notebook = Notebook()
    key = notebook.cells[notebook.at("predict")]["metadata"]["rocedu"]["name"]
    notebook.put("predict", notebook.text("predict").replace('"?"', typed, 1))
    assert read(notebook.bare()).predictions == {key: "b"}


def test_the_fingerprint_follows_the_work_alone(read):
    def pair(team):
        return solved().write().put("identity", f"team = {team}")

    first = read(pair(["ana", "bo"])).fingerprint
    assert read(pair(["Bo ", "ana"]).append(TPR, "# done").colab()).fingerprint == first
    assert read(pair(["ana", "bo"]).put(TPR, tpr("    return 1"))).fingerprint != first
    assert read(pair(["ana", "bo"]).write("Raise it.")).fingerprint != first
    helped = [read(solved().put(TPR, tpr("    return K")).last(f"K = {k}")) for k in (1, 2)]
    assert helped[0].fingerprint != helped[1].fingerprint


PLACES = {
    "over the stub": lambda nb: nb.write(),
    "over the label too": lambda nb: nb.put("written", ESSAY),
    "beside the stub": lambda nb: nb.append("written", ESSAY),
    "in a new cell below": lambda nb: nb.below("written", ESSAY, "markdown"),
    "in a new cell above": lambda nb: nb.above("written", ESSAY, "markdown"),
    "in the question": lambda nb: nb.append("question", f"\n{ESSAY}"),
    "in a code cell": lambda nb: nb.below("written", ESSAY),
    "in a comment": lambda nb: nb.below("written", f"# {ESSAY}"),
    "in a copy": lambda nb: nb.duplicate("written").write(),
    "in place of the cell": lambda nb: nb.below("written", ESSAY, "markdown").delete("written"),
    "at the very end": lambda nb: nb.last(ESSAY, "markdown"),
}
SAVES = {
    "as it is": lambda nb: nb,
    "bare": Notebook.bare,
    "colab": Notebook.colab,
    "earlier": Notebook.earlier,
    "earlier and bare": lambda nb: nb.earlier().bare(),
}


@pytest.mark.parametrize("save", SAVES)
@pytest.mark.parametrize("place", PLACES)
def test_a_written_answer_is_found(read, place, save):
    handin = read(SAVES[save](PLACES[place](Notebook())))
    assert handin.attempted
    found = handin.written["written_answer"].removeprefix("# ")
    assert found.startswith("Lower") and found.endswith("second test.") and "\n" not in found


@pytest.mark.parametrize("save", SAVES)
def test_an_untouched_or_deleted_written_answer_is_blank(read, save):
    for notebook in (solved(), solved().delete("written"), solved().put("written", "")):
        assert read(SAVES[save](notebook)).written == {"written_answer": ""}


def test_an_answer_in_two_cells_is_whole(read):
    handin = read(Notebook().write().below("written", "And then retest.", "markdown"))
    assert handin.written["written_answer"] == f"{ESSAY}\n\nAnd then retest."


WORKING = [
    "tpr = 300/400",
    "300/400",
    "tpr = 300/400  # so the model finds most of the fraud",
    "tpr = 300/400\nprint('The model finds most of the fraud:', tpr)",
    "answer = 'The model finds most of the fraud'",
    "def rate(found, total):\n    return found / total  # ``` 0.75",
]


@pytest.mark.parametrize("save", ["as it is", "earlier and bare"])
@pytest.mark.parametrize("after", ["question", "written", "instructions"])
def test_code_at_the_question_goes_to_the_marker(read, after, save):
    for code in WORKING:
        text = read(SAVES[save](Notebook().below(after, code))).written["written_answer"]
        assert code in BeautifulSoup(markdown(text), "html.parser").text
    both = read(SAVES[save](Notebook().write("See my sums.").below(after, WORKING[0])))
    assert "See my sums." in both.written["written_answer"]
    assert WORKING[0] in both.written["written_answer"]


def test_code_far_below_the_question_counts_only_if_it_holds_a_sentence(read):
    for code, counts in zip(WORKING, [False, False, True, True, True, False], strict=True):
        assert bool(read(Notebook().last(code)).written["written_answer"]) == counts


@pytest.mark.parametrize(
    "change",
    [
        lambda nb: nb.write("→ ∞"),
        lambda nb: nb.write("**Keep it, because:**"),
        lambda nb: nb.put("instructions", ESSAY),
        lambda nb: nb.put("question", ESSAY),
        lambda nb: nb.append("instructions", ESSAY),
        lambda nb: nb.put("question", nb.text("question").replace(". ", ". It is 0.75. ", 1)),
    ],
)
def test_whatever_was_added_at_the_question_is_not_blank(read, change):
    assert read(change(Notebook())).written["written_answer"]


def test_sums_at_the_question_do_not_hide_an_answer_at_the_end(read):
    text = read(Notebook().below("written", WORKING[0]).last(ESSAY, "markdown")).written
    assert WORKING[0] in text["written_answer"] and ESSAY in text["written_answer"]


def test_an_empty_cell_at_the_question_is_blank(read):
    assert read(Notebook().below("written", " \n")).written == {"written_answer": ""}


def test_colabs_script_holds_the_same_code_and_asks_for_the_written_answer(read):
    notebook = solved().put("identity", 'student_id = "ana"')
    script = read(notebook.put(TPR, f"%%time\n{tpr()}").script())
    assert (script.assignment, script.ids) == ("stage1", ("ana",))
    assert script.answers == read(notebook).answers
    assert "written answer" in say(script.doubts[0])
    with pytest.raises(Unreadable):
        read(notebook.script().replace(b"generated by Colab", b"typed by hand"))


def test_rewording_the_masters_label_changes_no_answer(tmp_path, read):
    text = material.notebook_path(material.ROOT, "source", "stage1").read_text(encoding="utf-8")
    assert "**Your answer:**" in text
    (path := tmp_path / "stage1.ipynb").write_text(
        text.replace("**Your answer:**", "**Write here:**"), encoding="utf-8"
    )
    for notebook in (solved().write(), solved(), solved().write().colab()):
        reworded = read_submission(bytes(notebook), [load_master(path)])
        assert reworded.answers == read(notebook).answers


ANYTHING = st.recursive(
    st.none() | st.integers() | st.text(),
    lambda inner: (
        st.lists(inner)
        | st.dictionaries(
            st.sampled_from(["source", "cell_type", "metadata", "nbgrader", "id"]), inner
        )
    ),
)
PIECES = [
    "def f(",
    f"def {TPR}():",
    "\n",
    "    ",
    "'''",
    "%%time",
    "!ls",
    "\\",
    "\0",
    "\ud800",
    "team = ",
]


@settings(max_examples=25)
@given(junk=ANYTHING, pieces=st.lists(st.sampled_from(PIECES) | st.text(max_size=4)))
def test_no_cell_makes_reading_fail(read, junk, pieces):
    notebook = solved().last("".join(pieces))
    notebook.cells.append(junk)
    assert read(notebook).assignment == "stage1"
    with suppress(Unreadable):
        read(json.dumps({"cells": junk, "metadata": junk}).encode())
