import csv
import io
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from au_pipeline.corpora.label_table import read_label_table
from au_pipeline.corpora.options import ReadOptions
from au_pipeline.errors import UserError

DEFAULTS = ReadOptions(first_frame=0, present_from=1, aus=None, columns={})
NAN = np.nan
CLEAN = """\
file,subject,frame,landmarks,AU12,AU01,note
clips/b.mp4,007,10,b.npy,2.5,0,
clips/b.mp4,007,2,b.npy,1,,dim
clips/a.mp4,NA,,,,,uncoded
face.jpg,Zoë,,face.pts,0,5,
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus").resolve()
    (folder / "clips").mkdir()
    for name in ("clips/a.mp4", "clips/b.mp4", "face.jpg", "face.pts", "b.npy"):
        (folder / name).touch()
    (folder / "link.mp4").symlink_to(folder / "clips/a.mp4")
    return folder


def read(folder, text, need_labels=True, **options):
    (folder / "labels.csv").write_bytes(text.encode())
    return read_label_table(folder, replace(DEFAULTS, **options), need_labels)


def assert_same_labels(first, second):
    pd.testing.assert_frame_equal(first.drop(columns="row"), second.drop(columns="row"))


def test_every_cell(folder):
    videos = ["clips/a.mp4", "clips/b.mp4", "clips/b.mp4", "face.jpg"]
    expected = {
        "subject": ["NA", "007", "007", "Zoë"],
        "subject_known": True,
        "video": videos,
        "file": [str(folder / name) for name in videos],
        "frame": [-1, 2, 10, 0],
        "landmarks": ["", *(str(folder / name) for name in ("b.npy", "b.npy", "face.pts"))],
        "row": [4, 3, 2, 5],
        "AU01": np.float32([NAN, NAN, 0, 1]),
        "AU01_intensity": np.float32([NAN, NAN, 0, 5]),
        "AU12": np.float32([NAN, 0, 1, 0]),
        "AU12_intensity": np.float32([NAN, 1, 2.5, 0]),
    }
    pd.testing.assert_frame_equal(read(folder, CLEAN, present_from=2), pd.DataFrame(expected))


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", ";").replace("2.5", "2,5"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace("2.5", '"2,5"'),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        'Codes; wave "2\nFile,b.xlsx\n\n' + CLEAN,
        CLEAN.replace("\n", "\n\n , ,,\n"),
        CLEAN.replace("file,subject,frame", "FILE,Subject,Frame"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("clips/", ".\\clips\\"),
        CLEAN.replace(",\n", "\n").replace("dim", "dim,,"),
        CLEAN.replace("dim", '"dim, and\nblurred"'),
        CLEAN.replace(",10,", ",10.0,"),
        CLEAN + CLEAN,
    ],
)
def test_other_forms_give_the_clean_result(folder, text):
    assert_same_labels(read(folder, text), read(folder, CLEAN))


def test_rows_are_lines_of_the_file(folder):
    table = read(folder, 'Title\n\nfile,frame,AU1,note\nlink.mp4,0,1,"a\nb"\n\nlink.mp4,1,0,\n')
    assert table["row"].tolist() == [4, 7]


@pytest.mark.parametrize("header", ["AU01", "au_1", "AU 1", "au1", "1", "01"])
def test_spellings_of_an_au(folder, header):
    table = read(folder, f"file,{header},AU1_r,2024\nface.jpg,1,x,y\n")
    assert list(table.columns[7:]) == ["AU01"]


@pytest.mark.parametrize(
    ("cell", "present", "intensity"),
    [
        ("1,0", 1, None),
        ("0.0", 0, None),
        ("TRUE", 1, None),
        ("false", 0, None),
        ("NA", NAN, None),
        ("A", 1, 1),
        ("e", 1, 5),
        ("2", 1, 2),
    ],
)
def test_codes(folder, cell, present, intensity):
    row = read(folder, f"file;AU12\nface.jpg;{cell}\n").iloc[0]
    np.testing.assert_equal(row["AU12"], present)
    assert row.get("AU12_intensity") == intensity


def test_true_among_intensities_is_present_with_no_intensity(folder):
    row = read(folder, "file,AU1,AU2\nface.jpg,TRUE,C\n", present_from=2).iloc[0]
    assert row["AU01"] == 1
    assert np.isnan(row["AU01_intensity"])


def test_chosen_aus_keep_the_scale_of_the_whole_table(folder):
    table = read(folder, "file,AU1,AU2,AU4\nface.jpg,1,4,?\n", aus=[1], present_from=2)
    assert table.iloc[0, 7:].to_dict() == {"AU01": 0, "AU01_intensity": 1}


def test_renames_and_no_subject_column(folder):
    row = read(folder, "Image,smile\nface.jpg,1\n", columns={"image": "file", "smile": "AU12"}).iloc[0]
    assert (row["subject"], row["subject_known"], row["AU12"]) == ("face.jpg", False, 1)


def test_first_frame_shifts_videos_only(folder):
    table = read(folder, "file,frame,AU1\nclips/a.mp4,1,1\nface.jpg,17,1\n", first_frame=1)
    assert table["frame"].tolist() == [0, 0]


def test_auxiliary_table_ignores_au_columns(folder):
    table = read(folder, "file,AU1,au1\nclips/a.mp4,9,x\n", need_labels=False, columns={"smile": "AU12"})
    assert table["frame"].tolist() == [-1]
    assert table.columns[-1] == "row"


def test_names_of_one_file_become_one_person(folder):
    table = read(folder, f"file,frame,AU1\nlink.mp4,0,1\n{folder}/clips/a.mp4,1,1\n")
    assert set(table["video"]) == set(table["subject"]) == {"clips/a.mp4"}


@pytest.mark.parametrize("name", ["\u00e9.jpg", "e\u0301.jpg"])
def test_accents_in_either_unicode_form_find_the_file(tmp_path, name):
    (tmp_path / "\u00e9.jpg").touch()
    assert Path(read(tmp_path, f"file,AU1\n{name},1\n")["file"][0]).is_file()


def test_repeated_rows_fill_each_other_in(folder):
    table = read(folder, "file,landmarks,AU1,AU2\nface.jpg,,1,\n./face.jpg,face.pts,TRUE,0\n")
    assert table[["landmarks", "row", "AU01", "AU02"]].to_numpy().tolist() == [[str(folder / "face.pts"), 2, 1, 0]]


def test_paths_do_not_depend_on_the_working_folder(folder, monkeypatch):
    expected = read(folder, CLEAN)
    monkeypatch.chdir(folder / "clips")
    assert_same_labels(read_label_table(Path("../labels.csv"), DEFAULTS), expected)


LEVELS = st.sampled_from([None, 0, 1, 2, 3, 4, 5])
FRAMES = st.tuples(st.sampled_from(["clips/a.mp4", "clips/b.mp4"]), st.integers(0, 20))


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(
    labels=st.dictionaries(FRAMES, st.tuples(LEVELS, LEVELS), min_size=1, max_size=8),
    delimiter=st.sampled_from(",;\t"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    first_frame=st.integers(0, 1),
    data=st.data(),
)
def test_each_label_reaches_its_frame(folder, labels, delimiter, quoting, first_frame, data):
    rows = [(video, frame + first_frame, *levels) for (video, frame), levels in labels.items()]
    rows = data.draw(st.permutations(rows + data.draw(st.lists(st.sampled_from(rows), max_size=3))))
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows([("file", "frame", 4, 12), *rows])

    table = read(folder, text.getvalue(), first_frame=first_frame)

    assert list(zip(table["video"], table["frame"], strict=True)) == sorted(labels)
    levels = np.array([labels[key] for key in sorted(labels)], dtype=float)
    np.testing.assert_array_equal(table[["AU04", "AU12"]], np.minimum(levels, 1))
    if (levels > 1).any():
        np.testing.assert_array_equal(table[["AU04_intensity", "AU12_intensity"]], levels)


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(
    start=st.integers(0, len(CLEAN)),
    length=st.integers(0, 12),
    typed=st.text(',;"\n\r\t .-/\\019aé\0', max_size=4),
)
def test_a_damaged_table_is_read_or_explained(folder, start, length, typed):
    try:
        table = read(folder, CLEAN[:start] + typed + CLEAN[start + length :])
    except UserError as error:
        assert "labels.csv" in str(error)
    else:
        assert not table.duplicated(["video", "frame"]).any()
