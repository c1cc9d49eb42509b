"""A question with its numbers drawn, and how it looks in a notebook, on a platform or on paper."""

import base64
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from string import ascii_lowercase
from typing import Any

from rocedu import style
from rocedu.formatting import decimal_marks
from rocedu.quiz.words import _


@dataclass(frozen=True)
class Picture:
    png: Callable[[], bytes]  # drawn only when it is shown
    width: int  # in CSS pixels
    description: str  # all that the question needs from it, for whoever cannot see it

    def data_url(self) -> str:
        return "data:image/png;base64," + base64.b64encode(self.png()).decode()


@dataclass(frozen=True)
class Variant:
    """Texts are plain, in the language of the moment, and backticks mark code."""

    title: str
    numbers: Mapping[str, Any]  # what the question's second half works from
    story: str
    ask: str
    table: Sequence[Sequence[str]] = ()  # each row starts with its heading
    picture: Picture | None = None
    options: Mapping[str, str] = field(default_factory=dict)  # by key, in the order shown
    places: int = 2  # the decimal places of a share, or 0 where the answer is a count or a cost

    @property
    def letters(self) -> str:
        return ascii_lowercase[: len(self.options)]

    @property
    def form(self) -> str:
        """A sentence that says what kind of answer is wanted."""
        if self.options:
            return _("Choose one.")
        if not self.places:
            return _("Answer with a whole number.")
        return _("Answer with a number between 0 and 1, to {n} decimal places.").format(
            n=self.places
        )

    def html(self) -> str:
        """The whole question, with its picture inside it."""
        if self.picture:  # Where there are options too, the picture shows them.
            return self.stem(self.image(self.picture.data_url()))
        options = "".join(
            f'<p style="margin:4px 0 4px 2em;text-indent:-2em"><b style="display:inline-block;'
            f'width:2em;text-indent:0">({letter})</b>{inline(text)}</p>'
            for letter, text in zip(self.letters, self.options.values(), strict=True)
        )
        return self.stem("") + options

    def stem(self, picture: str) -> str:
        """The question without its options, as HTML around `picture`, which is HTML too."""
        ask = f"<p><b>{inline(self.ask)}</b> {self.form}</p>"
        return f"<p>{inline(self.story)}</p>{_table(self.table)}{picture}{ask}"

    def image(self, address: str) -> str:
        """The HTML that shows the picture from `address`."""
        assert self.picture
        description = escape(decimal_marks(self.picture.description))
        return (
            f'<p><img src="{address}" alt="{description}" '
            f'width="{self.picture.width}" style="max-width:100%;height:auto"></p>'
        )


def inline(text: str) -> str:
    """Plain text as HTML, with the language's decimal mark, and what is in backticks as code."""
    look = f"color:{style.INK};background:{style.WASH};overflow-wrap:anywhere"
    html = escape(decimal_marks(text), quote=False)
    return re.sub("`([^`]+)`", rf'<code style="{look}">\1</code>', html)


def hundredths(n: int) -> str:
    return f"{n / 100:.2f}"


def _table(rows: Sequence[Sequence[str]]) -> str:
    look = (
        f'style="color:{style.INK};background:{style.PAPER};border:1px solid {style.MUTED};'
        'padding:3px 8px;text-align:left"'
    )
    body = "".join(
        f'<tr><th scope="row" {look}>{escape(heading)}</th>'
        + "".join(f"<td {look}>{inline(cell)}</td>" for cell in cells)
        + "</tr>"
        for heading, *cells in rows
    )
    return body and (
        '<table style="border-collapse:collapse;margin:8px 0;font-size:100%;table-layout:auto">'
        f"{body}</table>"
    )
