"""Which words of a marking guide are points, which students read, and which are the marker's."""

import pytest

from rocteach.errors import UserError
from rocteach.reports.guides import read_guide


def guide_of(folder, text, encoding="utf-8"):
    (folder / "guide.md").write_bytes(text.encode(encoding))
    return read_guide(folder / "guide.md")


@pytest.mark.parametrize(
    "text",
    [
        "- (1) a\n- (2) b\nc\n\nBe kind.",
        "- (1) a\r\n- (2) b\r\n  c\r\n \r\n  Be kind.",
        "- (1) a\n\nBe kind.\n\n- (2) b c",
        "1) (1) a\n2) (2) b c\n## Be kind.",
        "1. (1) a\n2. (2) b c\n\nFor the assistants:\n- Be kind.\n1) Be quick.",
        "1. Be kind.\n\n- (1) a\n- (2) b c",
    ],
)
def test_what_is_not_a_point_is_for_the_marker_alone(tmp_path, text):
    guide = guide_of(tmp_path, text)
    assert [(tick.text, tick.value) for tick in guide.ticks] == [("a", 1), ("b c", 2)]
    assert "Be kind." in guide.opening


@pytest.mark.parametrize("second", ["2) b", "\n2. b", "• b"])
def test_a_point_without_a_value_is_not_joined_to_the_one_before(tmp_path, second):
    with pytest.raises(UserError, match="must begin with its value"):
        guide_of(tmp_path, f"1) (1) a\n{second}")


def test_a_guide_from_an_old_notepad(tmp_path):
    assert guide_of(tmp_path, "• (1) É", "cp1252").ticks[0].text == "É"
