"""The manual's own examples, so that the tests run what a reader would copy."""

import re

from rocteach.material import ROOT


def examples(page):
    """The text inside each outermost fence of a page, in order."""
    text = (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8")
    return [
        body for _, body in re.findall(r"^(```+)\w+\n(.*?)^\1$", text, re.DOTALL | re.MULTILINE)
    ]
