"""The templates in templates/, and the filters that they share."""

import base64
import hashlib
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from rocedu import style
from rocteach.reports import markup
from rocteach.reports.escaping import points


def render(template: str, package: str = __package__, /, **values: Any) -> bytes:
    """The page in UTF-8. Half of a surrogate pair, which JSON allows in a notebook, becomes ?.

    Another package's templates can use ours.
    """
    return _environment(package).get_template(template).render(values).encode(errors="replace")


@cache
def script(name: str, package: str = __package__) -> tuple[Markup, str]:
    """A page's script, and the words by which its security policy allows that one alone."""
    text = files(package).joinpath("templates", name).read_text(encoding="utf-8")
    digest = base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
    return Markup(text), Markup(f"'sha256-{digest}'")


@cache
def _environment(package: str) -> Environment:
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader(__package__)]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(style=style, code_colours=markup.CODE_COLOURS)
    environment.filters.update(
        points=points,
        markdown=markup.markdown,
        inline=markup.inline,
        with_code=markup.with_code,
        python=markup.python,
    )
    return environment
