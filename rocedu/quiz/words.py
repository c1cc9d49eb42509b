"""The quiz's own translations, which only its own notebook carries."""

from rocedu.i18n import N_, translator

_ = translator("quiz")

# `decimal_marks` reads this text, and the quiz's notebook carries no other catalogue.
N_("0.5")
