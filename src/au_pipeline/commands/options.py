"""The options that several commands share."""

from collections.abc import Callable
from typing import Any

import click

from au_pipeline.commands.values import PATH, rectangle, seconds


def output_option(meaning: str) -> Callable[..., Any]:
    return click.option("-o", "--output", metavar="OUT", required=True, type=PATH, help=meaning)


def scoring_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """The model, and which frames and faces it is to score."""
    options = [
        click.option(
            "--model",
            metavar="DIR",
            type=PATH,
            multiple=True,
            help="The model folder that a training run prints. Give it twice for AUs and expressions.  "
            "[default: the open model]",
        ),
        click.option(
            "--all-outputs", is_flag=True, help="Add the open model's outputs that are not proven on real faces."
        ),
        click.option("--start", metavar="TIME", type=seconds, default="0", help="Begin here: seconds, or M:SS."),
        click.option("--end", metavar="TIME", type=seconds, help="Stop before this time."),
        click.option("--fps", metavar="N", type=float, help="Score at most this many frames a second."),
        click.option("--face", metavar="ID", type=int, help="Keep only this face_id. See --thumbnails of predict."),
        click.option("--region", metavar="X,Y,W,H", type=rectangle, help="Keep only the face in this rectangle."),
        click.option("--small-faces", is_flag=True, help="Look for small faces even beside a large one. Slower."),
        click.option("--workers", metavar="N", type=int, help="How many cores to use.  [default: all]"),
        click.option("--gpu/--no-gpu", default=True, help="Use a GPU if onnxruntime has one.  [default: yes]"),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def take_model_options(settings: dict[str, Any]) -> dict[str, Any]:
    """Remove and return those of a command's settings that ``Detector.load`` takes."""
    return {name: settings.pop(name) for name in ("model", "all_outputs", "workers", "gpu")}
