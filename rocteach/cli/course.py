"""The subcommands that make a course, and what it hands out."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from rocteach.cli.common import CourseFolder, Language, plain_errors

app = typer.Typer()


@app.command()
def init(directory: Annotated[Path, Argument(help="The course folder to make.")]) -> None:
    """Make an nbgrader course folder, ready to grade."""
    from rocteach.course.creating import init
    from rocteach.course.folder import CONFIG
    from rocteach.course.settings import SETTINGS
    from rocteach.course.update import update

    with plain_errors():
        existed = (directory.expanduser() / CONFIG).exists()
        root = init(directory).root
        typer.echo(f"The course is ready. Give students the notebooks in {root / 'release'}.")
        typer.echo("Keep the rest private: it holds the solutions, and will hold marks.")
        typer.echo(f"To choose its lessons and languages, edit {root / SETTINGS}.")
        if existed and update(directory, dry_run=True).changes_files:
            typer.echo(
                "There is an update for this course. To see it, run "
                f'`rocteach update --dry-run --course "{directory}"`.'
            )


@app.command()
def update(
    course: CourseFolder = Path("."),
    dry_run: Annotated[
        bool, Option("--dry-run", help="Say what would change, and change nothing.")
    ] = False,
) -> None:
    """Make the course agree with its course.toml, its masters and this version of the lessons."""
    from rocteach.course.update import update

    with plain_errors():
        done = update(course, dry_run)
        typer.echo(done.report())
    if done.failed:
        raise typer.Exit(1)


@app.command()
def links(
    repository: Annotated[str, Argument(help="Your GitHub repository: owner/name, or its URL.")],
    branch: Annotated[str | None, Option(help="Its branch, if not main.")] = None,
    folder: Annotated[str | None, Option(help="The notebooks' folder, if not release.")] = None,
    language: Language = "en",
    course: Annotated[Path | None, Option(help="List only this course's releases.")] = None,
) -> None:
    """Write "Open in Colab" links to the released notebooks, as Markdown."""
    from rocteach.links import links

    with plain_errors():
        typer.echo(links(repository, branch, folder, language, course))


@app.command()
def quiz(
    directory: Annotated[Path, Argument(help="The folder to write to.")],
    format: Annotated[str, Option(help="moodle, canvas or paper.")],
    course: CourseFolder = Path("."),
    variants: Annotated[int, Option(metavar="N", help="How many of each question.")] = 30,
    language: Annotated[
        str | None,
        Option("--language", "--lang", help="Such as pt, if not the course's first language."),
    ] = None,
    last_stage: Annotated[
        int | None, Option(metavar="N", help="Leave out the questions of later stages.")
    ] = None,
) -> None:
    """Write the quiz's questions as a bank for Moodle or Canvas, or as exams to print."""
    from rocteach.course.folder import Course
    from rocteach.course.seed import bank_value
    from rocteach.course.settings import load_settings
    from rocteach.questions.exporting import export, up_to

    with plain_errors():
        root = Course.open(course).root
        settings = load_settings(root)
        lessons = settings.lessons if last_stage is None else up_to(last_stage, settings.lessons)
        language = language or settings.languages[0]
        value = bank_value(root)
        for path in export(directory, value, format, variants, language, lessons, settings.title):
            typer.echo(path)
