"""The class report: one page to start the next lecture from."""

import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

from jinja2 import Environment, StrictUndefined

from rocedu import predictions, style
from rocteach.classroom.download import Kind
from rocteach.classroom.outputs import Fate, points
from rocteach.classroom.rows import Row, Status, worth
from rocteach.grading.master import Master

BANDS = 10
MISTAKES_SHOWN = 10


@dataclass(frozen=True)
class Outcome:
    """One run's result, as the report and the closing summary tell it."""

    master: Master
    rows: Sequence[Row]
    fates: Sequence[Fate]

    def having(self, status: Status) -> list[Row]:
        return [row for row in self.rows if row.status == status]

    @property
    def scored(self) -> list[Row]:
        return [row for row in self.rows if row.score is not None]

    @property
    def works(self) -> list[Row]:
        """One row for each piece of work: a pair counts once."""
        return list({row.student.team: row for row in self.scored}.values())

    @property
    def pending(self) -> int:
        return sum(row.pending for row in self.works)

    @property
    def strays(self) -> list[Fate]:
        """Files that gave no mark and show in nobody's notes."""
        return [f for f in self.fates if not f.students and f.paper.kind != Kind.LITTER]


def render(outcome: Outcome) -> str:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.filters["points"] = points
    template = files(__package__).joinpath("report.html").read_text(encoding="utf-8")
    scores = [row.score or 0 for row in outcome.scored]
    return environment.from_string(template).render(
        outcome=outcome,
        Status=Status,
        style=style,
        median=statistics.median(scores) if scores else None,
        bands=_bands(outcome.scored),
        exercises=_exercises(outcome),
        mistakes=_mistakes(outcome.works),
        questions=_questions(outcome),
    )


def _bands(rows: Sequence[Row]) -> list[int]:
    """How many students are in each tenth of the marks. The last includes full marks."""
    shares = ((row.score or 0) / row.max_score for row in rows)
    counts = Counter(max(0, min(int(round(share * BANDS, 6)), BANDS - 1)) for share in shares)
    return [counts[band] for band in range(BANDS)]


def _exercises(outcome: Outcome) -> list[dict[str, Any]]:
    found = []
    for name, most in worth(outcome.master).items():
        earned = [row.points[name] for row in outcome.works]
        full, none = sum(value >= most for value in earned), sum(value <= 0 for value in earned)
        found.append({"name": name, "full": full, "part": len(earned) - full - none, "none": none})
    return found


def _mistakes(works: Sequence[Row]) -> list[dict[str, Any]]:
    """Each mistake counts once for a hand-in, however many exercises show it."""
    counts = Counter(name for row in works for name in sorted({*row.mistakes.values()}))
    made = [pair for row in works for pair in row.mistakes.items()]
    return [
        {"name": name, "count": count, "where": sorted({f for f, m in made if m == name})}
        for name, count in counts.most_common(MISTAKES_SHOWN)
    ]


def _questions(outcome: Outcome) -> list[dict[str, Any]]:
    chosen = [row.student.paper.predictions for row in outcome.works if row.student.paper]
    return [
        {**question, "counts": Counter(choices.get(key) for choices in chosen)}
        for key, question in predictions.questions(outcome.master.language).items()
        if question["lesson"] == outcome.master.lesson
    ]
