"""A prediction in a lesson: a question, then options, each with what to say to that choice.

You lower the threshold. What happens?

- [ ] Fewer are flagged.
  > The explanation for this choice.
- [x] More are flagged.
  > The explanation for the right one.
"""

import re
from string import ascii_lowercase
from typing import Any

from rocteach.errors import UserError


def parse(text: str) -> dict[str, Any]:
    """The `question`, the `options` by letter and the `right` letter."""
    question, *items = re.split(r"^- \[(?=[ x]\] )", text, flags=re.MULTILINE)
    options, right = {}, []
    for letter, item in zip(ascii_lowercase, items, strict=False):
        option, *why = (" ".join(part.split()) for part in re.split(r"\n\s*>", item[3:]))
        options[letter] = {"text": option, "why": " ".join(why)}
        right += [letter] * item.startswith("x")
    if len(right) != 1 or len(options) < 2 or not all(o["why"] for o in options.values()):
        raise UserError(
            "A prediction needs two or more options, exactly one marked [x], "
            f"and a '> explanation' under each:\n{text}"
        )
    return {"question": question.strip(), "options": options, "right": right[0]}
