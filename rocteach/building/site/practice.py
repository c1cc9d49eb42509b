"""The practice page's questions, drawn from the quiz's bank when the site is built."""

from typing import Any

from rocedu.quiz.typed import Value
from rocedu.quiz.variant import Variant, inline
from rocteach.building.site.edition import Edition
from rocteach.questions.bank import BANK, bank_questions
from rocteach.questions.exporting import pool
from rocteach.questions.key import Key, paragraphs, shown

# No course can have this quiz value, since one of theirs has no space.
PUBLIC_VALUE = "public practice"
VARIANTS = 30


def variants_of(kind: str) -> list[tuple[Variant, Key]]:
    return pool(kind, PUBLIC_VALUE, "site", VARIANTS).variants


def write_questions(edition: Edition) -> list[dict[str, Any]]:
    """Write a file for each kind of question on the site's lessons, and list the kinds."""
    kinds = []
    for name in bank_questions(edition.lessons):
        variants = variants_of(name)
        questions = [_question(edition, variant, key) for variant, key in variants]
        kinds.append(
            {
                "name": name,
                "title": variants[0][0].title,
                "lesson": BANK[name].lesson,
                "variants": len(questions),
                "address": edition.add_json("practice", questions),
            }
        )
    return kinds


def _question(edition: Edition, variant: Variant, key: Key) -> dict[str, Any]:
    picture = ""
    if variant.picture:
        picture = variant.image(edition.add("pictures", variant.picture.png(), ".png"))
    return {
        "stem": variant.stem(picture),
        "options": list(zip(variant.letters, map(inline, variant.options.values()), strict=True)),
        "places": variant.places,
        "right": _plain(key.right),
        "shown": inline(shown(key.right)),
        "tolerance": float(key.tolerance),
        "mistakes": [
            {"value": _plain(mistake.value), "html": paragraphs([mistake.text])}
            for mistake in key.mistakes
        ],
        "working": paragraphs(key.working),
    }


def _plain(value: Value) -> str | float:
    return value if isinstance(value, str) else float(value)
