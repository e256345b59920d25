"""A table drawn over the video or picture that it came from."""

from collections.abc import Iterator
from contextlib import closing
from fractions import Fraction
from itertools import chain
from pathlib import Path

import av
import numpy as np
from PIL import Image

from au_pipeline.errors import UserError
from au_pipeline.files import atomic_path
from au_pipeline.inference.events import is_shown
from au_pipeline.media.frames import read_frames
from au_pipeline.media.selection import Selection
from au_pipeline.media.sound import SAMPLE_RATE, read_sound
from au_pipeline.progress import track
from au_pipeline.reporting.drawing import Canvas, shown_key
from au_pipeline.reporting.predictions import Predictions
from au_pipeline.threads import read_ahead

_MOST_FACES_WITH_BARS = 6
_FRAMES_AHEAD = 8
_TICKS_A_SECOND = 90_000
_SAME_TIME = 0.002


def write_overlay_video(predictions: Predictions, source: Path, output: Path) -> None:
    """An H.264 video of the table's frames, each at its own time, with the sound."""
    times = predictions.rows["timestamp"].unique()
    if len(times) < 2:
        raise UserError(f"The table has one frame of {source}, which makes no video. Draw to a .png instead.")
    rate = Fraction(1 / np.median(np.abs(np.diff(times)))).limit_denominator(1001)
    with closing(read_ahead(_drawn(predictions, source), lambda _: 1, _FRAMES_AHEAD)) as drawn:
        _encode(track(drawn, "Drawing", predictions.rows["frame"].nunique()), source, rate, times.max(), output)


def _encode(drawn: Iterator[tuple[float, np.ndarray]], source: Path, rate: Fraction, last: float, output: Path) -> None:
    first = next(drawn)
    sound = read_sound(source, first[0], last + 1 / rate)
    samples = next(sound, None)
    with atomic_path(output) as draft, draft.open("wb") as file, av.open(file, "w", "mp4") as container:
        stream = container.add_stream("libx264", rate, {"preset": "veryfast", "crf": "20"})
        stream.cctx.thread_type = "AUTO"
        stream.cctx.height, stream.cctx.width = first[1].shape[:2]
        stream.cctx.time_base = Fraction(1, _TICKS_A_SECOND)
        voice = container.add_stream("aac", SAMPLE_RATE) if samples else None
        tick = -1
        for seconds, picture in chain([first], drawn):
            frame = av.VideoFrame.from_ndarray(picture, format="rgb24")
            frame.pts = tick = max(tick + 1, round((seconds - first[0]) * _TICKS_A_SECOND))
            frame.time_base = stream.cctx.time_base
            container.mux(stream.encode(frame))
            while voice and samples and (samples.time or 0) <= seconds - first[0] + 1 / rate:
                container.mux(voice.encode(samples))
                samples = next(sound, None)
        container.mux(stream.encode() + (voice.encode() if voice else []))


def write_overlay_picture(predictions: Predictions, source: Path, output: Path) -> None:
    """A picture of the table's first frame."""
    _, picture = next(_drawn(predictions, source))
    with atomic_path(output) as draft:
        Image.fromarray(picture).save(draft)


def _drawn(predictions: Predictions, source: Path) -> Iterator[tuple[float, np.ndarray]]:
    times = predictions.rows.groupby("frame")["timestamp"].first().to_dict()
    faces = predictions.faces(predictions.rows)
    faces = faces.assign(**{shown_key(score): is_shown(faces, score).astype(float) for score in predictions.titles})
    places, cells = faces.groupby("frame").indices, faces.select_dtypes("number").astype(np.float32)
    slots = min(max(map(len, places.values()), default=1), _MOST_FACES_WITH_BARS)
    names, values, canvas = list(cells), cells.to_numpy(), None
    for frame in read_frames(source, Selection(start=max(0, min(times.values())))):
        if frame.index not in times:
            continue
        if abs(times.pop(frame.index) - frame.timestamp) > _SAME_TIME:
            break
        canvas = canvas or Canvas(frame.picture.shape, predictions.titles, predictions.thresholds, slots)
        rows = [dict(zip(names, values[place].tolist(), strict=True)) for place in places.get(frame.index, ())]
        yield frame.timestamp, canvas.draw(frame.picture, f"frame {frame.index}, {frame.timestamp:.2f} s", rows)
        if not times:
            return
    raise UserError(f"The frames of {source} are not those in the table. Give the file that it was made from.")
