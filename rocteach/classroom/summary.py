"""What the terminal says when a run is over."""

from pathlib import Path

from rich.console import Console
from rich.text import Text

from rocteach.classroom.marking import Changes
from rocteach.classroom.outputs import plain
from rocteach.classroom.report import Outcome
from rocteach.classroom.rows import Status
from rocteach.classroom.sheets import Sheet

_COLOURS = {
    Status.GRADED: "green",
    Status.REVIEW: "yellow",
    Status.UNREADABLE: "red",
    Status.MISSING: "cyan",
}
_MOST_LINES = 10


def say(console: Console, text: str, lead: str = "", colour: str = "bold") -> None:
    """Plain text: brackets in a file's name are not markup, and a path is not broken in two."""
    console.print(Text.assemble((lead, colour), plain(text)), soft_wrap=True)


def tell(console: Console, outcome: Outcome, changes: Changes) -> None:
    counts = (
        Text(f"{len(outcome.having(status))} {status}", _COLOURS[status]) for status in Status
    )
    console.print(Text(f"{outcome.master.lesson}: ", "bold") + Text(", ").join(counts))
    say(console, f"Graded in this run: {changes.graded}. Unchanged: {changes.unchanged}.")
    if changes.withdrawn:
        say(console, f"{', '.join(changes.withdrawn)}.", "Earlier marks withdrawn from: ", "yellow")
    problems = [
        (row.status, _COLOURS[row.status], row.student.label, row.reasons or row.notes)
        for row in [*outcome.having(Status.REVIEW), *outcome.having(Status.UNREADABLE)]
    ]
    strays = [("not graded", "red", fate.paper.name, [fate.reason]) for fate in outcome.strays]
    for lines in (problems, strays):
        for status, colour, name, reasons in lines[:_MOST_LINES]:
            say(console, f"{name}: {'; '.join(reasons)}"[:400], f"  {status:<11}", colour)
        if len(lines) > _MOST_LINES:
            say(console, f"  and {len(lines) - _MOST_LINES} more: see the report.")
    if outcome.having(Status.REVIEW):
        say(console, "Settle a review with --accept STUDENT or --give CODE=ID,ID.")
    if outcome.pending:
        say(
            console,
            f"{outcome.pending}. They count as 0 until you mark them in formgrader "
            "and run this again.",
            "Written answers to mark: ",
            "yellow",
        )


def tell_of_sheet(console: Console, outcome: Outcome, sheet: Sheet, remembered: bool) -> None:
    which = "the sheet given in an earlier run" if remembered else "the sheet"
    scale = " or ".join(f"{maximum:g}" for maximum in sorted({*sheet.maximum.values()}))
    title, out_of = sheet.title or outcome.master.lesson, f", out of {scale}" if scale else ""
    say(console, f"Filled the column {title!r} of {which}{out_of}.")
    if len(outcome.having(Status.GRADED)) < len(outcome.rows):
        say(console, "Rows that are review, unreadable or missing got no mark there.")
    if outcome.pending:
        say(
            console, "it lacks the written answers' points.", "The sheet is provisional: ", "yellow"
        )
    if sheet.platform == "moodle" and sheet.table.separator != ",":
        say(console, f"Its separator is {sheet.table.separator!r}: choose that when you upload it.")


def tell_where(console: Console, places: dict[str, Path]) -> None:
    for name, path in places.items():
        say(console, str(path), f"{name:<14}")
