"""Building the frame table's rows."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from au_pipeline.corpora.frame_table import noted
from au_pipeline.corpora.layouts.text_files import REMEDY
from au_pipeline.corpora.layouts.tree import Tree
from au_pipeline.errors import UserError


def clip(subject: str | None, video: str, file: str, frames: Any, **columns: Any) -> pd.DataFrame:
    """Rows for frames of one video or frame folder. With no ``subject``, it counts as a person of its own."""
    known = {"subject": subject or video, "subject_known": bool(subject)}
    frames = np.asarray(frames, np.int64)
    return pd.DataFrame({**known, "video": video, "file": file, "frame": frames, "landmarks": "", **columns})


def stills(tree: Tree, files: Sequence[str], subjects: Sequence[str] | None = None, **columns: Any) -> pd.DataFrame:
    names = [tree.name(file) for file in files]
    known = {"subject": subjects or names, "subject_known": bool(subjects)}
    return pd.DataFrame({**known, "video": names, "file": files, "frame": 0, "landmarks": "", **columns})


def listed_stills(tree: Tree, listing: pd.DataFrame, files: Mapping[Any, str], source: str) -> pd.DataFrame:
    """Rows for a list of labels by ``name``, without those that have no picture in ``files``."""
    found = listing["name"].map(files.get)
    lost, columns = listing["name"][found.isna()], listing[found.notna()].drop(columns="name").to_dict("list")
    note = f"{len(lost):,} pictures listed in {source} are missing and were left out, such as {list(lost[:3])}."
    return noted(stills(tree, found.dropna().tolist(), **columns), *[note] * bool(len(lost)))


def by_frame(path: str, rows: Iterable[int], frames: Any, levels: Any) -> pd.Series:
    """One AU's levels from a label file, indexed by frame. A frame may be repeated only with the same level."""
    table = pd.DataFrame({"row": list(rows), "frame": frames, "level": levels}).drop_duplicates(["frame", "level"])
    if (repeated := table["frame"].duplicated()).any():
        row, frame = table.loc[repeated, ["row", "frame"]].iloc[0]
        raise UserError(f"{path}, row {row}: an earlier row gives frame {frame} another label. {REMEDY}")
    return table.set_index("frame")["level"]


def aligned(levels: Mapping[int, pd.Series]) -> tuple[np.ndarray, dict[int, np.ndarray]]:
    """The frames that any AU's file lists, and each AU's levels on them, unknown where its own does not."""
    table = pd.DataFrame(levels).sort_index()
    return table.index.to_numpy(np.int64), {au: table[au].to_numpy(float) for au in levels}
