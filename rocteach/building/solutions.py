"""The solved notebooks: run from top to bottom, with predictions chosen and no hidden tests."""

import hashlib
import json
import re
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader.preprocessors import Execute, NbGraderPreprocessor
from nbgrader.utils import setenv

from rocedu.predictions import questions
from rocteach.building import quiz
from rocteach.building.archive import EmbedArchive
from rocteach.building.contents import contents, is_quiz
from rocteach.building.master import NO_CHOICE
from rocteach.building.own_exercises import with_tests

_SOLUTION_MARK = re.compile(r"^[ #]*(BEGIN|END) SOLUTION\n?", re.MULTILINE)


class Solve(NbGraderPreprocessor):
    """Take away nbgrader's marks, tick every box, and choose each prediction's right option."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        known = questions(nb.metadata.rocedu.language)
        for cell in nb.cells:
            cell.source = _SOLUTION_MARK.sub("", cell.source).rstrip("\n")
            cell.source = cell.source.replace("False  # @param", "True  # @param")
            marks = cell.metadata.get("rocedu", {})
            if marks.get("role") == "predict" and marks["name"] in known:
                right = known[marks["name"]]["right"]
                cell.source = cell.source.replace(NO_CHOICE, NO_CHOICE.replace("?", right))
        return nb, resources


class Run(Execute):
    """Run on what the release carries, and keep nothing that differs from run to run."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(
            allow_errors=False,
            force_raise_errors=True,  # Even in a cell that may fail for a student.
            timeout=600,
            record_timing=False,
            coalesce_streams=True,
            store_widget_state=False,
            extra_arguments=["--log-level=ERROR"],
            **kwargs,
        )

    def preprocess(
        self, nb: NotebookNode, resources: Any = None, km: Any = None
    ) -> tuple[NotebookNode, Any]:
        sources = [cell.source for cell in nb.cells]
        nb, resources = EmbedArchive().preprocess(nb, resources)
        # With this variable set, a simulator shows its still picture and no widget.
        with setenv(NBGRADER_EXECUTION="solution"):
            nb, resources = super().preprocess(nb, resources, km)
        for cell, source in zip(nb.cells, sources, strict=True):
            cell.source = source
        nb.metadata.language_info = {"name": "python"}
        return nb, resources


def stamp(master: NotebookNode, solved: NotebookNode, course: Path) -> str:
    """A digest of a solved notebook and of all that made it.

    Figures differ slightly between versions of Matplotlib, so a solution cannot be checked by
    running it again. It is current as long as it carries this stamp.
    """
    digest = hashlib.sha256(json.dumps([master, solved.cells], sort_keys=True).encode())
    for data in contents(with_tests(master, course), course).values():
        digest.update(data)
    return digest.hexdigest()[:16]


def is_current(path: Path, master: NotebookNode, course: Path) -> bool:
    """Whether the file is the solved notebook that this master would give today."""
    try:
        solved = nbformat.read(path, 4)
    except (FileNotFoundError, ValueError):  # Never written, or cut short.
        return False
    if is_quiz(master) and not quiz.is_answered(master, solved):
        return False
    return bool(solved.metadata.get("rocedu", {}).get("stamp") == stamp(master, solved, course))
