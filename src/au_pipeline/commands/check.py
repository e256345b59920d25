"""``au-pipeline check``: what a corpus or label table holds, and what is wrong with it."""

import sys
from pathlib import Path

import click

from au_pipeline.errors import UserError


@click.command()
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.option("--corpus", metavar="NAME", default="custom", help="A published corpus, such as bp4d or disfa.")
@click.option("--params", metavar="KEY=VALUE,...", default="", help="As for `kedro run`, such as corpus.first_frame=1.")
@click.option(
    "--contact-sheet",
    "sheet",
    metavar="FILE.html",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Where to draw the labelled crops. By default under data/08_reporting/.",
)
@click.option("--no-contact-sheet", "no_sheet", is_flag=True, help="Only count and check.")
def check(path: Path, corpus: str, params: str, sheet: Path | None, no_sheet: bool) -> None:
    """Say what a label table or corpus holds, and what is wrong with it.

    PATH is a CSV, TSV, xlsx or ELAN file, a folder of ELAN files or, with --corpus, the folder of a published
    corpus. It is only read. Exits with 1 if there are errors, which would also stop `kedro run`.
    """
    from au_pipeline.pipelines import checking
    from au_pipeline.pipelines.configuration import parse_params

    if sheet and sheet.suffix.lower() != ".html":
        raise UserError(f"The contact sheet is a web page. Give it a name that ends in .html, not {sheet}.")
    parameters = checking.load_parameters(path, corpus, parse_params(params))
    sheet = None if no_sheet else sheet or checking.sheet_path(parameters.corpus.name)
    if not checking.check_corpus(path, parameters, sheet):
        sys.exit(1)
