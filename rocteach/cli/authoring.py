"""The subcommands for authors, which work in a checkout."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument

from rocteach import material
from rocteach.cli.common import plain_errors
from rocteach.errors import UserError

app = typer.Typer()


@app.command()
def build(
    assignments: Annotated[list[str] | None, Argument(help="Build only these.")] = None,
) -> None:
    """Make source/, release/ and solutions/ from notebooks/, in a checkout."""
    with plain_errors():
        root = _own_checkout()
        from rocteach.building.build import build

        build(root, assignments or (), typer.echo)


@app.command()
def translate(language: Annotated[str, Argument(help="A code such as es or pt_BR.")]) -> None:
    """Create or refresh a language's text files in a checkout, and list what is left to do."""
    with plain_errors():
        root = _own_checkout()
        from rocteach.building import catalogues

        problems = catalogues.problems(root, catalogues.update(root, language))
    typer.echo("\n".join([*problems, f"{len(problems)} texts left to translate."]))


def _own_checkout() -> Path:
    """The checkout to build. Releases embed its `rocedu`, so its own code must do the work."""
    here = Path.cwd()
    for root in [here, *here.parents, material.ROOT]:
        if all((root / name).is_dir() for name in ("notebooks", "rocedu", "rocteach")):
            if root.samefile(material.ROOT):
                return root
            command = [sys.executable, "-m", "rocteach", *sys.argv[1:]]
            environment = {**os.environ, "PYTHONPATH": str(root)}
            raise typer.Exit(subprocess.call(command, cwd=root, env=environment))
    raise UserError("This command works on the project's own files. Run it in a clone of rocedu.")
