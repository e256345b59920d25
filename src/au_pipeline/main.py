"""The `au-pipeline` script. Each command imports what it needs when it runs, so that start-up is quick."""

from typing import Any

import click

from au_pipeline import __version__
from au_pipeline.commands.baseline import baseline
from au_pipeline.commands.check import check
from au_pipeline.commands.compare import compare
from au_pipeline.commands.init import init
from au_pipeline.commands.plot import plot
from au_pipeline.commands.predict import predict
from au_pipeline.commands.setup import setup
from au_pipeline.commands.ui import ui
from au_pipeline.errors import UserError
from au_pipeline.garbage import spare_full_collections


class _Refusal(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except (UserError, OSError) as error:
            raise _Refusal(str(error)) from error
        except ModuleNotFoundError as error:
            raise _Refusal(
                f"`au-pipeline {context.invoked_subcommand}` needs the lab extra, and {error.name} is missing. "
                'Install again as you did before, with the extra: in a clone, `pip install ".[lab]"`.'
            ) from error
        except KeyboardInterrupt:
            click.echo("Stopped. Files that were finished are kept.", err=True)
            context.exit(130)


@click.group(cls=_Commands, commands=[baseline, check, compare, init, plot, predict, setup, ui])
@click.version_option(__version__)
def main() -> None:
    """Facial action units from video and pictures. To train a detector, use `kedro run` after `init`."""
    spare_full_collections()
