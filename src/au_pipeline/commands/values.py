"""The kinds of value that options take."""

import re
from pathlib import Path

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
