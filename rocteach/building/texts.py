"""Find the text that students read in a cell, and put a translation in its place.

In Markdown that is the whole cell. In code it is each comment, each docstring and each string
that the lesson marks as `_("text")`. The mark itself never reaches a notebook.
"""

import inspect
import re
import textwrap
from collections.abc import Callable

from rocteach.building.lesson import Cell

_IN_CODE = re.compile(
    r'''
    ^(?P<indent>[ ]+)"""(?P<docstring>(?s:.*?))"""
    | \b_\((?P<prefix>f?)"(?P<string>(?:[^"\\\n]|\\.)*)"\)
    | "(?:[^"\\\n]|\\.)*" | '(?:[^'\\\n]|\\.)*'       # any other string is code
    | \#\#\#.* | \#[ ]?@param.*                       # marks for nbgrader and Colab
    | \#[ ](?P<title>@title[ ])?(?P<comment>.+)
    ''',
    re.MULTILINE | re.VERBOSE,
)


def rewrite(cell: Cell, translate: Callable[[str], str]) -> str:
    """The cell's source, with each text passed through `translate`."""
    if cell.kind == "markdown":
        return translate(cell.text)

    def replace(found: re.Match[str]) -> str:
        if found["docstring"]:
            text = translate(inspect.cleandoc(found["docstring"]))
            closing = '\n"""' if "\n" in text else '"""'
            return textwrap.indent(f'"""{text}{closing}', found["indent"])
        if found["string"]:
            text = re.sub(r'(?<!\\)"', r"\"", translate(found["string"])).replace("\n", r"\n")
            return f'{found["prefix"]}"{text}"'
        if found["comment"]:
            return f"# {found['title'] or ''}{' '.join(translate(found['comment']).splitlines())}"
        return found[0]

    return _IN_CODE.sub(replace, cell.source)


def texts(cell: Cell) -> list[str]:
    found: list[str] = []

    def collect(text: str) -> str:
        found.append(text)
        return text

    rewrite(cell, collect)
    return found
