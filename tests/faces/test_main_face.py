import numpy as np

from au_pipeline.faces.face import Face
from au_pipeline.faces.main_face import main_faces


def chosen(*tracks):
    """Tracks are (first frame, stop, x, size). Gives the track chosen in each frame, or a dot for none."""
    per_frame = [[] for _ in range(max(track[1] for track in tracks))]
    for number, (first, stop, x, size) in enumerate(tracks):
        for frame in range(first, stop):
            box = np.array([x - size / 2, -size / 2, size, size])
            per_frame[frame].append(Face(number, 1.0, box, np.zeros((478, 3))))
    return "".join(str(face.track) if face else "." for face in main_faces(per_frame))


def test_no_faces():
    assert main_faces([]) == []
    assert main_faces([[], []]) == [None, None]


def test_the_longest_beats_the_largest():
    assert chosen((2, 5, 300, 200), (0, 8, 0, 50)) == "11111111"


def test_then_the_largest_and_then_the_most_central():
    assert chosen((0, 1, 0, 50), (0, 1, 200, 50), (0, 1, 400, 80)) == "2"
    assert chosen((0, 1, 0, 52), (0, 1, 200, 50), (0, 1, 400, 51)) == "1"


def test_the_subject_is_followed_over_gaps_and_moves():
    assert chosen((0, 3, 0, 50), (4, 6, 10, 55), (7, 9, 300, 60)) == "000.11.22"


def test_short_tracks_of_one_person_outlast_a_longer_track():
    assert chosen((0, 4, 0, 50), (5, 9, 0, 50), (2, 7, 300, 50)) == "0000.1111"


def test_a_bystander_does_not_fill_the_subjects_gap():
    assert chosen((0, 4, 0, 50), (0, 2, 90, 50), (5, 7, 90, 50), (8, 12, 0, 50)) == "0000....3333"


def test_a_newcomer_who_stays_when_the_subject_returns_is_a_bystander():
    assert chosen((0, 4, 0, 50), (5, 8, 90, 50), (7, 12, 0, 50)) == "0000...22222"


def test_a_face_of_quite_another_size_is_someone_else():
    assert chosen((0, 4, 0, 100), (5, 7, 0, 30)) == "0000..."


def test_passing_numbers_inside_the_subjects_track_are_the_subject():
    numbers = [0, 0, 1, 2, 0, 1, 0, 0]
    subject, bystander = np.array([0, 0, 50, 50]), np.array([200, 0, 50, 50])
    per_frame = [[Face(number, 1.0, subject, np.zeros((478, 3)))] for number in numbers]
    for frame in (1, 2, 3):
        per_frame[frame].append(Face(9, 1.0, bystander, np.zeros((478, 3))))
    assert [face.track for face in main_faces(per_frame)] == numbers
