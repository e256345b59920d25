"""Many files into one table, going on past those that cannot be read."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import SpooledTemporaryFile

import numpy as np

from au_pipeline.errors import UserError
from au_pipeline.inference.columns import Columns
from au_pipeline.inference.detector import Detector
from au_pipeline.inference.writers import TableWriter, open_table
from au_pipeline.media.frames import count_frames
from au_pipeline.progress import console, track

_SPOOL_BYTES_IN_MEMORY = 2**24


@dataclass
class Summary:
    """Counts over the files that finished, and a message for each that did not."""

    files: int = 0
    frames: int = 0
    frames_with_face: int = 0
    failures: list[str] = field(default_factory=list)


class _NothingRead(Exception):
    """Abandons the table, so that an empty one does not replace an earlier result."""


def predict_files(detector: Detector, files: list[Path], output: Path, landmarks: bool = False) -> Summary:
    """Write the table of all readable files. If there are none, nothing is written."""
    columns, summary = Columns(detector.model.manifest, landmarks), Summary()
    with suppress(_NothingRead), open_table(output, columns) as table:
        lengths = _count_frames(files, summary)
        steps = (step for file in lengths for step in _add_file(detector, file, columns, table, summary))
        if lengths:
            for _ in track(steps, "Frames", sum(lengths.values())):
                pass
        if not summary.files:
            raise _NothingRead
    return summary


def _count_frames(files: list[Path], summary: Summary) -> dict[Path, int]:
    lengths = {}
    with console.status("Counting frames"):
        for file in files:
            try:
                lengths[file] = count_frames(file)
            except UserError as error:
                summary.failures.append(str(error))
    return lengths


def _add_file(detector: Detector, file: Path, columns: Columns, table: TableWriter, summary: Summary) -> Iterator[None]:
    """Add all of a file's rows to the table or, if it breaks part way, none. Yields once a frame."""
    frames = frames_with_face = 0
    with SpooledTemporaryFile(_SPOOL_BYTES_IN_MEMORY) as spool:
        try:
            for rows in detector.rows_by_frame(file, columns):
                spool.write(np.array(rows).tobytes())
                frames += 1
                frames_with_face += columns.has_face(rows[0])
                yield
        except UserError as error:
            summary.failures.append(str(error))
            return
        spool.seek(0)
        while row := spool.read(columns.width * np.dtype(float).itemsize):
            table.add(file, np.frombuffer(row))
    summary.files += 1
    summary.frames += frames
    summary.frames_with_face += frames_with_face
