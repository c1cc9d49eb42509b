"""What a question's second half gives: the right answer, the known wrong ones, and the working."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import floor

from rocedu.formatting import decimal_marks
from rocedu.quiz.typed import Value
from rocedu.quiz.variant import Variant, inline
from rocteach.questions.words import _

# A share is asked for to two places. This lets a student cut it short, or round on the way.
HUNDREDTH = Fraction(1, 100)


@dataclass(frozen=True)
class Mistake:
    name: str  # in English, and never changed
    value: Value  # the answer that it leads to
    why: str

    @property
    def label(self) -> str:
        """The name, in the language of the moment."""
        return _(self.name)

    @property
    def text(self) -> str:
        return _("Likely mistake: {name}. {why}").format(name=self.label, why=self.why)


@dataclass(frozen=True)
class Key:
    """A second half names an option by its key. `bank.solve` puts the letter in its place."""

    right: Value
    working: Sequence[str]
    mistakes: Sequence[Mistake]
    tolerance: Fraction = Fraction(0)

    def accepts(self, value: Value | None) -> bool:
        return self._near(value, self.right)

    def mistake(self, value: Value | None) -> Mistake | None:
        """The known mistake that leads to `value`."""
        return next((m for m in self.mistakes if self._near(value, m.value)), None)

    def _near(self, value: Value | None, target: Value) -> bool:
        if isinstance(value, Fraction) and isinstance(target, Fraction):
            return abs(value - target) <= self.tolerance
        return value == target


def shown(value: Value | int | float) -> str:
    """A letter as (b), and a number to at most three places, with the language's decimal mark."""
    if isinstance(value, str):
        return f"({value})"
    # A half always goes up. Otherwise 0.2165 − 0.1375 = 0.079 could show as 0.216 − 0.138.
    thousandths = floor(Fraction(value) * 1000 + Fraction(1, 2))
    return decimal_marks(f"{thousandths / 1000:g}")


def paragraphs(texts: Sequence[str]) -> str:
    return "".join(f"<p>{inline(text)}</p>" for text in texts)


def how_to_type(variant: Variant, platform: str) -> str:
    """HTML that says how a platform wants a number. It reads one by the account's language."""
    if variant.options:
        return ""
    if not variant.places:
        return paragraphs([_("Type only digits.")])
    advice = _(
        "Type a decimal number, not a fraction or a percentage. Use a decimal point if you see "
        "{platform} in English, and a decimal comma if you see it in Portuguese."
    )
    return paragraphs([advice.format(platform=platform)])
