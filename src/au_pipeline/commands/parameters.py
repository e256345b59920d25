"""Kinds of value, and the options that several commands share."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from au_pipeline.clock import clock_seconds

PATH = click.Path(path_type=Path, readable=False)  # an unreadable input fails alone, not the whole call


def seconds(text: str) -> float:
    if (clock := clock_seconds(str(text))) is not None:
        return clock
    if not re.fullmatch(r"\d*\.?\d+", str(text)):
        raise ValueError(f"{text!r} is not a time. Give seconds, M:SS or H:MM:SS, such as 90, 1:30 or 0:01:30.5.")
    return float(text)


def rectangle(text: str) -> tuple[float, ...]:
    if not re.fullmatch(r"(-?\d+(\.\d+)?, ?){3}\d+(\.\d+)?", text):
        raise ValueError(f"{text!r} is not a rectangle. Give X,Y,WIDTH,HEIGHT in pixels, such as 0,0,320,360.")
    return tuple(map(float, text.split(",")))


def file_or_time_range(text: str) -> Path | tuple[float, ...]:
    return tuple(map(seconds, text.split("-"))) if re.fullmatch(r"[\d:.]+-[\d:.]+", text) else Path(text)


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


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
