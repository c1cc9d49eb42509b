"""The cells of earlier releases, which are the lesson's own even where today's text differs.

`earlier_cells.txt` has the digest of each. It decides for a notebook that has lost its metadata.
"""

import hashlib
from functools import cache
from pathlib import Path

DIGESTS = Path(__file__).with_name("earlier_cells.txt")


def digest(source: str) -> str:
    """A short name for the cell's words, however they are spaced."""
    return hashlib.sha256(" ".join(source.split()).encode()).hexdigest()[:12]


def was_released(source: str) -> bool:
    """Whether some earlier release had a cell with exactly these words."""
    return digest(source) in _digests()


@cache
def _digests() -> frozenset[str]:
    return frozenset(DIGESTS.read_text(encoding="ascii").split())
