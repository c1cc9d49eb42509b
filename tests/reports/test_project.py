"""The project, from hand-ins to the marking page."""

import json

import pytest

from rocteach.commands.term import mark
from rocteach.samples import hand_in
from tests.reports.pages import page_data, text_of

LEAK = """\
flagged = score_test >= threshold_for_budget(score_test, budget)
return flagged.sum(), y_test[flagged].sum()"""


@pytest.mark.slow
def test_a_student_alone_and_a_pair_are_graded_and_the_marker_sees_part_3(classroom):
    pair = json.loads(hand_in("project", ["ben", "cid"], {"results_at_budget": LEAK}))
    for cell in pair["cells"]:
        if "# @param" in cell["source"]:
            cell["source"] = cell["source"].replace("budget = 0.1", "budget = 0.15")
            saved = f"saved by {cell['source'].split()[0]}"
            cell["outputs"] = [{"output_type": "stream", "text": saved}]
    files = {"a.ipynb": hand_in("project", ["ana"]), "b.ipynb": json.dumps(pair).encode()}
    classroom.grade("project", classroom.hand_in(files))
    with classroom.gradebook() as gradebook:
        scores = [gradebook.find_submission("project", who).score for who in ("ana", "ben", "cid")]
    assert scores == [16, 12, 12]
    assert "threshold chosen on the test set" in classroom.feedback("cid", "project")

    answers = page_data(*mark("project", classroom.root))["answers"]
    assert not any(answer["review"] for answer in answers)
    [answer] = (answer for answer in answers if len(answer["labels"]) == 2)
    assert text_of(answer["choices"], "pre") == (
        "leave_out = [] saved by leave_out budget = 0.15 saved by budget "
        'choice_of_model = "A" open_test_set = False saved by choice_of_model'
    )
