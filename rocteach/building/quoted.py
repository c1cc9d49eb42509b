"""The numbers in a lesson's prose, held against what the lesson's code computes."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from nbformat import NotebookNode, v4

from rocteach.building.lesson import CLAIM, Cell
from rocteach.errors import UserError

NUMBER = r"(?<![\w.])\d+(?:,\d{3})*(?:\.\d+)?%?"
_QUOTED = re.compile(f"({NUMBER})?{CLAIM.pattern}", re.DOTALL)


@dataclass(frozen=True)
class Quoted:
    """From `0.86<!--= auc -->`: the figure "0.86" and the expression "auc"."""

    figure: str
    expression: str


def quoted_in(cells: Sequence[Cell]) -> list[Quoted]:
    return [Quoted(*pair) for cell in cells for pair in _QUOTED.findall(cell.source)]


def value(figure: str) -> tuple[float, float]:
    """The number, and half of its last digit's place."""
    number = figure.rstrip("%").replace(",", "")
    places = len(number.partition(".")[2])
    scale = 100 if figure.endswith("%") else 1
    return float(number) / scale, 0.5 * 10**-places / scale


def agrees(figure: str, computed: float) -> bool:
    number, tolerance = value(figure)
    return abs(number - computed) <= tolerance + 1e-12


def disagreements(claims: Sequence[Sequence[str]], variables: Mapping[str, Any]) -> list[str]:
    """A sentence for each (figure, expression) that the lesson's `variables` do not bear out."""
    from rocteach.building.facts import NAMES

    wrong = []
    for figure, expression in claims:
        try:
            computed = float(eval(expression, {**NAMES, **variables}))
        except Exception as error:
            wrong.append(f"{expression} cannot be worked out: {error!r}")
            continue
        if not figure:
            wrong.append(f"no number stands right before <!--= {expression} -->")
        elif not agrees(figure, computed):
            wrong.append(f"{figure} is quoted, but {expression} gives {computed:.6g}")
    return wrong


def checking_cell(quoted: Sequence[Quoted]) -> NotebookNode:
    """A cell to run after the solved lesson, in the same kernel. `check` reads its output."""
    claims = [(claim.figure, claim.expression) for claim in quoted]
    return v4.new_code_cell(
        "import json\n"
        "from rocteach.building.quoted import disagreements\n"
        f"print(json.dumps(disagreements({claims!r}, globals())))"
    )


def check(assignment: str, cell: NotebookNode) -> None:
    """Refuse a lesson whose `checking_cell` found a number that no longer holds."""
    printed = next(output.text for output in cell.outputs if output.get("name") == "stdout")
    if wrong := json.loads(printed.splitlines()[-1]):
        listed = "".join(f"\n  {sentence}" for sentence in wrong)
        raise UserError(f"{assignment} was not built, as its prose and its code disagree:{listed}")
