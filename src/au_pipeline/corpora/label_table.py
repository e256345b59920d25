"""A lab's own codes, in a table or in ELAN files, read into the frame table."""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from au_pipeline.bundle.classes import EXPRESSION
from au_pipeline.corpora.au_codes import au_labels, is_graded, read_au_columns
from au_pipeline.corpora.cell_readers import read_frame, read_sources
from au_pipeline.corpora.cell_text import EMPTY, fold
from au_pipeline.corpora.columns import CODES, Columns, find_columns, names_files
from au_pipeline.corpora.consistency import check_subjects, check_uncoded_videos, merge_repeats
from au_pipeline.corpora.csv_sheet import read_csv_sheet
from au_pipeline.corpora.elan import read_elan
from au_pipeline.corpora.events import read_events
from au_pipeline.corpora.expressions import class_name
from au_pipeline.corpora.facs_codes import aus_listed, listed_levels, read_actions
from au_pipeline.corpora.frame_table import WHOLE_VIDEO, is_coded
from au_pipeline.corpora.groups import read_groups
from au_pipeline.corpora.options import ReadOptions
from au_pipeline.corpora.sheet import Sheet
from au_pipeline.corpora.xlsx_sheet import read_xlsx_sheet
from au_pipeline.errors import UserError
from au_pipeline.media.kinds import is_picture, is_video

_TABLE_NAMES = ("labels.csv", "labels.tsv", "labels.xlsx")


def read_label_table(path: Path, options: ReadOptions, need_labels: bool = True) -> pd.DataFrame:
    """Read a CSV, TSV, xlsx or ELAN file, or a folder with a ``labels.csv`` or with ELAN files.

    The frame table gets a ``row`` column: the line in the table. With ``need_labels=False`` labels are ignored.
    """
    files = _label_files(path)
    if files[0].suffix.lower() == ".eaf":
        return read_elan(files, path if path.is_dir() else path.parent, options)
    marks_header = partial(names_files, renames=options.columns)
    if files[0].suffix.lower() in (".xlsx", ".xlsm"):
        sheet = read_xlsx_sheet(files[0], marks_header, options.sheet)
    else:
        sheet = read_csv_sheet(files[0], marks_header)
    columns = find_columns(sheet, options, need_labels)
    _require_rows_below_header(sheet, columns.keys["file"])
    if {"start", "end"} & set(columns.keys):
        return read_events(sheet, columns, options, options.aus)
    frames = _frame_table(sheet, columns, options)
    if "subject" in columns.keys:
        check_subjects(frames, sheet.path)
    check_uncoded_videos(frames, sheet.path)
    return merge_repeats(frames, sheet.path)


def _label_files(path: Path) -> list[Path]:
    try:
        if path.is_file():
            return [path]
        tables = [path / name for name in _TABLE_NAMES if (path / name).is_file()]
        files = tables or sorted(path.rglob("[!.]*.[eE][aA][fF]"))
    except OSError as error:
        raise UserError(f"{path} cannot be opened: {error.strerror}. Check the path.") from None
    if len(tables) > 1:
        raise UserError(f"{path} holds both {tables[0].name} and {tables[1].name}. Give the path of the one to use.")
    if files:
        return files
    if path.is_dir():
        raise UserError(
            f"{path} holds no labels.csv and no ELAN file. Give the path of the table itself or, for a published "
            "corpus, name it: --env bp4d for `kedro run`, --corpus bp4d for `au-pipeline check`. For a folder of "
            "pictures for each class, set corpus.source=class_folders."
        )
    raise UserError(
        f"{path} does not exist or is not a file. Give the path of a label table, or of a folder that holds labels.csv."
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


def _frame_table(sheet: Sheet, columns: Columns, options: ReadOptions) -> pd.DataFrame:
    labels = _read_aus(sheet, columns, options) | _read_expressions(sheet, columns)
    frames, in_video = read_sources(sheet, columns)
    numbers, column = np.where(in_video, WHOLE_VIDEO, 0), columns.keys.get("frame")
    if column is not None:
        numbers[in_video] = sheet.where(in_video).parse(column, partial(read_frame, options.first_frame), np.int64)
    frames = frames.assign(frame=numbers, **labels)
    if (unplaced := (numbers == WHOLE_VIDEO) & is_coded(frames).to_numpy()).any():
        raise sheet.error(
            unplaced,
            column,
            f"a video row has {'AU values' if columns.has_aus else 'an expression'} but no frame. Give its "
            "number in a 'frame' column, or empty the labels to mark the whole video as uncoded.",
        )
    if EXPRESSION in frames:  # beside AUs, it may describe a whole uncoded video
        frames[EXPRESSION] = frames[EXPRESSION].where(numbers != WHOLE_VIDEO)
    return frames.assign(**read_groups(sheet, columns, options.groups, [frames["video"].to_numpy(), numbers]))


def _read_aus(sheet: Sheet, columns: Columns, options: ReadOptions) -> dict[str, np.ndarray]:
    if columns.aus:
        return read_au_columns(sheet, columns.aus, options.aus, options.present_from)
    if "intensity" in columns.keys:
        cause = "an intensity column goes with a start and an end. Here, write it into each code, as in 12B."
        raise sheet.error(np.ones(len(sheet.rows), bool), columns.keys["intensity"], cause)
    if CODES in columns.keys:
        codes, cells = sheet.parse_distinct(columns.keys[CODES], read_actions)
        levels = listed_levels(cells, options.aus or aus_listed(cells))
        graded = is_graded(action.level for actions in cells for action in actions or [])
        return au_labels({au: values[codes] for au, values in levels.items()}, options.present_from, graded)
    return {}


def _read_expressions(sheet: Sheet, columns: Columns) -> dict[str, np.ndarray]:
    if EXPRESSION in columns.keys:
        names = sheet.parse(columns.keys[EXPRESSION], lambda cell: None if fold(cell) in EMPTY else class_name(cell))
        return {EXPRESSION: names}
    return {}
