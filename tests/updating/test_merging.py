"""The three-way merge, on made-up cells and on every master that has been released."""

import hashlib
import json
from copy import deepcopy
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbformat import v4

from rocteach.course.settings import Settings
from rocteach.course.update import originals
from rocteach.course.update.merging import merge
from rocteach.course.update.revising import revise


def cells(text):
    """A cell for each word. "a2" is cell a, edited."""
    return [
        v4.new_markdown_cell(hashlib.sha256(word[0].encode()).hexdigest() + word[1:], id=word[0])
        for word in text.split()
    ]


def words(merged):
    return " ".join(cell.id + cell.source[64:] for cell in merged)


@pytest.mark.parametrize(
    ("theirs", "ours", "expected", "conflicts"),
    [
        ("a b c", "a2 c d", "a2 c d", 0),
        ("a1 b c", "a b2 c", "a1 b2 c", 0),
        ("a1 b c", "a1 b c", "a1 b c", 0),
        ("a1 b c", "a2 b c2", "a1 b c2", 1),
        ("a c", "a b c2", "a c2", 0),
        ("a c", "a b2 c", "a c", 1),
        ("a b1 c", "a c", "a b1 c", 1),
        ("a c", "a c", "a c", 0),
        ("x a b y c", "a b c z", "x a b y c z", 0),
        ("a b x c", "b c a", "b x c a", 0),
        ("c a b", "a2 b c2", "c2 a2 b", 0),
        ("a b c x1", "a b c x2", "a b c x1", 1),
    ],
)
def test_each_cell_comes_from_the_side_that_changed_it(theirs, ours, expected, conflicts):
    merged = merge(cells("a b c"), cells(theirs), cells(ours))
    assert (words(merged.cells), len(merged.conflicts)) == (expected, conflicts)


def test_a_frozen_cell_stays_and_can_be_updated_later():
    merged = merge(cells("a b"), cells("a b"), cells("a2 b2"), frozen=[1])
    assert (words(merged.cells), merged.held) == ("a2 b", 1)
    assert words(merge(merged.next_base, merged.cells, cells("a2 b2")).cells) == "a2 b2"


@pytest.mark.parametrize("reworded", ["The model flags nine of ten patients.", "Quite new words"])
def test_a_reworded_cell_is_known_though_its_id_is_new(reworded):
    def version(text, cell_id):
        return [*cells("a"), v4.new_markdown_cell(text, id=cell_id), *cells("b")]

    base = version("The model flags nine patients in ten.", "old")
    merged = merge(base, version("Mine.", "old"), version(reworded, "new"))
    assert [cell.source for cell in merged.cells[1:-1]] == ["Mine."]
    assert [conflict.ours.source for conflict in merged.conflicts] == [reworded]


def test_running_a_master_and_saving_it_on_colab_is_no_edit():
    base = [v4.new_code_cell("x = 1", id="a"), v4.new_code_cell("y = 1", id="b")]
    theirs = deepcopy(base)
    for cell in theirs:
        cell.metadata.update(id=cell.pop("id"), tags=["mine"])
        cell.outputs, cell.source = [v4.new_output("stream", text="1")], f"{cell.source} \n"
    merged = merge(base, theirs, [v4.new_code_cell("x = 2", id="c"), base[1]])
    assert not merged.conflicts and merged.cells[0].source == "x = 2"
    assert [len(cell.outputs) for cell in merged.cells] == [0, 1]
    assert [cell.metadata.tags for cell in merged.cells] == [["mine"], ["mine"]]


def versions(letters, edit):
    word = st.tuples(st.sampled_from(letters), st.sampled_from(["", edit]))
    listed = st.lists(word, unique_by=lambda pair: pair[0])
    return listed.map(lambda pairs: " ".join(map("".join, pairs)))


@given(versions("abcdexy", "1"), versions("abcdevw", "2"))
def test_nothing_of_theirs_is_lost_and_a_second_merge_changes_nothing(theirs, ours):
    base = cells("a b c d e")
    merged = merge(base, cells(theirs), cells(ours))
    own = {cell.source for cell in cells(theirs)} - {cell.source for cell in base}
    assert own <= {cell.source for cell in merged.cells}
    again = merge(merged.next_base, merged.cells, cells(ours))
    assert [c.source for c in again.cells] == [c.source for c in merged.cells]
    assert not again.conflicts
    assert words(merge(base, base, cells(ours)).cells) == ours


@pytest.mark.parametrize("path", originals.earlier_masters())
def test_an_earlier_master_that_nobody_edited_becomes_todays(path):
    name = Path(path).stem
    earlier = v4.to_notebook_json(json.loads(originals.earlier_masters()[path]))
    base, ours = originals.closest_release(name, earlier), originals.installed(name)
    revision = revise(base, earlier, ours, Settings())
    assert revision.master == ours and not revision.conflicts
