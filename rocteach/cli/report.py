"""The subcommand that reports on a file of scores."""

import typer

app = typer.Typer()
