"""The bank as numbered exams to print, and their key. Exam 3 has each question's third variant."""

from collections.abc import Sequence
from math import ceil, floor
from pathlib import Path

import jinja2

from rocedu import i18n
from rocedu.formatting import decimal_marks
from rocedu.quiz.variant import Variant
from rocteach.questions.bank import Pool
from rocteach.questions.key import Key, paragraphs, shown
from rocteach.questions.words import _

# The room for questions on a page of A4 or Letter, and what the first page's heading takes, in mm.
_PAGE, _HEADING = 240, 42


def files(pools: Sequence[Pool], title: str) -> dict[str, bytes]:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    exams = list(zip(*(pool.variants for pool in pools), strict=True))
    words = {
        "title": title,
        "exam": _("Exam {number}"),
        "key": _("Key to exam {number}"),
        "name": _("Name"),
        "id": _("Student id"),
        "rules": _(
            "Each of the {n} questions is worth one point. Write each answer in its box: only the "
            "box is marked. A number may be written as a fraction. You will need a plain "
            "calculator."
        ).format(n=len(pools)),
        "blank": _("This page is for rough work."),
        "answer": _("Answer"),
        "accept": _("Accept"),
        "working": _("Working, and known mistakes"),
    }
    return {
        f"{kind}.html": templates.get_template("paper.html")
        .render(
            kind=kind,
            exams=exams,
            pages=_pages([pool.variants[0][0] for pool in pools], title),
            words=words,
            language=i18n.language().replace("_", "-"),
            shown=shown,
            accepted=accepted,
            paragraphs=paragraphs,
        )
        .encode()
        for kind in ("exams", "key")
    }


def _pages(variants: Sequence[Variant], title: str) -> list[list[int]]:
    """The questions on each page, by their places. The number of pages is even.

    So no sheet holds parts of two exams when they are printed on both sides.
    """
    pages: list[list[int]] = [[]]
    used = _HEADING + 8 * (len(title) // 35)  # A long title takes more lines.
    for place, variant in enumerate(variants):
        height = _height(variant)
        if used + height > _PAGE:
            pages.append([])
            used = 0
        pages[-1].append(place)
        used += height
    return [*pages, []] if len(pages) % 2 else pages


def _height(variant: Variant) -> int:
    """A generous guess, in mm."""
    lines = ceil(len(variant.story) / 85) + ceil(len(variant.ask + variant.form) / 60)
    below = 112 if variant.picture else 7 * len(variant.options) + 7 * len(variant.table)
    return 16 + 5 * lines + below - 30 * bool(variant.picture and variant.options)


def accepted(variant: Variant, key: Key) -> str:
    """The range of right answers, to one place more than was asked for, or "" if there is one."""
    if isinstance(key.right, str) or not key.tolerance:
        return ""
    places = variant.places + 1
    low, high = ((key.right + sign * key.tolerance) * 10**places for sign in (-1, 1))
    ends = ceil(low) / 10**places, floor(high) / 10**places
    return decimal_marks("–".join(f"{end:.{places}f}" for end in ends))
