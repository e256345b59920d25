"""Whatever a user gives as an input, as frames with their faces."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from threading import Semaphore

import numpy as np

from au_pipeline.faces.face import Face
from au_pipeline.faces.tracking import find_in_stills, follow_faces, track_frames, with_routine_searches
from au_pipeline.inference.options import Options
from au_pipeline.media.frames import read_frames
from au_pipeline.media.kinds import is_picture
from au_pipeline.media.live import Shot, array_frames, camera_shots, is_stream_address, network_frames
from au_pipeline.media.pictures import picture_from_array
from au_pipeline.media.selection import Selection
from au_pipeline.media.video import Frame
from au_pipeline.threads import read_ahead

_BYTES_AHEAD = 24_000_000  # four frames at 1080p, and one at 4K


@dataclass(frozen=True)
class Source:
    """A file, a stream's address, a camera's number, a picture, or pictures in sequence at ``frame_rate``."""

    given: Path | str | int | np.ndarray | Iterable[Shot]
    frame_rate: float = 30

    @property
    def name(self) -> str:
        if isinstance(self.given, int):
            return f"camera {self.given}"
        if is_stream_address(self.given):
            return "stream"
        return str(self.given) if isinstance(self.given, Path | str) else "array"

    @property
    def is_file(self) -> bool:
        return isinstance(self.given, Path | str) and not is_stream_address(self.given)

    @property
    def is_still(self) -> bool:
        if isinstance(self.given, np.ndarray):
            return self.given.ndim != 4
        return self.is_file and is_picture(self.name)

    def faces(self, options: Options, cores: int) -> Generator[tuple[Frame, list[Face]], None, None]:
        """With several ``cores``, a video file is decoded on one thread and tracked on another, ahead of the caller."""
        frames = self._frames(options.selection)
        if self.is_still:
            yield from find_in_stills(frames, options.small_faces)
        elif cores > 1 and self.is_file:
            spare = Semaphore(cores - 1)
            with (
                closing(read_ahead(with_routine_searches(frames), _weight, _BYTES_AHEAD, spare)) as seen,
                closing(read_ahead(follow_faces(seen, options.small_faces), _weight, _BYTES_AHEAD, spare)) as tracked,
            ):
                yield from tracked
        else:
            yield from track_frames(frames, options.small_faces)

    def _frames(self, selection: Selection) -> Iterator[Frame]:
        given = self.given
        if isinstance(given, Path | str):
            return read_frames(given, selection) if self.is_file else network_frames(str(given), selection)
        if isinstance(given, np.ndarray) and self.is_still:
            return iter([Frame(0, 0.0, picture_from_array(given))])
        return array_frames(camera_shots(given) if isinstance(given, int) else given, self.frame_rate, selection)


def _weight(item: tuple[Frame, object]) -> int:
    return item[0].picture.nbytes
