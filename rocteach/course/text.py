"""From bytes to text, for every file that a person may have saved."""

from bs4 import UnicodeDammit


def decode(data: bytes, legacy: str = "cp1252") -> str:
    """The text, by its byte order mark, or as UTF-8, or else in a `legacy` code page."""
    return UnicodeDammit(data, user_encodings=["utf-8", legacy]).unicode_markup or ""
