"""What is in each of a corpus's files: its frames, and a digest by which copies are known."""

import hashlib
from pathlib import Path

import numpy as np
import pandas as pd

from au_pipeline.corpora.frame_folders import frame_bytes, frame_stamps, is_frame_folder, numbered_frames
from au_pipeline.files import file_digest, fingerprint
from au_pipeline.media.frames import count_frames
from au_pipeline.media.kinds import is_video
from au_pipeline.parallel import Workers, in_batches
from au_pipeline.preparation.shards import STILLS_A_SHARD, make_shards

_COLUMNS = ["file", "digest", "version", "numbers"]
# So little is counted here before a pool of processes could start.
_FILES_IN_A_SECOND, _BYTES_IN_A_SECOND = 200, 300e6
_Probe = tuple[str, str, str, np.ndarray]


def probe_files(rows: pd.DataFrame, folder: Path, workers: Workers) -> pd.DataFrame:
    """Add the file's ``digest``, a ``version`` that changes when it does, and the ``numbers`` of its frames."""
    paths = sorted(rows["file"].unique())
    probes = [_probe_folder(path) for path in paths if is_frame_folder(path)]
    probes += _read_index([path for path in paths if not is_frame_folder(path)], folder, workers)
    return rows.merge(pd.DataFrame(probes, columns=_COLUMNS), on="file")


def has_frame(rows: pd.DataFrame) -> np.ndarray:
    """Whether each probed row's ``frame`` is one of its file's."""
    frames, numbers, found = rows["frame"].to_numpy(), rows["numbers"].to_numpy(), np.empty(len(rows), bool)
    for places in rows.groupby("file").indices.values():
        own = numbers[places[0]]
        found[places] = own[np.searchsorted(own, frames[places]).clip(max=len(own) - 1)] == frames[places]
    return found


def _probe_folder(folder: str) -> _Probe:
    """Three frames and every frame's size tell a copy; reading all of BP4D would take minutes."""
    frames = numbered_frames(folder)
    names = list(frames.values())
    stamps = np.array(frame_stamps(folder, names), np.int64)
    contents = hashlib.sha256(stamps[:, 0].tobytes())
    with frame_bytes(folder) as read:
        for name in (names[0], names[len(names) // 2], names[-1]):
            contents.update(read(name))
    digest = contents.hexdigest()
    return folder, digest, fingerprint(digest, hashlib.sha256(stamps.tobytes()).hexdigest()), np.array(list(frames))


def _read_index(paths: list[str], folder: Path, workers: Workers) -> list[_Probe]:
    batches = in_batches(paths, STILLS_A_SHARD, is_video)
    stamps = {path: _stamp(path) for path in paths}
    shards = {folder / "index" / f"{fingerprint([stamps[path] for path in batch])}.npz": batch for batch in batches}
    is_little = len(paths) <= _FILES_IN_A_SECOND and sum(stamp[1] for stamp in stamps.values()) <= _BYTES_IN_A_SECOND
    make_shards(_write_index, shards, "Counting frames", 1 if is_little else workers)
    probes = []
    for shard, batch in shards.items():
        with np.load(shard) as index:
            digests, lengths = index["digests"].tolist(), index["lengths"].tolist()
        numbers = {length: np.arange(length) for length in set(lengths)}
        probes += [(path, digests[i], digests[i], numbers[lengths[i]]) for i, path in enumerate(batch)]
    return probes


def _stamp(path: str) -> tuple[str, int, int, int]:
    """What spares reading an unchanged file again. A copy can keep the mtime, but not the ctime."""
    status = Path(path).stat()
    return path, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _write_index(batch: list[str], shard: Path) -> None:
    lengths = [count_frames(Path(path)) for path in batch]
    np.savez(shard, lengths=lengths, digests=[file_digest(Path(path)) for path in batch])
