import json

import numpy as np
import pytest

from au_pipeline.corpora.frame_table import notes_of
from au_pipeline.corpora.landmark_files import read_landmarks
from au_pipeline.errors import UserError


def stills(*files, subjects=None):
    return {"subject": subjects or files, "subject_known": bool(subjects), "video": files, "file": files, "frame": 0}


def test_rafdb(copy):
    files = ["basic/Image/aligned/test_0001_aligned.jpg", "basic/Image/aligned/train_00001_aligned.jpg"]
    copy.touch(*files, "basic/Image/original/train_00001.jpg", "compound/Image/aligned/train_00001_aligned.jpg")
    copy.write(
        {
            "basic/EmoLabel/list_patition_label.txt": "train_00001.jpg 4\ntrain_00002.jpg 7\ntest_0001.jpg 1\n",
            "compound/EmoLabel/list_patition_label.txt": "train_00001.jpg 11\n",
        }
    )
    table = copy.read("rafdb")
    copy.expect(table, "cropped", **stills(*files), split=["test", "train"], expression=["surprise", "happiness"])
    assert "train_00002" in notes_of(table)[0]


def test_affectnet_in_full(copy):
    files = [f"Manually_Annotated_Images/12/{name}" for name in ("a.jpg", "b.JPG", "c.png", "d.jpg")]
    copy.touch(*files)
    header = "subDirectory_filePath,face_x,face_y,face_width,face_height,facial_landmarks,expression,valence,arousal\n"
    rows = [f"12/{name},2,2,30,30,61.5;140.2,{n},0.6,-2\n" for name, n in [("a.jpg", 1), ("c.png", 10), ("d.jpg", 7)]]
    copy.write(
        {
            "Manually_Annotated_file_lists/training.csv": header + "".join(rows),
            "Manually_Annotated_file_lists/validation.csv": "12/b.JPG,NULL,NULL,NULL,NULL,NULL,6,0,0\n",
        }
    )
    table = copy.read("affectnet", classes=["happy", "anger"])
    copy.expect(table, "cropped", **stills(*files[:2]), split=["train", "test"], expression=["happiness", "anger"])
    assert [note.split()[0] for note in notes_of(table)] == ["1", "1"]


def test_affectnet_of_eight_classes(copy):
    files = ["train_set/images/0.jpg", "train_set/images/7.jpg", "val_set/images/7.jpg"]
    copy.touch(*files, "train_set/annotations/7_val.npy", "val_set/annotations/7_val.npy")
    for file, value in zip(files, ["7", 0, "3"], strict=True):
        np.save(copy.root / file.replace("images", "annotations").replace(".jpg", "_exp.npy"), value)
    labels = {"split": ["train", "train", "test"], "expression": ["contempt", "neutral", "surprise"]}
    copy.expect(copy.read("affectnet"), "cropped", **stills(*files), **labels)


def test_tfeid(copy):
    files = ["dfh_anger_x/f01_dfh_ax.jpg", "dfh_disguest_x/m02_dfh_dx.jpg"]
    copy.touch(*files)
    copy.expect(copy.read("tfeid"), **stills(*files, subjects=["f01", "m02"]), expression=["anger", "disgust"])


def test_class_folders(copy):
    files = ["Happy/1.jpg", "pain/1.png"]
    copy.touch(*files, "notes.txt")
    copy.expect(copy.read("class_folders"), **stills(*files), expression=["happiness", "pain"])
    copy.touch("pain/ann/2.png")
    with pytest.raises(UserError, match="out of place"):
        copy.read("class_folders")


def test_class_folders_with_people_and_a_split(copy):
    files = ["test/sad/007/1.jpg", "train/sad/bo/1.jpg"]
    copy.touch(*files)
    people = stills(*files, subjects=["007", "bo"])
    copy.expect(
        copy.read("class_folders", cropped=True), "cropped", **people, expression="sadness", split=["test", "train"]
    )


def test_a_table_of_expressions(copy):
    copy.touch("a.jpg", "b.jpg", "c.jpg")
    copy.write({"labels.csv": "path,subject,label\na.jpg,01,Angry\nb.jpg,02, happiness\nc.jpg,02,\n"})
    people = stills("a.jpg", "b.jpg", "c.jpg", subjects=["01", "02", "02"])
    copy.expect(copy.read("table"), **people, row=[2, 3, 4], expression=["anger", "happiness", np.nan])


def test_afew_va(copy):
    shapes = np.arange(2 * 68 * 2).reshape(2, 68, 2)
    frames = {f"0000{n}": {"valence": 2, "landmarks": shapes[n].tolist()} for n in (1, 0)}
    copy.write({"01/001/001.json": json.dumps({"actor": "Ann Lee", "frames": frames})})
    copy.touch("01/001/00000.png", "01/001/00001.png")
    clip = {"subject": "Ann Lee", "video": "001", "file": "01/001/", "landmarks": "01/001/001.json"}
    copy.expect(copy.read("afew_va"), "marked", **clip, frame=[0, 1])
    np.testing.assert_array_equal(read_landmarks(copy.root / clip["landmarks"], [1, 0]), shapes[::-1])


def test_300w(copy):
    files = ["afw/1_1.jpg", "helen/testset/2.jpg", "ibug/image_092 _01.jpg", "lfpw/trainset/image_1.png"]
    points = [file[:-3] + "pts" for file in files]
    copy.touch(*files, *points, "afw/unmarked.jpg")
    copy.expect(
        copy.read("300w"), "marked", **stills(*files), landmarks=points, split=["train", "test", "test", "train"]
    )


def test_casia_webface(copy):
    files = ["0000045/001.jpg", "0000045/002.jpg", "0000099/001.jpg"]
    copy.touch(*reversed(files))
    copy.expect(copy.read("casia_webface"), "cropped", **stills(*files, subjects=["0000045", "0000045", "0000099"]))


def test_lfw(copy):
    files = ["lfw/Ann_Lee/Ann_Lee_0001.jpg", "lfw/Ann_Lee/Ann_Lee_0004.jpg", "lfw/Bo/Bo_0001.jpg", "lfw/Bo/Bo_0010.jpg"]
    copy.touch(*files, "lfw/Cy/Cy_0001.jpg", "lfw_funneled/Bo/Bo_0001.jpg")
    copy.write({"pairs.txt": "2\t1\nAnn_Lee\t1\t4\nAnn_Lee\t1\tBo\t1\nBo\t1\t10\nBo\t10\tAnn_Lee\t4\n"})
    people = stills(*files, subjects=["Ann_Lee", "Ann_Lee", "Bo", "Bo"])
    copy.expect(copy.read("lfw"), "cropped", **people, pairs=["0:0 0:1", "0:0 1:3", "0:1 1:2", "1:2 1:3"])
