"""Which pages the site has in one language, and their order."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from rocedu.i18n import _
from rocteach.building.site import decks, outputs, pages, practice, words
from rocteach.building.site.edition import Edition
from rocteach.building.site.exercises import try_out
from rocteach.building.site.generator import generate
from rocteach.building.site.lesson_page import LessonPage
from rocteach.building.site.sources import deck_names, page_names, read_deck


def write_edition(edition: Edition, say: Callable[[str], None]) -> None:
    texts, minutes, lessons = {}, {}, []
    for assignment in edition.assignments:
        lesson = assignment.lesson
        blocks = read_deck(edition.root, lesson) if lesson in deck_names(edition.root) else []
        made = outputs.run(edition, assignment, blocks)
        trial = try_out(assignment, made)
        if blocks:
            lecture = decks.Lecture(edition, assignment, made, trial.predictions)
            minutes[lesson] = decks.write_deck(lecture, blocks, say)
        page = LessonPage(edition, assignment, made, trial, deck=bool(blocks))
        texts[lesson] = page.text
        lessons.append({"name": lesson, "title": assignment.title, "tasks": page.tasks})
        elsewhere = [one.name for one in trial.exercises.values() if not one.runs_in_page]
        remark = f" (checked only in the notebook: {', '.join(elsewhere)})" if elsewhere else ""
        say(f"Made {assignment.name}{remark}")
    decks.write_speaker_view(edition)
    kinds = practice.write_questions(edition)

    for name in page_names(edition.root):
        texts[name] = pages.own_page(edition, name, minutes)
    texts["index"] += _menu(_("Lessons"), [*edition.lessons, "practice"])
    texts["index"] += _menu(_("To look up"), ["summary", "glossary", "start"])
    texts["index"] += _menu(_("For instructors"), ["teach"])

    with tempfile.TemporaryDirectory() as scratch:
        sources = Path(scratch).resolve()
        for name, text in texts.items():
            (sources / f"{name}.md").write_text(text, encoding="utf-8")
        pages.copy_docs(edition, sources)
        for_scripts = {"words": words.translated(), "lessons": lessons, "kinds": kinds}
        for warning in generate(edition, sources, for_scripts):
            say(f"Sphinx: {warning}")


def _menu(caption: str, names: list[str]) -> str:
    return "\n".join(["\n\n```{toctree}", ":hidden:", f":caption: {caption}", "", *names, "```"])
