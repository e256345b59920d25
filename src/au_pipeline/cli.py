"""`kedro run`, with short errors and lists in `--params`. Kedro finds this file by its name."""

import copy
from difflib import get_close_matches
from typing import Any

import click
from kedro.framework.cli.project import run as stock_run
from kedro.framework.project import pipelines as registered
from kedro.io import DatasetError

from au_pipeline.errors import UserError
from au_pipeline.garbage import spare_full_collections
from au_pipeline.pipelines.configuration import parse_params


def _parse_params(context: click.Context, option: click.Parameter, text: str | dict) -> Any:
    if isinstance(text, dict):  # from a --config file
        return text
    try:
        return parse_params(text)
    except UserError as error:
        raise click.BadParameter(str(error)) from error


def _options() -> list[click.Parameter]:
    options = [copy.copy(option) for option in stock_run.params]
    next(option for option in options if option.name == "params").callback = _parse_params
    return options


@click.group(name="au_pipeline")
def cli() -> None:
    """AU Pipeline's commands."""


@cli.command("run", params=_options(), help=stock_run.help)
def run(pipeline: str | None, pipelines: list[str], **options: Any) -> None:
    spare_full_collections()
    # Kedro warns of `--pipeline`, which is this project's documented spelling.
    names = [pipeline, *pipelines] if pipeline else pipelines
    for name in [name for name in names if name not in registered]:
        known = get_close_matches(name, registered) or [known for known in registered if known != "__default__"]
        raise click.ClickException(f"There is no pipeline called {name!r}. Try {' or '.join(known)}.")
    if options["only_missing_outputs"]:
        raise click.ClickException(
            "--only-missing-outputs would keep results of other settings. Leave it out: finished work is "
            "never done twice."
        )
    assert stock_run.callback
    try:
        stock_run.callback(pipeline=None, pipelines=names, **options)
    except (UserError, DatasetError, OSError) as error:
        raise click.ClickException(str(error)) from error
