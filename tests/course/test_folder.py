"""Making a course folder, and keeping what is in it whole."""

import errno
import os

import pytest

from rocteach import material
from rocteach.course import storage
from rocteach.course.creating import init
from rocteach.course.folder import Course
from rocteach.course.record import FORMAT, stored_format
from rocteach.errors import UserError


def test_init_needs_nothing_on_path_and_overwrites_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    root = tmp_path / "Estatística 100% [2]"
    with init(root).gradebook() as gradebook:
        assert sorted(a.name for a in gradebook.assignments) == material.assignments()
        assert gradebook.find_assignment("stage1").max_score == 24
    edited = material.notebook_path(root, "release", "stage1")
    edited.write_bytes(b"mine")
    seed = (root / ".rocteach" / "seed").read_bytes()
    init(root)
    assert (edited.read_bytes(), (root / ".rocteach" / "seed").read_bytes()) == (b"mine", seed)


def test_bad_folders_and_names_get_a_message(tmp_path, new_course):
    with pytest.raises(UserError, match="rocteach init"):
        Course.open(tmp_path)
    (tmp_path / "nbgrader_config.py").write_text("c = get_config()", encoding="utf-8")
    with pytest.raises(UserError, match="left as it is"):
        init(tmp_path)
    with pytest.raises(UserError, match="Cannot make"):
        init(tmp_path / "nbgrader_config.py")
    with pytest.raises(UserError, match="stage1"):
        Course.open(new_course).editions("stage9")


@pytest.mark.parametrize(
    ("stored", "cause"),
    [
        (f'{{"format": {FORMAT + 1}, "lessons": 7}}', "newer version"),
        ('{"format": 2, "le', "damaged"),
    ],
)
def test_a_record_that_cannot_be_read_is_refused(tmp_path, stored, cause):
    storage.write(tmp_path / ".rocteach" / "record.json", stored.encode())
    with pytest.raises(UserError, match=f"record.json.*{cause}"):
        stored_format(tmp_path)


@pytest.mark.parametrize(
    ("code", "advice"), [(errno.EACCES, "spreadsheet"), (errno.ENOSPC, "full")]
)
def test_a_file_that_cannot_be_written_is_named_and_left_whole(tmp_path, monkeypatch, code, advice):
    def failing(*paths):
        raise OSError(code, os.strerror(code))

    storage.write(tmp_path / "marks.csv", b"old")
    monkeypatch.setattr(os, "replace", failing)
    with pytest.raises(UserError, match=f"marks.csv.*{advice}.*again"):
        storage.write(tmp_path / "marks.csv", b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]
