"""``au-pipeline init``: a workspace outside the checkout."""

import shlex
from pathlib import Path

import click

from au_pipeline.commands.wording import counted


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def init(folder: Path) -> None:
    """Make DIR a workspace, in which `kedro run`, `kedro viz` and `dvc repro` work.

    It gets its own conf/ and DVC stages, and a git repository unless it is in one. No file is overwritten. In an
    existing workspace, this adds the files that are missing and names those that differ from this version's.
    """
    from au_pipeline.workspace.creation import create_workspace

    written, kept = create_workspace(folder)
    name = click.format_filename(folder)
    click.echo(f"Wrote {counted(len(written), 'file')} to {name}.")
    if kept:
        click.echo(f"These differ from this version's, and were kept: {', '.join(kept)}")
    click.echo(f"To train on the demo corpus:\n  cd {shlex.quote(name)}\n  kedro run --pipeline=piap_df")
