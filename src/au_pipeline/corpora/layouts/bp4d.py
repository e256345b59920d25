"""BP4D and BP4D+: folders of frames, which BP4D+ keeps in a zip a person, and a CSV file for each coded task."""

import re
from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd

from au_pipeline.corpora.au_codes import au_labels
from au_pipeline.corpora.consistency import merge_repeats
from au_pipeline.corpora.frame_folders import numbered_frames, zip_folders
from au_pipeline.corpora.frame_table import joined
from au_pipeline.corpora.layouts.rows import by_frame, clip
from au_pipeline.corpora.layouts.text_files import REMEDY, read_lines, read_numbers
from au_pipeline.corpora.layouts.tree import Tree
from au_pipeline.corpora.options import ReadOptions
from au_pipeline.errors import UserError
from au_pipeline.facs import au_column

_UNKNOWN = 9
_LAST_AU = 64  # a column after it flags occlusion
_PACKED_AUS = [1, 2, 4, 5, 6, 7, *range(9, 21), 22, 23, 24, *range(27, 40)]


def read_bp4d(tree: Tree, options: ReadOptions) -> pd.DataFrame:
    """Label n belongs to the file numbered n, and column k is AU k."""
    return _read_tasks(tree, options, range(1, 200), lambda folder: 0, [])


def read_bp4d_plus(tree: Tree, options: ReadOptions) -> pd.DataFrame:
    """Label n belongs to the nth frame, and the columns are only those of the 34 coded AUs."""
    zips = tree.files(r"([FM]\d{3})\.zip").values()
    in_zips = [f"{file}/{inside}" for file in zips for inside in zip_folders(file)]
    return _read_tasks(tree, options, _PACKED_AUS, lambda folder: min(numbered_frames(folder)) - 1, in_zips)


def _read_tasks(
    tree: Tree, options: ReadOptions, order: Iterable[int], shift: Callable[[str], int], in_zips: Iterable[str]
) -> pd.DataFrame:
    codings = tree.files(r"(?:AUCoding|AU_OCC)/([FM]\d{3})_(T\d+)\.csv", "AUCoding/AU_OCC/F001_T1.csv")
    folders = tree.frame_folders(r"([FM]\d{3})/(T\d+)", "F001/T1/0001.jpg", in_zips)
    intensities = tree.files(r"AU0?(\d+)/([FM]\d{3})_(T\d+)(?:_AU\d+)?\.csv")
    tables = []
    for (subject, task), path in codings.items():
        folder = tree.partner(folders, (subject, task), path, f"folder {subject}/{task}")
        rows, frames, levels = _read_occurrence(path, list(order), options.aus)
        labels = au_labels(levels)
        for au in levels:
            if graded := intensities.get((str(au), subject, task)):
                numbers = read_numbers(graded, 2)
                values = by_frame(graded, numbers.rows, numbers.frames(), numbers.whole(1, 0, 5, _UNKNOWN))
                labels[f"{au_column(au)}_intensity"] = values.reindex(frames).to_numpy(np.float32)
        table = clip(subject, f"{subject}/{task}", folder, frames + shift(folder), row=rows, **labels)
        tables.append(merge_repeats(table, path).drop(columns="row"))
    return joined(tables)


def _read_occurrence(
    path: str, order: list[int], wanted: list[int] | None
) -> tuple[np.ndarray, np.ndarray, dict[int, np.ndarray]]:
    """Each row's line and frame, and the levels by AU. ``order`` serves where the header names no AUs."""
    lines = read_lines(path)
    corner, *header = next(iter(lines.values()), "").rstrip(",").split(",")
    if corner == "0" or not {cell.strip() for cell in header} <= {"0", "1", "9"}:
        del lines[min(lines)]
    named = [int(number) for cell in header for number in re.findall(r"\d+", cell)[:1]]
    names_aus = len(set(named)) == len(header) and named != list(range(1, len(header) + 1))
    if header and not names_aus and (len(header) == len(_PACKED_AUS)) != (order == _PACKED_AUS):
        raise UserError(
            f"{path} has {len(header)} AU columns. BP4D+ has {len(_PACKED_AUS)}, and BP4D one for every number. "
            "Check which of the two it is: bp4d_plus or bp4d."
        )
    columns = dict(zip(named if names_aus else order, range(1, len(header) + 1), strict=False))
    if not columns or not lines:
        raise UserError(f"{path} holds no rows such as '734,1,0,9'. {REMEDY}")
    numbers = read_numbers(path, len(header) + 1, lines)
    aus = [au for au in columns if (au in wanted if wanted else au <= _LAST_AU)]
    return numbers.rows, numbers.frames(), {au: numbers.whole(columns[au], 0, 1, _UNKNOWN) for au in aus}
