import shutil
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from au_pipeline.corpora.label_table import TableOptions, read_label_table
from au_pipeline.crops.recipe import CropRecipe
from au_pipeline.crops.store import CropStore
from au_pipeline.errors import UserError
from au_pipeline.media.frames import read_frames
from au_pipeline.preparation import alignment, cropping, extraction, meshes, people
from au_pipeline.preparation.shards import PreparationSettings
from au_pipeline.rendering.corpus import CorpusPlan, render_corpus

RECIPE = CropRecipe(64, 0.0)


@pytest.fixture
def table(tmp_path):
    return render_corpus(CorpusPlan(2, 10, 4, 224, 0), tmp_path / "corpus", "p", 1)


def prepare(table, folder, recipe=RECIPE, raw_limit_gb=1):
    rows = extraction.probe_files(read_label_table(table, TableOptions(0, 1, None, {})), folder, 1)
    faces = meshes.find_faces(extraction.list_frames(rows.assign(role="corpus")), folder, 1)
    aligned = alignment.align_faces(faces, recipe, folder, 1)
    return cropping.store_crops(aligned, recipe, folder, PreparationSettings(1, raw_limit_gb))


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
    with pytest.raises(UserError, match=r"p000.mp4 has 10 frames.*first_frame=1"):
        prepare(table, tmp_path)


def test_copies_of_a_file_are_one_person_or_an_error():
    rows = pd.DataFrame({"subject": list("abc"), "video": list("abc"), "file": list("abc"), "digest": list("xyx")})
    assert people.unite_copies(rows.assign(subject_known=False))["subject"].tolist() == list("aba")
    with pytest.raises(UserError, match=r"c \(subject c\) is a copy of a"):
        people.unite_copies(rows.assign(subject_known=True))


def test_no_person_of_the_corpus_stays_in_an_auxiliary_set():
    rows = [
        ("corpus", "ann", "1"),
        ("identity", "Ann", "2"),
        ("identity", "bo", "1"),
        ("identity", "bo", "3"),
        ("identity", "cy", "4"),
    ]
    kept = people.without_corpus_people(pd.DataFrame(rows, columns=["role", "subject", "digest"]))
    assert kept["subject"].tolist() == ["ann", "cy"]
