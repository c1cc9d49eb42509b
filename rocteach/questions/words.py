"""Translations of the answers. They are in a catalogue of their own, which no release carries."""

from rocedu.i18n import translator

_ = translator("questions")
