"""RAF-DB and AffectNet: pictures with a list of their classes, a split of their own, and no people."""

import numpy as np
import pandas as pd

from au_pipeline.bundle.classes import EXPRESSION
from au_pipeline.corpora.frame_table import joined, noted
from au_pipeline.corpora.layouts.rows import listed_stills
from au_pipeline.corpora.layouts.text_files import REMEDY, match_lines, read_lines
from au_pipeline.corpora.layouts.tree import Tree
from au_pipeline.corpora.options import ReadOptions
from au_pipeline.corpora.suffixes import PICTURE
from au_pipeline.errors import UserError

_RAF_CLASSES = dict(enumerate(["surprise", "fear", "disgust", "happiness", "sadness", "anger", "neutral"], 1))
_AFFECTNET_CLASSES = dict(
    enumerate(["neutral", "happiness", "sadness", "surprise", "fear", "disgust", "anger", "contempt"])
)
_AFFECTNET_ROW = r'"?([^,"]+)"?,(?:[^,]*,){5}(\d|10),[^,]*,[^,]*'
_COLUMNS = ["name", "split", EXPRESSION]
_Listing = tuple[pd.DataFrame, dict[str, str], str]  # the labels, the pictures by name, and where the labels came from


def read_rafdb(tree: Tree, options: ReadOptions) -> pd.DataFrame:
    """The basic classes, on the aligned pictures or else the originals."""
    subset = "basic/" if any("/basic/EmoLabel/" in folder for folder in tree.folders) else ""
    (path,) = tree.files(rf"{subset}[^/]+/list_par?tition_label\.txt", "EmoLabel/list_patition_label.txt").values()
    pictures, name = f"{subset}Image/[^/]+/" if subset else "", r"((?:train|test)_\d+)"
    files = tree.files(rf"{pictures}{name}_aligned{PICTURE}") or tree.files(
        rf"{pictures}{name}{PICTURE}", "Image/aligned/train_00001_aligned.jpg"
    )
    rows = match_lines(path, read_lines(path), r"((train|test)_\d+)\.\w+\s+([1-7])", "train_00001.jpg 4").values()
    listing = pd.DataFrame([(row[1], row[2], _RAF_CLASSES[int(row[3])]) for row in rows], columns=_COLUMNS)
    return listed_stills(tree, listing, {name: file for (name,), file in files.items()}, path)


def read_affectnet(tree: Tree, options: ReadOptions) -> pd.DataFrame:
    """The full release or the one of eight classes. The validation set is the test set."""
    parts = []
    for listing, files, source in _full_release(tree) or _small_release(tree):
        names = listing[EXPRESSION].map(_AFFECTNET_CLASSES)
        part = listed_stills(tree, listing.assign(expression=names)[names.notna()], files, source)
        note = f"{names.isna().sum():,} pictures in {source} are marked none, uncertain or no face, and were left out."
        parts.append(noted(part, *[note] * bool(names.isna().any())))
    return joined(parts)


def _full_release(tree: Tree) -> list[_Listing]:
    lists = tree.files(r"(training|validation)\.csv")
    example = "Manually_Annotated_Images/12/ab34.jpg" if lists else ""
    files = {"/".join(key): file for key, file in tree.files(rf"(\d+)/(.+{PICTURE})", example).items()}
    listings = []
    for (part,), path in lists.items():
        lines = {row: line for row, line in read_lines(path).items() if "subDirectory_filePath" not in line}
        rows = match_lines(path, lines, _AFFECTNET_ROW, "12/ab34.jpg,20,20,300,300,61.5;140.2,1,0.6,0.2").values()
        listing = pd.DataFrame([(row[1], _split(part), int(row[2])) for row in rows], columns=_COLUMNS)
        listings.append((listing, files, path))
    return listings


def _small_release(tree: Tree) -> list[_Listing]:
    example = "training.csv, or train_set/annotations/7_exp.npy"
    labels = tree.files(r"(train|val)_set/annotations/(\d+)_exp\.npy", example)
    pictures = tree.files(rf"(train|val)_set/images/(\d+){PICTURE}", "train_set/images/7.jpg")
    rows = [("/".join(key), _split(key[0]), _load_class(path)) for key, path in labels.items()]
    files = {"/".join(key): file for key, file in pictures.items()}
    return [(pd.DataFrame(rows, columns=_COLUMNS), files, "the annotations")]


def _split(part: str) -> str:
    return "train" if part.lower().startswith("train") else "test"


def _load_class(path: str) -> int:
    try:
        number = float(np.load(path).item())  # it may be saved as text
    except (ValueError, EOFError):
        number = -1
    if number not in range(11):
        raise UserError(f"{path} does not hold a class number from 0 to 10. {REMEDY}")
    return int(number)
