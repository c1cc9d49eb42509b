"""Thresholds and shares as text that keeps their meaning."""

import math
import re
from decimal import ROUND_FLOOR, ROUND_HALF_EVEN, Context, Decimal
from typing import TYPE_CHECKING

from rocedu.i18n import _

if TYPE_CHECKING:  # The quiz's release carries this module, and must not carry the counting.
    from rocedu.counting import Counts

# Under this, two decimals would be off by more than a tenth of the share itself.
SMALL_SHARE = 0.05
# Code in backticks, or a decimal number that is not part of a name (v1.2) or a version (1.2.3).
_CODE_OR_NUMBER = re.compile(r"`[^`]*`|(?<![\w.])(?P<whole>\d+)\.(?P<decimals>\d+)(?!\.?\d)")


def decimal_marks(text: str) -> str:
    """Plain text with the language's decimal mark: "AUC 0.86" is "AUC 0,86" in Portuguese.

    Code in backticks keeps its points. Apply this last, to text that is about to be shown.
    """
    # Translators: how your language writes a half. Change only the mark after the 0.
    mark = _("0.5")[1:-1]
    return _CODE_OR_NUMBER.sub(
        lambda found: found["whole"] + mark + found["decimals"] if found["whole"] else found[0],
        text,
    )


def threshold_text(counts: "Counts", t: float) -> str:
    """`t` in few digits, but enough that `score >= ` the text flags the same cases as `t` does."""
    if not math.isfinite(t):
        return str(t)
    if isinstance(t, int):
        return str(t)
    exact, row = Decimal(str(t)), counts.row(t)
    fewest = exact.adjusted() + 1 if 3 <= exact.adjusted() < 7 else 3
    shortened = (
        Context(digits, rounding).plus(exact)
        for digits in range(fewest, 18)
        for rounding in (ROUND_HALF_EVEN, ROUND_FLOOR)
    )
    same = (s for s in shortened if math.isfinite(s) and counts.row(float(s)) == row)
    short = next(same, exact)
    return decimal_text(short.normalize() + Decimal("0.00") if abs(short) <= 1 else short)


def decimal_text(value: Decimal) -> str:
    """The number with all its digits, and with an exponent only if it is very small or large."""
    if not value and value.adjusted() < -4:
        return "0"
    return f"{value:f}" if not value or -5 < value.adjusted() < 7 else f"{value.normalize():e}"


def share(value: float, decimals: int = 2) -> str:
    """A share such as 0.78, with more decimals for 0.0018 or 0.999."""
    small = 0 < value < SMALL_SHARE
    return f"{value:.{_decimals(value, decimals, small)}f}"


def percent(value: float) -> str:
    """A share such as 78%, with decimals for 1.3%, 0.65% or 99.9%."""
    return f"{value:.{_decimals(value, 2, 0 < value < 0.1) - 2}%}"


def _decimals(value: float, fewest: int, small: bool) -> int:
    """Enough for two significant digits of a small share, and to keep a large one under 1."""
    if small:
        return max(fewest, 1 - Decimal(f"{value:.1e}").adjusted())
    return next((n for n in range(fewest, 10) if round(value, n) < 1), fewest)
