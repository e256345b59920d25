import csv
import io
import tarfile

import numpy as np
import pytest
from PIL import Image

from au_pipeline.faces.finding import find_faces, search
from au_pipeline.faces.pose import head_pose
from au_pipeline.faces.tracking import track_faces, track_frames
from au_pipeline.media.frames import read_frames
from au_pipeline.media.video import Frame
from au_pipeline.shape.landmarks import MIRROR_68, landmarks_68


def samples(folder, step):
    """Every step-th row of a set's labels, with its picture and the set's archive."""
    with tarfile.open(folder / f"{folder.name}.tar") as archive, (folder / "labels.csv").open() as labels:
        for row in list(csv.DictReader(labels))[::step]:
            yield row, np.array(Image.open(io.BytesIO(archive.extractfile(row["file"]).read())).convert("RGB")), archive


def tracks(results):
    return [[face.track for face in faces] for _, faces in results]


def tracks_in(pictures):
    return tracks(track_frames(Frame(index, index / 25, picture) for index, picture in enumerate(pictures)))


@pytest.fixture(scope="module")
def portrait(real_data):
    return next(read_frames(real_data / "pyfeat/single_face.mp4")).picture


def test_five_in_the_group_photo_largest_first(real_data):
    ((_, faces),) = track_faces(real_data / "pyfeat/multi_face.jpg")
    assert [face.track for face in faces] == [0, 1, 2, 3, 4]
    assert [face.size for face in faces] == sorted((face.size for face in faces), reverse=True)
    assert all(face.mesh.shape == (478, 3) and face.mesh.dtype == np.float32 for face in faces)


def test_a_face_is_reported_from_its_first_frame_to_its_last_and_lettering_never(real_data):
    assert tracks(track_faces(real_data / "pyfeat/face_noface.mov")) == [[0]] * 72 + [[]] * 97


def test_a_face_printed_on_a_shirt_gets_no_track(real_data):
    results = list(track_faces(real_data / "intel/again.mkv"))
    assert tracks(results) == [[0]] * 77
    for frame, (face,) in results:  # with the wearer hidden, every frame is searched
        frame.picture[: int(face.box[1] + face.box[3])] = 128
    assert not any(tracks_in(frame.picture for frame, _ in results))


@pytest.mark.parametrize(
    ("shown", "expected"),
    [("F", "0"), ("FF", "00"), ("..FFF", "..000"), ("FFF..FFF", "000..000"), (".FF..FFF", ".....000")],
)
def test_tracks_are_confirmed_over_three_frames(portrait, shown, expected):
    found = tracks_in(portrait if letter == "F" else np.zeros_like(portrait) for letter in shown)
    assert found == [[] if letter == "." else [int(letter)] for letter in expected]


def test_a_second_face_joins_at_the_next_search(portrait):
    one, two = np.hstack([portrait, np.zeros_like(portrait)]), np.hstack([portrait, portrait])
    assert tracks_in([one] * 5 + [two] * 9) == [[0]] * 10 + [[0, 1]] * 4


def test_tracking_is_deterministic(real_data):
    path = real_data / "intel/want.mkv"
    np.testing.assert_array_equal(*([faces[0].mesh for _, faces in track_faces(path)] for _ in range(2)))


def test_irises_lie_on_the_marked_pupils_and_mirror_with_the_picture(real_data):
    errors, mirror_shifts = [], []
    for row, picture, archive in samples(real_data / "london", 12):
        pupils = np.loadtxt(archive.extractfile(row["landmarks"]), skiprows=1, max_rows=2)
        (face,), (mirrored,) = find_faces(picture), find_faces(picture[:, ::-1].copy())
        errors.append(np.linalg.norm(face.mesh[[468, 473], :2] - pupils, axis=1) / np.ptp(pupils[:, 0]))
        twin_x = picture.shape[1] - 1 - landmarks_68(mirrored.mesh)[MIRROR_68, 0]
        mirror_shifts.append(landmarks_68(face.mesh)[:, 0] - twin_x)
    assert np.mean(errors) < 0.02
    assert abs(np.mean(mirror_shifts)) < 1


def test_pose_agrees_with_genkis_labels(real_data):
    errors = []
    for row, picture, _ in samples(real_data / "genki", 30):
        labelled = np.degrees([float(row[angle]) for angle in ("pitch", "yaw", "roll")])
        errors.append(head_pose(find_faces(picture)[0].mesh) - labelled)
    assert (np.abs(errors).mean(axis=0) < [6, 5, 2]).all()


def test_padding_rescues_tight_crops(real_data):
    missed = [picture for _, picture, _ in samples(real_data / "fairface", 7) if not search(picture)]
    assert sum(bool(find_faces(picture)) for picture in missed) >= len(missed) / 4 > 0


@pytest.mark.parametrize("shape", [(1, 1, 3), (2, 900, 3), (200, 200, 3)])
def test_noise_has_no_face(real_data, shape):
    assert find_faces(np.random.default_rng(0).integers(0, 255, shape, dtype=np.uint8)) == []
