from dataclasses import replace

import pytest

from au_pipeline.corpora import csv_sheet
from au_pipeline.corpora.label_table import read_label_table
from au_pipeline.corpora.options import ReadOptions
from au_pipeline.errors import UserError

DEFAULTS = ReadOptions(first_frame=0, present_from=1, aus=None, columns={})


@pytest.fixture
def folder(tmp_path):
    for name in ("a.mp4", "a.jpg", "b.jpg", "a.pts", "b.pts"):
        (tmp_path / name).touch()
    (tmp_path / "soft.jpg").symlink_to(tmp_path / "a.jpg")
    (tmp_path / "hard.jpg").hardlink_to(tmp_path / "a.jpg")
    return tmp_path


def refusal(folder, text, encoding="utf-8", **options):
    (folder / "labels.csv").write_bytes(text.encode(encoding))
    with pytest.raises(UserError) as caught:
        read_label_table(folder, replace(DEFAULTS, **options))
    assert str(folder / "labels.csv") in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("file,AU1\n", "no rows"),
        ("image;AU1\na.jpg;1", "no 'file' column. Its columns are 'image', 'AU1'"),
        ("file,smile\na.jpg,1", "no AU column. Its columns are 'file', 'smile'"),
        ("file,smile\na.jpg,1", "corpus.columns.NAME=AU12"),
        ("file,AU1,au_01\na.jpg,1,1", "columns 2 ('AU1') and 3 ('au_01') both stand for AU01"),
        ("file,File,AU1\na.jpg,b.jpg,1", "both stand for file"),
        ("a.jpg,1\nfile,AU1\nb.jpg,1", "row 1: labels stand above the header"),
        ("file,AU1\na.jpg,1,0", "row 2: 3 cells under a header of 2"),
        ('file,AU1,note\na.jpg,1,"dim\nb.jpg,1,', "row 2: a quote mark"),
        ('file,AU1,note\na.jpg,1,"\nb.jpg,1,"', "row 2: a quote mark"),
        ("file,au1\na.jpg,1\nb.jpg,9", "row 3, column 'au1': '9' is out of range"),
        ("file,AU1\na.jpg,-1", "'-1' is out of range"),
        ("file,AU1\na.jpg,inf", "'inf' is not an AU code"),
        ("file,AU1\na.jpg,0.7", "0.7 looks like a probability"),
        ("file,subject,AU1\na.jpg, ,1", "row 2, column 'subject': the cell is empty"),
        ("file,AU1\n,1", "row 2, column 'file': the cell is empty"),
        ("file,AU1\na.jpg,1\ny.jpg,1\nx.jpg,1", "row 3, column 'file': 'y.jpg' does not exist"),
        ("file,AU1\na.jpg,1\ny.jpg,1\nx.jpg,1", "2 of 3 listed files"),
        ("file,AU1\na.pts,1", "neither a video nor a picture"),
        ("file,landmarks,AU1\na.jpg,,1\nb.jpg,c.pts,1", "row 3, column 'landmarks': 'c.pts' does not exist"),
        ("file,landmarks,AU1\na.jpg,b.jpg,1", "not a landmark file"),
        ("file,AU1\na.jpg,1\na.mp4,0", "row 3: a video row has AU values but no frame"),
        ("file,frame,AU1\na.mp4,,1", "row 2, column 'frame': a video row has AU values but no frame"),
        ("file,frame,AU1\na.mp4,-1,", "frame -1 is below the first frame, 0"),
        ("file,frame,AU1\na.mp4,1.5,1", "'1.5' is not a frame number"),
        ("file,frame,AU1\na.mp4,1.000,1", "'1.000' is not a frame number"),
        (f"file,frame,AU1\na.mp4,{10**30},1", "is not a frame number"),
        ("file,frame,AU1\na.mp4,,\na.mp4,3,1", "rows 2 and 3, column 'frame': 'a.mp4' has coded frames"),
        ("file,AU1\na.jpg,1\na.jpg,\na.jpg,0", "rows 2 and 4, column 'AU01': two rows"),
        ("file,AU1\na.jpg,2\na.jpg,3", "rows 2 and 3, column 'AU01': two rows"),
        ("file,landmarks,AU1\na.jpg,a.pts,1\na.jpg,b.pts,1", "column 'landmarks': two rows"),
        ("file,subject,AU1\na.jpg,s1,1\nb.jpg,S1,1", "'s1' and 'S1' differ only in letter case"),
    ],
)
def test_faulty_tables(folder, text, message):
    assert message in refusal(folder, text)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"first_frame": 1}, "row 2, column 'frame': frame 0 is below the first frame, 1"),
        ({"aus": [1, 6]}, "no column for AU06"),
        ({"columns": {"smile": "AU12"}}, "no column 'smile' to rename"),
        ({"present_from": 2}, "no AU is ever present"),
    ],
)
def test_options_that_contradict_the_table(folder, options, message):
    assert message in refusal(folder, "file,frame,AU1\na.mp4,0,1", **options)


@pytest.mark.parametrize("name", ["a.jpg", "./a.jpg", "soft.jpg", "hard.jpg"])
def test_one_file_under_two_subjects(folder, name):
    message = refusal(folder, f"file,subject,AU1\na.jpg,ann,1\n{name},bob,1")
    assert "rows 2 and 3, column 'subject': one file, 'a.jpg'" in message


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_other_encodings(folder, encoding):
    assert "CSV UTF-8" in refusal(folder, "file,subject,AU1\na.jpg,Zoë,1", encoding)


def test_archive_beside_the_table(folder):
    (folder / "images.tar").touch()
    assert "images.tar, unpack it" in refusal(folder, "file,AU1\nimages/a.jpg,1")


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_CELLS"])
def test_size_limits(folder, monkeypatch, limit):
    monkeypatch.setattr(csv_sheet, limit, 1)
    assert "past the limit" in refusal(folder, "file,AU1\na.jpg,1")


def test_missing_folder_or_table(folder):
    with pytest.raises(UserError, match="nowhere does not exist"):
        read_label_table(folder / "nowhere", DEFAULTS)
    with pytest.raises(UserError, match=r"holds no labels\.csv"):
        read_label_table(folder, DEFAULTS)
