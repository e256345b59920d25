"""What a table says of whom and of which frame, whether its rows are frames or events."""

import re

import numpy as np
import pandas as pd

from au_pipeline.corpora.cell_text import EMPTY
from au_pipeline.corpora.columns import Columns
from au_pipeline.corpora.frame_table import WHOLE_VIDEO
from au_pipeline.corpora.listed_files import find_landmarks, find_media
from au_pipeline.corpora.sheet import CellError, Sheet, quoted

# Exactly three zeros are left out: 1.000 and 1,000 may each be one or a thousand.
_FRAME_NUMBER = re.compile(r"([+-]?0*[0-9]{1,9})(?:[.,](?!000$)0*)?")


def read_sources(sheet: Sheet, columns: Columns) -> tuple[pd.DataFrame, np.ndarray]:
    """The frame table's first columns, with frame 0 throughout, and which rows name a video."""
    keys, media = columns.keys, find_media(sheet, columns.keys["file"])
    sources = {
        "subject": sheet.parse(keys["subject"], _read_subject) if "subject" in keys else media["video"],
        "subject_known": "subject" in keys,
        "video": media["video"],
        "file": media["file"],
        "frame": 0,
        "landmarks": find_landmarks(sheet, keys["landmarks"]) if "landmarks" in keys else "",
        "row": sheet.rows,
    }
    return pd.DataFrame(sources), media["is_video"].to_numpy()


def _read_subject(cell: str) -> str:
    if not cell:
        raise CellError("the cell is empty. Name the person on every row.")
    return cell


def read_frame(first_frame: int, cell: str) -> int:
    """A frame's index from 0, or ``WHOLE_VIDEO`` for an empty cell."""
    if cell.lower() in EMPTY:
        return WHOLE_VIDEO
    if not (match := _FRAME_NUMBER.fullmatch(cell)):
        raise CellError(f"{quoted(cell)} is not a frame number. Write it in plain digits, such as 1200.")
    if (number := int(match[1])) < first_frame:
        hint = ", or set the parameter corpus.first_frame=0" if number == 0 else ""
        raise CellError(f"frame {number} is below the first frame, {first_frame}. Correct it{hint}.")
    return number - first_frame
