"""The subcommands that grade a class."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from rocteach.cli.common import Assignment, CourseFolder, plain_errors

app = typer.Typer()


@app.command()
def demo(
    directory: Annotated[Path | None, Argument(help="A new folder to work in.")] = None,
) -> None:
    """Take a made-up class through a small term, from the downloads to the totals."""
    from rocteach.commands.demo import demo

    with plain_errors():
        demo(directory)


@app.command()
def grade(
    assignment: Assignment,
    handins: Annotated[
        Path | None, Argument(help="The download: a zip or a folder. Without one, grade again.")
    ] = None,
    course: CourseFolder = Path("."),
    sheet: Annotated[
        Path | None, Option(help="The platform's grade sheet, or a class list, as CSV.")
    ] = None,
    column: Annotated[str | None, Option(help="The sheet's column to fill, if unclear.")] = None,
    give: Annotated[
        list[str] | None,
        Option(metavar="CODE=ID,ID", help="Settle a review: this file is these students' hand-in."),
    ] = None,
    accept: Annotated[
        list[str] | None,
        Option(metavar="STUDENT", help="Settle a review: this student's mark stands."),
    ] = None,
    marks: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Marks downloaded from the marking page.")
    ] = None,
    late_penalty: Annotated[
        float | None,
        Option(metavar="PERCENT", help="Take this share of the earned score from late work."),
    ] = None,
    excuse: Annotated[
        list[str] | None, Option(metavar="STUDENT", help="Lift this student's late penalty.")
    ] = None,
) -> None:
    """Grade a class: marks, feedback and a report. Run it again to bring in what has changed."""
    from rocteach.commands.grade import Options, grade

    options = Options(
        sheet, column, give or (), accept or (), marks or (), late_penalty, excuse or ()
    )
    with plain_errors():
        grade(assignment, handins, course, options)


@app.command()
def mark(
    assignment: Assignment,
    course: CourseFolder = Path("."),
    split: Annotated[
        int | None, Option(metavar="N", help="Share the answers among N markers.")
    ] = None,
) -> None:
    """Write a page on which to mark the written answers, one after another."""
    from rocteach.commands.term import mark

    with plain_errors():
        mark(assignment, course, split)


@app.command()
def totals(
    course: CourseFolder = Path("."),
    weight: Annotated[
        list[str] | None, Option(metavar="LESSON=NUMBER", help="A lesson's weight, if not 1.")
    ] = None,
    missing_as_zero: Annotated[
        bool, Option("--missing-as-zero", help="Count a lesson that was not handed in as 0.")
    ] = False,
) -> None:
    """Write marks/totals.csv: each person's lessons, and their weighted mean."""
    from rocteach.commands.term import totals

    with plain_errors():
        totals(course, weight or (), missing_as_zero)
