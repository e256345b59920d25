"""``au-pipeline compare``: finished runs in one table."""

from pathlib import Path

import click

from au_pipeline.errors import UserError


@click.command()
@click.argument("runs", metavar="[RUN]...", nargs=-1)
@click.option(
    "-o",
    "--output",
    "outputs",
    metavar="OUT",
    multiple=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write the table to a .html, .md or .tex file. May be given several times.",
)
@click.option("--mlflow", "from_mlflow", is_flag=True, help="Look names up in MLflow, and take the latest run of each.")
def compare(runs: tuple[str, ...], outputs: tuple[Path, ...], from_mlflow: bool) -> None:
    """Rank finished runs, with intervals, a paired test over people, size and speed.

    A RUN is a name (cjcrf, default/cjcrf or demo/default/cjcrf), a folder under data/, or an MLflow run's id. With
    none, it takes every model in the project. Runs with different test people or labels are refused.
    """
    from au_pipeline.files import atomic_path
    from au_pipeline.pipelines.compare import comparing
    from au_pipeline.reporting.comparison_files import FORMATS
    from au_pipeline.reporting.terminal import print_comparison, table_screen

    suffixes = {output: output.suffix.lower().removeprefix(".") for output in outputs}
    for output, suffix in suffixes.items():
        if suffix not in FORMATS:
            raise UserError(f"Cannot write a comparison to {output}. Give a name that ends in .html, .md or .tex.")
    rankings = comparing.compare(runs, from_mlflow)
    print_comparison(rankings, table_screen())
    for output, suffix in suffixes.items():
        with atomic_path(output) as draft:
            draft.write_text(FORMATS[suffix](rankings), encoding="utf-8")
        click.echo(f"Wrote {click.format_filename(output)}.")
