"""The corpora of the FERA challenges: SEMAINE (2015) and GEMEP (2011)."""

from bisect import bisect_left
from pathlib import Path

import numpy as np
import pandas as pd

from au_pipeline.corpora.au_codes import au_labels
from au_pipeline.corpora.elan_file import ElanFile
from au_pipeline.corpora.frame_table import joined
from au_pipeline.corpora.layouts.rows import clip
from au_pipeline.corpora.layouts.text_files import REMEDY, read_numbers
from au_pipeline.corpora.layouts.tree import Tree
from au_pipeline.corpora.options import ReadOptions
from au_pipeline.corpora.suffixes import VIDEO
from au_pipeline.errors import UserError

_SEMAINE_AUS, _SEMAINE_RATE = [2, 12, 17, 25, 28, 45], 50
_GEMEP_AUS = [1, 2, 4, 6, 7, 10, 12, 15, 17, 18, 25, 26]
_GEMEP_LAST_CLIPS = [18, 32, 41, 56, 63, 79, 87]  # of each person
_FIRST_AU_HIDDEN_BY_SPEECH = 10


def read_semaine(tree: Tree, options: ReadOptions) -> pd.DataFrame:
    """ELAN tiers named exactly AU12 and so on, with both ends included, inside each recording's coded range."""
    codings = tree.files(r"(rec\d+)/[^/]*\.eaf", "SEMAINE-Sessions/rec1/NAME.eaf")
    videos, ranges = tree.files(rf"(rec\d+)/[^/]*{VIDEO}"), tree.files(r"(rec\d+)\.txt")
    tables = []
    for (recording,), path in codings.items():
        range_file = tree.partner(ranges, (recording,), path, f"file {recording}.txt")
        if (ends := read_numbers(range_file, 1).values.ravel()).shape != (2,) or not 0 <= ends[0] <= ends[1] < 10**7:
            raise UserError(f"{range_file} does not hold just the first and the last coded frame. {REMEDY}")
        frames, coding = np.arange(int(ends[0]), int(ends[1]) + 1), ElanFile(Path(path))
        levels = {au: np.full(len(frames), 0 if f"AU{au}" in coding.tiers else np.nan) for au in _SEMAINE_AUS}
        for au, present in levels.items():
            for note in coding.annotations(f"AU{au}") if f"AU{au}" in coding.tiers else []:
                first, last = (time * _SEMAINE_RATE // 1000 for time in (note.start_ms, note.end_ms))
                present[(first <= frames) & (frames <= last)] = 1
        video = tree.partner(videos, (recording,), path, "video")
        tables.append(clip(None, recording, video, frames, **au_labels(levels)))
    return joined(tables)


def read_gemep(tree: Tree, options: ReadOptions) -> pd.DataFrame:
    """A row a frame, in which column k is AU k and the last flags speech."""
    codings = tree.files(r"train_(\d+)-au\.dat", "train_001/train_001-au.dat")
    videos, tables = tree.files(rf"train_(\d+)/[^/]*{VIDEO}"), []
    for (number,), path in codings.items():
        numbers = read_numbers(path, max(_GEMEP_AUS) + 1)
        levels = {au: numbers.whole(au - 1, 0, 1) for au in _GEMEP_AUS}
        for au in levels:
            levels[au][(numbers.values[:, -1] != 0) & (au >= _FIRST_AU_HIDDEN_BY_SPEECH)] = np.nan
        subject, video = bisect_left(_GEMEP_LAST_CLIPS, int(number)) + 1, tree.partner(videos, (number,), path, "video")
        tables.append(clip(f"actor{subject}", f"train_{number}", video, range(len(numbers.rows)), **au_labels(levels)))
    return joined(tables)
