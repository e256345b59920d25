"""The checks of a corpus that come before any face is looked for. `au-pipeline check` and the pipelines share them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from au_pipeline.bundle.classes import EXPRESSION
from au_pipeline.corpora.frame_folders import is_frame_folder
from au_pipeline.corpora.frame_table import WHOLE_VIDEO, is_coded, label_columns
from au_pipeline.corpora.layouts.registry import Counts, Layout
from au_pipeline.errors import UserError
from au_pipeline.facs import au_column, au_columns
from au_pipeline.preparation.people import unite_copies
from au_pipeline.preparation.probing import has_frame

# A published corpus's labels may run this many frames past a video, as decoders differ over the last ones.
_SPARE_LABELS = 2
_NEVER = ["never absent", "never present"]


@dataclass(frozen=True)
class Inspection:
    """``rows`` have ``has_frame``, and one subject for all copies of a file. ``warnings`` hold no path."""

    rows: pd.DataFrame
    errors: list[str]
    warnings: list[str]


def inspect_corpus(rows: pd.DataFrame, layout: Layout | None) -> Inspection:
    """Check the probed rows of a frame table."""
    rows = rows.assign(has_frame=has_frame(rows) | (rows["frame"] == WHOLE_VIDEO))
    errors = [*_label_errors(rows), *_frame_errors(rows, _SPARE_LABELS if layout else 0)]
    warnings = [*_missing_frames(rows), *_copies(rows)]
    if layout and layout.counts and (differences := count_differences(rows, layout.counts)):
        warnings.append(
            f"This copy differs from the published counts, so its scores may not compare: {'; '.join(differences)}."
        )
    try:
        rows = unite_copies(rows)
    except UserError as error:
        errors.append(str(error))
    return Inspection(rows, errors, warnings)


def count_differences(rows: pd.DataFrame, published: Counts) -> list[str]:
    coded = rows[is_coded(rows)]
    counts = {"people": (coded["subject"].nunique(), published.people), "coded frames": (len(coded), published.frames)}
    for au, present in published.present.items():
        if au_column(au) in coded and counts["people"][0] == published.people:
            counts[f"frames with {au_column(au)}"] = int((coded[au_column(au)] == 1).sum()), present
    return [f"{found:,} {what}, not {whole:,}" for what, (found, whole) in counts.items() if found != whole]


def _label_errors(rows: pd.DataFrame) -> list[str]:
    if label_columns(rows) == [EXPRESSION] and len(classes := rows[EXPRESSION].dropna().unique()) < 2:
        return [f"The only expression is {', '.join(classes) or 'unknown'}. Add pictures of a second class."]
    aus = au_columns(rows)
    faults = {fault: [au for au in aus if not (rows[au] == value).any()] for value, fault in enumerate(_NEVER)}
    others = ",".join(str(int(au[2:])) for au in aus if not any(au in constant for constant in faults.values()))
    remedy = f"Leave it out with --params 'corpus.aus=[{others}]', or add" if others else "Add"
    return [
        f"{', '.join(constant)} is {fault}, so it can be neither learned nor scored. {remedy} frames of both kinds. "
        "Values from corpus.present_from count as present."
        for fault, constant in faults.items()
        if constant
    ]


def _frame_errors(rows: pd.DataFrame, spare: int) -> list[str]:
    errors = []
    for file, own in rows[rows["file"].isin(rows["file"][~rows["has_frame"]].unique())].groupby("file"):
        numbers, frames = own["numbers"].iloc[0], own["frame"]
        if is_frame_folder(file) and not own["has_frame"].any():
            errors.append(
                f"{file} has frames {numbers[0]} to {numbers[-1]}, and none of its coded ones, {frames.min()} to "
                f"{frames.max()}. Copy it again or, if its files are numbered otherwise, set corpus.frame_offset."
            )
        elif not is_frame_folder(file) and frames.max() >= len(numbers) + spare:
            row = f"row {own['row'][frames.idxmax()]} of the table" if "row" in own else "its label file"
            remedy = "It is" if spare else "If the table counts from 1, set corpus.first_frame=1; if not, the video is"
            errors.append(
                f"{file} has {len(numbers)} frames, but {row} lists frame {frames.max()}, counted from 0. "
                f"{remedy} cut short, so copy it again."
            )
    return errors


def _missing_frames(rows: pd.DataFrame) -> list[str]:
    lost = rows[~rows["has_frame"] & is_coded(rows)]
    if lost.empty:
        return []
    return [
        f"{len(lost):,} coded frames have no picture, in {lost['video'].nunique():,} of the videos, such as frame "
        f"{lost['frame'].iloc[0]} of {lost['video'].iloc[0]}. They count as frames with no face."
    ]


def _copies(rows: pd.DataFrame) -> list[str]:
    files = rows.drop_duplicates("file")
    copies = files[files.duplicated("digest")]
    if copies.empty:
        return []
    original = files["video"].iloc[int(np.argmax(files["digest"] == copies["digest"].iloc[0]))]
    return [
        f"{len(copies):,} of the files are exact copies of others, such as {copies['video'].iloc[0]} of {original}. "
        "Copies stay on one side of every split."
    ]
