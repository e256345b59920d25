"""A page of labelled crops, on which a shifted frame index or a wrong label can be seen."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
import pandas as pd

from au_pipeline.bundle.classes import EXPRESSION
from au_pipeline.corpora.frame_folders import is_frame_folder, numbered_frames, read_folder_frames
from au_pipeline.crops.recipe import CropRecipe
from au_pipeline.faces.finding import find_faces
from au_pipeline.facs import au_columns, au_title
from au_pipeline.media.frames import read_frames
from au_pipeline.preparation.alignment import whole_picture
from au_pipeline.reporting.templating import render

_RECIPE = CropRecipe(160, 0.0)
_EACH_SIDE = 3
_STRIPS_AN_AU = 2
_MOST_CLASSES = 30


@dataclass(frozen=True)
class Tile:
    jpeg: bytes
    caption: str
    present: bool


@dataclass(frozen=True)
class Strip:
    title: str
    video: str
    tiles: list[Tile]


def contact_sheet(title: str, rows: pd.DataFrame) -> str:
    """The page for the inspected rows of a frame table."""
    picks = list(_pick(rows[rows["has_frame"] & (rows["frame"] >= 0)].reset_index(drop=True)))
    wanted: dict[str, set[int]] = {}
    for _, shown in picks:
        for file, frame in zip(shown["file"], shown["frame"], strict=True):
            wanted.setdefault(file, set()).add(frame)
    crops = {(file, frame): _crop(picture) for file in wanted for frame, picture in _pictures(file, wanted[file])}
    strips = []
    for name, shown in picks:
        is_clip, tiles = shown["video"].nunique() == 1 < len(shown), []
        for row in shown.itertuples():
            jpeg, remark = crops.get((row.file, row.frame)) or _crop(np.zeros((1, 1, 3), np.uint8))
            place = f"frame {row.frame}" if is_clip else row.video + f", frame {row.frame}" * (len(row.numbers) > 1)
            tiles.append(Tile(jpeg, f"{place}: {row.label}{remark}", row.present))
        strips.append(Strip(name, shown["video"].iloc[0] if is_clip else "", tiles))
    return render("contact_sheet.html", title=title, strips=strips)


def _pick(rows: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    """Each strip's title and rows, with the ``label`` to print and whether it is ``present``."""
    for au in au_columns(rows):
        examples = [_spread(rows[rows[au] == value], _EACH_SIDE) for value in (0, 1)]
        for shown in _changes(rows, au) or [pd.concat(examples)]:
            labels = shown[au].map({0: "absent", 1: "present"}).fillna("unknown").astype(str)
            if (grade := f"{au}_intensity") in shown:
                labels += shown[grade].map(lambda level: f" ({level:g})" if level > 0 else "").astype(str)
            yield au_title(au), shown.assign(label=labels, present=shown[au] == 1)
    if EXPRESSION in rows:
        for name, own in list(rows.groupby(EXPRESSION))[:_MOST_CLASSES]:
            yield str(name), _spread(own, 2 * _EACH_SIDE).assign(label=name, present=True)
    elif not au_columns(rows):
        shown = _spread(rows, 2 * _EACH_SIDE)
        yield "People", shown.assign(label=shown["subject"], present=False)


def _changes(rows: pd.DataFrame, au: str) -> list[pd.DataFrame]:
    """Frames round a change of label in different videos: the earliest, since a video is decoded from its start."""
    follows = (rows["video"] == rows["video"].shift()) & (rows["frame"].diff() == 1)
    changes = rows.loc[follows & (rows[au].diff().abs() == 1), ["video", "frame"]]
    run = (~follows).cumsum()
    is_short = (run.shift(_EACH_SIDE) != run) | (run.shift(1 - _EACH_SIDE) != run)
    best = changes.assign(is_short=is_short).sort_values(["is_short", "frame"]).drop_duplicates("video")
    windows = {at: rows.loc[at - _EACH_SIDE : at + _EACH_SIDE - 1] for at in best.index[:_STRIPS_AN_AU]}
    return [window[run[window.index] == run[at]] for at, window in windows.items()]


def _spread(rows: pd.DataFrame, count: int) -> pd.DataFrame:
    """Rows from as many different files as there are, evenly over the corpus."""
    firsts = rows.drop_duplicates("file")
    rows = firsts if len(firsts) >= count else rows
    return rows.iloc[np.linspace(0, len(rows) - 1, min(count, len(rows)), dtype=int)]


def _pictures(file: str, frames: set[int]) -> Iterator[tuple[int, np.ndarray]]:
    if is_frame_folder(file):
        names = numbered_frames(file)
        yield from zip(frames, read_folder_frames(file, [names[frame] for frame in frames]), strict=True)
        return
    for _, frame in zip(range(max(frames) + 1), read_frames(file), strict=False):
        if frame.index in frames:
            yield frame.index, frame.picture


def _crop(picture: np.ndarray) -> tuple[bytes, str]:
    """The largest face as a JPEG or, with a remark, the whole picture."""
    faces = find_faces(picture)
    alignment = _RECIPE.align(faces[0].mesh) if faces else whole_picture((picture.shape[1], picture.shape[0]), _RECIPE)
    jpeg = cv2.imencode(".jpg", _RECIPE.cut(picture, alignment)[..., ::-1])[1].tobytes()
    return jpeg, "" if faces else ", no face found"
