"""One file's results, held on disk until all of it has been read."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO

import numpy as np

from au_pipeline.errors import UserError
from au_pipeline.faces.face import Face
from au_pipeline.inference.baseline import Baseline
from au_pipeline.inference.scoring import Scorer
from au_pipeline.inference.sidecar import Record, describe_file
from au_pipeline.inference.sources import Source
from au_pipeline.inference.thumbnails import Thumbnails
from au_pipeline.media.video import Frame

ROWS_A_CHUNK = 4096
_BYTES_IN_MEMORY = 2**20


@dataclass
class Spool:
    """``record`` is the file's entry in a sidecar. ``baseline`` is set if it was measured on this file."""

    file: Path
    record: Record
    rows: IO[bytes]
    width: int
    thumbnails: Thumbnails = field(default_factory=Thumbnails)
    baseline: Baseline | None = None

    def chunks(self) -> Iterator[np.ndarray]:
        self.rows.seek(0)
        while chunk := self.rows.read(ROWS_A_CHUNK * self.width * np.dtype(float).itemsize):
            yield np.frombuffer(chunk).reshape(-1, self.width)


def score_file(
    scorer: Scorer, file: Path, scratch: Path, thumbnails: bool, on_frame: Callable[[], None] = lambda: None
) -> Spool | str:
    """A whole file's results, or why it has none. The caller closes the results' ``rows``."""
    record: Record = {"file": describe_file(file), "frames": 0, "frames_with_face": 0}
    rows = SpooledTemporaryFile(_BYTES_IN_MEMORY, dir=str(scratch))  # noqa: SIM115
    spool = Spool(file, record, rows, len(scorer.columns.names))

    def watch(frame: Frame, faces: list[Face]) -> None:
        on_frame()
        record["frames"] += 1
        record["frames_with_face"] += bool(faces)
        if thumbnails:
            spool.thumbnails.see(frame, faces)

    try:
        corrected = scorer.with_baseline(Source(file))
        if isinstance(scorer.options.baseline, tuple) and isinstance(corrected.options.baseline, Baseline):
            spool.baseline = corrected.options.baseline
        with closing(corrected.frames(Source(file), watch)) as frames:
            for frame in frames:
                rows.write(frame.rows.tobytes())
        if not record["frames"]:
            raise UserError(f"{file} has no frames between --start and --end. Check its length.")
    except UserError as error:
        rows.close()
        return str(error)
    except BaseException:
        rows.close()
        raise
    return spool
