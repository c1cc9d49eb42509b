"""The language of everything that students read from code."""

import gettext
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

LOCALE_DIR = Path(__file__).parent / "generated" / "locale"
ENGLISH = "en"

_notebook_language = ENGLISH
_this_thread = threading.local()


def languages() -> list[str]:
    """English, and every language that has a compiled catalogue."""
    return [ENGLISH, *sorted(path.parts[-3] for path in LOCALE_DIR.glob("*/*/rocedu.mo"))]


def resolve(name: str) -> str:
    """The locale that `name` stands for: `pt`, `pt-br` and `pt_BR` all give `pt_BR`."""
    wanted = name.strip().lower().replace("-", "_")
    for known in languages():
        if wanted in (known.lower(), known.split("_")[0]):
            return known
    raise ValueError(f"There is no language {name!r}. Choose from: {', '.join(languages())}.")


def set_language(name: str) -> None:
    """Show messages, tables and figures in this language from now on."""
    global _notebook_language
    _notebook_language = resolve(name)


def language() -> str:
    return getattr(_this_thread, "language", None) or _notebook_language


@contextmanager
def using(name: str) -> Iterator[None]:
    """Speak another language for a while, in this thread alone."""
    before = getattr(_this_thread, "language", None)
    _this_thread.language = resolve(name)
    try:
        yield
    finally:
        _this_thread.language = before


@cache
def _catalogue(domain: str, locale: str) -> gettext.NullTranslations:
    return gettext.translation(domain, LOCALE_DIR, [locale], fallback=True)


def translator(domain: str) -> Callable[[str], str]:
    """A function that puts a message into the current language, from the file DOMAIN.mo."""

    def translate(message: str) -> str:
        return _catalogue(domain, language()).gettext(message) if message else message

    return translate


_ = translator("rocedu")


def ngettext(singular: str, plural: str, n: int) -> str:
    return _catalogue("rocedu", language()).ngettext(singular, plural, n)


def N_(message: str) -> str:
    """Mark a text for the catalogue, to be passed through `_` when it is shown."""
    return message


def whole(n: float) -> str:
    """A count with its thousands grouped. In many languages 11,183 would read as eleven."""
    # Translators: how your language groups thousands. Change only the mark after the 1.
    return f"{round(n):,}".replace(",", _("1,000")[1:-3])
