"""`rocteach report`: from a file of labels and scores to `rocedu`'s report."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import rocedu
from rocedu import i18n
from rocedu.classes import LONGEST_NAME
from rocteach.commands import scores_file
from rocteach.errors import UserError

# What the report's errors call its arguments, where the command has an option.
_ARGUMENT = re.compile(
    r"\b(cost_fp|cost_fn|min_recall|max_fpr|class_names)\b=?"
    r"|^(threshold|prevalence|groups|score)\b"
)


@dataclass(frozen=True)
class Columns:
    """Which columns hold what, and how to read them."""

    label: str
    scores: list[str]
    groups: str | None
    clusters: str | None
    pos_label: str | None
    decimal: str | None


def report(
    path: Path,
    test: Path | None,
    columns: Columns,
    output: Path | None,
    language: str,
    options: dict[str, Any],
) -> str:
    """The report's text, after saving its page. `options` are arguments of `rocedu.report`."""
    if output and output.exists() and any(output.samefile(read) for read in (path, test) if read):
        raise UserError(f"The page would replace {output}. Give --output another name.")
    if columns.decimal not in (None, ".", ","):
        raise UserError('--decimal must be "." or ",".')
    # Groups are measured on the test cases, so the first file need not have them.
    cases = _cases(path, replace(columns, groups=None) if test else columns)
    if test:
        new = _cases(test, columns)
        cases |= {"test": (new["y"], new["score"])}
        cases |= {"test_groups": new["groups"], "test_clusters": new["clusters"]}
    given = {name: value for name, value in options.items() if value is not None}
    try:
        with i18n.using(language):
            result = rocedu.report(**cases | given, show=False)
            if output:
                result.save(output)
            return str(result)
    except ValueError as error:
        raise UserError(_ARGUMENT.sub(_as_option, str(error))) from error


def _cases(path: Path, columns: Columns) -> dict[str, Any]:
    """The arguments of `rocedu.report` that come from a file."""
    wanted = [columns.label, *columns.scores, columns.groups, columns.clusters]
    file = scores_file.read(path, [name for name in wanted if name])
    y, names = file.labels(columns.label, columns.pos_label)
    scores = {name: file.numbers(name, columns.decimal) for name in columns.scores}
    return {
        "y": y,
        "score": scores if len(scores) > 1 else scores[columns.scores[0]],
        "groups": file.names(columns.groups) if columns.groups else None,
        "clusters": file.columns[columns.clusters] if columns.clusters else None,
        "class_names": names if names and max(map(len, names)) <= LONGEST_NAME else None,
    }


def _as_option(argument: re.Match[str]) -> str:
    return "--" + argument[0].replace("_", "-").replace("=", " ")
