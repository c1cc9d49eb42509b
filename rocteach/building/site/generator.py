"""Sphinx, with MyST and the Furo theme, turns the pages' Markdown into HTML with a search index."""

import re
import subprocess
import sys
from collections import Counter
from html import escape
from pathlib import Path
from typing import Any

from babel import Locale
from babel.messages import Catalog, mofile
from docutils import nodes

from rocedu.i18n import ENGLISH, _
from rocteach.building.site import markup, words
from rocteach.building.site.edition import Edition
from rocteach.building.site.pages import without_accents
from rocteach.errors import UserError

_HERE = Path(__file__).parent
_SIDEBAR = ("brand", "search", "scroll-start", "continue", "navigation", "scroll-end")


def generate(edition: Edition, sources: Path, for_scripts: dict[str, Any]) -> list[str]:
    """Write the pages in `sources` to the edition's folder, and give Sphinx's warnings."""
    settings = _settings(edition)
    settings["html_context"] |= {"for_scripts": for_scripts, "spellings": _spellings(sources)}
    (sources / "conf.py").write_text(f"globals().update({settings!a})\n", encoding="utf-8")
    _translate_theme(sources / "locales", edition.language)
    # A process of its own, because Sphinx keeps its language in global state.
    sphinx = [sys.executable, "-P", "-X", "utf8", "-m", "sphinx", "--quiet", "--no-color"]
    folders = ["--doctree-dir", str(sources / ".doctrees"), str(sources), str(edition.folder)]
    done = subprocess.run([*sphinx, *folders], capture_output=True, encoding="utf-8")
    if done.returncode:
        raise UserError(f"Sphinx could not build the pages:\n{done.stderr}")
    for unused in (".buildinfo", "objects.inv"):
        (edition.folder / unused).unlink(missing_ok=True)
    return done.stderr.replace(f"{sources}/", "").splitlines()


def _spellings(sources: Path) -> dict[str, str]:
    """For the search: the pages' words that have accents, by how they are typed without them."""
    text = " ".join(path.read_text(encoding="utf-8") for path in sources.rglob("*.md"))
    prose = re.sub(r"(`{3,}).*?\1", "", text, flags=re.DOTALL)
    commonest: dict[str, str] = {}
    for word, _count in Counter(re.findall(r"[^\W\d_]+", prose.lower())).most_common():
        commonest.setdefault(without_accents(word), word)
    return {typed: word for typed, word in commonest.items() if typed != word}


def _settings(edition: Edition) -> dict[str, Any]:
    others = [
        {
            "code": code.replace("_", "-"),
            "name": str(Locale.parse(code).language_name).capitalize(),
            "folder": edition.to_top + edition.subfolder(code),
        }
        for code in edition.syllabus.languages
        if code != edition.language
    ]
    return {
        "project": "rocedu",
        "language": edition.language,
        "extensions": ["myst_parser", __name__],
        "myst_enable_extensions": ["deflist", "dollarmath"],
        "myst_dmath_allow_digits": False,
        "myst_heading_anchors": 3,
        # A fence that only GitHub can colour, such as csv, is shown plain.
        "suppress_warnings": ["misc.highlighting_failure"],
        "smartquotes": False,
        "highlight_language": "none",
        "pygments_style": "a11y-high-contrast-light",
        "pygments_dark_style": "a11y-high-contrast-dark",
        "templates_path": [str(_HERE / "templates" / "theme")],
        "html_theme": "furo",
        "html_title": escape(edition.syllabus.title) or _("ROC, AUC and thresholds"),
        "html_sidebars": {"**": [f"sidebar/{part}.html" for part in _SIDEBAR]},
        "html_math_renderer": "mathml",
        "html_copy_source": False,
        "html_use_index": False,
        "html_show_copyright": False,
        "html_search_language": edition.language.split("_")[0],
        "html_context": {
            "others": others,
            "shared_folder": f"{edition.to_top}shared/",
            "words": words.translated(),
        },
        "html_theme_options": {
            "top_of_page_buttons": [],
            "light_css_variables": _brand("#005A8E", "#57616B"),
            "dark_css_variables": _brand("#7CC4F0", "#A8B0B8"),
        },
    }


def _brand(links: str, muted: str) -> dict[str, str]:
    kinds = ("primary", "content", "visited")
    return {f"color-brand-{kind}": links for kind in kinds} | {"color-foreground-muted": muted}


def _translate_theme(folder: Path, language: str) -> None:
    """Sphinx has its own words in most languages, but not the theme's."""
    if language == ENGLISH:
        return
    catalogue = Catalog(language, fuzzy=False)
    for text in words.OF_THE_THEME:
        catalogue.add(text, _(text))
    path = folder / language / "LC_MESSAGES" / "sphinx.mo"
    path.parent.mkdir(parents=True)
    with path.open("wb") as file:
        mofile.write_mo(file, catalogue)


def _give_captions_a_level(app: Any, page: str, template: str, context: Any, tree: Any) -> None:
    """Sphinx calls the menu's captions headings, and screen readers need to know of what level."""
    menu = context["furo_navigation_tree"]
    context["furo_navigation_tree"] = menu.replace(
        'role="heading"', 'role="heading" aria-level="2"'
    )


def setup(app: Any) -> dict[str, bool]:
    """Sphinx calls this. Its own ways of drawing formulas need LaTeX or another host."""

    def draw(writer: Any, node: nodes.Element) -> None:
        writer.body.append(markup.formula(node.astext(), isinstance(node, nodes.math_block)))
        raise nodes.SkipNode

    app.add_html_math_renderer("mathml", (draw, None), (draw, None))
    app.connect("html-page-context", _give_captions_a_level, priority=900)  # after the theme
    return {"parallel_read_safe": True}
