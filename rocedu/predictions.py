"""Predictions: the explanation comes only after a choice, and speaks to that choice."""

import json
import re
from functools import cache
from pathlib import Path
from typing import Any

from rocedu import i18n, style
from rocedu.checking.showing import Message
from rocedu.i18n import _

# One file per language, written from the lessons by `rocteach build`.
FOLDER = Path(__file__).parent / "generated" / "predictions"


@cache
def questions(language: str) -> dict[str, dict[str, Any]]:
    """Each prediction by its key: `lesson`, `question`, `options` and the `right` letter."""
    return json.loads((FOLDER / f"{language}.json").read_text(encoding="utf-8"))


def letter(choice: object) -> str | None:
    """The letter in a choice as it is typed: "b", "B", " (b) " and "b) up" all give "b"."""
    typed = re.fullmatch(r"\s*\(?([a-z])(?:[).:].*)?\s*", str(choice).lower())
    return typed[1] if typed else None


def predict(key: str, choice: str) -> None:
    """Answer the student's `choice` for the prediction called `key`. No points depend on it."""
    known = questions(i18n.language())
    if key not in known:
        raise ValueError(
            _("There is no prediction called {key!r}. Change only the letter in this cell.").format(
                key=key
            )
        )
    options, right = known[key]["options"], known[key]["right"]
    chosen = letter(choice)
    if chosen not in options:
        lead, accent = _("No prediction yet."), style.RULE
        text = _(
            "Choose from the list, or type one of {letters} between the quotes, "
            "then run this cell again."
        ).format(letters=", ".join(options))
    elif chosen == right:
        lead, accent = _("({letter}) is right.").format(letter=chosen), style.GOOD
        text = options[chosen]["why"]
    else:
        lead = _("Not ({letter}): it is ({right}).").format(letter=chosen, right=right)
        text, accent = options[chosen]["why"], style.MUTED
    Message(lead, [text], accent).show()
