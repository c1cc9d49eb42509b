"""Small HTML for notebook output. Text and background are set together, for dark themes."""

from collections.abc import Collection, Sequence
from html import escape

from rocedu import style


def card(body: str, accent: str = style.RULE) -> str:
    """A light panel around `body`, which is HTML."""
    return (
        f'<div style="color:{style.INK};background:{style.PAPER};border:1px solid {style.RULE};'
        f"border-left:4px solid {accent};border-radius:4px;padding:8px 14px;max-width:660px;"
        f'overflow-x:auto;font:14px/1.5 system-ui,sans-serif">{body}</div>'
    )


def paragraph(text: str, lead: str = "") -> str:
    """Plain text, after an optional opening in bold."""
    opening = f"<b>{escape(lead)}</b> " if lead else ""
    return f'<p style="margin:6px 0">{opening}{escape(text)}</p>'


def table(
    header: Sequence[str], rows: Sequence[Sequence[str]], highlight: Collection[int] = ()
) -> str:
    """A table of plain text, with the rows numbered in `highlight` picked out."""

    def line(cells: Sequence[str], tag: str, background: str, bold: bool) -> str:
        look = (
            f"color:{style.INK};background:{background};padding:2px 8px;text-align:right;"
            f"white-space:nowrap;border-bottom:1px solid {style.RULE};"
            f"font-weight:{600 if bold else 400}"
        )
        inner = "".join(f'<{tag} style="{look}">{escape(cell)}</{tag}>' for cell in cells)
        return f"<tr>{inner}</tr>"

    body = "".join(
        line(row, "td", style.HIGHLIGHT if i in highlight else style.PAPER, i in highlight)
        for i, row in enumerate(rows)
    )
    return (
        '<table style="border-collapse:collapse;margin:6px 0;font-size:13px;table-layout:auto;'
        f'font-variant-numeric:tabular-nums">{line(header, "th", style.WASH, True)}{body}</table>'
    )


def plain_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """The same table for a terminal."""
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    return "\n".join("  ".join(map(str.rjust, row, widths)) for row in [header, *rows])
