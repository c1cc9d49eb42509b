"""The quiz's own translations, which only its own notebook carries."""

import gettext
from functools import cache

from rocedu import i18n
from rocedu.i18n import N_

# `decimal_marks` reads this text, and the quiz's notebook carries no other catalogue.
N_("0.5")


@cache
def _catalogue(locale: str) -> gettext.NullTranslations:
    return gettext.translation("quiz", i18n.LOCALE_DIR, [locale], fallback=True)


def _(message: str) -> str:
    return _catalogue(i18n.language()).gettext(message)
