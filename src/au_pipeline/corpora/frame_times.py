"""When each frame of a video is shown, found without decoding it."""

from itertools import dropwhile
from pathlib import Path

import av
import numpy as np

from au_pipeline.media.frames import count_frames


def frame_times(path: Path) -> np.ndarray:
    """Seconds from the first frame to each frame and, last, to the video's end."""
    count = count_frames(path)  # which also refuses whatever is not a sound local video
    with av.open(f"file:{path.absolute()}", metadata_errors="ignore") as container:
        stream = next(s for s in container.streams.video if not s.disposition & av.stream.Disposition.attached_pic)
        packets = dropwhile(lambda packet: not packet.is_keyframe, container.demux(stream))
        is_avi = container.format.name == "avi"  # which stores no presentation times
        stamps = np.array([p.dts if is_avi else p.pts for p in packets if p.size and not p.is_discard], float)
        period, tick = 1 / float(stream.guessed_rate or 25), float(stream.time_base or np.nan)
    times = np.sort(stamps - stamps.min()) * tick
    if np.isnan(times).any():
        times = np.arange(count) * period
    return np.append(times, times[-1] + period)
