"""The pages beside the lessons: the site's own, and those taken from `docs/`."""

import re
import shutil
from html import escape
from pathlib import Path
from unicodedata import normalize
from urllib.parse import urlencode

from rocedu.i18n import ENGLISH
from rocteach.building.site import markup, outputs
from rocteach.building.site.edition import Edition
from rocteach.building.site.markup import raw
from rocteach.building.site.sources import Block, read_page
from rocteach.errors import UserError
from rocteach.lessons import lessons
from rocteach.questions.bank import bank_questions

# By name, because other pages of docs/ show an exercise's solution as an example.
GUIDE = (
    "teaching",
    "releasing",
    "grading",
    "reviews",
    "marking",
    "platforms",
    "quiz",
    "sandbox",
    "site",
)
REFERENCE = ("report", "reference", "simulators")
FOR_STUDENTS = ("summary", "start")

_LINK = re.compile(r"(?P<image>!?)\[(?P<text>[^\]]*)\]\((?P<file>[^)#:]+)(?P<anchor>#[^)]*)?\)")
_OTHER_EDITION = re.compile(r"^\*\[[^\]]*\]\([\w.]+\.md\)\*\n", re.MULTILINE)
# A glossary's entry. Other names may follow the term, after a comma or in brackets.
_DEFINITION = re.compile(r"(?P<term>[^,(\n]*[^,(\s]).*\n: ")


def own_page(edition: Edition, name: str, minutes: dict[str, float]) -> str:
    """One of `notebooks/site/`. `minutes` has the length of each deck."""
    blocks = _for_this_site(edition, read_page(edition.root, name))
    runs = any(block.is_code for block in blocks)
    made = outputs.run(edition, None, blocks) if runs else outputs.Outputs()
    parts: list[str] = []
    sorted_from = len(blocks)
    for block in blocks:
        if block.kind == "text":
            parts.append(_linked_to_lessons(edition, markup.paragraph(edition, block, made)))
        elif block.is_code:
            parts.append(raw(markup.shown(edition, made.of(block, block.place), block.source)))
        elif block.kind == "sorted":
            sorted_from = len(parts)
        elif block.kind == "guide":
            pages = [
                (f"{edition.to_top}guide/{page}.html", _title(path))
                for page, path in guide_files(edition.root).items()
            ]
            parts.append(raw(markup.render("guide", pages=pages)))
        else:
            listing = markup.render(
                block.kind,
                titles={one.lesson: one.title for one in edition.assignments},
                practised=[lesson for lesson in edition.lessons if bank_questions([lesson])],
                minutes=minutes,
                top=edition.to_top or "./",
            )
            parts.append(raw(listing))
    parts[sorted_from:] = sorted(parts[sorted_from:], key=_alphabetical)
    if name == "index":
        parts[0] = _front_heading(edition, parts[0])
    return "\n\n".join(parts)


def _for_this_site(edition: Edition, blocks: list[Block]) -> list[Block]:
    """An instructor's site leaves out what stands between `::project` and `::end`."""
    kept, is_inside = [], False
    for block in blocks:
        if block.kind in ("project", "end"):
            is_inside = block.kind == "project"
        elif not (is_inside and edition.syllabus.is_course):
            kept.append(block)
    return kept


def _front_heading(edition: Edition, ours: str) -> str:
    syllabus = edition.syllabus
    title = re.sub(r"[^\w\s]", lambda mark: f"&#{ord(mark[0])};", syllabus.title)
    heading = f"# {title}" if title else ours
    return f"{heading}\n\n{raw(markup.render('front', teacher=syllabus.teacher))}"


def _linked_to_lessons(edition: Edition, text: str) -> str:
    """A glossary's entry links to where a lesson explains it, and goes if none is on the site."""
    defined = _DEFINITION.match(text)
    if not defined:
        return text
    known = lessons(edition.root)
    links = {
        link[0]: (link["text"], lesson)
        for link in _LINK.finditer(text)
        if (lesson := link["file"].removesuffix(".md")) in known
    }
    if links and not any(lesson in edition.lessons for _label, lesson in links.values()):
        return ""
    for written, (label, lesson) in links.items():
        address = escape(f"{lesson}.html?{urlencode({'about': defined['term']})}")
        is_here = lesson in edition.lessons
        text = text.replace(written, f'<a href="{address}">{label}</a>' if is_here else "")
    return text


def without_accents(text: str) -> str:
    return normalize("NFD", text).encode("ascii", "ignore").decode()


def _alphabetical(text: str) -> str:
    return without_accents(text.partition("\n")[0]).lower()


def guide_files(root: Path) -> dict[str, Path]:
    paths = {name: root / "docs" / f"{name}.md" for name in GUIDE + REFERENCE}
    return {name: path for name, path in paths.items() if path.exists()}


def _title(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig").partition("\n")[0].lstrip("# ")


def copy_docs(edition: Edition, sources: Path) -> None:
    """Put the students' pages among Sphinx's sources, and in English the instructor's guide.

    A course's site has no guide: its worked example may be one of that course's exercises.
    """
    students, pages = edition.root / "docs" / "students", {}
    for name in FOR_STUDENTS:
        translated = students / f"{name}.{edition.language}.md"
        pages[translated if translated.exists() else students / f"{name}.md"] = name
    if edition.language == ENGLISH and not edition.syllabus.is_course:
        pages |= {path: f"guide/{name}" for name, path in guide_files(edition.root).items()}
    for path, name in pages.items():
        if not path.exists():
            raise UserError(f"{path} is missing, and the site needs it.")
        target = sources / f"{name}.md"
        target.parent.mkdir(exist_ok=True)
        # The guide's pages are in no menu. One page lists them.
        header = "" if name in FOR_STUDENTS else "---\norphan: true\n---\n"
        target.write_text(header + _relinked(path, pages, sources), encoding="utf-8")


def _relinked(path: Path, pages: dict[Path, str], sources: Path) -> str:
    """The page's text, where a link to a file that the site lacks has become plain words."""
    names = {page.resolve(): name for page, name in pages.items()}

    def relink(link: re.Match[str]) -> str:
        target = (path.parent / link["file"]).resolve()
        if link["image"] and pages[path] not in FOR_STUDENTS:
            return ""  # The guide's screenshots show marking guides and students' answers.
        if link["image"]:
            shutil.copyfile(target, sources / target.name)
            return f"![{link['text']}](/{target.name})"
        if target in names:
            return f"[{link['text']}](/{names[target]}.md{link['anchor'] or ''})"
        return link["text"]

    text = _OTHER_EDITION.sub("", path.read_text(encoding="utf-8-sig"))
    # Code may hold what looks like a link.
    pieces = re.split(r"(^```.*?^```$)", text, flags=re.MULTILINE | re.DOTALL)
    return "".join(piece if i % 2 else _LINK.sub(relink, piece) for i, piece in enumerate(pieces))
