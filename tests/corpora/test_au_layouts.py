import numpy as np
import pytest
from scipy.io import savemat

from au_pipeline.corpora.frame_table import notes_of
from au_pipeline.corpora.landmark_files import read_landmarks
from au_pipeline.errors import UserError
from au_pipeline.preparation.probing import has_frame, probe_files

NAN = np.nan


def bp4d_text(rows):
    """All 99 columns, unknown but for the given AUs, and not occluded."""
    lines = [[frame, *((aus | {99: 0}).get(k, 9) for k in range(1, 100))] for frame, aus in rows.items()]
    return "".join(",".join(map(str, line)) + "\r\n" for line in [range(100), *lines])


@pytest.fixture
def bp4d(copy):
    copy.touch(*(f"BP4D-training/F001/T1/{name}" for name in ("0099.jpg", "0100.jpg", "._0100.jpg", "Thumbs.db")))
    copy.touch("BP4D-training/M002/T8/9.jpg", "BP4D-training/M002/T8/10.jpg", "__MACOSX/F001/T1/1.jpg")
    copy.write(
        {
            "AUCoding/AU_OCC/F001_T1.csv": bp4d_text({99: {1: 1, 6: 0}, 100: {1: 9, 6: 1}, 101: {1: 0, 6: 1}}),
            "AUCoding/M002_T8.csv": bp4d_text({10: {1: 0, 6: 0}}),
            "AUCoding/AU_INT/AU06/F001_T1_AU06.csv": "100,3\n101,9\n",
        }
    )
    return copy


def test_bp4d(bp4d, tmp_path_factory):
    table = bp4d.read("bp4d")
    bp4d.expect(
        table,
        subject=["F001"] * 3 + ["M002"],
        video=["F001/T1"] * 3 + ["M002/T8"],
        file=["BP4D-training/F001/T1/"] * 3 + ["BP4D-training/M002/T8/"],
        frame=[99, 100, 101, 10],
        AU01=[1, NAN, 0, 0],
        AU06=[0, 1, 1, 0],
        AU06_intensity=[NAN, 3, NAN, NAN],
    )
    probed = probe_files(table, tmp_path_factory.mktemp("shards"), 1)
    assert has_frame(probed).tolist() == [True, True, False, True]
    assert probed["numbers"][3].tolist() == [9, 10]
    assert bp4d.read("bp4d", frame_offset=-1)["frame"].tolist() == [98, 99, 100, 9]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"AUCoding/M002_T8.csv": bp4d_text({10: {6: 2}})}, r"M002_T8.csv, row 2, column 7: 2 is not .* 0 to 1, or 9"),
        ({"AUCoding/M002_T8.csv": "0,1,2\n\n10,0,x\n"}, r"M002_T8.csv, row 3, column 3: 'x' is not a number"),
        ({"AUCoding/M002_T8.csv": "0,1,2\n10,0,1\n11,0\n"}, r"row 3: 2 columns"),
        ({"AUCoding/M002_T8.csv": "0,1,2\n10,0,1\n10,0,0\n"}, r"rows 2 and 3, column 'AU02'.*disagree"),
        ({"AUCoding/M002_T8.csv": ""}, r"M002_T8.csv holds no rows"),
        ({"AUCoding/M003_T1.csv": bp4d_text({1: {}})}, r"M003_T1.csv has no folder M003/T1"),
        ({"again/M002/T8/1.jpg": ""}, r"both stand for M002/T8"),
    ],
)
def test_a_faulty_bp4d(bp4d, files, message):
    bp4d.write(files)
    with pytest.raises(UserError, match=message):
        bp4d.read("bp4d")


def test_a_frame_under_two_paddings_is_refused(bp4d):
    bp4d.touch("BP4D-training/M002/T8/010.jpg")
    with pytest.raises(UserError, match="frame 10 twice"):
        probe_files(bp4d.read("bp4d"), bp4d.root, 1)


def test_the_wrong_corpus_or_aus_are_named(bp4d):
    with pytest.raises(UserError, match=r"nothing like ActionUnit_Labels/SN001"):
        bp4d.read("disfa")
    with pytest.raises(UserError, match=r"99 AU columns\. BP4D\+ has 34"):
        bp4d.read("bp4d_plus")
    bp4d.write({"AUCoding/M002_T8.csv": "0,1\n10,1\n", "AUCoding/AU_OCC/F001_T1.csv": "0,1\n99,1\n"})
    with pytest.raises(UserError, match="no labels for AU04"):
        bp4d.read("bp4d", aus=[1, 4])


PACKED = [1, 2, 4, 5, 6, 7, *range(9, 21), 22, 23, 24, *range(27, 40)]


@pytest.mark.parametrize("header", [[0, *PACKED], ["", *(f"AU{au}" for au in PACKED)], range(35), ["x"] * 35, []])
def test_bp4d_plus(copy, header):
    copy.zip("2D+3D/F001.zip", "F001/T1/0001.jpg", "F001/T1/0000.jpg", "F001/T1/0000.wrl", "F001/T2/0000.jpg")
    rows = [header, [1, 0, 0, 1, *[0] * 30, 9], [2, 9, 0, 0, *[0] * 30, 1]]
    copy.write({"AUCoding/AU_OCC/F001_T1.csv": "".join(",".join(map(str, row)) + "\n" for row in rows)})
    table = copy.read("bp4d_plus", aus=[1, 4, 39])
    clip = {"subject": "F001", "video": "F001/T1", "file": "2D+3D/F001.zip/F001/T1/"}
    copy.expect(table, **clip, frame=[0, 1], AU01=[0, NAN], AU04=[1, 0], AU39=[NAN, 1])
    assert probe_files(table, copy.root, 1)["numbers"][0].tolist() == [0, 1]
    with pytest.raises(UserError, match="holds nothing like F001/T1"):
        copy.read("bp4d")


def test_disfa(copy):
    videos = [f"Videos_LeftCamera/LeftVideoSN00{n}_comp.avi" for n in (1, 2)]
    points = [f"Landmark_Points/SN00{n}/tmp_frame_lm/{name}_lm.mat" for n, name in [(1, "SN001_0000"), (2, "l00001")]]
    copy.touch(*videos, *points, "Video_RightCamera/RightVideoSN001_comp.avi")
    copy.write(
        {
            "ActionUnit_Labels/SN001/SN001_au12.txt": "1,0\n2,1\n3,2\n",
            "ActionUnit_Labels/SN001/SN001_au4.txt": "1,5\n2,0\n",
            "ActionUnit_Labels/SN002/SN002_au12.txt": "1,3\n",
        }
    )
    copy.expect(
        copy.read("disfa", present_from=2),
        subject=["SN001"] * 3 + ["SN002"],
        video=["SN001"] * 3 + ["SN002"],
        file=[videos[0]] * 3 + [videos[1]],
        frame=[0, 1, 2, 0],
        landmarks=[points[0], "", "", points[1]],
        AU04=[1, 0, NAN, NAN],
        AU04_intensity=[5, 0, NAN, NAN],
        AU12=[0, 0, 1, 1],
        AU12_intensity=[0, 1, 2, 3],
    )
    assert set(copy.read("disfa", use_landmarks=False)["landmarks"]) == {""}
    with pytest.raises(UserError, match="use_landmarks=false"):
        read_landmarks(copy.root / points[0], [0])
    shape = np.random.default_rng(0).uniform(0, 99, (68, 2))
    savemat(copy.root / points[0], {"pts": np.delete(shape, [60, 64], axis=0) + 1})
    (read,) = read_landmarks(copy.root / points[0], [0])
    shape[[60, 64]] = 0.9 * shape[[48, 54]] + 0.1 * shape[[54, 48]]
    np.testing.assert_allclose(read, shape, atol=1e-4)


def test_disfa_plus(copy):
    copy.touch("Images/SN001/SN001/A1_TrailNo_1/000.jpg", "Images/SN003/Y_Sad/000.jpg")
    copy.write(
        {
            "Labels/SN001/SN001/A1_TrailNo_1/AU12.txt": "SN001 AU12\r\n\r\n000.jpg     1\r\n001.jpg     2\r\n",
            "Labels/SN003/Y_Sad/AU12.txt": "000.jpg\t0\n",
        }
    )
    copy.expect(
        copy.read("disfa_plus", present_from=2),
        subject=["SN001", "SN001", "SN003"],
        video=["SN001/A1_TrailNo_1"] * 2 + ["SN003/Y_Sad"],
        file=["Images/SN001/SN001/A1_TrailNo_1/"] * 2 + ["Images/SN003/Y_Sad/"],
        frame=[0, 1, 0],
        AU12=[0, 1, 0],
        AU12_intensity=[1, 2, 0],
    )


@pytest.fixture
def ckplus(copy):
    for person, last in [("S005", 6), ("S010", 4), ("S011", 2)]:
        copy.touch(*(f"cohn-kanade-images/{person}/001/{person}_001_{n:08d}.png" for n in range(1, last + 1)))
    (copy.root / "Emotion/S011/001").mkdir(parents=True)
    copy.write(
        {
            "FACS/S005/001/S005_001_00000006_facs.txt": "   1.2000000e+01   0.0000000e+00\n\n   2.5e+01   3.0e+00\n",
            "FACS/S010/001/S010_001_00000004_facs.txt": "   4.0000000e+00   1.0000000e+00\n",
            "Emotion/S005/001/S005_001_00000006_emotion.txt": "   5.0000000e+00\n",
            "Emotion/S010/001/S010_001_00000004_emotion.txt": "   2.0000000e+00\n",
            "Landmarks/S005/001/S005_001_00000006_landmarks.txt": "   2.5e+02   1.0e+02\n" * 68,
        }
    )
    return copy


def test_ckplus(ckplus):
    points = "Landmarks/S005/001/S005_001_00000006_landmarks.txt"
    ckplus.expect(
        ckplus.read("ckplus"),
        subject=["S005", "S010"],
        video=["S005/001", "S010/001"],
        file=["cohn-kanade-images/S005/001/", "cohn-kanade-images/S010/001/"],
        frame=[6, 4],
        landmarks=[points, ""],
        AU04=[0, 1],
        AU04_intensity=[0, 1],
        AU12=[1, 0],
        AU12_intensity=[NAN, 0],
        AU25=[1, 0],
        AU25_intensity=[3, 0],
    )
    assert read_landmarks(ckplus.root / points, [6]).tolist() == [[[250, 100]] * 68]


def test_ckplus_expressions(ckplus):
    table = ckplus.read("ckplus_expressions", classes=["neutral", "happiness"])
    ckplus.expect(
        table,
        subject="S005",
        video="S005/001",
        file="cohn-kanade-images/S005/001/",
        frame=[1, 4, 5, 6],
        landmarks=["", "", "", "Landmarks/S005/001/S005_001_00000006_landmarks.txt"],
        expression=["neutral", *["happiness"] * 3],
    )
    assert notes_of(table) == ["1 sequences of no class in corpus.classes were left out."]
    assert ckplus.read("ckplus_expressions")["expression"].tolist()[4:] == ["neutral", *["contempt"] * 3]


def test_affwild2(copy):
    copy.touch(*(f"cropped_aligned/{name}.jpg" for name in ("v1_left/00001", "v1_left/00003", "v2.mp4/00001")))
    copy.write(
        {
            "AU_Detection_Challenge/Train_Set/v1_left.txt": "AU1,AU26\n0,1\n-1,-1\n1,0\n",
            "AU_Detection_Challenge/Validation_Set/v2.mp4.txt": "AU26,AU1\n0,1\n",
            "EXPR_Recognition_Challenge/Train_Set/v1_left.txt": "Neutral,Anger\n0\n",
        }
    )
    table, videos = copy.read("affwild2"), ["v1_left"] * 3 + ["v2.mp4"]
    copy.expect(
        table,
        "cropped",
        subject=videos,
        subject_known=False,
        video=videos,
        file=[f"cropped_aligned/{video}/" for video in videos],
        frame=[1, 2, 3, 1],
        split=["train"] * 3 + ["test"],
        AU01=[0, NAN, 1, 1],
        AU26=[1, NAN, 0, 0],
    )
    assert has_frame(probe_files(table, copy.root, 1)).tolist() == [True, False, True, True]


def test_semaine(copy, eaf):
    tiers = {"AU12": [(1000, 1219, "")], "AU2": [], "AU12 intensity": [(0, 9000, "3")], "Speech": [(0, 9000, "hi")]}
    copy.write({"SEMAINE-Sessions/rec1/coding.eaf": eaf(tiers), "SEMAINE-Sessions/rec1.txt": "48 62\n"})
    copy.touch("SEMAINE-Sessions/rec1/user.avi")
    clip = {"subject": "rec1", "subject_known": False, "video": "rec1", "file": "SEMAINE-Sessions/rec1/user.avi"}
    copy.expect(copy.read("semaine"), **clip, frame=range(48, 63), AU02=0, AU12=[0, 0, *[1] * 11, 0, 0])


def test_gemep(copy):
    def row(*aus):
        return " ".join(str(int(column in aus)) for column in range(1, 51)) + "\n"

    copy.write({"train_018/train_018-au.dat": row(1, 4) + row(4, 12, 50), "train_019/train_019-au.dat": row(3, 12)})
    copy.touch("train_018/train_018.avi", "train_019/train_019.avi")
    copy.expect(
        copy.read("gemep", aus=[1, 4, 12]),
        subject=["actor1", "actor1", "actor2"],
        video=["train_018", "train_018", "train_019"],
        file=[f"train_0{n}/train_0{n}.avi" for n in (18, 18, 19)],
        frame=[0, 1, 0],
        AU01=[1, 0, 0],
        AU04=[1, 1, 0],
        AU12=[0, NAN, 1],
    )
    assert "AU03" not in copy.read("gemep")
