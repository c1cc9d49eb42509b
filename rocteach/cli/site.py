"""The subcommand that builds the site."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from rocteach.cli.common import plain_errors

app = typer.Typer()


@app.command()
def site(
    directory: Annotated[Path, Argument(help="The folder to write the site to.")] = Path("public"),
    course: Annotated[
        Path | None, Option(help="Build from this course folder's masters and settings.")
    ] = None,
    solutions: Annotated[
        bool, Option(help="Offer worked solutions and marking guides. Anyone can then read them.")
    ] = False,
    serve: Annotated[bool, Option("--serve", help="Then serve it to this machine.")] = False,
    port: Annotated[int, Option(help="The port to serve it on.")] = 8000,
    repository: Annotated[
        str | None, Option(metavar="OWNER/NAME", help="The GitHub repository for Colab's links.")
    ] = None,
    branch: Annotated[str | None, Option(help="Its branch, if not main.")] = None,
    python: Annotated[bool, Option(help="Include Python for the browser.")] = True,
    only: Annotated[
        list[str] | None, Option(metavar="ASSIGNMENT", help="Build only this lesson.")
    ] = None,
) -> None:
    """Write the course as a static site, with its simulators, exercises and slides."""
    from rocteach.building.site import serving
    from rocteach.building.site.build import build_site
    from rocteach.commands.site import syllabus_of
    from rocteach.links import colab_address

    with plain_errors():
        colab = colab_address(repository, branch) if repository else ""
        syllabus = syllabus_of(course, only or ())
        build_site(
            directory, syllabus, colab=colab, python=python, solutions=solutions, say=typer.echo
        )
        if serve:
            serving.serve(directory, port, typer.echo)
