import io
import tarfile

import cv2
import numpy as np
import pytest
from PIL import Image

from au_pipeline.faces.tracking import track_frames
from au_pipeline.media.frames import read_frames
from au_pipeline.media.video import Frame


@pytest.fixture(scope="module")
def heads(real_data):
    """Two people in one studio, 160 px square."""
    with tarfile.open(real_data / "london/london.tar") as archive:
        images = (
            Image.open(io.BytesIO(archive.extractfile(f"images/{person}_03.jpg").read())) for person in ("001", "004")
        )
        return [np.array(image.resize((160, 160))) for image in images]


def scene(*heads_and_places):
    picture = np.full((200, 560, 3), 230, np.uint8)
    oval = cv2.ellipse(np.zeros((160, 160), np.uint8), (80, 80), (48, 68), 0, 0, 360, 1, -1) > 0
    for head, x in heads_and_places:
        picture[20:180, x : x + 160][oval] = head[oval]
    return picture


def faces_in(pictures):
    return [faces for _, faces in track_frames(Frame(i, i / 15, picture) for i, picture in enumerate(pictures))]


def ids_in(pictures):
    return [face.track for faces in faces_in(pictures) for face in faces]


def test_an_id_survives_a_second_behind_a_card_while_the_face_changes(real_data):
    frames = list(read_frames(real_data / "pyfeat/single_face.mp4"))
    for frame in frames[10:40]:
        frame.picture[60:330, 180:420] = 90
    assert [[face.track for face in faces] for _, faces in track_frames(frames)] == [[0]] * 10 + [[]] * 30 + [[0]] * 32


@pytest.mark.parametrize(
    ("gap", "second", "place", "expected"),
    [(15, 0, 30, 0), (15, 1, 0, 1), (40, 0, 0, 1), (2, 0, 400, 1)],
    ids=["the same person", "another in the same place", "a long absence", "too far too soon"],
)
def test_only_a_clear_match_gets_the_old_id(heads, gap, second, place, expected):
    pictures = [scene((heads[0], 0))] * 4 + [scene()] * gap + [scene((heads[second], place))] * 4
    assert ids_in(pictures) == [0] * 4 + [expected] * 4


def test_lookalikes_who_might_have_swapped_get_new_ids(heads):
    pair = scene((heads[0], 100), (heads[0], 220))
    assert ids_in([pair] * 4 + [scene()] * 15 + [pair] * 4) == [0, 1] * 4 + [2, 3] * 4


@pytest.mark.parametrize("front", [0, 1])
@pytest.mark.parametrize("step", [4, 10])
def test_two_people_who_cross_keep_their_ids(heads, front, step):
    paths = [(x, 400 - x) for x in range(80, 321, step)] + [(320, 80)] * 12
    found = faces_in(scene((heads[1 - front], behind), (heads[front], before)) for behind, before in paths)
    before, after = (sorted(faces, key=lambda face: face.centre[0]) for faces in (found[0], found[-1]))
    assert [face.track for face in after] == [face.track for face in before][::-1]
    for faces, places in zip(found, paths, strict=True):
        for face, start in ((face, start) for face in faces for start in (0, 1) if face.track == before[start].track):
            assert abs(face.centre[0] - 80 - places[start]) < 25
