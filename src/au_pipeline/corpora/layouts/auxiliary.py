"""Corpora with no AU or expression labels, which teach landmarks or identity."""

from collections import defaultdict
from pathlib import Path

import pandas as pd

from au_pipeline.corpora.frame_table import joined
from au_pipeline.corpora.landmark_files import read_clip_json
from au_pipeline.corpora.layouts.rows import clip, stills
from au_pipeline.corpora.layouts.text_files import REMEDY, match_lines, read_lines, take_header
from au_pipeline.corpora.layouts.tree import Tree
from au_pipeline.corpora.options import ReadOptions
from au_pipeline.corpora.suffixes import PICTURE
from au_pipeline.errors import UserError


def read_afew_va(tree: Tree, options: ReadOptions) -> pd.DataFrame:
    """Film clips, each with a JSON file of its actor and landmarks."""
    files, folders, tables = tree.files(r"(\d+)\.json", "001/001.json"), tree.frame_folders(r"(\d+)"), []
    for (name,), path in files.items():
        actor, shapes = read_clip_json(Path(path))
        folder = tree.partner(folders, (name,), path, f"frames such as {name}/00000.png")
        tables.append(clip(actor, name, folder, sorted(shapes), landmarks=path))
    return joined(tables)


def read_300w(tree: Tree, options: ReadOptions) -> pd.DataFrame:
    """Each picture beside its ``.pts`` file. ibug and the folders called testset are the test set."""
    shapes, pictures = tree.files(r"(.*)/(.+)\.pts", "afw/134212_1.pts"), tree.files(rf"(.*)/(.+){PICTURE}")
    files = [tree.partner(pictures, key, path, "picture") for key, path in shapes.items()]
    splits = ["test" if Path(folder).name.lower() in ("ibug", "testset") else "train" for folder, _ in shapes]
    return stills(tree, files, landmarks=list(shapes.values()), split=splits)


def read_casia_webface(tree: Tree, options: ReadOptions) -> pd.DataFrame:
    """The folder is the person."""
    files = tree.files(rf"(\d+)/(.+{PICTURE})", "0000045/001.jpg (a repack as .rec must be converted to pictures)")
    return stills(tree, list(files.values()), [person for person, _ in files])


def read_lfw(tree: Tree, options: ReadOptions) -> pd.DataFrame:
    """The pictures of ``pairs.txt``. ``pairs`` lists each one's pairs as FOLD:NUMBER."""
    (path,) = tree.files(r"pairs\.txt", "pairs.txt").values()
    name = rf"(.+)_0*(\d+){PICTURE}"
    releases = (tree.files(rf"{folder}/[^/]+/{name}") for folder in ("lfw", "lfw_funneled", "lfw-deepfunneled"))
    pictures = next(filter(None, releases), None) or tree.files(name, "lfw/Ann_Lee/Ann_Lee_0001.jpg")
    lines = read_lines(path)
    folds, each = map(int, take_header(path, lines, r"(\d+)\s+(\d+)", "10 300").groups())
    if len(lines) != 2 * folds * each:
        raise UserError(f"{path} lists {len(lines)} pairs, and its first line promises {2 * folds * each}. {REMEDY}")
    pairs: dict[tuple[str, str], list[str]] = defaultdict(list)
    matches = match_lines(path, lines, r"(\S+)\s+(\d+)\s+(?:(\S+)\s+)?(\d+)", "Ann_Lee 1 4")
    for number, (row, pair) in enumerate(matches.items()):
        for person, picture in [(pair[1], pair[2]), (pair[3] or pair[1], pair[4])]:
            file = tree.partner(pictures, (person, picture), f"{path}, row {row},", f"picture {picture} of {person}")
            pairs[person, file].append(f"{number // (2 * each)}:{number}")
    people, files = zip(*pairs, strict=True)
    return stills(tree, list(files), list(people), pairs=[" ".join(names) for names in pairs.values()])
