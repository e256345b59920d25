"""CK+: sequences from a neutral face to a peak, of which only the last frame is coded."""

import pandas as pd

from au_pipeline.corpora.au_codes import UNGRADED, au_labels
from au_pipeline.corpora.facs_codes import Action, aus_listed, listed_levels
from au_pipeline.corpora.frame_folders import numbered_frames
from au_pipeline.corpora.frame_table import joined, noted
from au_pipeline.corpora.layouts.rows import clip
from au_pipeline.corpora.layouts.text_files import read_numbers
from au_pipeline.corpora.layouts.tree import Key, Tree
from au_pipeline.corpora.options import ReadOptions

_CLASSES = ["neutral", "anger", "contempt", "disgust", "fear", "happiness", "sadness", "surprise"]
_NAME = r"(S\d+)_(\d+)_0*(\d+)"
_PEAK_FRAMES = 3


def read_ckplus(tree: Tree, options: ReadOptions) -> pd.DataFrame:
    """Every AU that is listed is present, even at intensity 0, which means unscored. The others are absent."""
    files = tree.files(rf"{_NAME}_facs\.txt", "FACS/S005/001/S005_001_00000011_facs.txt")
    cells: list[list[Action] | None] = []
    for path in files.values():
        numbers = read_numbers(path, 2)
        pairs = zip(numbers.whole(0, 1, 99), numbers.values[:, 1], strict=True)
        cells.append([Action(int(au), "", level if 1 <= level <= 5 else UNGRADED) for au, level in pairs])
    sequences = _Sequences(tree)
    frames = joined([sequences.rows(key, path, [int(key[2])]) for key, path in files.items()])
    levels = listed_levels(cells, options.aus or aus_listed(cells))
    return frames.assign(**au_labels(levels, options.present_from, graded=True))


def read_ckplus_expressions(tree: Tree, options: ReadOptions) -> pd.DataFrame:
    """Of each sequence of a wanted class, the first frame as neutral and the last three as that class."""
    files = tree.files(rf"{_NAME}_emotion\.txt", "Emotion/S005/001/S005_001_00000011_emotion.txt")
    sequences, tables = _Sequences(tree), []
    for key, path in files.items():
        for number in read_numbers(path, 1).whole(0, 0, len(_CLASSES) - 1)[:1]:
            if (name := _CLASSES[int(number)]) in (options.classes or _CLASSES):
                first, *later = numbered_frames(sequences.folder(key, path))
                rows = sequences.rows(key, path, [first, *later[-_PEAK_FRAMES:]])
                tables.append(rows.assign(expression=["neutral"] + [name] * (len(rows) - 1)))
    note = f"{len(files) - len(tables):,} sequences of no class in corpus.classes were left out."
    return noted(joined(tables), *[note] * (len(files) > len(tables)))


class _Sequences:
    def __init__(self, tree: Tree) -> None:
        self._tree, self._landmarks = tree, tree.files(rf"{_NAME}_landmarks\.txt")
        self._folders = tree.frame_folders(r"(S\d+)/(\d+)", "cohn-kanade-images/S005/001/S005_001_00000011.png")

    def folder(self, key: Key, labels: str) -> str:
        return self._tree.partner(self._folders, key[:2], labels, f"folder {key[0]}/{key[1]}")

    def rows(self, key: Key, labels: str, frames: list[int]) -> pd.DataFrame:
        landmarks = [self._landmarks.get((*key[:2], str(frame)), "") for frame in frames]
        return clip(key[0], f"{key[0]}/{key[1]}", self.folder(key, labels), frames, landmarks=landmarks)
