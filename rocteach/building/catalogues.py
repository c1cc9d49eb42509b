"""Translations: gettext files, keyed by the English, so that they stop matching when it changes.

A lesson's are beside what they translate, as `lesson.pt_BR.po`. The rest are in a folder such as
`notebooks/pt_BR/`. There `messages.po` holds what students read from the packages. The quiz has
two files: `quiz.po` for what is asked, and `questions.po` for what no release may carry.
"""

import io
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from babel import Locale, UnknownLocaleError
from babel.messages import Catalog, Message, mofile, pofile
from babel.messages.extract import extract_from_dir

from rocteach.building.lesson import lesson_names, read_lesson
from rocteach.building.site.sources import site_cells
from rocteach.building.texts import texts
from rocteach.errors import UserError
from rocteach.material import edition

MESSAGES = "messages"
QUIZ = "quiz"
QUESTIONS = "questions"
# The code whose messages are not in MESSAGES, and the catalogue that they are in.
_APART = {
    "rocedu/quiz/": QUIZ,
    "rocteach/questions/": QUESTIONS,
    "rocteach/building/quiz.py": QUESTIONS,
}
_FIELD = re.compile(r"\{[^{}]*\}")


def languages(root: Path) -> list[str]:
    return sorted(path.parent.name for path in (root / "notebooks").glob(f"*/{MESSAGES}.po"))


def path_of(root: Path, language: str, part: str) -> Path:
    """The file of a catalogue, such as "messages" or a lesson's "lab/slides"."""
    if "/" in part:
        return root / "notebooks" / f"{part}.{language}.po"
    return root / "notebooks" / language / f"{part}.po"


def part_of(file: str) -> str:
    """The name of the catalogue for the messages in a file such as `rocedu/style.py`."""
    if file.startswith("notebooks/"):
        return file.removeprefix("notebooks/").removesuffix(".py")
    return next((part for start, part in _APART.items() if file.startswith(start)), MESSAGES)


def english(root: Path) -> dict[str, Catalog]:
    """Every text that needs translating, by the name of its catalogue."""
    parts: dict[str, Catalog] = defaultdict(Catalog)
    of_lessons = [cell for lesson in lesson_names(root) for cell in read_lesson(root, lesson)]
    for cell in [*of_lessons, *site_cells(root)]:
        for text in texts(cell):
            about = [] if cell.kind == "markdown" else ["In a code cell."]
            parts[cell.part].add(text, auto_comments=about)
    for package in ("rocedu", "rocteach", "notebooks"):
        found = extract_from_dir(root / package, comment_tags=["Translators:"])
        for file, _line, message, comments, _context in found:
            place = f"{package}/{Path(file).as_posix()}"
            parts[part_of(place)].add(message, "", locations=[(place, 0)], auto_comments=comments)
    return dict(parts)


def read(root: Path, language: str, part: str) -> Catalog:
    path = path_of(root, language, part)
    if not path.exists():
        return Catalog(language)
    with path.open(encoding="utf-8-sig") as file:
        try:
            return pofile.read_po(file, language, abort_invalid=True)
        except (pofile.PoFileError, UnicodeDecodeError) as error:
            raise UserError(f"{path} is not a gettext file in UTF-8: {error}") from error


def update(root: Path, language: str) -> str:
    """Create or refresh a language's files, and give its code in the standard spelling.

    A text whose English has changed keeps its old translation, marked as fuzzy.
    """
    language = next((code for code in languages(root) if code.split("_")[0] == language), language)
    try:
        language = str(Locale.parse(language.replace("-", "_")))
    except (ValueError, UnknownLocaleError) as error:
        raise UserError(f"{language!r} is not a language code such as es or pt_BR.") from error
    for other in ["en", *languages(root)]:
        if other.split("_")[0] == language.split("_")[0] and (other != language or other == "en"):
            raise UserError(f"{other} already has the name {edition('lab', other)}.")
    for part, template in english(root).items():
        catalogue = read(root, language, part)
        catalogue.update(template, update_creation_date=False)
        path = path_of(root, language, part)
        path.parent.mkdir(exist_ok=True)
        write(catalogue, path)
    return language


def write(catalogue: Catalog, path: Path) -> None:
    with path.open("wb") as file:
        pofile.write_po(file, _Undated(catalogue, catalogue), width=100)


def problems(root: Path, language: str) -> list[str]:
    """Each text whose translation is missing, older than its English, or has other fields."""
    found = []
    for part, template in english(root).items():
        catalogue = read(root, language, part)
        for wanted in template:
            if wanted.id and (problem := _problem(wanted, catalogue.get(wanted.id))):
                file = path_of(Path(), language, part).as_posix()
                found.append(f"{file}: {problem}: {wanted.id!r:.70}")
    return found


def usable(root: Path, language: str, part: str) -> dict[str, str]:
    """The translations in one file that have no problem, by their English."""
    return {
        str(message.id): str(message.string)
        for message in read(root, language, part)
        if message.id and not _problem(message, message)
    }


def _problem(wanted: Message, given: Message | None) -> str | None:
    strings = _forms(given.string or "") if given else [""]
    if not given or not all(strings):
        return "not translated"
    if given.fuzzy:
        return "older than its English (fuzzy)"
    # In Markdown, braces are LaTeX. Elsewhere they are code, which must stay as it is.
    if wanted.locations or wanted.auto_comments:
        fields = [set(_FIELD.findall(text)) for text in _forms(wanted.id)]
        if any(set(_FIELD.findall(text)) not in fields for text in strings):
            return "its {fields} differ from the English"
    return None


def _forms(text: str | tuple[str, ...] | list[str]) -> list[str]:
    return [text] if isinstance(text, str) else list(text)


def compile_messages(root: Path, language: str) -> None:
    """Write the .mo files. `released.mo` has the messages of `rocedu` alone, for the releases."""
    folder = root / "rocedu" / "generated" / "locale" / language / "LC_MESSAGES"
    folder.mkdir(parents=True, exist_ok=True)
    messages = read(root, language, MESSAGES)
    released = [m for m in messages if any(file.startswith("rocedu/") for file, _ in m.locations)]
    of_lessons = [
        message
        for lesson in lesson_names(root)
        for message in read(root, language, f"{lesson}/exercises")
    ]
    (folder / "released.mo").write_bytes(compiled(messages, released))
    (folder / "rocedu.mo").write_bytes(compiled(messages, [*messages, *of_lessons]))
    for part in (QUIZ, QUESTIONS):
        catalogue = read(root, language, part)
        (folder / f"{part}.mo").write_bytes(compiled(catalogue, catalogue))


def compiled(catalogue: Catalog, messages: Iterable[Message]) -> bytes:
    """A .mo file of the sound `messages`. Of two translations of one text, the first is kept."""
    sound: dict[str, Message] = {}
    for message in messages:
        if not _problem(message, message):
            sound.setdefault(_forms(message.id)[0], message)
    file = io.BytesIO()
    mofile.write_mo(file, _Undated(catalogue, sound.values()))
    return file.getvalue()


class _Undated(Catalog):
    """A copy to write out. Babel's own header holds dates, so that no two builds would agree."""

    def __init__(self, original: Catalog, messages: Iterable[Message]) -> None:
        super().__init__(original.locale, header_comment="", fuzzy=False)
        vars(self).update(_num_plurals=original.num_plurals, _plural_expr=original.plural_expr)
        for message in messages:
            if message.id:
                message.flags &= {"fuzzy"}  # Babel would take "50% of" for a printf format.
                self[message.id] = message

    @property  # type: ignore[misc]
    def mime_headers(self) -> list[tuple[str, str]]:
        return [
            ("Language", str(self.locale)),
            ("Content-Type", "text/plain; charset=utf-8"),
            ("Plural-Forms", self.plural_forms),
        ]
