"""Aff-Wild2's AU challenge: a folder of cropped frames for each person in a video."""

import numpy as np
import pandas as pd

from au_pipeline.corpora.au_codes import au_labels
from au_pipeline.corpora.columns import au_named
from au_pipeline.corpora.frame_table import joined
from au_pipeline.corpora.layouts.rows import clip
from au_pipeline.corpora.layouts.text_files import read_lines, read_numbers, take_header
from au_pipeline.corpora.layouts.tree import Tree
from au_pipeline.corpora.options import ReadOptions


def read_affwild2(tree: Tree, options: ReadOptions) -> pd.DataFrame:
    """The nth row is picture n, which is missing if no face was found. The validation set is the test set."""
    files = tree.files(r"AU[^/]*/(Train|Validation)[^/]*/(.+)\.txt", "AU_Detection_Challenge/Train_Set/VIDEO.txt")
    folders = tree.frame_folders(r"[^/]*aligned[^/]*/(?:[^/]+/)*([^/]+)") or tree.frame_folders(
        r"([^/]+)", "cropped_aligned/VIDEO/00001.jpg"
    )
    tables = []
    for (part, video), path in files.items():
        folder = tree.partner(folders, (video,), path, f"folder cropped_aligned/{video}")
        lines = read_lines(path)
        header = take_header(path, lines, r"AU\d+(, *AU\d+)*", "AU1,AU2,AU4")[0].split(",")
        numbers = read_numbers(path, len(header), lines)
        levels = {au: numbers.whole(column, 0, 1, -1) for column, name in enumerate(header) if (au := au_named(name))}
        split = "train" if part.lower() == "train" else "test"
        tables.append(clip(None, video, folder, np.arange(len(lines)) + 1, split=split, **au_labels(levels)))
    return joined(tables)
