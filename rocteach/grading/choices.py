"""What a student typed into the identity and prediction cells, read without running it."""

import ast
import re

from rocedu.predictions import letter
from rocteach.grading.statements import Statement
from rocteach.grading.work import Work

_IDENTITY = frozenset({"student_id", "team"})
_QUOTES = "\"'“”‘’"
_PREDICT = re.compile(r"""predict\(\s*["']([^"']+)["']\s*,\s*(?:choice\s*=\s*)?(.*)\)""")


def identities(work: Work) -> list[tuple[str, ...]]:
    """The ids in each filled-in `student_id` or `team`, in order."""
    variables = {name for step in work.steps for name in step.statement.binds}
    found = []
    for statement in (step.statement for step in work.steps):
        if statement.binds & _IDENTITY and not statement.uses & variables:
            typed = (part for text in _typed(statement) for part in re.split("[,;]", text))
            found.append(tuple(part.strip() for part in typed if part.strip()))
    return [ids for ids in found if ids]


def predictions(work: Work) -> dict[str, str]:
    """The letter chosen for each prediction."""
    chosen, choice = {}, ""
    for step in work.steps:
        if "choice" in step.statement.binds:
            choice = "".join(_typed(step.statement))
        elif call := _PREDICT.search(step.statement.text):
            typed = choice if call[2] == "choice" else call[2].strip(_QUOTES)
            choice = ""
            if picked := letter(typed):
                chosen[call[1]] = picked
    return chosen


def _typed(statement: Statement) -> list[str]:
    """The values on the right of `=`, even if their quotes are missing or curly."""
    if statement.error:
        right = statement.text.partition("=")[2].partition("#")[0]
        return [re.sub(rf"[\[\](){_QUOTES}]", "", right)]
    if not isinstance(statement.node, ast.Assign):
        return []
    value = statement.node.value
    typed = []
    for item in value.elts if isinstance(value, ast.List | ast.Tuple | ast.Set) else [value]:
        match item:
            case ast.Constant(str(text)):
                typed.append(text)
            case ast.Constant(int() | float()) | ast.Name():
                typed.append(ast.get_source_segment(statement.cell_source, item) or "")
    return typed
