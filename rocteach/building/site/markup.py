"""The pieces of HTML that pages and slides share: prose, formulas, code and outputs."""

import re
from functools import cache
from typing import Any

import jinja2
from babel.numbers import get_decimal_symbol
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

from rocedu.i18n import whole
from rocteach.building.site import words
from rocteach.building.site.edition import Edition
from rocteach.building.site.outputs import Outputs
from rocteach.building.site.recording import Output
from rocteach.building.site.sources import FIELD, Block
from rocteach.errors import UserError


def raw(html: str) -> str:
    """HTML that Sphinx passes on untouched."""
    return f"``````{{raw}} html\n{html}\n``````"


def formula(latex: str, display: bool) -> str:
    """MathML, which browsers draw by themselves. Formulas set wide apart may wrap."""
    if not display:
        return _well_spaced(convert(latex))
    parts = re.split(r"(?:\\qquad\s*)+", latex) if "\\begin" not in latex else [latex]
    drawn = "".join(convert(part, display="block") for part in parts if part.strip())
    return f'<span class="formulas">{_well_spaced(drawn)}</span>'


def _well_spaced(mathml: str) -> str:
    """Words and counts as names. Otherwise "a + b" loses its spaces, and TP gains one."""
    mathml = re.sub(r"<mtext>(.*?)</mtext>", r'<mi mathvariant="normal">\1</mi>', mathml)
    return re.sub(r"<mi>([TF])</mi><mi>([PN])</mi>", r"<mi>\1\2</mi>", mathml)


def code(source: str) -> Markup:
    return Markup(highlight(source, get_lexer_by_name("python"), HtmlFormatter()))


@cache
def _markdown() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable("table")
    return parser.use(
        dollarmath_plugin,
        allow_digits=False,
        renderer=lambda latex, options: formula(latex, options["display_mode"]),
    )


def prose(text: str) -> Markup:
    return Markup(_markdown().render(text))


def inline(text: str) -> Markup:
    return Markup(_markdown().renderInline(text))


def with_code(text: str) -> Markup:
    """Plain text, in which only backticks have a meaning: they mark code."""
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(text))))


@cache
def _templates() -> jinja2.Environment:
    loader = jinja2.PackageLoader("rocteach.building.site")
    made = jinja2.Environment(
        loader=loader,
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.filters.update(prose=prose, inline=inline, with_code=with_code)
    return made


def render(template: str, **values: Any) -> Markup:
    """One of `templates/`, in the language that is in use."""
    page = _templates().get_template(f"{template}.html")
    return Markup(page.render(words=words.translated(), **values))


def paragraph(edition: Edition, block: Block, outputs: Outputs) -> str:
    """The block's Markdown in the edition's language, with its numbers filled in."""
    marks = str.maketrans({".": get_decimal_symbol(edition.language), ",": whole(1000)[1:-3]})

    def number(found: re.Match[str]) -> str:
        if (block, found[0]) not in outputs.steps:
            raise UserError(
                f"{block.place}: its {edition.language} translation has {found[0]}, and the "
                "English has not. Keep each {{ field }} exactly as it is."
            )
        printed = outputs.of((block, found[0]), block.place)[-1]["text"]
        return str(printed).strip().translate(marks)

    return FIELD.sub(number, edition.translate(block))


def shown(edition: Edition, outputs: list[Output], source: str, to_pages: str = "") -> Markup:
    """What the code `source` showed. `to_pages` leads from the page to the edition's folder."""
    pieces = []
    for output in outputs:
        if output["kind"] == "figure":
            panels = [_saved(edition, panel, to_pages) for panel in output["panels"]]
            panels[0]["description"] = f"{words.kinds_of_plot(source)} {panels[0]['description']}"
            pieces.append(render("figure", panels=panels))
        elif output["kind"] == "simulator":
            script = f'document.currentScript.frames = "{output["frames"]}";\n'
            address = to_pages + edition.add("pictures", script.encode(), ".js")
            pieces.append(render("simulator", simulator=output, address=address))
        elif output["kind"] == "html":
            pieces.append(Markup('<div class="card">{}</div>').format(Markup(output["html"])))
        elif output["text"].strip():
            pieces.append(Markup('<pre class="printed">{}</pre>').format(output["text"].rstrip()))
    return Markup("\n").join(pieces)


def _saved(edition: Edition, panel: dict[str, Any], to_pages: str) -> dict[str, Any]:
    narrow = _saved(edition, panel["narrow"], to_pages) if "narrow" in panel else None
    address = to_pages + edition.add("pictures", panel["svg"].encode(), ".svg")
    return {**panel, "address": address, "narrow": narrow}
