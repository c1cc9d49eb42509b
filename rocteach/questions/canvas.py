"""The bank as a QTI zip for Canvas, with one question group for each question.

text2qti writes the zip, from the quiz in its own plain-text format.
"""

import hashlib
import tempfile
import textwrap
from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path

from text2qti.config import Config
from text2qti.qti import QTI
from text2qti.quiz import GroupStart, Quiz

from rocedu.formatting import decimal_marks
from rocedu.quiz.variant import Variant, inline
from rocteach.questions.bank import Pool
from rocteach.questions.key import Key, how_to_type, paragraphs, shown
from rocteach.questions.words import _


def files(pools: Sequence[Pool], title: str) -> dict[str, bytes]:
    lines = [f"Quiz title: {title}"]
    # text2qti takes pictures only from files.
    with tempfile.TemporaryDirectory() as scratch:
        for pool in pools:
            lines += ["GROUP", "pick: 1", "points per question: 1"]
            for n, (variant, key) in enumerate(pool.variants, 1):
                lines.append(f"Title: {pool.title} {n:03}")
                lines += _question(variant, key, Path(scratch))
            lines.append("END_GROUP")
        quiz = Quiz("\n".join(lines), config=Config())
    # text2qti would add up the points of all the variants, and call every group "Group".
    quiz.points_possible = len(pools)
    starts = [part for part in quiz.questions_and_delims if isinstance(part, GroupStart)]
    for start, pool in zip(starts, pools, strict=True):
        start.group.title_xml = escape(pool.title)
    return {"canvas.zip": QTI(quiz).zip_bytes()}


def _question(variant: Variant, key: Key, folder: Path) -> Iterator[str]:
    picture = ""
    if variant.picture:
        # Named by its contents, so that no later import into the course can replace it.
        png = variant.picture.png()
        path = folder / f"roc-quiz-{hashlib.sha256(png).hexdigest()[:16]}.png"
        path.write_bytes(png)
        description, width = decimal_marks(variant.picture.description), variant.picture.width
        picture = f"\n\n![{description}](<{path.as_posix()}>){{width={width}px}}\n\n"
    html = variant.stem(picture) + how_to_type(variant, "Canvas")
    yield "1.  " + textwrap.indent(html, "    ").lstrip()
    yield "... " + paragraphs(key.working)
    if variant.options:
        feedback = {mistake.value: mistake.text for mistake in key.mistakes}
        for letter, option in zip(variant.letters, variant.options.values(), strict=True):
            yield f"{'*' * (letter == key.right)}{letter}) <p>{inline(option)}</p>"
            if letter in feedback:
                yield "... " + paragraphs([feedback[letter]])
    else:
        # Canvas gives full marks to every number that a question lists, so the mistakes cannot be
        # answers with feedback of their own. A student who is wrong is shown them all.
        known = [f"{shown(mistake.value)}: {mistake.text}" for mistake in key.mistakes]
        yield "-   " + paragraphs([_("Is your answer one of these?"), *known])
        yield f"=   {float(key.right)} +- {float(key.tolerance)}"
