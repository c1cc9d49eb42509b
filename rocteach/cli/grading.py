"""The subcommands that grade a class."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from rocteach.cli.common import Assignment, CourseFolder, plain_errors
from rocteach.errors import UserError

app = typer.Typer()


@app.command()
def desk(
    course: CourseFolder = Path("."),
    port: Annotated[
        int | None, Option(min=1, max=65535, help="The port, if not the first free one from 8890.")
    ] = None,
    no_browser: Annotated[
        bool, Option("--no-browser", help="Print the address, and open nothing.")
    ] = False,
) -> None:
    """Open the instructor's desk in the browser: the whole term, from hand-out to totals."""
    from rocteach.desk.server import serve

    with plain_errors():
        serve(course, port, open_browser=not no_browser)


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
    paths: Annotated[
        list[Path] | None,
        Argument(metavar="[DOWNLOAD]", help="A zip or a folder. Without one, grade again."),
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
        Option(metavar="STUDENT", help="This student's mark stands. Without a notebook, it is 0."),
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
    reopen: Annotated[
        list[str] | None,
        Option(metavar="STUDENT", help="Undo --give, --accept and --excuse for this student."),
    ] = None,
    no_sandbox: Annotated[
        bool,
        Option(
            "--no-sandbox",
            help="If this machine has no sandbox, run students' code without one. "
            "It is remembered for this course on this machine.",
        ),
    ] = False,
) -> None:
    """Grade a class: marks, feedback and a report. Run it again to bring in what has changed."""
    from rocteach.commands.grade import Options, grade

    # The shell turns `--marks stage1-marks-*.json` into one option and further arguments.
    more_marks = [path for path in paths or () if marks and path.suffix.lower() == ".json"]
    downloads = [path for path in paths or () if path not in more_marks]
    options = Options(
        sheet=sheet,
        column=column,
        give=give or (),
        accept=accept or (),
        marks=[*(marks or ()), *more_marks],
        late_penalty=late_penalty,
        excuse=excuse or (),
        reopen=reopen or (),
        no_sandbox=no_sandbox,
    )
    with plain_errors():
        if len(downloads) > 1:
            raise UserError(f"Give one download at a time, not {len(downloads)}.")
        grade(assignment, downloads[0] if downloads else None, course, options)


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


@app.command()
def join(
    one: Annotated[str, Argument(metavar="A", help="A student, as totals.csv names them.")],
    other: Annotated[str, Argument(metavar="B", help="Another row of totals.csv.")],
    course: CourseFolder = Path("."),
    apart: Annotated[bool, Option("--apart", help="Say that they are two people.")] = False,
    undo: Annotated[bool, Option("--undo", help="Take back what you said of these two.")] = False,
) -> None:
    """Make two rows of the totals one person."""
    from rocteach.commands.term import join
    from rocteach.reports.escaping import one_line

    with plain_errors():
        typer.echo(f"{one_line(join(course, one, other, undo, apart))} Run `rocteach totals`.")
