import pytest

from tests.term.instructor import Instructor
from tests.term.made_up import work
from tests.term.small_course import small_course


@pytest.fixture
def room(tmp_path):
    """An instructor with a small course of their own."""
    with small_course(tmp_path / "course") as anew:
        yield Instructor(anew())


@pytest.fixture
def two(room):
    """Ana and Ben have given the very same answer."""
    room.grade("stage1", room.hand_in({"ana/x": work(), "ben/x": work()}))
    return room
