"""The subcommands for someone who takes the course."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from rocteach.cli.common import Language, plain_errors
from rocteach.start import DEFAULT_DIRECTORY

app = typer.Typer()


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def start(
    context: typer.Context,
    language: Language = "en",
    directory: Annotated[Path, Option(help="Where your copies are kept.")] = DEFAULT_DIRECTORY,
) -> None:
    """Open the course in JupyterLab, on your own copies. Other options go to JupyterLab."""
    from rocteach.start import start

    with plain_errors():
        raise typer.Exit(start(directory, language, context.args))
