"""Markdown with an "Open in Colab" link for each lesson in the instructor's own repository."""

import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote, unquote

from rocedu.i18n import ENGLISH, _, using
from rocteach import material
from rocteach.errors import UserError
from rocteach.released import releases

COLAB = "https://colab.research.google.com"

_REPOSITORY = re.compile(
    r"""
    (?: (?:[a-z+]+://)? (?:[^/@]+@)? (?:www\.)? github\.com (?::\d+/|[:/]) )?  # web, git or ssh
    (?P<owner> [a-z\d][\w-]* ) / (?P<name> (?!\.+(?:/|$)) [\w.-]+? ) (?:\.git)?
    (?: / (?P<view> tree|blob ) / (?P<inside> [^?\#]+ ) )?
    /* (?: [?\#].* )?
    """,
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)


def links(
    repository: str,
    branch: str | None = None,
    folder: str | None = None,
    language: str = ENGLISH,
    course: Path | None = None,
) -> str:
    """One line per release, of `course` if it is given. `colab_address` explains the rest."""
    base, lines = colab_address(repository, branch, folder), []
    for lesson in releases(language, course):
        with using(language):
            label = _("Open in Colab")
        badge = f"![{label}]({COLAB}/assets/colab-badge.svg)"
        lines.append(f"- [{badge}]({base}/{_quoted(lesson.path.parts[-2:])}) {lesson.title}")
    return "\n".join(lines)


def colab_address(repository: str, branch: str | None = None, folder: str | None = None) -> str:
    """The address under which Colab opens `folder`, the repository's copy of `release/`.

    A branch or folder that is not given is read from the address, or else is `main` or `release`.
    """
    address = _REPOSITORY.fullmatch(repository.strip())
    if not address:
        raise UserError(
            "That does not name a repository on GitHub, the only host that Colab links can open. "
            "Give OWNER/NAME, or the address of the repository or of its release folder."
        )
    shown_branch, shown_folder = _branch_and_folder(address, branch)
    folders = _parts((shown_folder or "release") if folder is None else folder)
    if ".." in folders:
        raise UserError(f"The folder {folder} is not inside the repository.")
    base = [address["owner"], address["name"], "blob", branch or shown_branch or "main", *folders]
    return f"{COLAB}/github/{_quoted(base)}"


def _quoted(parts: Sequence[str]) -> str:
    return "/".join(quote(part, safe="") for part in parts)


def _branch_and_folder(address: re.Match[str], branch: str | None) -> tuple[str, str]:
    """What the address of a folder or a file shows; empty where it shows nothing."""
    parts = [unquote(part) for part in _parts(address["inside"] or "")]
    if address["view"] == "blob":
        parts = parts[:-1]
    # The address does not mark where a branch with a slash in its name ends.
    given = _parts(branch or "")
    length = len(given) if given and parts[: len(given)] == given else 1
    folders = parts[length:]
    if folders and folders[-1] in material.assignments(material.ROOT):  # One lesson's own folder.
        folders = folders[:-1] or ["."]
    return "/".join(parts[:length]), "/".join(folders)


def _parts(path: str) -> list[str]:
    return [part for part in re.split(r"[/\\]", path) if part not in ("", ".")]
