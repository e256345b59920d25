"""How many frames a video has, and when, without decoding them."""

from pathlib import Path

import av
import numpy as np

from au_pipeline.media.containers import decoded_frames, open_video, packets_of, period_of, stamp_of
from au_pipeline.media.selection import Selection


def estimate_video_frames(path: str | Path, selection: Selection) -> int:
    """How many frames the header promises. It may be wrong, so this serves only to show progress."""
    with open_video(Path(path)) as stream:
        assert isinstance(stream.container, av.container.InputContainer)
        seconds = (stream.container.duration or 0) / av.time_base
        return selection.count_in(seconds, float(stream.average_rate or stream.guessed_rate or 25))


def count_video_frames(path: str | Path) -> int:
    """How many frames a video's packets hold. Only the first frame is decoded."""
    return len(frame_times(Path(path))) - 1


def frame_times(path: Path) -> np.ndarray:
    """Seconds from the first frame to each frame and, last, to the video's end, from its packets alone."""
    with open_video(path) as stream:
        next(decoded_frames(stream, path))
    with open_video(path) as stream:
        packets = (packet for packet in packets_of(stream) if packet.size > 0 and not packet.is_discard)
        stamps = np.array([stamp_of(packet, stream) for packet in packets], float)
        times, period = np.sort(stamps - stamps.min()) * float(stream.time_base or np.nan), period_of(stream)
    if np.isnan(times).any():
        times = np.arange(len(times)) * period
    return np.append(times, times[-1] + period)
