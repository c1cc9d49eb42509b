"""The `rocteach` command. Each subcommand imports what it needs, so that help comes at once."""

import io
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from rocteach.cli import authoring, course, grading, learning, report, site

app = typer.Typer(
    help="Open, release and grade the rocedu course.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for group in (learning, course, grading, site, report, authoring):
    app.add_typer(group.app)


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"rocteach {version('rocedu')}")
        raise typer.Exit


@app.callback()
def main(
    _version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    # Output that is redirected on Windows cannot spell every name.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
