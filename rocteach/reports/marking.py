"""`rocteach mark`: a page on which to mark a class's written answers, one after another."""

import uuid
from collections import Counter
from pathlib import Path
from typing import Any

from rocteach.course import storage
from rocteach.course.folder import Course
from rocteach.course.master import Master
from rocteach.course.names import digest
from rocteach.course.notes import Note
from rocteach.errors import UserError
from rocteach.grading.marks_file import FORMAT, answer_digest, handle
from rocteach.grading.results import ClassResults, Result
from rocteach.reports import markup, quoting
from rocteach.reports.answers import choices, written_answer
from rocteach.reports.guides import Guide, load_guide
from rocteach.reports.pages import render, script
from rocteach.reports.wording import Wording


def write_pages(results: ClassResults, split: int | None = None) -> list[Path]:
    """Write the marking page, or `split` pages that share out the answers, and return the paths."""
    name = results.master.lesson
    if split is not None and split < 1:
        raise UserError(f"--split {split}: give the number of people who will mark, 1 or more.")
    data = _data(results)
    # Dealt like cards, so that each marker gets as many of those that are still to be marked.
    answers = sorted(
        data["answers"], key=lambda a: (a["blank"], a["standing"] is not None, *_place(a))
    )
    count, paths = min(split or 1, len(answers)), []
    for part in range(count):
        suffix = f"-{part + 1}" if count > 1 else ""
        share = sorted(answers[part::count], key=_place)
        own = {**data, "answers": share, "download": f"{name}-marks{suffix}.json"}
        title = f"{name}, part {part + 1} of {count}" if count > 1 else name
        paths.append(results.course.root / "marks" / f"{name}-marking{suffix}.html")
        storage.write(paths[-1], _page(title, own, results.blind))
    for earlier in set(written_pages(results.course, name)).difference(paths):
        storage.remove(earlier)
    return paths


def written_pages(course: Course, name: str) -> list[Path]:
    """The pages that `write_pages` last wrote for a lesson, in their order."""
    stem = f"{name}-marking"
    found = (course.root / "marks").glob(f"{stem}*.html")
    ours = [path for path in found if not path.stem.removeprefix(stem).strip("-0123456789")]
    return sorted(ours, key=lambda path: (len(path.name), path.name))


def saving_page(results: ClassResults, save: str, back: str) -> bytes:
    """The page with every answer, which posts each change to the address `save`."""
    data = {**_data(results), "desk": {"save": save, "back": back}}
    return _page(results.master.lesson, data, results.blind)


def _data(results: ClassResults) -> dict[str, Any]:
    name = results.master.lesson
    questions, answers = _questions_and_answers(results)
    if not answers:
        why = "nobody has been graded yet" if results.master.written else "it has none"
        raise UserError(f"There is no written answer to mark in {name}: {why}.")
    return {
        "format": FORMAT,
        "lesson": name,
        "page": uuid.uuid4().hex,
        "storage": f"rocteach {name} {digest(str(results.course.root))[:16]}",
        "download": f"{name}-marks.json",
        "desk": None,
        "questions": questions,
        "answers": sorted(answers, key=_place),
    }


def _place(answer: dict[str, Any]) -> tuple[bool, str, str]:
    return answer["blank"], answer["gradeId"], answer["id"]


def _page(title: str, data: dict[str, Any], blind: bool) -> bytes:
    # The browser will run this script and no other, whatever an answer may hold.
    text, allowed = script("marking.js")
    return render("marking.html", title=title, data=data, blind=blind, script=text, allowed=allowed)


def _questions_and_answers(results: ClassResults) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """What the page's script needs. Editions share a question as long as its points agree."""
    teams, wording = results.teams, Wording(results)
    questions: dict[str, Any] = {}
    answers = []
    for master in dict.fromkeys([results.master, *(team[0].master for team in teams.values())]):
        for grade_id in master.written:
            guide = load_guide(results.course, master, grade_id)
            question = questions.setdefault(guide.key, _question(master, grade_id, guide))
            question["forStudents"][master.language] = [tick.text for tick in guide.ticks]
            answers += [
                _answer(team, grade_id, guide, wording)
                for team in teams.values()
                if team[0].master is master
            ]
    for key, question in questions.items():
        used = Counter(a["values"] for a in answers if a["question"] == key and a["values"])
        question["values"] = max(used, key=used.__getitem__, default=question["values"])
    return questions, answers


def _question(master: Master, grade_id: str, guide: Guide) -> dict[str, Any]:
    model = quoting.model_answer(master, grade_id)
    is_code = master.notebook.cells[master.written[grade_id]].cell_type == "code"
    return {
        "text": markup.markdown(quoting.question(master, grade_id)),
        "model": model and (markup.python if is_code else markup.markdown)(model),
        "opening": markup.inline(guide.opening),
        "ticks": [markup.inline(tick.text) for tick in guide.ticks],
        "values": [tick.value for tick in guide.ticks],
        "forStudents": {},  # The ticks' words, by language.
    }


def _answer(
    partners: list[Result], grade_id: str, guide: Guide, wording: Wording
) -> dict[str, Any]:
    first = partners[0]
    grades = {handle(result): result.grades[grade_id] for result in partners}
    grade, answer = first.grades[grade_id], answer_digest(first, grade_id)
    decision = first.manual.get(grade_id)
    doubts = [doubt for result in partners for doubt in result.doubts]
    # A mark that is in doubt, as when the points have changed, must be given again.
    stands = grade.manual_score is not None and not _about(grade_id, doubts)
    ticked = stands and [t.text for t in grade.ticks] == [t.text for t in guide.ticks]
    return {
        "id": digest(handle(first), grade_id, answer, grade.max_score)[:16],
        "gradeId": grade_id,
        "file": first.student.file_code,
        "team": digest(sorted(grades))[:16],
        "decided": decision.time if decision else 0,
        "marker": decision.marker if decision else "",
        "question": guide.key,
        "answer": answer,
        "points": grade.max_score,
        "labels": [result.student.label for result in partners],
        "names": [wording.who(result) for result in partners],
        "language": first.master.language,
        "html": written_answer(first, grade_id),
        "blank": not grade.work,
        "choices": choices(first),
        "before": {known: [own.manual_score, own.comment] for known, own in grades.items()},
        "standing": grade.manual_score if stands else None,
        "ticks": [at for at, tick in enumerate(grade.ticks) if tick.given] if ticked else None,
        "values": tuple(tick.value for tick in grade.ticks) if ticked else None,
        "automatic": grade.auto_score if grade.manual_score is None else None,
        "extraCredit": grade.extra_credit,
        "review": bool(doubts),
        "notes": wording.clauses(_about(grade_id, [*doubts, *first.notes])),
    }


def _about(grade_id: str, notes: list[Note]) -> list[Note]:
    return [told for told in notes if told.values.get("cell") == grade_id]
