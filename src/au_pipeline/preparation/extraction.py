"""Listing every frame of the corpus's files, coded or not. Pixels stay in the files until a step needs them."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from au_pipeline.corpora.frame_folders import is_frame_folder, numbered_frames, read_folder_frames
from au_pipeline.corpora.frame_table import MARKED, SCENE
from au_pipeline.files import file_digest, fingerprint
from au_pipeline.media.frames import read_frames
from au_pipeline.media.kinds import is_video
from au_pipeline.media.video import Frame
from au_pipeline.parallel import in_batches
from au_pipeline.preparation.shards import STILLS_A_SHARD

# What a row says of its frame alone.
DETAILS = ["landmarks", "pairs"]
_USUAL_RATE = 25  # a folder of frames states none, and the tracker needs only a rough time


@dataclass(frozen=True)
class Source:
    """One file of a batch. Where landmarks mark the face, ``marks`` has their file by frame."""

    file: str
    framing: str
    marks: dict[int, str]


def is_sequence(file: str) -> bool:
    return is_frame_folder(file) or is_video(file)


def read_source(file: str) -> Iterator[Frame]:
    """The frames of a video, a picture or a folder, each with its own number as its index."""
    if not is_frame_folder(file):
        return read_frames(file)
    names = numbered_frames(file)
    pictures = read_folder_frames(file, names.values())
    return (Frame(number, number / _USUAL_RATE, picture) for number, picture in zip(names, pictures, strict=True))


def list_frames(listed: pd.DataFrame) -> pd.DataFrame:
    """One row a frame of each probed file. ``listed`` is true of those that had a row of their own.

    ``batch`` names the contents of the files that share a shard, and ``slot`` is the frame's place in that shard.
    """
    files = listed.drop_duplicates(["role", "file"], ignore_index=True)
    places = pd.concat([_batches(rows) for _, rows in files.groupby("role")])
    columns = files[["role", "subject", "person", "video", "file", "framing"]].join(places)
    frames = columns.loc[files.index.repeat(files["numbers"].map(len))]
    frames = frames.assign(
        frame=np.concatenate(files["numbers"].tolist()), slot=frames["slot"] + frames.groupby(level=0).cumcount()
    )
    details = listed.filter(["role", "file", "frame", *DETAILS]).assign(listed=True)
    frames = frames.merge(details, how="left", on=["role", "file", "frame"])
    return frames.fillna(dict.fromkeys(DETAILS, "")).assign(listed=frames["listed"].notna())


def opens_track(frames: pd.DataFrame) -> np.ndarray:
    """For frames with a face, in order: whether each is its video's first, or follows a frame without one."""
    return ((frames["video"] != frames["video"].shift()) | (frames["slot"].diff() != 1)).to_numpy()


def _batches(files: pd.DataFrame) -> pd.DataFrame:
    """The ``batch`` and first ``slot`` of one role's files."""
    framing, versions = files["framing"].iloc[0], files["version"]
    if framing == MARKED:
        versions = versions + files["landmarks"].map(lambda path: file_digest(Path(path)))
    by_path = {path: (row, version) for path, row, version in zip(files["file"], files.index, versions, strict=True)}
    places: dict[int, tuple[str, int]] = {}
    for batch in in_batches(sorted(by_path), STILLS_A_SHARD, is_sequence):
        name = fingerprint([by_path[path][1] for path in batch], *[framing] * (framing != SCENE))
        places |= {by_path[path][0]: (name, slot) for slot, path in enumerate(batch)}
    return pd.DataFrame(places.values(), list(places), ["batch", "slot"])


def sources_by_batch(frames: pd.DataFrame) -> dict[str, list[Source]]:
    """The files of each batch, in the order of their slots."""
    marked = frames.loc[(frames["framing"] == MARKED) & frames["listed"], ["file", "frame", "landmarks"]]
    marks: dict[str, dict[int, str]] = {}
    for file, frame, landmarks in marked.itertuples(index=False):
        marks.setdefault(file, {})[frame] = landmarks
    firsts = frames.drop_duplicates(["batch", "file"]).drop_duplicates(["batch", "slot"]).sort_values("slot")
    batches: dict[str, list[Source]] = {}
    for batch, file, framing in firsts[["batch", "file", "framing"]].itertuples(index=False):
        batches.setdefault(batch, []).append(Source(file, framing, marks.get(file, {})))
    return batches
