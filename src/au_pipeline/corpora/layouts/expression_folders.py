"""Pictures sorted into a folder for each class."""

import pandas as pd

from au_pipeline.corpora.expressions import class_name
from au_pipeline.corpora.frame_table import noted
from au_pipeline.corpora.layouts.rows import stills
from au_pipeline.corpora.layouts.tree import Tree
from au_pipeline.corpora.options import ReadOptions
from au_pipeline.corpora.suffixes import PICTURE
from au_pipeline.errors import UserError

_SPLITS = {"train": "train", "training": "train", "val": "val", "valid": "val", "validation": "val", "test": "test"}


def read_class_folders(tree: Tree, options: ReadOptions) -> pd.DataFrame:
    """``[train|val|test/]CLASS/[PERSON/]picture``. Without a test folder, the validation one is the test set."""
    files = list(tree.files(rf"(.*)/(.+{PICTURE})", "happiness/1.jpg").values())
    folders = [tree.name(file).split("/")[:-1] for file in files]
    splits = [_SPLITS.get(names[0].lower()) if names else None for names in folders]
    below = [names[1:] if any(splits) else names for names in folders]
    depth = max(map(len, below))
    for file, split, names in zip(files, splits, below, strict=True):
        if len(names) != depth or depth not in (1, 2) or (any(splits) and not split):
            raise UserError(
                f"{file} is out of place. Put every picture in CLASS/, or every one in CLASS/PERSON/, and either "
                "all or none of those under train/ and test/."
            )
    subjects = [names[1] for names in below] if depth == 2 else None
    frames = stills(tree, files, subjects, expression=[class_name(names[0]) for names in below])
    tested = "test" if "test" in splits else "val"
    if tested in splits and "train" in splits:
        frames["split"] = ["test" if split == tested else "train" for split in splits]
    note = "The val folder joins train, from which validation pictures are drawn."
    return noted(frames, *[note] * ({"val", "test", "train"} <= set(splits)))


def read_tfeid(tree: Tree, options: ReadOptions) -> pd.DataFrame:
    """The class is in the folder's name, and the person begins the picture's."""
    files = tree.files(rf"([a-z]+_([a-z]+)(?:_[^/]*)?)/(([a-z]+\d+)_.*{PICTURE})", "dfh_anger_x/f01_dfh_ax.jpg")
    subjects, classes = [key[3].lower() for key in files], [class_name(key[1]) for key in files]
    return stills(tree, list(files.values()), subjects, expression=classes)
