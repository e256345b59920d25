"""What `au-pipeline check` says a corpus holds."""

from collections.abc import Iterator

import pandas as pd

from au_pipeline.bundle.classes import EXPRESSION
from au_pipeline.corpora.frame_folders import is_frame_folder
from au_pipeline.corpora.frame_table import GROUP, SPLIT, group_columns, is_coded
from au_pipeline.corpora.layouts.registry import Counts
from au_pipeline.facs import au_columns, au_title
from au_pipeline.preparation.extraction import is_sequence
from au_pipeline.preparation.inspection import count_differences
from au_pipeline.reporting.score_tables import Cell, Table


def content_lines(rows: pd.DataFrame, published: Counts | None) -> Iterator[str]:
    files, coded = rows.drop_duplicates("file"), rows[is_coded(rows)]
    videos = int(files["file"].map(is_sequence).sum())
    unnamed = "" if rows["subject_known"].all() else " (none is named, so each file counts as one)"
    yield f"People:   {rows['subject'].nunique():,}{unnamed}"
    yield f"Videos:   {videos:,}"
    yield f"Pictures: {len(files) - videos:,}"
    yield f"Frames:   {files['numbers'].map(len).sum():,} in all, {len(coded):,} coded"
    yield f"Labels with no frame: {(~coded['has_frame']).sum():,}"
    yield f"Files that are copies: {files['digest'].duplicated().sum():,}"
    folders = files[files["file"].map(is_frame_folder)]
    if len(folders):
        lowest = folders["numbers"].map(lambda numbers: f"number {numbers[0]}" if numbers[0] < 2 else "a later number")
        yield f"Folders of frames that start at: {_counted(lowest)}"
    if SPLIT in coded and len(coded):
        yield f"Its own split: {_counted(coded[SPLIT])}"
    for column in group_columns(coded):
        yield f"Scored by {column.removeprefix(GROUP)}: {_counted(coded[column])}"
    if published and not count_differences(rows, published):
        yield "The counts equal the published ones."


def _counted(values: pd.Series) -> str:
    return ", ".join(f"{value} ({count:,})" for value, count in values.value_counts().sort_index().items())


def label_table(rows: pd.DataFrame, published: Counts | None) -> Table | None:
    coded, lines = rows[is_coded(rows)], []
    if EXPRESSION in coded:
        header = ["Expression", "Frames", "Share", "People"]
        for name, own in coded.groupby(EXPRESSION):
            lines.append([str(name), f"{len(own):,}", f"{len(own) / len(coded):.1%}", f"{own['subject'].nunique():,}"])
    else:
        header = ["AU", "Present", "Base rate", "Unknown", "People with it", *["Published"] * bool(published)]
        for au in au_columns(coded):
            present = coded[au] == 1
            counts = [f"{present.sum():,}", f"{coded[au].mean():.1%}", f"{coded[au].isna().sum():,}"]
            lines.append([au_title(au), *counts, f"{coded['subject'][present].nunique():,}"])
            if published:
                lines[-1].append(f"{published.present[int(au[2:])]:,}" if int(au[2:]) in published.present else "")
    return Table(header, [[Cell(text) for text in line] for line in lines], strong=None) if lines else None
