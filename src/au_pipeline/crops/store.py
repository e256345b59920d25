"""The crop store: one memory-mapped Arrow file a video or batch of stills, cheap to read at random."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Literal

import cv2
import numpy as np
import pandas as pd
import pyarrow as pa

from au_pipeline.errors import UserError

FORMAT_VERSION = 1
Encoding = Literal["raw", "jpeg"]

_CROPS_AT_ONCE = 256
_JPEG = [cv2.IMWRITE_JPEG_QUALITY, 97, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444]


def write_shard(path: Path, crops: Iterable[np.ndarray | None], size: int, encoding: Encoding) -> None:
    """Write RGB crops in order, with None for a frame that has no face."""
    write_encoded(path, (None if crop is None else encode_crop(crop, encoding) for crop in crops), size, encoding)


def write_encoded(path: Path, encoded: Iterator[bytes | None], size: int, encoding: Encoding) -> None:
    """The same for crops that :func:`encode_crop` has made bytes of."""
    metadata = {"format_version": str(FORMAT_VERSION), "size": str(size), "encoding": encoding}
    schema = pa.schema([("crop", pa.binary())], metadata)
    with pa.ipc.new_file(str(path), schema) as writer:
        while block := list(islice(encoded, _CROPS_AT_ONCE)):
            writer.write_batch(pa.record_batch([block], schema=schema))


def encode_crop(crop: np.ndarray, encoding: Encoding) -> bytes:
    if encoding == "raw":
        return crop.tobytes()
    return cv2.imencode(".jpg", cv2.cvtColor(crop, cv2.COLOR_RGB2BGR), _JPEG)[1].tobytes()


class CropStore:
    """Reads the crops of any table that has the columns ``shard`` and ``slot``."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._shards: dict[str, tuple[pa.ChunkedArray, int, bool]] = {}

    def __reduce__(self) -> tuple[type, tuple[Path]]:
        return CropStore, (self.folder,)  # another process maps the shards itself

    def reader(self, frames: pd.DataFrame) -> Callable[[np.ndarray], np.ndarray]:
        """Gives :meth:`read` of the frames at some positions, in a time that does not grow with the table."""
        numbers, names = pd.factorize(frames["shard"])
        shards, slots = names.to_numpy(object)[numbers], frames["slot"].to_numpy()
        return lambda rows: np.stack(list(map(self._crop, shards[rows], slots[rows])))

    def read(self, frames: pd.DataFrame) -> np.ndarray:
        """``(frames, size, size, 3)`` RGB bytes."""
        return np.stack(list(self.each(frames)))

    def each(self, frames: pd.DataFrame) -> Iterator[np.ndarray]:
        return map(self._crop, frames["shard"], frames["slot"])

    def _crop(self, shard: str, slot: int) -> np.ndarray:
        if shard not in self._shards:
            self._shards[shard] = self._open(self.folder / shard)
        crops, size, is_raw = self._shards[shard]
        data = np.frombuffer(crops[slot].as_buffer(), np.uint8)
        return data.reshape(size, size, 3) if is_raw else np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR_RGB))

    @staticmethod
    def _open(path: Path) -> tuple[pa.ChunkedArray, int, bool]:
        try:
            with pa.memory_map(str(path)) as file:
                table = pa.ipc.open_file(file).read_all()
        except (OSError, pa.ArrowInvalid) as error:
            raise UserError(
                f"The crop shard {path} is missing or damaged. Delete it and run the whole pipeline again."
            ) from error
        metadata = table.schema.metadata
        return table["crop"], int(metadata[b"size"]), metadata[b"encoding"] == b"raw"
