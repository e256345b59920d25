"""A video's sound."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import av

from au_pipeline.media.containers import open_video

SAMPLE_RATE = 48_000


def read_sound(path: Path, start: float, end: float) -> Iterator[av.AudioFrame]:
    """The stereo sound between two of the video's times, stamped from ``start``. It ends at any damage."""
    with open_video(path) as video, suppress(av.FFmpegError):
        assert isinstance(video.container, av.container.InputContainer)
        if not video.container.streams.audio:
            return
        origin = float((video.start_time or 0) * video.time_base) + start
        resampler, next_sample = av.AudioResampler("fltp", "stereo", SAMPLE_RATE), 0
        for decoded in video.container.decode(audio=0):
            for frame in resampler.resample(decoded):
                if frame.time is None or frame.time < origin:
                    continue
                if frame.time - origin > end - start:
                    return
                frame.pts = max(next_sample, round((frame.time - origin) * SAMPLE_RATE))
                frame.time_base, next_sample = Fraction(1, SAMPLE_RATE), frame.pts + frame.samples
                yield frame
