"""Checks across the rows of a frame table whose ``row`` column points into the file ``source``."""

from pathlib import Path

import pandas as pd

from au_pipeline.corpora.cell_text import fold
from au_pipeline.corpora.frame_table import WHOLE_VIDEO, is_coded, noted
from au_pipeline.corpora.sheet import quoted
from au_pipeline.errors import UserError

FRAME_KEY = ["video", "frame"]


def check_subjects(frames: pd.DataFrame, source: Path | str) -> None:
    """Refuse whatever could put one person on both sides of a split."""
    people = frames[["subject", "row"]].drop_duplicates("subject")
    if pair := _first_clash(people.assign(folded=people["subject"].map(fold)), ["folded"], "subject"):
        first, second = pair
        raise _clash_error(
            source,
            pair,
            "subject",
            f"{quoted(first['subject'])} and {quoted(second['subject'])} differ only in letter case or "
            "spacing. Spell one person one way, and give different people clearly different names.",
        )
    if pair := _first_clash(frames, ["video"], "subject"):
        first, second = pair
        raise _clash_error(
            source,
            pair,
            "subject",
            f"one file, {quoted(first['video'])}, is listed under both {quoted(first['subject'])} and "
            f"{quoted(second['subject'])}, perhaps by a link or another spelling. Give it one subject.",
        )


def check_uncoded_videos(frames: pd.DataFrame, source: Path | str) -> None:
    """Refuse a video that one row declares uncoded and another row codes."""
    whole = frames["frame"] == WHOLE_VIDEO
    if pair := _first_clash(frames.assign(whole=whole)[whole | is_coded(frames)], ["video"], "whole"):
        raise _clash_error(
            source,
            pair,
            "frame",
            f"{quoted(pair[0]['video'])} has coded frames, and a row with no frame, which marks the whole "
            "video as uncoded. Remove that row: frames that are not listed are uncoded anyway.",
        )


def merge_repeats(frames: pd.DataFrame, source: Path | str) -> pd.DataFrame:
    """One row a frame, sorted. An empty cell yields to a filled one; two filled ones must agree."""
    repeated = frames.duplicated(FRAME_KEY, keep=False)
    if repeated.any():
        repeats = frames[repeated].replace({"landmarks": {"": None}})
        for column in repeats.columns.drop([*FRAME_KEY, "row"]):
            if pair := _first_clash(repeats[[*FRAME_KEY, "row", column]].dropna(), FRAME_KEY, column):
                raise _clash_error(
                    source,
                    pair,
                    column.removesuffix("_intensity"),
                    f"two rows for the same frame of {quoted(pair[0]['video'])} disagree. Correct or remove one.",
                )
        merged = repeats.groupby(FRAME_KEY, as_index=False).first().fillna({"landmarks": ""})
        frames = pd.concat([frames[~repeated], merged]).astype(frames.dtypes)
        noted(
            frames,
            f"{source}: {len(repeats) - len(merged):,} rows repeat a frame and agree with it, and were merged; "
            f"the first is row {repeats['row'][repeats.duplicated(FRAME_KEY)].iloc[0]}.",
        )
    return frames.sort_values(FRAME_KEY, ignore_index=True)


def _first_clash(frames: pd.DataFrame, key: list[str], column: str) -> tuple[pd.Series, pd.Series] | None:
    """Two rows with the same ``key`` and different values in ``column``."""
    distinct = frames.drop_duplicates([*key, column])
    later = distinct[distinct.duplicated(key)]
    if later.empty:
        return None
    second = later.iloc[0]
    return distinct[(distinct[key] == second[key]).all(axis=1)].iloc[0], second


def _clash_error(source: Path | str, pair: tuple[pd.Series, pd.Series], column: str, message: str) -> UserError:
    return UserError(f"{source}, rows {pair[0]['row']} and {pair[1]['row']}, column '{column}': {message}")
