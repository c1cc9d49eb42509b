"""What the terminal says when a run is over."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from rich.console import Console
from rich.text import Text

from rocteach.grading.results import ClassResults, Status
from rocteach.reports.escaping import one_line, points
from rocteach.reports.totals import Totals
from rocteach.reports.wording import Wording, quoted

_COLOURS = {
    Status.GRADED: "green",
    Status.REVIEW: "yellow",
    Status.UNREADABLE: "red",
    Status.MISSING: "cyan",
}
_MOST_LINES = 10
_LONGEST_LINE = 400


def say(console: Console, text: str, lead: str = "", colour: str = "bold") -> None:
    """Plain text: brackets in a file's name are not markup, and a path is not broken in two."""
    console.print(Text.assemble((lead, colour), one_line(text)), soft_wrap=True)


def tell(console: Console, results: ClassResults, places: Mapping[str, Path]) -> None:
    """Sum up a run: the counts, what changed, what needs the instructor, and where files are."""
    wording, lesson = Wording(results), results.master.lesson
    counts = (Text(f"{len(results.having(s))} {s}", _COLOURS[s]) for s in Status)
    console.print(Text(f"{lesson}: ", "bold") + Text(", ").join(counts))
    unchanged = max(sum(bool(result.grades) for result in results.results) - results.graded, 0)
    say(console, f"Graded in this run: {results.graded}. Unchanged: {unchanged}.")
    _tell_changes(console, results)
    _tell_problems(console, wording)
    if late := [result for result in results.results if result.penalty]:
        taken = ", ".join(f"{result.student.label} {points(result.penalty)}" for result in late)
        say(console, f"{taken}.", "Points taken off for late work: ")
    if results.pending:
        advice = f"They count as 0 until marked, with `rocteach mark {lesson}` or in formgrader."
        say(console, f"{results.pending}. {advice}", "Written answers to mark: ", "yellow")
    for sentence in wording.sentences(results.notes):
        say(console, sentence)
    warn(console, results)
    width = max(map(len, places), default=0) + 2
    for name, path in places.items():
        say(console, str(path), name.ljust(width))


def tell_totals(console: Console, totals: Totals, path: Path) -> None:
    """Say what the totals are made of, who was given a 0, and whose total is empty."""
    weights = ", ".join(f"{lesson} {points(weight)}" for lesson, weight in totals.weights.items())
    say(console, f"{weights}.", "Weights: ")
    if zeroed := [f"{row.student} ({', '.join(row.zeroed)})" for row in totals.rows if row.zeroed]:
        say(console, f"{', '.join(zeroed)}.", "Missing, and counted as 0: ")
    empty = [row for row in totals.rows if row.total is None]
    say(console, f"People: {len(totals.rows)}. Totals left empty: {len(empty)}.")
    for row in empty[:_MOST_LINES]:
        say(console, f"  {row.student}: {row.reason}"[:_LONGEST_LINE])
    _tell_of_more(console, empty, path.name)
    if totals.look_alikes:
        say(console, "Say whether these are one person. If they are two, add --apart.")
    for one, other in totals.look_alikes[:_MOST_LINES]:
        say(console, f"  rocteach join {quoted(one.label)} {quoted(other.label)}")
    _tell_of_more(console, totals.look_alikes, path.name)
    if any(Status.MISSING in row.reasons.values() for row in empty):
        say(console, "To count a missing lesson as 0, add --missing-as-zero.")
    say(console, str(path), "Totals  ")


def warn(console: Console, results: ClassResults) -> None:
    for sentence in Wording(results).sentences(results.warnings):
        say(console, sentence, "Warning: ", "yellow")


def _tell_changes(console: Console, results: ClassResults) -> None:
    if results.changes:
        say(console, str(len(results.changes)), "Marks that changed: ")
    for change in results.changes[:_MOST_LINES]:
        before, after = (points(mark) or "no mark" for mark in (change.before, change.after))
        say(console, f"  {change.who}: {before} -> {after}")
    _tell_of_more(console, results.changes)
    if results.take_back:
        why = "These were given for upload and no longer stand. A new upload will not clear them."
        say(console, why, "Take back by hand, on the platform: ", "yellow")
    for label, mark in results.take_back.items():
        say(console, f"  {label}: {points(mark)}")


def _tell_problems(console: Console, wording: Wording) -> None:
    results = wording.results
    troubled = [*results.having(Status.REVIEW), *results.having(Status.UNREADABLE)]
    for result in troubled[:_MOST_LINES]:
        reasons = "; ".join(wording.doubts(result) or wording.notes(result))
        text = f"{result.student.label}: {reasons}"[:_LONGEST_LINE]
        say(console, text, f"  {result.status:<11}", _COLOURS[result.status])
        for file in wording.candidates(result):
            earns = "" if file.score is None else f" earns {points(file.score)} automatic points"
            say(console, f"{'':13}{file.name}{earns}: {file.option}")
    _tell_of_more(console, troubled)
    for stray in wording.strays[:_MOST_LINES]:
        say(console, f"{stray.name}: {stray.reason}"[:_LONGEST_LINE], "  not graded ", "red")
    _tell_of_more(console, wording.strays)
    if results.having(Status.REVIEW):
        say(console, "Settle a review with --accept STUDENT or --give CODE=ID,ID.")
    if results.having(Status.UNREADABLE):
        say(console, "If no readable notebook will come, --accept STUDENT gives 0.")


def _tell_of_more(console: Console, lines: Sequence[object], where: str = "the report") -> None:
    if len(lines) > _MOST_LINES:
        say(console, f"  and {len(lines) - _MOST_LINES} more: see {where}.")
