"""Sharing the cores among inputs."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from itertools import groupby
from threading import Event
from typing import TypeVar

import cv2

from au_pipeline.inference.sources import Source
from au_pipeline.threads import map_threads

Result = TypeVar("Result")

_CORES_A_VIDEO = 2  # what its three threads keep busy: decoding, tracking and scoring


class Abandoned(Exception):
    """Ends work whose result is no longer wanted."""


def map_sources(
    work: Callable[[Source, Callable[[], None]], Result], sources: Sequence[Source], workers: int
) -> Generator[Result, None, None]:
    """``work(source, checkpoint)`` for each source, in order. Calling ``checkpoint`` lets Ctrl-C end the work."""

    def run(source: Source, abandoned: Event) -> Result:
        def checkpoint() -> None:
            if abandoned.is_set():
                raise Abandoned

        return work(source, checkpoint)

    opencv_threads = cv2.getNumThreads()
    cv2.setNumThreads(1)  # its pool would spin on the cores that our threads need
    try:
        for are_stills, group in groupby(sources, lambda source: source.is_still):
            alike = list(group)
            threads = min(len(alike), workers if are_stills else -(-workers // _CORES_A_VIDEO))
            with closing(map_threads(run, alike, threads)) as results:
                yield from results
    finally:
        cv2.setNumThreads(opencv_threads)
