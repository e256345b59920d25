"""Listing every frame of the corpus's files, coded or not. Pixels stay in the files until a step needs them."""

from pathlib import Path

import numpy as np
import pandas as pd

from au_pipeline.errors import UserError
from au_pipeline.files import file_digest, fingerprint
from au_pipeline.media.frames import count_frames
from au_pipeline.media.kinds import is_video
from au_pipeline.preparation.shards import make_shards

_STILLS_A_SHARD = 200


def probe_files(rows: pd.DataFrame, folder: Path, workers: int | None) -> pd.DataFrame:
    """Add to a table's rows their file's ``digest`` and ``length`` in frames, and where its results will go.

    ``batch`` names the contents of the files that share a shard, and ``slot`` is a place in that shard.
    """
    probed = rows.merge(_read_index(sorted(set(rows["file"])), folder, workers), on="file")
    refuse_missing_frames(probed)
    return probed


def list_frames(listed: pd.DataFrame) -> pd.DataFrame:
    """One row a frame of each probed file. ``listed`` is true of those that had a row of their own."""
    files = listed.drop_duplicates(["role", "file"], ignore_index=True)
    frames = files.loc[
        files.index.repeat(files["length"]), ["role", "subject", "video", "file", "digest", "batch", "slot"]
    ]
    frames = frames.assign(frame=frames.groupby(level=0).cumcount()).reset_index(drop=True)
    frames["slot"] += frames["frame"]
    details = listed[["role", "file", "frame", "landmarks"]].assign(listed=True)
    frames = frames.merge(details, how="left", on=["role", "file", "frame"])
    return frames.assign(landmarks=frames["landmarks"].fillna(""), listed=frames["listed"].notna())


def refuse_missing_frames(frames: pd.DataFrame) -> None:
    """Stop if a row's ``frame`` lies past the ``length`` of its file."""
    beyond = frames[frames["frame"] >= frames["length"]]
    if len(beyond):
        last = beyond.loc[beyond["frame"].idxmax()]
        raise UserError(
            f"{last['file']} has {last['length']} frames, but the table lists frame {last['frame']}, counted "
            "from 0. If the table counts from 1, set corpus.first_frame=1; if not, the video is cut short, so "
            "copy it again."
        )


def _read_index(paths: list[str], folder: Path, workers: int | None) -> pd.DataFrame:
    stills = [path for path in paths if not is_video(Path(path))]
    batches = [[path] for path in paths if is_video(Path(path))]
    batches += [stills[start : start + _STILLS_A_SHARD] for start in range(0, len(stills), _STILLS_A_SHARD)]
    shards = {folder / "index" / f"{fingerprint([_stamp(p) for p in batch])}.npz": batch for batch in batches}
    make_shards(_write_index, shards, "Counting frames", workers)
    rows = []
    for shard, batch in shards.items():
        with np.load(shard) as index:
            digests, lengths = index["digests"].tolist(), index["lengths"].tolist()
        name = fingerprint(digests)
        rows += [(path, digests[i], lengths[i], name, i) for i, path in enumerate(batch)]
    return pd.DataFrame(rows, columns=["file", "digest", "length", "batch", "slot"])


def _stamp(path: str) -> tuple[str, int, int, int]:
    """What spares reading an unchanged file again. A copy can keep the mtime, but not the ctime."""
    status = Path(path).stat()
    return path, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _write_index(batch: list[str], shard: Path) -> None:
    lengths = [count_frames(Path(path)) for path in batch]
    np.savez(shard, lengths=lengths, digests=[file_digest(Path(path)) for path in batch])


def files_by_batch(frames: pd.DataFrame) -> dict[str, list[Path]]:
    """The files of each batch, in the order of their slots."""
    firsts = frames[frames["frame"] == 0].drop_duplicates(["batch", "slot"]).sort_values("slot")
    return {batch: [Path(file) for file in rows["file"]] for batch, rows in firsts.groupby("batch")}
