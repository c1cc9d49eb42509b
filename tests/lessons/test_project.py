"""The project's experiments come out as its text says, and its part 3 fits any data."""

import re

import nbformat
import pytest

from rocteach.building.lesson import read_lesson
from rocteach.building.texts import rewrite
from rocteach.exercises.judging import judge
from rocteach.material import ROOT, notebook_path
from tests.exercises.bank import WRONG

CELLS = read_lesson(ROOT, "project")


def printed(pattern):
    """The numbers of the first line of the solved notebook's output that fits."""
    solved = nbformat.read(notebook_path(ROOT, "solutions", "project"), 4)
    text = "".join(out.get("text", "") for cell in solved.cells for out in cell.get("outputs", []))
    return [float(number) for number in re.search(pattern, text).groups()]


def test_the_outputs_bear_out_the_predictions():
    assert printed(r"random labels: ([\d.]+)")[0] > 0.99
    assert printed(r"no deposit: (\d+)%.*\ndeposit: (\d+)%") == [0, 100]
    forest, copied, plain = printed(r"Forest.* ([\d.]+)\n.* ([\d.]+)\n.* ([\d.]+)")
    assert 0.7 < forest < 0.75 and abs(forest - plain) < 0.03 and copied < plain + 0.005
    before, inside = printed(r"before: AUC (\d\.\d+). Selected inside: AUC (\d\.\d+)")
    assert before > 0.75 and abs(inside - 0.5) < 0.1


@pytest.mark.slow
def test_each_experiment_leads_to_one_cause():
    lesson = {}
    for cell in CELLS:
        if re.search(r"^(bank =|def (oversample|second_analysis)|shuffled =)", cell.source, re.M):
            exec(f"import rocedu\n{rewrite(cell, str)}", lesson)
    lesson["plt"].close("all")
    auc, clients = lesson["roc_auc_score"], lesson["clients"]

    def with_random_labels(**setting):
        return auc(*lesson["analysis"](lesson["shuffled"], **setting))

    assert with_random_labels(trees=10) > 0.98 and with_random_labels(seed=1) > 0.98
    assert abs(with_random_labels(copies=1) - 0.5) < 0.07
    without = {
        column: auc(*lesson["second_analysis"](clients.drop(columns=column)))
        for column in clients.columns.drop("y")
    }
    assert without.pop("duration") < min(0.8, auc(*lesson["split_first"]) - 0.1)
    assert min(without.values()) > 0.85


@pytest.mark.slow
def test_a_leak_earns_nothing():
    leak = re.compile("fitted to|before the split|threshold chosen")
    leaking = [a for a in WRONG if a.place.startswith("project:") and leak.search(a.label)]
    assert len(leaking) > 10
    for answer in leaking:
        assert judge(answer.exercise, answer.function(), 1).share == 0, answer.place


def test_part_3_quotes_no_number_and_names_no_data():
    start = next(i for i, cell in enumerate(CELLS) if "\nlabel = " in cell.source)
    end = next(i for i, cell in enumerate(CELLS) if cell.role == "written")
    assert CELLS[start - 1].source.startswith("> ") and end - start > 8
    guide = (ROOT / "notebooks/project/guide.md").read_text(encoding="utf-8")
    for text in [guide, *(cell.source for cell in CELLS[start + 1 : end + 1])]:
        assert not re.search(r"<!--=|\b(bank|client|deposit|call|duration)s?\b", text)
