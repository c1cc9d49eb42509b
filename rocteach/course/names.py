"""Comparing ids and names as people type them, and making them safe as folder names."""

import hashlib
import re
import unicodedata
from functools import lru_cache

_MOST_WORDS = 8  # Of a name, that are compared.
_RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def squeeze(text: str) -> str:
    """An id without its spaces, the invisible ones that come with pasting included."""
    visible = (c for c in text if not c.isspace() and unicodedata.category(c) != "Cf")
    return unicodedata.normalize("NFKC", "".join(visible))


@lru_cache(maxsize=2**14)
def fold(text: str) -> str:
    """Equal for ids that differ only in case or spaces."""
    return squeeze(text).casefold()


@lru_cache(maxsize=2**14)
def unpadded(text: str) -> str:
    """An id as a spreadsheet leaves it after taking it for a number."""
    number = re.fullmatch(r"'?0*(\d+)(?:[.,]0)?", fold(text))
    return number[1] if number else fold(text)


def words(text: str) -> list[str]:
    """The words of a name or title, in lower case and without accents."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return re.findall(r"[^\W\d_]+|\d+", bare.casefold())


def name_key(name: str) -> str:
    """Equal for names that differ only in case, accents or the order of their words."""
    return " ".join(sorted(words(name)))


@lru_cache(maxsize=2**16)
def names_agree(one: str, other: str) -> bool:
    """Whether one name is the other, in any order of words and with some left out or shortened.

    "Ana Silva" agrees with "Silva, Ana Maria", "A. Silva" and Canvas's "silvaana". It does not
    agree with "Bruno Silva". An empty name agrees with any.
    """
    first, second = _name_words(one), _name_words(other)
    return _is_part_of(first, second) or _is_part_of(second, first)


@lru_cache(maxsize=2**14)
def _name_words(name: str) -> tuple[str, ...]:
    # Moodle drops the apostrophe of O'Neil from a folder's name.
    return tuple(words(re.sub("['’]", "", name))[:_MOST_WORDS])


def _is_part_of(short: tuple[str, ...], full: tuple[str, ...]) -> bool:
    initials = {word[0] for word in full}
    return _is_spelt_from("".join(word for word in short if word not in initials), full)


def _is_spelt_from(letters: str, parts: tuple[str, ...]) -> bool:
    """Whether `letters` is some of `parts` run together, each at most once."""
    if not letters:
        return True
    for part in set(parts):
        if letters.startswith(part):
            at = parts.index(part)
            if _is_spelt_from(letters.removeprefix(part), parts[:at] + parts[at + 1 :]):
                return True
    return False


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def folder_name(student: str, taken: set[str]) -> str:
    """A name that is safe in any file system, glob or URL, and that no other student has.

    `taken` holds the others' names, case-folded: macOS and Windows do not tell case apart.
    """
    safe = re.sub(r"[^\w .@-]", "_", student)[:50].strip(" .-")
    if _RESERVED_ON_WINDOWS.fullmatch(safe):
        safe = f"_{safe}"
    name, attempt = (safe if safe == student else ""), 0
    while not name or name.casefold() in taken:
        name, attempt = f"{safe or 'student'}-{digest(student, attempt)[:6]}", attempt + 1
    return name
