"""Notes and tables, as HTML that fits any width or as plain text."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from itertools import zip_longest
from textwrap import fill

from rocedu import markup, style

TERMINAL_WIDTH = 80
CARD_WIDTH = 960
ARROW = "→"

# Where a front end drops this style, the card scrolls sideways instead.
_STACKED = (
    "@container (width < {width}px){{"
    "{table},{table} tbody{{display:block}}{table} tr:first-child{{display:none}}"
    "{table} tr{{display:flex;flex-wrap:wrap;padding:4px 0;border-top:1px solid {rule}}}"
    "{table} td{{border:0!important;text-align:left!important}}"
    "{table} td:first-child{{width:100%;font-weight:600;overflow-wrap:anywhere}}"
    "{table} td::before{{content:attr(data-label);display:block;font-size:11px;font-weight:400}}}}"
)


@dataclass(frozen=True)
class Note:
    text: str
    lead: str = ""  # An opening in bold.

    def plain(self) -> str:
        return fill(f"{self.lead} {self.text}".strip(), TERMINAL_WIDTH)

    def html(self) -> str:
        return markup.paragraph(self.text, self.lead)


@dataclass(frozen=True)
class Table:
    """Columns of text by heading. In a cell, an interval follows its value after a line break."""

    columns: Sequence[tuple[str, Sequence[str]]]

    def _rows(self) -> list[tuple[str, ...]]:
        return list(zip(*([heading, *cells] for heading, cells in self.columns), strict=True))

    def plain(self) -> str:
        # Not every terminal has the arrow.
        rows = ([cell.replace(ARROW, "->").split("\n") for cell in row] for row in self._rows())
        header, *lines = (line for row in rows for line in zip_longest(*row, fillvalue=""))
        return f"\n{markup.plain_table(header, lines)}\n"

    def html(self) -> str:
        """A table where there is room for one, and otherwise a block of labelled values a row."""
        header, *rows = self._rows()

        def line(cells: Sequence[str], tag: str, background: str) -> str:
            inner = "".join(
                f'<{tag} data-label="{escape(header[j])}" style="padding:2px 6px;max-width:none;'
                f"vertical-align:top;border-bottom:1px solid {style.RULE};"
                f'{"text-align:right;white-space:pre" if j else "text-align:left"}">'
                f"{escape(cell)}</{tag}>"
                for j, cell in enumerate(cells)
            )
            return f'<tr style="color:{style.INK};background:{background}">{inner}</tr>'

        name = f"rocedu-{self._width()}"
        return (
            f"<style>{_STACKED.format(width=self._width(), table=f'table.{name}', rule=style.RULE)}"
            f'</style><table class="{name}" style="border-collapse:collapse;margin:6px 0;'
            'font-size:13px;table-layout:auto;font-variant-numeric:tabular-nums">'
            f"{line(header, 'th', style.WASH)}"
            f"{''.join(line(row, 'td', style.PAPER) for row in rows)}</table>"
        )

    def _width(self) -> int:
        """The pixels that the table needs in a wide font, if only its first column wraps."""
        pixels = 0.0
        for j, (heading, cells) in enumerate(self.columns):
            pieces = "\n".join(cells).split("\n" if j else None)
            pixels += 12 + max(9 * len(heading), 8 * max(map(len, pieces), default=0))
        return round(pixels)


Block = Note | Table


def plain(blocks: Sequence[Block]) -> str:
    return "\n".join(block.plain() for block in blocks).replace("\n\n\n", "\n\n").strip("\n")


def card(blocks: Sequence[Block], warned: bool) -> str:
    body = "".join(block.html() for block in blocks)
    return markup.card(body, style.SICK if warned else style.RULE, CARD_WIDTH)


def page(title: str, language: str, pictures: Sequence[tuple[str, str]], body: str) -> str:
    """A whole page that needs no other file. `pictures` are descriptions and base64 PNGs."""
    images = "".join(
        f'<img alt="{escape(words)}" src="data:image/png;base64,{png}">' for words, png in pictures
    )
    return (
        f'<!doctype html>\n<html lang="{language.replace("_", "-")}"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width,initial-scale=1">'
        f"<title>{escape(title)}</title><style>body{{max-width:{CARD_WIDTH}px;margin:auto;padding:8px;"
        f"color:{style.INK};background:{style.PAPER};font-family:system-ui,sans-serif}}"
        "h1{font-size:22px}img{width:50%;margin-bottom:14px;vertical-align:top}"
        "@media(width < 600px){img{width:100%}}</style>"
        f"<h1>{escape(title)}</h1>{images}{body}</html>\n"
    )
