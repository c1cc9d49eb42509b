"""`rocteach quiz`: write N different variants of every question, for a platform or for paper."""

from collections.abc import Collection
from importlib import import_module
from itertools import count
from pathlib import Path

from rocedu import i18n
from rocedu.quiz.dice import Dice
from rocedu.quiz.variant import Variant
from rocteach import material
from rocteach.errors import UserError
from rocteach.questions.bank import BANK, Pool, bank_questions
from rocteach.questions.words import _

# Each is a module here, whose `files(pools, title)` gives the contents of each file by its name.
FORMATS = ("moodle", "canvas", "paper")
# Every question has more different variants than this.
MOST_VARIANTS = 500
LESSONS = tuple(dict.fromkeys(question.lesson for question in BANK.values()))


def export(
    directory: Path,
    value: str,
    format: str,
    variants: int,
    language: str = i18n.ENGLISH,
    lessons: Collection[str] = LESSONS,
    course_title: str = "",
) -> list[Path]:
    """Write the bank into `directory`, and give the paths. One value, one set of variants."""
    if format not in FORMATS:
        raise UserError(f"There is no format {format!r}. Choose from: {', '.join(FORMATS)}.")
    if not 1 <= variants <= MOST_VARIANTS:
        raise UserError(f"Ask for 1 to {MOST_VARIANTS} variants, not {variants}.")
    if not (names := bank_questions(lessons)):
        raise UserError(
            f"No question is about the lessons chosen. The bank asks about: {', '.join(LESSONS)}."
        )
    try:
        locale = i18n.resolve(language)
    except ValueError as error:
        raise UserError(str(error)) from None
    folder = Path(directory).expanduser()
    written = []
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with i18n.using(locale):
            pools = [pool(name, value, format, variants) for name in names]
            title = " · ".join(filter(None, [course_title, _("ROC quiz")]))
            files = import_module(f"{__package__}.{format}").files(pools, title)
        for name, data in files.items():
            written.append(folder / f"{material.edition('quiz', locale)}-{name}")
            written[-1].write_bytes(data)
    except OSError as error:
        raise UserError(f"Cannot write the questions in {directory}: {error}") from error
    return written


def up_to(last_stage: int, lessons: Collection[str]) -> list[str]:
    """Those of `lessons` that the bank asks about, as far as this stage."""
    if (last := f"stage{last_stage}") not in LESSONS:
        raise UserError(f"There is no stage {last_stage}, so it cannot be the last.")
    return [lesson for lesson in LESSONS[: LESSONS.index(last) + 1] if lesson in lessons]


def pool(name: str, value: str, format: str, size: int) -> Pool:
    """The question's first `size` variants that differ in more than the order of their options.

    Each format has its own, so that practice on a platform does not show the paper exam.
    """
    question = BANK[name]
    found: dict[object, Variant] = {}
    for throw in count():
        variant = question.draw(Dice(value, format, str(throw), name))
        pictured = variant.numbers if variant.picture else None
        found.setdefault(repr((variant.story, variant.table, pictured)), variant)
        if len(found) == size:
            break
    return Pool(name, [(v, question.solve(v)) for v in found.values()])
