"""A made-up corpus that can be learned, both as a crop store and as a JPEG file a frame."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import pandas as pd

from au_pipeline.crops.store import encode_crop, write_encoded
from au_pipeline.facs import au_column

AUS = [1, 2, 4, 6, 7, 10, 12, 14, 15, 17, 23, 24]  # BP4D's
FRAME_RATE, PEOPLE, CLASSES = 25, 10, 4

# The jaw, brows, nose, eyes and lips as arcs: points, centre, radii, and first and last angle in turns.
_ARCS = [
    (17, 0.5, 0.4, 0.38, 0.52, 0.5, 0),
    *[(5, x, 0.32, 0.12, 0.05, 0.5, 1) for x in (0.33, 0.67)],
    (4, 0.5, 0.4, 0, 0.16, 0, 0.25),
    (5, 0.5, 0.6, 0.07, 0.02, 0.5, 0),
    *[(6, x, 0.4, 0.07, 0.03, 0.5, 4 / 3) for x in (0.34, 0.66)],
    (12, 0.5, 0.73, 0.14, 0.06, 0.5, 17 / 12),
    (8, 0.5, 0.73, 0.11, 0.02, 0.5, 11 / 8),
]


def _face() -> np.ndarray:
    arcs = []
    for count, x, y, across, down, first, last in _ARCS:
        angles = 2 * np.pi * np.linspace(first, last, count)
        arcs.append(np.column_stack([x + across * np.cos(angles), y + down * np.sin(angles)]))
    return np.concatenate(arcs)


def _pictures(people: np.ndarray, labels: np.ndarray, size: int) -> Iterator[np.ndarray]:
    """Each person has a pattern, and each AU lights a band across it."""
    rng = np.random.default_rng(0)
    patterns = [cv2.resize(one, (size, size)) for one in rng.integers(0, 120, (PEOPLE, 12, 12, 3), np.uint8)]
    grain = rng.integers(0, 16, (size, size, 3), np.uint8)
    bands = np.arange(size) * len(AUS) // size
    for person, lit in zip(people, labels.astype(np.uint8), strict=True):
        yield patterns[person] + grain + 100 * lit[bands, None, None]


def write_corpus(folder: Path, count: int, size: int, files: bool = True, encoding: str = "jpeg") -> pd.DataFrame:
    """``count`` training frames, and a few for validation. JPEG is how a corpus of BP4D's size is stored."""
    rng, slots = np.random.default_rng(0), np.arange(count + PEOPLE)
    people = np.where(slots < count, slots * PEOPLE // count, slots % PEOPLE)
    labels = rng.random((len(slots), len(AUS))) < 0.4
    shard = f"{count}-{size}.arrow"
    frames = pd.DataFrame(labels.astype(np.float32), columns=list(map(au_column, AUS))).assign(
        shard=shard,
        slot=slots,
        file=[str(folder / f"{shard}-{slot}.jpg") for slot in slots],
        person=people.astype(str),
        part=np.where(slots < count, "train", "validation"),
        seconds=slots / FRAME_RATE,
        opens_track=np.diff(people, prepend=-1) != 0,
        expression=(2 * labels[:, 5] + labels[:, 8]).astype(str),
        landmarks=list(size * (_face() + rng.normal(0, 0.005, (len(slots), 68, 2))).astype(np.float32)),
    )
    crops = (encode_crop(picture, encoding) for picture in _pictures(people, labels, size))
    write_encoded(folder / shard, crops, size, encoding)
    if files:
        write_files(frames["file"], _pictures(people, labels, size))
    return frames


def write_files(paths: pd.Series, crops: Iterator[np.ndarray]) -> None:
    for path, crop in zip(paths, crops, strict=True):
        cv2.imwrite(path, crop[..., ::-1])
