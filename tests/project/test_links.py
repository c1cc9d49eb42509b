import re

import pytest

from rocedu import i18n
from rocteach import material
from rocteach.errors import UserError
from rocteach.links import links

BASE = "https://colab.research.google.com/github/some-one/roc.course/blob/"


def targets(markdown):
    return re.findall(rf"\.svg\)\]\({re.escape(BASE)}([^ ()]+)\) ", markdown)


@pytest.mark.parametrize("language", i18n.languages())
def test_each_lesson_gets_a_link_to_its_release_and_its_title(language):
    markdown = links("some-one/roc.course", language=language)
    paths = [material.ROOT / target.removeprefix("main/") for target in targets(markdown)]
    assert len(set(paths)) * len(i18n.languages()) == len(material.assignments())
    assert paths[0].stem == material.edition("stage1", language)
    for path, line in zip(paths, markdown.splitlines(), strict=True):
        title = line.split(".ipynb) ")[1]
        assert f"# {title}" in path.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "spelling",
    [
        " some-one/roc.course\n",
        "some-one/roc.course.git",
        "github.com/some-one/roc.course",
        "http://www.GitHub.com/some-one/roc.course/",
        "https://github.com/some-one/roc.course.git",
        "https://github.com/some-one/roc.course?tab=readme-ov-file#readme",
        "https://name:secret@github.com/some-one/roc.course",
        "git+https://github.com/some-one/roc.course.git",
        "git@github.com:some-one/roc.course.git",
        "ssh://git@github.com:22/some-one/roc.course.git",
        "https://github.com/some-one/roc.course/tree/main",
        "https://github.com/some-one/roc.course/tree/main/release/",
        "https://github.com/some-one/roc.course/tree/main/release/lab",
        "https://github.com/some-one/roc.course/blob/main/README.md",
        "https://github.com/some-one/roc.course/blob/main/release/lab/lab.ipynb",
    ],
)
def test_every_spelling_of_a_repository_gives_the_same_links(spelling):
    assert links(spelling) == links("some-one/roc.course")


@pytest.mark.parametrize(
    ("page", "branch", "folder", "expected"),
    [
        ("", "term/2", None, "term%2F2/release"),
        ("", None, ".", "main"),
        ("", None, "\\aulas (1)\\lição/", "main/aulas%20%281%29/li%C3%A7%C3%A3o"),
        ("/tree/master", None, None, "master/release"),
        ("/tree/v1/my%20course/out", None, None, "v1/my%20course/out"),
        ("/tree/v1/out", "v2", "other", "v2/other"),
        ("/tree/term/2/out", "term/2", None, "term%2F2/out"),
        ("/tree/term%2F2/out", None, None, "term%2F2/out"),
        ("/blob/v1/lab/lab.ipynb", None, None, "v1"),
    ],
)
def test_branch_and_folder_come_from_the_options_then_the_address(page, branch, folder, expected):
    markdown = links(f"https://github.com/some-one/roc.course{page}", branch, folder)
    assert targets(markdown)[0] == f"{expected}/stage1/stage1.ipynb"


@pytest.mark.parametrize(
    "name",
    ["", "course", "github.com/some-one", "https://gitlab.com/a/b", "a/b/c", "a/..", "a/b) [x](y"],
)
def test_what_is_not_a_github_repository_is_refused(name):
    with pytest.raises(UserError, match="OWNER/NAME"):
        links(name)


def test_a_folder_outside_the_repository_is_refused():
    with pytest.raises(UserError, match="not inside"):
        links("some-one/roc.course", folder="../release")
