import re
import shutil
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from au_pipeline.corpora.options import ReadOptions
from au_pipeline.corpora.reading import read_corpus
from au_pipeline.crops.recipe import CropRecipe
from au_pipeline.crops.store import CropStore
from au_pipeline.errors import UserError
from au_pipeline.media.frames import read_frames
from au_pipeline.preparation import alignment, cropping, extraction, inspection, meshes, people, probing
from au_pipeline.preparation.shards import PreparationSettings
from au_pipeline.rendering.corpus import CorpusPlan, render_corpus

RECIPE = CropRecipe(64, 0.0)


@pytest.fixture
def table(tmp_path):
    return render_corpus(CorpusPlan(2, 10, 4, 224, 0), tmp_path / "corpus", "p", 1)


def prepare(table, folder, recipe=RECIPE, raw_limit_gb=1, source="table", keep=slice(None)):
    rows = probing.probe_files(read_corpus(source, table, ReadOptions()), folder, 1)[keep]
    frames, settings = (
        extraction.list_frames(rows.assign(role="corpus", person="")),
        PreparationSettings(1, raw_limit_gb),
    )
    aligned = alignment.align_faces(meshes.find_faces(frames, recipe, folder, settings), recipe, folder, 1)
    return cropping.store_crops(aligned, recipe, folder, settings)


def stamps(folder):
    return {path: path.stat().st_mtime_ns for path in folder.glob("*/*")}


def test_uncoded_frames_are_kept_and_true_landmarks_meet_the_meshs_in_the_crop(table, tmp_path):
    frames = prepare(table, tmp_path / "shards")
    assert len(frames) == frames["face_found"].sum() == 20 and frames["listed"].sum() == 12
    coded = frames[frames["listed"]]
    true, mesh = (
        alignment.landmarks_in_crops(rows, tmp_path / "shards") for rows in (coded, coded.assign(landmarks=""))
    )
    assert 0 < np.linalg.norm(true - mesh, axis=2)[:, 36:].mean() < 1.5


def test_only_what_is_missing_or_changed_is_prepared_again(table, tmp_path):
    folder = tmp_path / "shards"

    def remade(**options):
        before = stamps(folder)
        prepare(table, folder, **options)
        return sorted(path.parent.name for path, stamp in stamps(folder).items() if before.get(path) != stamp)

    (folder / prepare(table, folder)["shard"][0]).unlink()
    assert remade() == ["crops"]
    assert remade() == []
    assert remade(recipe=CropRecipe(48, 0.0)) == ["alignments"] * 2 + ["crops"] * 2
    other = render_corpus(CorpusPlan(1, 10, 4, 224, 5), tmp_path / "other", "p", 1)
    shutil.copy2(other.parent / "videos/p000.mp4", table.parent / "videos")
    assert remade() == ["alignments", "crops", "faces", "index"]


def test_each_still_gets_its_own_crop_and_one_with_no_face_is_marked(table, tmp_path):
    video = prepare(table, tmp_path / "shards")
    pictures = [next(read_frames(table.parent / f"videos/p00{n}.mp4")).picture for n in (1, 0)]
    for name, picture in zip("abc", [pictures[0], np.zeros((99, 99, 3), np.uint8), pictures[1]], strict=True):
        Image.fromarray(picture).save(tmp_path / f"{name}.png")
    (tmp_path / "stills.csv").write_text("file,AU12\nc.png,1\nb.png,0\na.png,0\n")
    stills, store = prepare(tmp_path / "stills.csv", tmp_path / "shards"), CropStore(tmp_path / "shards")
    assert stills["face_found"].tolist() == [True, False, True]
    np.testing.assert_array_equal(store.read(stills.iloc[[0, 2]]), store.read(video.iloc[[10, 0]]))


def test_a_store_past_the_limit_is_compressed(table, tmp_path):
    raw, small = (prepare(table, tmp_path, raw_limit_gb=limit) for limit in (1, 0))
    assert (tmp_path / small["shard"][0]).stat().st_size < 0.5 * (tmp_path / raw["shard"][0]).stat().st_size
    assert np.abs(CropStore(tmp_path).read(raw).astype(int) - CropStore(tmp_path).read(small)).mean() < 2


def test_a_full_disk_is_noticed_before_cropping(table, tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=1000))
    with pytest.raises(UserError, match="Make room"):
        prepare(table, tmp_path)


def test_a_label_past_the_end_of_its_video_is_refused(table, tmp_path):
    table.write_text("file,frame,AU12\nvideos/p000.mp4,10,1\n")
    rows = probing.probe_files(read_corpus("table", table, ReadOptions()), tmp_path, 1)
    assert re.search(r"p000.mp4 has 10 frames.*row 2.*first_frame=1", inspection.inspect_corpus(rows, None).errors[-1])


def test_copies_of_a_file_are_one_person_or_an_error():
    rows = pd.DataFrame({"subject": list("abc"), "video": list("abc"), "file": list("abc"), "digest": list("xyx")})
    assert people.unite_copies(rows.assign(subject_known=False))["subject"].tolist() == list("aba")
    with pytest.raises(UserError, match=r"c \(subject c\) is a copy of a"):
        people.unite_copies(rows.assign(subject_known=True))


def test_no_person_of_the_corpus_stays_in_an_auxiliary_set():
    rows = [
        ("corpus", "bp4d/F001", "1"),
        ("identity", "auxiliary/f001", "2"),
        ("identity", "auxiliary/bo", "1"),
        ("identity", "auxiliary/bo", "3"),
        ("identity", "auxiliary/cy", "4"),
        ("unlabelled", "bp4d_plus/F001", "5"),
    ]
    kept = people.without_corpus_people(pd.DataFrame(rows, columns=["role", "person", "digest"]))
    assert kept["person"].tolist() == ["bp4d/F001", "auxiliary/cy", "bp4d_plus/F001"]


def test_a_pool_of_only_the_corpus_own_people_is_refused():
    rows = [("corpus", "disfa/SN001", "1"), ("unlabelled", "disfa/SN001", "2")]
    with pytest.raises(UserError, match=r"disfa/SN001.*see its test people"):
        people.without_corpus_people(pd.DataFrame(rows, columns=["role", "person", "digest"]))


def test_stills_keep_their_own_crops_when_one_of_their_batch_is_left_out(table, tmp_path):
    for name, video in zip("abc", ["p000", "p001", "p000"], strict=True):
        frames = list(read_frames(table.parent / f"videos/{video}.mp4"))
        Image.fromarray(frames[9 * (name == "c")].picture).save(tmp_path / f"{name}.png")
    (tmp_path / "stills.csv").write_text("file,AU12\na.png,1\nb.png,0\nc.png,0\n")
    every = prepare(tmp_path / "stills.csv", tmp_path / "shards")
    some = prepare(tmp_path / "stills.csv", tmp_path / "shards", keep=slice(1, None))
    store = CropStore(tmp_path / "shards")
    np.testing.assert_array_equal(store.read(some), store.read(every[1:]))


def test_crops_cut_while_finding_faces_equal_those_cut_later(table, tmp_path):
    frames = prepare(table, tmp_path)
    early = CropStore(tmp_path).read(frames)
    shutil.rmtree(tmp_path / "crops")
    shutil.rmtree(tmp_path / "alignments")
    np.testing.assert_array_equal(CropStore(tmp_path).read(prepare(table, tmp_path)), early)


def test_a_cropped_corpus_falls_back_on_the_whole_picture(table, tmp_path):
    folder = tmp_path / "wild/cropped_aligned/clip"
    folder.mkdir(parents=True)
    ramp = np.tile(np.arange(0, 256, 2, dtype=np.uint8)[None, :, None], (128, 1, 3))
    tight = [frame.picture[45:185, 42:182] for frame in read_frames(table.parent / "videos/p000.mp4")]
    for number, picture in enumerate([*tight[:5], ramp], 1):
        Image.fromarray(picture).save(folder / f"{number:05d}.png")
    (tmp_path / "wild/AU_Set/Train_Set").mkdir(parents=True)
    (tmp_path / "wild/AU_Set/Train_Set/clip.txt").write_text("AU1\n" + "1\n" * 6)
    for _ in ("in one pass", "cut later"):
        frames = prepare(tmp_path / "wild", tmp_path / "shards", source="affwild2")
        assert frames["face_found"].tolist() == [True] * 5 + [False] and frames["has_crop"].all()
        crop = CropStore(tmp_path / "shards").read(frames[5:])[0]
        np.testing.assert_allclose(crop[32, :, 0], np.arange(64) * 4 + 1, atol=1)
        shutil.rmtree(tmp_path / "shards/crops")
        shutil.rmtree(tmp_path / "shards/alignments")


def test_landmarks_choose_their_own_face_from_a_group(table, tmp_path):
    left, right = (next(read_frames(table.parent / f"videos/p00{n}.mp4")).picture for n in (0, 1))
    (tmp_path / "afw").mkdir()
    for n in (0, 1):
        Image.fromarray(np.hstack([left, right])).save(tmp_path / f"afw/group_{n}.png")
        points = np.load(table.parent / f"landmarks/p00{n}.npy")[0] + [1 + 224 * n, 1]
        (tmp_path / f"afw/group_{n}.pts").write_text("{\n" + "".join(f"{x} {y}\n" for x, y in points) + "}")
    frames = prepare(tmp_path / "afw", tmp_path / "shards", source="300w")
    true, mesh = (alignment.landmarks_in_crops(f, tmp_path / "shards") for f in (frames, frames.assign(landmarks="")))
    assert np.linalg.norm(true - mesh, axis=2)[:, 36:].mean(axis=1).max() < 2


def test_a_changed_frame_of_a_folder_is_prepared_again(table, tmp_path):
    folder = tmp_path / "bp4d/F001/T1"
    folder.mkdir(parents=True)
    for frame in read_frames(table.parent / "videos/p000.mp4"):
        Image.fromarray(frame.picture).save(folder / f"{frame.index + 7}.bmp")
    (tmp_path / "bp4d/AUCoding").mkdir()
    (tmp_path / "bp4d/AUCoding/F001_T1.csv").write_text("0,1\n8,1\n")
    before = prepare(tmp_path / "bp4d", tmp_path / "shards", source="bp4d")
    assert before["frame"].tolist() == list(range(7, 17)) and before["shard"].nunique() == 1
    shutil.copy(folder / "16.bmp", folder / "8.bmp")  # of the same size
    assert prepare(tmp_path / "bp4d", tmp_path / "shards", source="bp4d")["shard"][0] != before["shard"][0]
