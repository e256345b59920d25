import datetime

import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook

from au_pipeline.corpora.frame_table import notes_of
from au_pipeline.errors import UserError
from au_pipeline.media.frames import read_frames
from au_pipeline.media.timing import frame_times

NAN = np.nan


@pytest.fixture
def read(copy):
    """Reads a table beside pictures 0.jpg to 19.jpg, and a.mp4 and b.mp4 of 20 frames at 10 a second."""
    copy.touch(*(f"{n}.jpg" for n in range(20)))
    copy.film("a.mp4")
    copy.film("b.mp4")

    def table(text, **options):
        copy.write({"labels.csv": text})
        return copy.read("table", **options)

    return table


def present(table, au, video="a.mp4"):
    return table["frame"][(table[au] == 1) & (table["video"] == video)].tolist()


def test_cells_of_codes(read):
    table = read(
        "file;FACS\n0.jpg;1+2+5B+26\n1.jpg;R12A\n2.jpg;\n3.jpg;0\n4.jpg;AU 1, au5e l12a+R12C\n", present_from=2
    )
    assert table.filter(regex=r"AU\d\d$").fillna(9).to_dict("list") == {
        "AU01": [1, 0, 9, 0, 1],
        "AU02": [1, 0, 9, 0, 0],
        "AU05": [1, 0, 9, 0, 1],
        "AU12": [0, 0, 9, 0, 1],
        "AU26": [1, 0, 9, 0, 0],
    }
    np.testing.assert_array_equal(table["AU12_intensity"], [0, 1, NAN, 0, 3])
    np.testing.assert_array_equal(table["AU01_intensity"], [NAN, 0, NAN, 0, NAN])


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("file,au,start,end\na.mp4,12,3,7", {"time_unit": "frames"}),
        ("file,au,start_frame,end_frame\na.mp4,AU12,4,8", {"first_frame": 1}),
        ("file,au,start,end\na.mp4,12,0.3,0.8", {}),
        ("Codes\r\n\r\nFile; AU ;Onset (s);Offset (s)\r\n.\\a.mp4;au12;0,35;0,71\r\n", {}),
        ("file,au,start,end\na.mp4,12,00:00:00.300,0:00.8", {}),
        ("file,au,start_ms,end_ms\na.mp4,12,300,500\na.mp4,12,500,800", {}),
    ],
)
def test_events_in_every_unit(read, text, options):
    table = read(text, **options)
    assert table["frame"].tolist() == list(range(20)) and table["AU12"].tolist() == [0] * 3 + [1] * 5 + [0] * 12


def test_events_with_stretches_intensities_and_gaps(read):
    rows = "a.mp4,007,coded,2,9,\na.mp4,007,6+12,3,4,C\na.mp4,007,12A,5,5,\na.mp4,007,,7,8,\nb.mp4,bo,0,,,\n"
    table = read("file,subject,au,start_frame,end_frame,intensity\n" + rows, present_from=2)
    own = table[table["subject"] == "007"]
    assert own["frame"].tolist() == [2, 3, 4, 5, 6, 9] and own["AU12_intensity"].tolist() == [0, 3, 3, 1, 0, 0]
    assert present(table, "AU12") == present(table, "AU06") == [3, 4]
    assert table["AU06"][table["subject"] == "bo"].tolist() == [0] * 20


@pytest.mark.parametrize(("name", "codec"), [("v.mp4", "libx264"), ("v.mkv", "libx264"), ("v.avi", "mpeg4")])
def test_times_are_those_of_the_decoded_frames(copy, name, codec):
    copy.film(name, range(0, 900, 100) if "avi" in name else [0, 33, 67, 100, 400, 433, 900, 1000], codec)
    decoded = [frame.timestamp for frame in read_frames(copy.root / name)]
    np.testing.assert_allclose(frame_times(copy.root / name)[:-1], decoded, atol=1e-6)


def test_events_follow_an_uneven_frame_rate(copy, read):
    copy.film("a.mp4", [0, 33, 67, 100, 400, 433, 900, 1000])
    assert present(read("file,au,start,end\na.mp4,12,0.25,0.9"), "AU12") == [3, 4, 5]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("file,aus\n0.jpg,1+2\n1.jpg,12F", "row 3, column 'aus': '12F' is not a list of AUs"),
        ("file,aus\n0.jpg,1.2", "row 2, column 'aus': '1.2' is not a list"),
        ("file,aus\n0.jpg,12A+12B", "row 2, column 'aus': '12A+12B' gives AU 12 two intensities"),
        ("file,aus\n0.jpg,1+2\n0.jpg,1", "rows 2 and 3, column 'AU02'"),
        ("file,au,intensity\n0.jpg,12,0", "row 2, column 'intensity'"),
        ("file,aus,AU1\n0.jpg,1,1", "both column 'aus' and columns such as AU01"),
        ("file,au,start,end\na.mp4,12,0,1", "row 2, column 'end': this could be a frame or a time"),
        ("file,au,start,end\na.mp4,12,1.000,1.200", "row 2, column 'start': this could be a frame or a time"),
        ("file,au,start_s,end_frame\na.mp4,12,0,1", "both frames and seconds"),
        ("file,au,start,end\na.mp4,12,0.5,0.2", "row 2, column 'end': the event ends before"),
        ("file,au,start,end\na.mp4,12,0.5,", "row 2, column 'end': the cell is empty"),
        ("file,au,start,end\na.mp4,12,,", "row 2, column 'start': the cell is empty"),
        ("file,au,start,end\na.mp4,12,0.5,0:61", "row 2, column 'end': '0:61' is not a time"),
        ("file,au,start,end\na.mp4,1,0.5,1\na.mp4,12,0.5,30", "row 3, column 'end': the event is past the end"),
        ("file,au,start_frame,end_frame\na.mp4,12,1,20", "corpus.first_frame=1"),
        ("file,au,start,end\na.mp4,12B,0.1,0.5\na.mp4,12C,0.4,1", "row 3, column 'au': row 2 codes"),
        ("file,au,start,end\na.mp4,12,0.1,0.5\na.mp4,0,0.4,1", "row 3, column 'au': row 2 codes"),
        ("file,au,start,end\na.mp4,coded,0.1,0.5\na.mp4,4,0.4,1", "row 3, column 'au': the event reaches outside"),
        ("file,au,start,end,intensity\na.mp4,12B,0.1,0.5,C", "row 2, column 'intensity'"),
        ("file,subject,au,start,end\na.mp4,x,1,0.1,0.5\na.mp4,y,2,0.1,0.5", "rows 2 and 3, column 'subject'"),
        ("file,au,start,end\n0.jpg,12,0.1,0.5", "row 2, column 'file': a picture"),
    ],
)
def test_faulty_codes(read, text, message):
    with pytest.raises(UserError, match=r"labels\.csv") as caught:
        read(text)
    assert message in str(caught.value)


def workbook(path, **sheets):
    book = Workbook()
    book.active.append(["About these codes"])
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cell in sheet["B"]:
            cell.number_format = "000"
    book.save(path)


def test_a_workbook_gives_what_its_text_gives(copy, read):
    expected = read("Wave 2\n\nfile,subject,frame,12,AU 4\na.mp4,007,3,B,\n\n0.jpg,012,,0,2.5\n")
    rows = [
        ["Wave 2"],
        [],
        ["file", "subject", "frame", 12, "AU 4"],
        ["a.mp4", 7, 3.0, "B"],
        [],
        ["0.jpg", "012", None, 0, 2.5],
    ]
    workbook(copy.root / "codes.xlsx", one=rows)
    pd.testing.assert_frame_equal(copy.read("table", "codes.xlsx"), expected)
    times = [datetime.time(0, 0, 0, 300_000), datetime.timedelta(seconds=0.8)]
    workbook(copy.root / "codes.xlsx", one=rows, two=[["file", "au", "start", "end"], ["a.mp4", "12", *times]])
    with pytest.raises(UserError, match=r"corpus\.sheet=one"):
        copy.read("table", "codes.xlsx")
    assert present(copy.read("table", "codes.xlsx", sheet="two"), "AU12") == [3, 4, 5, 6, 7]
    copy.write({"codes.xlsx": "not a workbook"})
    with pytest.raises(UserError, match="cannot be read as an Excel workbook"):
        copy.read("table", "codes.xlsx")


def test_elan_files(copy, read, eaf):
    first = {"AU12": [(300, 800, "C")], "AU 4": [], "speech": [(0, 900, "hello")]}
    second = {"FACS": [(0, 200, "6+12B")]}
    copy.write({"a.eaf": eaf(first, "a.mp4", "007"), "b.eaf": eaf(second, "b.mp4", "bo", origin=500)})
    table = copy.read("table")
    assert table["subject"].tolist() == ["007"] * 20 + ["bo"] * 20
    assert present(table, "AU12") == [3, 4, 5, 6, 7] and present(table, "AU06", "b.mp4") == [5, 6]
    assert table["AU12_intensity"][[3, 25]].tolist() == [3, 2]
    assert table["AU04"][:20].eq(0).all() and table["AU04"][20:].isna().all() and table["AU06"][:20].isna().all()
    assert "speech" in notes_of(table)[0]


@pytest.mark.parametrize(
    ("tiers", "video", "message"),
    [
        ({"smile": []}, "a.mp4", "no AU tier.*'smile'"),
        ({"AU12": [(0, 100, "big")]}, "a.mp4", "tier 'AU12': 'big' is not an intensity"),
        ({"FACS": [(0, 100, "1"), (0, 100, "x")]}, "a.mp4", "annotation 2, column 'value': 'x' is not a list"),
        ({"AU12": [(0, "", "")]}, "a.mp4", "annotation 1, tier 'AU12': it has no times"),
        ({"AU12": []}, "c.mp4", "links to no video"),
    ],
)
def test_faulty_elan_files(copy, read, eaf, tiers, video, message):
    copy.write({"a.eaf": eaf(tiers, video)})
    with pytest.raises(UserError, match=rf"a\.eaf.*{message}"):
        copy.read("table", "a.eaf")


def test_further_columns_become_groups(read):
    rows = [f"{n}.jpg,{n % 2},{['F', 'f ', 'M', ''][n % 4]},{20 + n},note {n},lab" for n in range(20)]
    text = "\n".join(["file,AU1,Sex,age,note,site", *rows])
    table = read(text, groups=None).set_index("video")
    assert list(table.filter(like="group:")) == ["group:sex", "group:age"]
    assert table["group:sex"].value_counts().to_dict() == {"f": 10, "m": 5, "not given": 5}
    assert table["group:age"][["0.jpg", "5.jpg", "19.jpg"]].tolist() == ["20 to 24", "25 to 29", "35 to 39"]
    assert list(read(text, groups=["site"]).filter(like="group:")) == ["group:site"]
    with pytest.raises(UserError, match="row 22, column 'Sex': an earlier row"):
        read(text + "\n0.jpg,0,M", groups=["sex"])
