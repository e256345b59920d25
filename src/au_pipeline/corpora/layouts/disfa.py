"""DISFA and DISFA+: a file of intensities for each AU of each recording."""

import re
from collections import defaultdict

import pandas as pd

from au_pipeline.corpora.au_codes import au_labels
from au_pipeline.corpora.frame_table import joined
from au_pipeline.corpora.layouts.rows import aligned, by_frame, clip
from au_pipeline.corpora.layouts.text_files import match_lines, read_lines, read_numbers
from au_pipeline.corpora.layouts.tree import Tree
from au_pipeline.corpora.options import ReadOptions
from au_pipeline.corpora.suffixes import PICTURE, VIDEO

_WRONG_LANDMARKS = {("SN031", 3630)}


def read_disfa(tree: Tree, options: ReadOptions) -> pd.DataFrame:
    """The left camera's videos. Label 1 is decoded frame 0."""
    files = tree.files(r"(SN\d+)_au(\d+)\.txt", "ActionUnit_Labels/SN001/SN001_au12.txt")
    videos = tree.files(rf"LeftVideo(SN\d+)[^/]*{VIDEO}", "Videos_LeftCamera/LeftVideoSN001_comp.avi")
    levels: dict[str, dict[int, pd.Series]] = defaultdict(dict)
    for (subject, au), path in files.items():
        tree.partner(videos, (subject,), path, f"video LeftVideo{subject}_comp.avi")
        numbers = read_numbers(path, 2)
        levels[subject][int(au)] = by_frame(path, numbers.rows, numbers.whole(0, 1, 10**9) - 1, numbers.whole(1, 0, 5))
    landmarks, tables = _landmark_files(tree), []
    for subject, series in levels.items():
        frames, values = aligned(series)
        labels = au_labels(values, options.present_from, graded=True)
        points = [landmarks.get((subject, frame), "") for frame in frames]
        tables.append(clip(subject, subject, videos[subject,], frames, landmarks=points, **labels))
    return joined(tables)


def _landmark_files(tree: Tree) -> dict[tuple[str, int], str]:
    """By subject and frame. Some subjects' files count from 0 and some from 1, so the lowest tells which."""
    files = {(s, int(n)): path for (s, n), path in tree.files(r"(SN\d+)/[^/]+/(?:SN\d+_|l)(\d+)_lm\.mat").items()}
    from_zero = {subject for subject, number in files if number == 0}
    frames = {(subject, number - (subject not in from_zero)): path for (subject, number), path in files.items()}
    return {place: path for place, path in frames.items() if place not in _WRONG_LANDMARKS}


def read_disfa_plus(tree: Tree, options: ReadOptions) -> pd.DataFrame:
    """A folder of frames for each trial. Its landmarks are in crops' coordinates, and are not read."""
    files = tree.files(r"(SN\d+)/([^/]+)/AU(\d+)\.txt", "Labels/SN001/TRIAL/AU12.txt")
    folders = tree.frame_folders(r"(SN\d+)/([^/]+)", "Images/SN001/TRIAL/000.jpg")
    levels: dict[tuple[str, str], dict[int, pd.Series]] = defaultdict(dict)
    for (subject, trial, au), path in files.items():
        tree.partner(folders, (subject, trial), path, f"folder Images/{subject}/{trial}")
        lines = {row: line for row, line in read_lines(path).items() if re.match(rf"\d+{PICTURE}", line)}
        cells = match_lines(path, lines, r"(\d+)\.\w+\s+([0-5])", "000.jpg 3").values()
        levels[subject, trial][int(au)] = by_frame(path, lines, [int(c[1]) for c in cells], [int(c[2]) for c in cells])
    tables = []
    for (subject, trial), series in levels.items():
        frames, values = aligned(series)
        labels = au_labels(values, options.present_from, graded=True)
        tables.append(clip(subject, f"{subject}/{trial}", folders[subject, trial], frames, **labels))
    return joined(tables)
