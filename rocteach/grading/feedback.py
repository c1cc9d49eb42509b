"""A student's feedback: one page that needs nothing else to be read."""

import re
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import jinja2
from markdown_it import MarkdownIt
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from rocedu import i18n, style
from rocedu.i18n import _, ngettext
from rocteach.grading.gradebook import Marks
from rocteach.grading.master import Master
from rocteach.grading.stills import stills

_MARKDOWN = MarkdownIt("js-default").disable("image")  # This preset shows raw HTML as text.
_HEADING = re.compile(r"^#+ (.+)", re.M)


def feedback_page(master: Master, student: str, grading: dict[str, Any], marks: Marks) -> str:
    """`grading` is what the graded notebook's metadata holds; `marks` are the gradebook's."""
    cells = master.released.cells
    worth = {
        about.grade_id: (index, about.points)
        for index, cell in enumerate(cells)
        if "points" in (about := cell.metadata.get("nbgrader", {}))
        and about.grade_id in marks.points
    }

    def item(grade_id: str) -> dict[str, Any]:
        index, most = worth[grade_id]
        points = marks.points[grade_id]
        found = {"id": grade_id, "points": points, "most": most, "full": (points or 0) >= most}
        if summary := grading["tests"].get(grade_id):
            return found | summary | {"comments": _comments_on(master, index, marks)}
        is_answer = grade_id in master.written
        return found | {
            "title": _("Written answer") if is_answer else grade_id,
            "question": _HEADING.split(cells[index - 1 if is_answer else index].source)[-1],
            "answer": grading["written"].get(grade_id),
            "comments": [marks.comments[grade_id]] if grade_id in marks.comments else [],
        }

    with i18n.using(grading["language"]):
        title, figures = _lesson(master)
        return _template().render(
            language=grading["language"].replace("_", "-"),
            title=title,
            student=student,
            marks=marks,
            items=[item(grade_id) for grade_id in worth],
            figures=figures,
            words=_words(marks),
        )


def _comments_on(master: Master, test_index: int, marks: Marks) -> list[str]:
    """Formgrader attaches comments to answer cells: those since the previous test belong here."""
    previous = max((test.index for test in master.tests if test.index < test_index), default=0)
    cells = master.released.cells[previous:test_index]
    ids = [cell.metadata.get("nbgrader", {}).get("grade_id") for cell in cells]
    return [marks.comments[i] for i in ids if i in marks.comments and i not in marks.points]


def _words(marks: Marks) -> dict[str, str]:
    return {
        "feedback": _("Feedback"),
        "score": _("{score} of {most} points").format(
            score=_number(marks.score), most=_number(marks.max_score)
        ),
        "pending": ngettext(
            "{count} written answer is not marked yet, so this score may still rise.",
            "{count} written answers are not marked yet, so this score may still rise.",
            marks.pending,
        ).format(count=marks.pending),
        "late": _("Points taken off for late work: {points}.").format(
            points=_number(marks.late_penalty)
        ),
        "exercise": _("Exercise"),
        "points": _("Points"),
        "missed": _("What was missed"),
        "cause": _("What to look at"),
        "unmarked": _("not marked yet"),
        "blank": _("No answer was found."),
        "work": _("Your work"),
        "comment": _("Your instructor's comment"),
        "figures": _("Figures from the lesson"),
    }


def _number(value: float) -> str:
    return f"{round(value, 2):g}"


@lru_cache(maxsize=16)
def _lesson(master: Master) -> tuple[str, dict[str, list[tuple[str, str]]]]:
    """The title, and the pictures with their descriptions under the heading that they follow."""
    headings, figures = [], {}  # type: ignore[var-annotated]
    for index, cell in enumerate(master.released.cells):
        if cell.cell_type == "markdown":
            headings += _HEADING.findall(cell.source)
        for data in (output.get("data", {}) for output in stills(master).get(index, [])):
            if "image/png" in data:
                text = "" if data.get("text/plain", "<").startswith("<") else data["text/plain"]
                figures.setdefault("".join(headings[-1:]), []).append((data["image/png"], text))
    return next(iter(headings), master.assignment), figures


@cache
def _template() -> jinja2.Template:
    lexer, formatter = PythonLexer(), HtmlFormatter(style="friendly", nobackground=True)
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters.update(
        number=_number,
        python=lambda code: Markup(highlight(code, lexer, formatter)),
        markdown=lru_cache(lambda text: Markup(_MARKDOWN.render(text))),
        inline=lru_cache(lambda text: Markup(_MARKDOWN.renderInline(text))),
    )
    colours = Markup(formatter.get_style_defs(".highlight"))
    source = Path(__file__).with_suffix(".html").read_text(encoding="utf-8")
    return environment.from_string(source, {"style": style, "colours": colours})
