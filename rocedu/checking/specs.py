"""What the visible check knows of each exercise. `rocteach build` writes it, as data only."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

FORMAT = 2
PATH = Path(__file__).parents[1] / "generated" / "checks.json"
RIGHT = "#"  # The code of an example's right result. Its wrong ones take the next characters.


class Form(NamedTuple):
    """The kind of result that an exercise asks for."""

    shape: tuple[int | None, ...]
    sentence: str
    axes: tuple[str, ...] = ()  # a result with axes is drawn


class Rule(NamedTuple):
    """The packages that an answer may not call."""

    forbidden: tuple[str, ...]
    sentence: str


class Example(NamedTuple):
    aspect: str
    args: tuple[Any, ...]
    right: Any  # a pattern


class Signature(NamedTuple):
    """A mistake, or a combination of them, as the student is told of it."""

    name: str
    question: str
    frozen: bool = False  # a fixed number, which may really be a variable of the notebook
    undo: str = ""  # how `undoing` takes it off a result
    sign: str = ""  # how `signs` sees it in the code
    unless: str = ""  # a sign that rules it out, however well it explains the results
    parts: tuple["Signature", ...] = ()  # of a combination, which is never stored


class Behaviour(NamedTuple):
    """What one way of making these mistakes gives on the examples."""

    mistakes: Sequence[int]  # places in `Spec.mistakes`
    doubt: int  # of two explanations with equally many mistakes, the less doubtful wins
    codes: str  # a character for each example, which `Spec.result` reads


@dataclass(frozen=True)
class Spec:
    name: str
    parameters: list[str]
    form: Form
    rule: Rule
    examples: list[Example]
    mistakes: list[Signature]
    hints: list[str]
    large: int  # the number of rows that it must cope with, or 0
    behaviours: list[Behaviour]
    wrong_results: list[list[Any]]  # for each example, the patterns that mistakes lead to
    smaller: list[tuple[int, list[int], Any]]  # an example, the rows kept, the right pattern
    further: list[Example]  # larger ones, tried after `examples`, with no wrong results stored

    def result(self, example: int, code: str) -> Sequence[Any]:
        """The pattern that this code stands for. A number or a digest is stored bare."""
        if code == RIGHT:
            return self.examples[example].right
        stored = self.wrong_results[example][ord(code) - ord(RIGHT) - 1]
        if isinstance(stored, list | tuple):
            return stored
        return ("digest" if isinstance(stored, str) else "close to", stored)

    def small_examples(self) -> Iterator[Example]:
        """The examples with most of their rows left out, smallest first."""
        for number, rows, right in self.smaller:
            aspect, args, _right = self.examples[number]
            yield Example(aspect, keeping(rows, args), right)


def keeping(rows: Sequence[int], args: Sequence[Any]) -> tuple[Any, ...]:
    return tuple([arg[row] for row in rows] if isinstance(arg, list) else arg for arg in args)


@cache
def specs() -> dict[str, Spec]:
    """Every check that this copy of `rocedu` has. A released notebook has only its own."""
    return read(PATH.read_text(encoding="utf-8"))


def read(text: str) -> dict[str, Spec]:
    """The checks in the text of a `checks.json`, by name."""
    stored = json.loads(text)
    if stored["format"] != FORMAT:
        raise ValueError(
            f"{PATH} was written by another version of rocedu. "
            "Run the setup cell again, or in a checkout `rocteach build`."
        )
    further = stored["further"]
    return {e["name"]: _spec(e, further[e["name"]]) for e in stored["exercises"]}


def _spec(entry: dict[str, Any], further: list[Any]) -> Spec:
    typed: dict[str, Any] = {
        "form": Form(*entry["form"]),
        "rule": Rule(*entry["rule"]),
        "examples": [Example(*example) for example in entry["examples"]],
        "further": [Example(*example) for example in further],
        "mistakes": [Signature(*mistake[:-1]) for mistake in entry["mistakes"]],
        "behaviours": [Behaviour(*behaviour) for behaviour in entry["behaviours"]],
    }
    return Spec(**(entry | typed))
