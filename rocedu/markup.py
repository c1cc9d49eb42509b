"""Small HTML for notebook output. Text and background are set together, for dark themes."""

from collections.abc import Collection, Sequence
from html import escape

from rocedu import style


def card(body: str, accent: str = style.RULE, width: int = 690) -> str:
    """A light panel around `body`, which is HTML and can ask in CSS how wide the panel is."""
    return (
        '<div style="container-type:inline-size;box-sizing:border-box;max-width:100%;'
        f"width:{width}px;padding:8px 14px;overflow-x:auto;overflow-wrap:break-word;"
        f"color:{style.INK};background:{style.PAPER};font:14px/1.5 system-ui,sans-serif;"
        f'border:1px solid {style.RULE};border-left:4px solid {accent};border-radius:4px">'
        f"{body}</div>"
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
