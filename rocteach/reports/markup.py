"""Markdown, formulas and code as HTML that runs nothing and fetches nothing."""

import html
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any
from urllib.parse import quote
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

MOST_PICTURES = 20
LONGEST_FORMULA = 2_000
LONGEST_FORMATTED = 50_000  # Longer text is shown as typed, since formatting it would be slow.

_PICTURE = re.compile(r"data:image/(png|jpeg|gif|webp);base64,[A-Za-z0-9+/=\s]+")
# Not href, style or the sizes, with which a formula could link out or cover the page.
_MATH_ATTRIBUTES = ("display", "mathvariant", "stretchy", "fence", "accent", "linethickness")
# Every colour of this style has a contrast of at least 4.5 to 1 on the pages' grey.
_FORMATTER = HtmlFormatter(style="xcode", nobackground=True)
CODE_COLOURS = Markup(_FORMATTER.get_style_defs(".highlight"))


def markdown(text: str, pictures: Sequence[tuple[str, str]] = ()) -> Markup:
    """The text as a notebook shows it, but for raw HTML and links, which stay text.

    `pictures` are as `Cell.pictures` has them. Those that share an address are taken in order.
    """
    if len(text) > LONGEST_FORMATTED:
        return Markup("<pre>{}</pre>").format(text)
    held = {}
    for number, (address, data) in enumerate(pictures[:MOST_PICTURES]):
        held[name := f"picture:{number}"] = data
        spellings = "|".join(re.escape(one) for one in (address, quote(address, safe=":")))
        text = re.sub(rf"\]\((?:{spellings})\)", f"]({name})", text, count=1)
    return Markup(_parser().render(text, {"pictures": held}))


def picture(data: str, description: str) -> Markup:
    """The picture in a data URL, or nothing if the URL holds anything else."""
    tag = Markup('<img src="{}" alt="{}">')
    return tag.format(data, description) if _PICTURE.fullmatch(data) else Markup()


@lru_cache(maxsize=256)
def inline(text: str) -> Markup:
    """One line of Markdown, without a paragraph around it."""
    return Markup(_parser().renderInline(text, {"pictures": {}}))


def with_code(text: str) -> Markup:
    """Plain text in which only backticks have a meaning: they mark code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


@lru_cache(maxsize=1024)
def python(code: str) -> Markup:
    if len(code) > LONGEST_FORMATTED:
        return Markup("<pre>{}</pre>").format(code)
    return Markup(highlight(code, PythonLexer(), _FORMATTER))


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("js-default", {"breaks": True}).disable(["link", "autolink", "reference"])
    # With these options neither "$5, or $10" nor "R$5 ou R$10" is a formula.
    strict = {"allow_labels": False, "allow_space": False, "allow_digits": False}
    parser.use(dollarmath_plugin, double_inline=True, **strict)
    parser.add_render_rule("image", _picture)
    for kind in ("math_inline", "math_inline_double", "math_block"):
        parser.add_render_rule(kind, _formula)
    return parser


def _picture(_renderer: Any, tokens: Sequence[Token], at: int, _options: Any, env: Any) -> str:
    address, words = str(tokens[at].attrs["src"]), tokens[at].content
    shown = picture(env["pictures"].pop(address, ""), words)
    return str(shown or escape(f"![{words}]({address[:200]})"))


def _formula(_renderer: Any, tokens: Sequence[Token], at: int, _options: Any, _env: Any) -> str:
    latex, display = tokens[at].content, "inline" if tokens[at].type == "math_inline" else "block"
    # A macro that is defined in the formula can expand without end.
    if len(latex) <= LONGEST_FORMULA and not re.search(r"\\((re)?new|def|Declare)", latex):
        try:
            return _mathml(convert_to_element(latex, display=display))
        except Exception:  # latex2mathml's errors have no common class.
            pass
    return f"<code>{html.escape(f'${latex}$')}</code>"


def _mathml(element: Element) -> str:
    """The element as text. latex2mathml's own writer would let `\\text{<b>}` through as HTML."""
    kept = [name for name in _MATH_ATTRIBUTES if name in element.attrib]
    attributes = "".join(f' {name}="{html.escape(element.attrib[name])}"' for name in kept)
    inside = html.escape(html.unescape(element.text or "")) + "".join(map(_mathml, element))
    return f"<{element.tag}{attributes}>{inside}</{element.tag}>"
