"""A user's label table, with a row for each frame or picture, read into the frame table."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from au_pipeline.corpora.au_codes import EMPTY, read_au_columns
from au_pipeline.corpora.columns import Columns, find_columns, renamed
from au_pipeline.corpora.consistency import WHOLE_VIDEO, check_subjects, check_uncoded_videos, merge_repeats
from au_pipeline.corpora.csv_sheet import read_csv_sheet
from au_pipeline.corpora.listed_files import find_landmarks, find_media
from au_pipeline.corpora.sheet import CellError, Sheet, quoted
from au_pipeline.errors import UserError
from au_pipeline.media.kinds import is_picture, is_video

TABLE_NAME = "labels.csv"
# Exactly three zeros are left out: 1.000 and 1,000 may each be one or a thousand.
FRAME_NUMBER = re.compile(r"([+-]?0*[0-9]{1,9})(?:[.,](?!000$)0*)?")


@dataclass(frozen=True)
class TableOptions:
    first_frame: int  # 0 or 1: how the table counts frames
    present_from: int  # the least value that counts as present
    aus: list[int] | None  # None: every AU column of the table
    columns: dict[str, str]  # renames applied first, such as {"smile": "AU12"}


def read_label_table(path: Path, options: TableOptions, need_aus: bool = True) -> pd.DataFrame:
    """Read a CSV or TSV file, or a folder's ``labels.csv``, into one row a frame, by video and frame.

    - ``subject``, ``subject_known``: without a subject column, each file counts as a person.
    - ``video``, ``file``: the path from the table's folder, and the absolute path.
    - ``frame``: from 0; 0 for a picture; -1 for a whole video that is uncoded.
    - ``landmarks``, ``row``: an absolute path or "", and the line in the table.
    - ``AU12``: 1, 0, or NaN for unknown; ``AU12_intensity`` follows if the table holds intensities.

    With ``need_aus=False`` the AU columns are ignored.
    """
    sheet = read_csv_sheet(_table_at(path), lambda name: renamed(name, options.columns) == "file")
    columns = find_columns(sheet, options.columns, need_aus)
    _require_rows_below_header(sheet, columns.keys["file"])
    frames = _frame_table(sheet, columns, options)
    if "subject" in columns.keys:
        check_subjects(frames, sheet.path)
    check_uncoded_videos(frames, sheet.path)
    return merge_repeats(frames, sheet.path)


def _table_at(path: Path) -> Path:
    try:
        table = path / TABLE_NAME if path.is_dir() else path
        if table.is_file():
            return table
    except OSError as error:
        raise UserError(f"{path} cannot be opened: {error.strerror}. Check the path.") from None
    if table != path:
        raise UserError(f"{path} holds no {TABLE_NAME}. Add one, or give the path of the table itself.")
    raise UserError(
        f"{path} does not exist or is not a file. "
        f"Give the path of a label table, or of a folder that holds {TABLE_NAME}."
    )


def _require_rows_below_header(sheet: Sheet, file_column: int) -> None:
    """Sorting a whole spreadsheet can move the header down, and rows above it would pass for titles."""
    for row, cells in sheet.titles.items():
        name = cells[file_column] if file_column < len(cells) else ""
        is_caption = len(sheet.header) > 1 and sum(map(bool, cells)) == 1
        if (is_video(name) or is_picture(name)) and not is_caption:
            raise UserError(f"{sheet.path}, row {row}: labels stand above the header. Move the header up.")
    if not len(sheet.rows):
        raise UserError(f"{sheet.path} has a header but no rows. Add a row for each frame or picture.")


def _frame_table(sheet: Sheet, columns: Columns, options: TableOptions) -> pd.DataFrame:
    keys = columns.keys
    labels = read_au_columns(sheet, columns.aus, options.aus, options.present_from) if columns.aus else {}
    media = find_media(sheet, keys["file"])
    in_video = media["is_video"].to_numpy()
    frame = np.zeros(len(media), dtype=np.int64)
    frame[in_video] = _read_frames(sheet.where(in_video), columns, options.first_frame)
    return pd.DataFrame(
        {
            "subject": sheet.parse(keys["subject"], _read_subject) if "subject" in keys else media["video"],
            "subject_known": "subject" in keys,
            "video": media["video"],
            "file": media["file"],
            "frame": frame,
            "landmarks": find_landmarks(sheet, keys["landmarks"]) if "landmarks" in keys else "",
            "row": sheet.rows,
            **labels,
        }
    )


def _read_subject(cell: str) -> str:
    if not cell:
        raise CellError("the cell is empty. Name the person on every row.")
    return cell


def _read_frames(videos: Sheet, columns: Columns, first_frame: int) -> np.ndarray:
    """Frame indices from 0, for the rows that name a video."""

    def read_frame(cell: str) -> int:
        if cell.lower() in EMPTY:
            return WHOLE_VIDEO
        if not (match := FRAME_NUMBER.fullmatch(cell)):
            raise CellError(f"{quoted(cell)} is not a frame number. Write it in plain digits, such as 1200.")
        if (number := int(match[1])) < first_frame:
            hint = ", or set the parameter corpus.first_frame=0" if number == 0 else ""
            raise CellError(f"frame {number} is below the first frame, {first_frame}. Correct it{hint}.")
        return number - first_frame

    column = columns.keys.get("frame")
    frames = np.full(len(videos.rows), WHOLE_VIDEO) if column is None else videos.parse(column, read_frame, np.int64)

    unplaced = videos.where(frames == WHOLE_VIDEO)
    coded = [unplaced.parse(au, lambda cell: cell.lower() not in EMPTY, bool) for au in columns.aus.values()]
    if np.any(coded):
        raise unplaced.error(
            np.any(coded, axis=0),
            column,
            "a video row has AU values but no frame. Give its number in a 'frame' column, "
            "or empty the AU cells to mark the whole video as uncoded.",
        )
    return frames
