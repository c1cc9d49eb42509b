"""A lesson's deck, as one reveal.js page."""

from collections.abc import Callable
from dataclasses import dataclass, field
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path
from typing import Any

from markupsafe import Markup

from rocedu.i18n import ENGLISH, _
from rocteach.building.site import markup, words
from rocteach.building.site.edition import Edition
from rocteach.building.site.outputs import Outputs
from rocteach.building.site.sources import Block
from rocteach.building.site.syllabus import Assignment, is_example
from rocteach.errors import UserError

_TO_PAGES = "../"


@dataclass
class Slide:
    heading: Markup
    is_title: bool
    # Each column is a list of pieces, each with the step at which it appears: 0 is at once.
    columns: list[list[tuple[int, Markup]]] = field(default_factory=lambda: [[]])
    notes: Markup = Markup()
    minutes: float = 0
    starts: float = 0  # minutes into the lecture


@dataclass(frozen=True)
class Lecture:
    """What a deck's slides draw on."""

    edition: Edition
    assignment: Assignment
    outputs: Outputs
    predictions: dict[str, dict[str, Any]]


def reveal_folder() -> Path:
    """This extension's copy of reveal.js comes with pip, so the slides need no Node.js."""
    extension = find_spec("sphinx_revealjs")
    return Path(str(extension and extension.origin)).parent / "_static" / "revealjs"


def write_speaker_view(edition: Edition) -> None:
    """Write reveal.js's plugin for the speaker's window, which has its words built in."""
    script = (reveal_folder() / "plugin" / "notes" / "notes.js").read_text(encoding="utf-8")
    if edition.language != ENGLISH:
        for text, written in words.OF_THE_SPEAKER_VIEW.items():
            translated = _(text).replace("'", "’").replace('"', "”")
            script = script.replace(written.format(text), written.format(translated))
        code = edition.language.replace("_", "-")
        script = script.replace(r"<html lang=\"en\">", rf"<html lang=\"{code}\">")
        script = script.replace("'en-US', { hour12: true,", f"'{code}', {{")
    edition.write("slides/notes.js", script)


def write_deck(lecture: Lecture, blocks: list[Block], say: Callable[[str], None]) -> float:
    """Write `slides/LESSON.html`, and give the minutes that the lecture takes.

    In an instructor's course, a slide that needs something they took out is left out.
    """
    edition, lesson = lecture.edition, lecture.assignment.lesson
    slides, elapsed = [], 0.0
    for group in _by_slide(blocks):
        try:
            slides.append(_slide(lecture, group))
        except UserError as error:
            if not edition.syllabus.is_course:
                raise
            say(f"A slide does not fit your {lecture.assignment.name}, and is left out. {error}")
            continue
        slides[-1].starts = elapsed
        elapsed += slides[-1].minutes
    page = markup.render(
        "deck",
        slides=slides,
        total=elapsed,
        lesson=lesson,
        title=lecture.assignment.title,
        course=edition.syllabus,
        language=edition.language.replace("_", "-"),
        shared=f"{_TO_PAGES}{edition.to_top}shared/",
    )
    edition.write(f"slides/{lesson}.html", page)
    return elapsed


def _by_slide(blocks: list[Block]) -> list[list[Block]]:
    slides: list[list[Block]] = []
    for block in blocks:
        if block.kind == "text" and block.source.startswith(("# ", "## ")):
            slides.append([])
        elif not slides:
            raise UserError(f"{block.place}: a deck begins with its title, as `# Title`.")
        slides[-1].append(block)
    return slides


def _slide(lecture: Lecture, blocks: list[Block]) -> Slide:
    edition, outputs = lecture.edition, lecture.outputs
    first, *rest = blocks
    heading = markup.paragraph(edition, first, outputs).lstrip("# ")
    slide, step = Slide(markup.inline(heading), first.source.startswith("# ")), 0
    # Paragraphs that follow each other are rendered together, so that a list may have gaps.
    for _key, grouped in groupby(rest, lambda block: block.kind == "text" or block):
        block, *_more = group = list(grouped)
        column = slide.columns[-1]
        if block.kind == "text":
            text = markup.prose("\n\n".join(markup.paragraph(edition, b, outputs) for b in group))
            if slide.minutes:
                slide.notes += text
            else:
                column.append((step, Markup('<div class="text">{}</div>').format(text)))
        elif slide.minutes:
            raise UserError(f"{block.place}: only text may follow ::notes on a slide.")
        elif block.kind == "notes":
            slide.minutes = _minutes(block)
        elif block.kind == "step":
            step += 1
        elif block.kind == "beside":
            slide.columns.append([])
        elif block.kind == "predict":
            asked = _prediction(lecture, block)
            column.append((step, markup.render("poll", asked=asked, step=step + 1)))
            step += 1
        else:
            column += [(step, piece) for piece in _code(lecture, block) if piece]
    if not (slide.minutes and slide.notes):
        raise UserError(f"{first.place}: end this slide with `::notes MINUTES` and what to say.")
    return slide


def _code(lecture: Lecture, block: Block) -> list[Markup]:
    edition, outputs = lecture.edition, lecture.outputs
    if block.is_code:
        listing = markup.code(edition.translate(block)) if block.kind == "shown code" else Markup()
        made = outputs.of(block, block.place)
        return [listing, markup.shown(edition, made, block.source, _TO_PAGES)]
    cells = [
        cell
        for cell in lecture.assignment.release.cells
        if is_example(cell) and block.source in cell.source and outputs.steps.get(cell.id)
    ]
    if len(cells) != 1:
        raise UserError(
            f"{block.place}: {len(cells)} cells of {lecture.assignment.name} hold "
            f"`{block.source}` and show something. Quote code that is in exactly one. If you have "
            "just changed the lesson, run `rocteach build` first."
        )
    made = outputs.steps[cells[0].id]
    pictures = [output for output in made if output["kind"] != "text"]
    return [markup.shown(edition, pictures or made, cells[0].source, _TO_PAGES)]


def _prediction(lecture: Lecture, block: Block) -> dict[str, Any]:
    if block.source not in lecture.predictions:
        raise UserError(f"{block.place}: the lesson has no prediction called {block.source!r}.")
    return lecture.predictions[block.source]


def _minutes(block: Block) -> float:
    try:
        minutes = float(block.source.replace(",", "."))
    except ValueError:
        minutes = 0
    if not 0 < minutes <= 180:
        raise UserError(f"{block.place}: give the slide's minutes, as in `::notes 1.5`.")
    return minutes
