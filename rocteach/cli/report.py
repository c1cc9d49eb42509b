"""The subcommand that reports on a file of scores."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from rocteach.cli.common import plain_errors

app = typer.Typer()


def _column(meaning: str) -> typer.models.OptionInfo:
    return Option(metavar="COLUMN", help=meaning)


@app.command()
def report(
    file: Annotated[Path, Argument(help="A CSV file with a row for each case.")],
    label: Annotated[str, _column("Each case's true class.")],
    score: Annotated[list[str], _column("Its score. Repeat this to compare models.")],
    output: Annotated[Path | None, Option(help="Save the report as this HTML page.")] = None,
    pos_label: Annotated[
        str | None, Option(help="The label that a high score points to, unless it is 1 or TRUE.")
    ] = None,
    threshold: Annotated[float | None, Option(help="Measure this threshold.")] = None,
    min_recall: Annotated[
        float | None, Option(help="Find a threshold with at least this recall, such as 0.9.")
    ] = None,
    max_fpr: Annotated[
        float | None, Option(help="Find one with at most this false positive rate.")
    ] = None,
    cost_fp: Annotated[float | None, Option(help="The cost of a false alarm.")] = None,
    cost_fn: Annotated[float | None, Option(help="The cost of a miss.")] = None,
    prevalence: Annotated[
        float | None, Option(help="The share of positives where the model will be used.")
    ] = None,
    groups: Annotated[str | None, _column("Groups to compare, such as sites.")] = None,
    clusters: Annotated[
        str | None, _column("Ids, such as patients', whose cases are not independent.")
    ] = None,
    test: Annotated[
        Path | None, Option(help="Choose thresholds on FILE, and measure on this second file.")
    ] = None,
    class_names: Annotated[
        tuple[str, str] | None, Option(metavar="NEGATIVE POSITIVE", help="Names for the classes.")
    ] = None,
    decimal: Annotated[
        str | None, Option(help="The file's decimal mark, where it cannot be told.")
    ] = None,
    language: Annotated[str, Option("--language", "--lang", help="Such as en or pt.")] = "en",
) -> None:
    """Report on a model's scores: curves, AUC, thresholds and calibration."""
    from rocteach.commands import report

    columns = report.Columns(label, score, groups, clusters, pos_label, decimal)
    options = {
        "threshold": threshold,
        "min_recall": min_recall,
        "max_fpr": max_fpr,
        "cost_fp": cost_fp,
        "cost_fn": cost_fn,
        "prevalence": prevalence,
        "class_names": class_names,
    }
    with plain_errors():
        typer.echo(report.report(file, test, columns, output, language, options))
    if output:
        typer.echo(f"Saved {output}", err=True)
