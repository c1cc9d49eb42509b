"""The rule that estimates a lesson's minutes."""

import pytest

from rocteach.building import timing
from rocteach.building.lesson import Cell
from rocteach.errors import UserError


def prose(text, part="short"):
    return Cell("markdown", text, "", "", "", part)


def code(source, role=""):
    return Cell("code", source, role, "", role, "short")


EXERCISE = code("def f():\n    ### BEGIN SOLUTION\n    a\n\n    b\n    ### END SOLUTION", "answer")
LESSON = [
    prose("# Title"),
    prose("word " * 1000, "common"),
    prose("## 1. First\n\n" + "word " * 95),
    EXERCISE,
    prose("### Aside (optional)\n\n1. Try\n2. Try"),
    code("rocedu.simulators.order()"),
    prose("#### Deeper\n\n## 2. Second"),
    code("a\nb"),
    prose("## Further reading\n\n" + "word " * 1000),
]


def test_an_optional_part_runs_to_the_next_heading_of_its_level():
    assert timing.estimate(LESSON, "core") == pytest.approx(1.03 + 5 + 0.45)
    assert timing.estimate(LESSON, "optional") == pytest.approx(0.09 + 0.35 + 4)
    assert timing.estimate(LESSON, "core", (2,)) == pytest.approx(0.03 + 0.45)


def test_a_stated_time_is_filled_in():
    text = '{{ minutes("core") }}, {{ minutes("optional") }} and {{ minutes(1, 2) }}'
    assert timing.fill_in(text, LESSON) == "10, 5 and 6"


def test_what_is_graded_cannot_be_optional():
    with pytest.raises(UserError, match="answer is graded"):
        timing.check("short", [prose("## More (optional)"), EXERCISE])
