"""Any corpus as the frame table."""

from pathlib import Path

import pandas as pd

from au_pipeline.bundle.classes import EXPRESSION
from au_pipeline.corpora.expressions import class_name
from au_pipeline.corpora.frame_folders import is_frame_folder
from au_pipeline.corpora.frame_table import CROPPED, MARKED, SCENE, noted, notes_of
from au_pipeline.corpora.label_table import read_label_table
from au_pipeline.corpora.layouts.registry import LAYOUTS, Layout
from au_pipeline.corpora.layouts.tree import Tree
from au_pipeline.corpora.options import ReadOptions
from au_pipeline.errors import UserError
from au_pipeline.facs import au_column, au_columns
from au_pipeline.media.kinds import is_video


def read_corpus(source: str, path: Path, options: ReadOptions, need_labels: bool = True) -> pd.DataFrame:
    """``source`` is one of ``LAYOUTS``; with any other, ``path`` is a user's table."""
    layout = LAYOUTS.get(source)
    frames = _read_layout(layout, path, options) if layout else read_label_table(path, options, need_labels)
    notes, frames.attrs = notes_of(frames), {}
    frames = _with_aus(frames, options.aus, path)
    if options.classes and EXPRESSION in frames:
        wanted = frames[EXPRESSION].isin([class_name(name) for name in options.classes]) | frames[EXPRESSION].isna()
        notes += [f"{(~wanted).sum():,} pictures of no class in corpus.classes were left out."] * (not wanted.all())
        has_aus = frames[au_columns(frames)].notna().any(axis=1)
        frames = frames.assign(expression=frames[EXPRESSION].where(wanted))[wanted | has_aus]
    if frames.empty:
        raise UserError(f"Nothing is left of {path}. {' '.join(notes)} Check the copy, and corpus.classes.")
    framing = CROPPED if options.cropped else layout.framing if layout else SCENE
    if not options.use_landmarks and framing != MARKED:
        frames = frames.assign(landmarks="")
    return noted(frames.assign(framing=framing).sort_values(["video", "frame"], ignore_index=True), *notes)


def _read_layout(layout: Layout, path: Path, options: ReadOptions) -> pd.DataFrame:
    if options.present_from > 1 and not layout.graded:
        raise UserError(
            f"{path} is coded as present or absent, so no AU reaches a higher level. Set corpus.present_from=1."
        )
    frames = layout.read(Tree(path), options)
    if options.frame_offset:
        frames["frame"] += options.frame_offset * frames["file"].map(lambda f: is_frame_folder(f) or is_video(f))
        if (early := frames["frame"] < 0).any():
            note = f"corpus.frame_offset puts {early.sum():,} labels before frame 0. They were left out."
            frames = noted(frames[~early], note)
    return frames


def _with_aus(frames: pd.DataFrame, aus: list[int] | None, path: Path) -> pd.DataFrame:
    """The wanted AUs or else all that are ever coded, in order, after the other columns."""
    found = au_columns(frames)
    wanted = [au_column(au) for au in sorted(set(aus))] if aus else [au for au in found if frames[au].notna().any()]
    if absent := [au for au in wanted if au not in found]:
        raise UserError(
            f"{path} has no labels for {', '.join(absent)}, only for {', '.join(sorted(found)) or 'no AU'}. "
            "Ask for those that it has, with the parameter corpus.aus."
        )
    others = [name for name in frames if name[:4] not in found]
    return frames[[*others, *sorted(name for name in frames if name[:4] in wanted)]]
