import gc
import io
import tarfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import cv2
import numpy as np
import onnxruntime
import pandas as pd
import pytest
from PIL import Image

from au_pipeline import Detector
from au_pipeline.errors import UserError
from au_pipeline.faces.tracking import track_faces
from au_pipeline.media.pictures import read_picture
from au_pipeline.shape.landmarks import landmarks_68

COLUMNS = [
    *("input", "frame", "timestamp", "face_id", "success", "confidence"),
    *("box_x", "box_y", "box_width", "box_height", "pitch", "yaw", "roll"),
    *("gaze_pitch", "gaze_yaw", "eye_openness_left", "eye_openness_right", "blink", "reliable"),
    *("AU01", "AU06", "AU12", "AU01_present", "AU06_present", "AU12_present"),
]


AUS = ["AU01", "AU06", "AU12"]


def test_a_row_a_face_scored_on_the_recipes_crop(colour_bundle, real_data):
    detector = Detector.load(colour_bundle)
    path = real_data / "pyfeat/multi_face.jpg"
    table = detector.detect(path, landmarks=True)
    assert list(table.columns) == COLUMNS + [f"{axis}_{point}" for axis in "xy" for point in range(68)]
    assert list(table["face_id"]) == [0, 1, 2, 3, 4]

    ((frame, faces),) = track_faces(path)
    (recipe,) = detector.model.recipes
    colours = [recipe.cut(frame.picture, recipe.align(face.mesh)).mean(axis=(0, 1)) / 255 for face in faces]
    np.testing.assert_allclose(table[["AU01", "AU06", "AU12"]], colours, atol=1e-5)
    np.testing.assert_array_equal(table[["x_8", "y_8"]], [landmarks_68(face.mesh)[8] for face in faces])
    np.testing.assert_array_equal(table.filter(like="box_"), [face.box for face in faces])
    assert table["AU01_present"].all() and not table["AU12_present"].any()
    assert list(table["AU06_present"]) == list(table["AU06"] >= 0.5)


def test_an_array_gives_what_its_file_gives(detector, real_data):
    path = real_data / "pyfeat/single_face.jpg"
    from_array, from_file = detector.detect(read_picture(path)), detector.detect(str(path))
    pd.testing.assert_frame_equal(from_array.drop(columns="input"), from_file.drop(columns="input"))


def test_a_frame_with_no_face_keeps_an_empty_row(detector):
    table = detector.detect(np.zeros((60, 80), np.uint8))
    assert list(table.columns) == COLUMNS
    assert table.iloc[0].dropna().to_dict() == {"input": "array", "frame": 0, "timestamp": 0, "success": 0}


def test_a_stack_of_arrays_is_a_video(detector, pictures, whole):
    pd.testing.assert_frame_equal(detector.detect(np.stack(pictures)), whole.assign(input="array"))


def test_company_order_and_workers_change_nothing(detector, contrast_bundle, real_data, clip):
    files = [real_data / "pyfeat/single_face.jpg", real_data / "pyfeat/multi_face.jpg", clip]
    files.append(real_data / "intel/want.mkv")
    alone = pd.concat([Detector.load(contrast_bundle, workers=1).detect(file) for file in files], ignore_index=True)
    pd.testing.assert_frame_equal(detector.detect(files), alone, atol=1e-6)
    backwards = Detector.load(contrast_bundle, workers=5).detect(files[::-1])
    ordered = (table.sort_values(["input", "frame", "face_id"], ignore_index=True) for table in (alone, backwards))
    pd.testing.assert_frame_equal(*ordered, atol=1e-6)


@pytest.mark.parametrize(
    ("options", "frames"),
    [
        ({"start": 1, "end": 2}, range(30, 60)),
        ({"fps": 10, "start": 0.25}, range(9, 72, 3)),
        ({"fps": 2}, range(0, 72, 15)),
    ],
)
def test_an_excerpt_has_the_numbers_times_and_scores_of_the_whole(detector, clip, whole, options, frames):
    part, same = detector.detect(clip, **options), whole.iloc[frames]
    np.testing.assert_array_equal(part[["frame", "timestamp", "face_id"]], same[["frame", "timestamp", "face_id"]])
    np.testing.assert_allclose(part[AUS], same[AUS], atol=0.015)
    assert np.ptp(whole["AU12"]) > 0.06  # or the comparison would show nothing


def test_the_blink_is_found_and_the_smile_is_not_taken_for_one(whole):
    assert list(whole["frame"][whole["blink"] == 1]) == [26, 27, 28]


def test_a_small_or_turned_face_is_flagged(detector, pictures, whole, real_data):
    small = detector.detect(cv2.resize(pictures[0], None, fx=0.2, fy=0.2, interpolation=cv2.INTER_AREA))
    assert whole["reliable"].all() and list(small["reliable"]) == [0]
    with tarfile.open(real_data / "fairface/fairface.tar") as archive:
        members = [member for member in archive if member.isfile()][:100]
        files = [io.BytesIO(archive.extractfile(member).read()) for member in members]
    crops = detector.detect([np.array(Image.open(file)) for file in files]).dropna(subset="yaw")
    turned = crops[crops["yaw"].abs() > 40]
    assert len(turned) and not turned["reliable"].any() and crops["reliable"].mean() > 0.7


def test_one_person_is_picked_by_id_or_region(detector, real_data):
    path = real_data / "pyfeat/multi_face.jpg"
    third = detector.detect(path).iloc[[2]].reset_index(drop=True)
    x, y = third["box_x"][0], third["box_y"][0]
    pd.testing.assert_frame_equal(detector.detect(path, face=2), third, atol=1e-6)
    pd.testing.assert_frame_equal(detector.detect(path, region=(x - 200, y - 200, 460, 460)), third, atol=1e-6)
    assert list(detector.detect(path, face=9)["success"]) == [0]


def test_smoothing_is_a_centred_mean(detector, clip, whole):
    smooth = detector.detect(clip, smooth=4 / 30)
    np.testing.assert_allclose(smooth[AUS], whole[AUS].rolling(5, center=True, min_periods=1).mean(), atol=1e-6)
    assert list(smooth["AU12_present"]) == list(smooth["AU12"] >= 0.5)


def test_a_baseline_is_the_median_at_rest_however_it_is_given(detector, clip, whole, tmp_path):
    rest = whole[AUS][:15].median()
    expected = (whole[AUS] - rest).clip(lower=0) / (1 - rest)
    detector.baseline(clip, end=0.5).save(tmp_path / "him.json")
    for baseline in ((0, 0.5), tmp_path / "him.json"):
        np.testing.assert_allclose(detector.detect(clip, baseline=baseline)[AUS], expected, atol=1e-6)
    assert (detector.detect(clip, baseline=clip)[AUS] == 0).mean().tolist() == [0.5] * 3


def test_a_baseline_is_for_one_person_and_one_model(detector, colour_bundle, real_data, pictures):
    baseline = detector.baseline(pictures[0])
    with pytest.raises(UserError, match=r"5 faces.*--face or --region"):
        detector.detect(real_data / "pyfeat/multi_face.jpg", baseline=baseline)
    with pytest.raises(UserError, match="another model"):
        Detector.load(colour_bundle).detect(pictures[0], baseline=baseline)
    with pytest.raises(UserError, match="no face"):
        detector.baseline(np.zeros((50, 50, 3), np.uint8))


def test_a_stream_gives_the_tables_rows_without_reading_far_ahead(detector, pictures, whole):
    taken = []

    def camera():
        for number, picture in enumerate(pictures):
            taken.append(number)
            yield 500 + number / 30, picture

    for result in detector.stream(camera()):
        assert taken[-1] - result.frame <= (5 if 26 <= result.frame <= 28 else 2)
        assert result.faces[0] == pytest.approx(dict(whole.iloc[result.frame], input="array"))
    assert result.frame == 71


def test_a_camera_is_read_as_rgb_and_released(detector, clip, whole, monkeypatch):
    camera = cv2.VideoCapture(str(clip))
    monkeypatch.setattr(cv2, "VideoCapture", lambda number: camera)
    results = detector.stream(0)
    assert next(results).faces[0]["AU12"] == pytest.approx(whole["AU12"][0], abs=0.01)
    results.close()
    gc.collect()
    assert not camera.isOpened()
    with pytest.raises(UserError, match="Cannot open camera 0"):
        next(detector.stream(0))


def test_a_network_stream_is_read(detector, pictures, write_video, tmp_path):
    write_video(tmp_path / "live.ts", pictures[:8])
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        results = list(detector.stream(f"http://127.0.0.1:{server.server_port}/live.ts"))
        server.shutdown()
    assert [(result.frame, len(result.faces)) for result in results] == [(frame, 1) for frame in range(8)]


def test_leaving_a_video_early_ends_its_threads(detector, clip):
    before = threading.active_count()
    results = detector.stream(clip)
    next(results)
    results.close()
    assert threading.active_count() == before


def test_the_gpu_is_asked_for_when_onnxruntime_has_one(contrast_bundle, real_data, monkeypatch):
    asked, open_on_cpu = [], onnxruntime.InferenceSession
    monkeypatch.setattr(
        onnxruntime, "get_available_providers", lambda: ["CUDAExecutionProvider", "CPUExecutionProvider"]
    )
    monkeypatch.setattr(
        onnxruntime,
        "InferenceSession",
        lambda model, options, providers: asked.append(providers[0]) or open_on_cpu(model, options, providers[-1:]),
    )
    for gpu in (True, False):
        Detector.load(contrast_bundle, gpu=gpu)
    assert asked == [("CUDAExecutionProvider", {"use_tf32": 0}), "CPUExecutionProvider"]
