"""What the subcommands share: some options, and how an error is shown."""

import errno
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from rocteach.errors import SAFE, UserError

Language = Annotated[str, Option("--language", "--lang", help="The edition, such as en or pt.")]
Assignment = Annotated[str, Argument(help="Such as stage1. It takes in every language.")]
CourseFolder = Annotated[Path, Option(help="The course folder.")]


@contextmanager
def plain_errors() -> Iterator[None]:
    # Not through Rich: a message can hold a student's file name, which must not act as markup.
    try:
        yield
    except (UserError, OSError) as error:
        message = f"Error: {error}"
        if isinstance(error, OSError) and error.errno == errno.ENOSPC:
            message += f". The disk is full: make some room, in {tempfile.gettempdir()} too. {SAFE}"
        typer.echo(message, err=True)
        raise typer.Exit(1) from error
    except UnicodeEncodeError as error:
        typer.echo(
            f"Error: Python is using the {error.encoding} encoding, which cannot spell "
            f"{error.object!a}. Set the environment variable PYTHONUTF8=1, and run this again.",
            err=True,
        )
        raise typer.Exit(1) from error
