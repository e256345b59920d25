import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import av
import numpy as np
import pandas as pd
import pytest

from au_pipeline import Detector, __version__
from au_pipeline.inference import outputs, spool


@pytest.mark.parametrize(("output", "read"), [("a.csv", pd.read_csv), ("new/a.parquet", pd.read_parquet)])
def test_the_table_is_the_detectors(run, real_data, detector, blank, monkeypatch, output, read):
    for module in (outputs, spool):
        monkeypatch.setattr(module, "ROWS_A_CHUNK", 10)
    video = real_data / "intel/want.mkv"
    result = run(video, blank("blank.png"), "-o", output, "--landmarks")
    assert result.exit_code == 0
    assert result.stdout == f"Wrote {output}: 2 of 2 files, 48 frames, 97.9% with a face.\n"
    table, expected = read(output), detector.detect(video, landmarks=True)
    pd.testing.assert_frame_equal(table[:47], expected, check_dtype=False)
    assert table.iloc[47].dropna().to_dict() == {
        "input": "blank.png",
        "frame": 0,
        "timestamp": 0,
        "success": 0,
    }


def test_bad_media_are_listed_while_the_rest_finish(run, real_data, blank):
    good = [blank(name) for name in ("in/Müller 面接.PNG", "in/a/x.png", "in/b/x.png")]
    for skipped in ("in/._x.png", "in/.cache/x.png", "in/notes.txt"):
        blank(skipped)
    Path("in/empty.mp4").touch()
    Path("in/cut.mkv").write_bytes((real_data / "intel/want.mkv").read_bytes()[:30_000])
    result = run("in", "in/a/x.png", "-o", "out.csv")
    assert result.exit_code == 1
    assert "empty.mp4: the file is empty" in result.stderr and "cut.mkv: the file is truncated" in result.stderr
    assert "3 of 5 files" in result.stdout
    assert list(pd.read_csv("out.csv")["input"]) == good


def test_a_video_that_breaks_part_way_leaves_no_rows(run, blank):
    with av.open("broken.mov", "w") as container:
        stream = container.add_stream("png", rate=25, width=32, height=32, pix_fmt="rgb24")
        for _ in range(8):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(np.zeros((32, 32, 3), np.uint8))))
        container.mux(stream.encode())
    Path("broken.mov").write_bytes(b"???".join(Path("broken.mov").read_bytes().rsplit(b"PNG", 1)))
    result = run("broken.mov", blank("a.png"), "-o", "out.csv")
    assert result.exit_code == 1 and "broken.mov: it is damaged" in result.stderr
    assert list(pd.read_csv("out.csv")["input"]) == ["a.png"]


def test_an_earlier_table_survives_a_run_that_reads_nothing(run):
    Path("empty.mp4").touch()
    Path("out.csv").write_text("earlier")
    assert run("empty.mp4", "-o", "out.csv").exit_code == 1
    assert Path("out.csv").read_text() == "earlier"


def test_a_name_like_a_formula_stays_text_and_still_names_the_file(run, blank):
    run(blank('=1+1,"x".png'), "-o", "out.csv", "--summary")
    for table in ("out.csv", "out.summary.csv"):
        assert list(pd.read_csv(table)["input"]) == ['./=1+1,"x".png']


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_is_not_utf8_is_read(run, real_data):
    shutil.copy(real_data / "intel/want.mkv", os.fsdecode(b"M\xfcller.mkv"))
    assert run(".", "-o", "out", "--elan", "--summary").exit_code == 0


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("missing.mp4 -o out.csv", "does not exist"),
        ("bare -o out.csv", "holds no videos or pictures"),
        ("a.png -o a.png", "also an input"),
        (". -o .", "also an input"),
        (". -o link.csv", "also an input"),
        ("a.png -o out.xlsx", "ends in .csv or .parquet"),
        ("a.png -o a.png/out.csv", "Cannot write"),
        ("a.png -o out.csv --parquet", "does not go with"),
        ("a.png -o out.csv --start 1:30 --end 20", "(20 s) must come after the start (90 s)"),
        ("a.png -o out.csv --start soon", "not a time"),
        ("a.png -o out.csv --fps 0", "above 0"),
        ("a.png -o out.csv --region 1,2,3", "not a rectangle"),
        ("a.png -o out.csv --workers 0", "from 1 up"),
        ("a.png -o out.csv --baseline none.json", "Cannot read the baseline"),
    ],
)
def test_a_wrong_call_is_refused(run, blank, call, cause):
    Path("bare").mkdir()
    Path("link.csv").symlink_to(blank("a.png"))
    result = run(*call.split())
    assert result.exit_code == 2 and cause in result.stderr
    assert sorted(path.name for path in Path().iterdir()) == ["a.png", "bare", "link.csv"]


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("a.onnx", b"linear", b"broken", "does not match its checksum"),
        ("model.json", b"{", b"[", "is damaged"),
        ("model.json", b'"format_version": 2', b'"format_version": 99', "Upgrade"),
        ("model.json", b'"runner": "onnx"', b'"runner": "future"', "Upgrade"),
        ("model.json", b'"size": 32', b'"size": 64', "does not take the crops"),
        ("model.json", b'"AU01": ', b'"AU99": ', "do not agree"),
    ],
)
def test_a_damaged_or_newer_bundle_is_refused(run, blank, contrast_bundle, file, old, new, cause):
    path = shutil.copytree(contrast_bundle, Path("model")) / file
    path.write_bytes(path.read_bytes().replace(old, new))
    result = run(blank("a.png"), "-o", "out.csv", "--model", "model")
    assert result.exit_code == 2 and cause in result.stderr


def test_a_video_with_no_face_is_a_success(run, real_data):
    assert run(real_data / "pyfeat/no_face.mp4", "-o", "out.csv", "--events", "--summary", "--elan").exit_code == 0
    table = pd.read_csv("out.csv").dropna(axis=1, how="all")
    assert list(table) == ["input", "frame", "timestamp", "success"] and list(table["success"]) == [0] * 95
    assert pd.read_csv("out.events.csv").empty and list(pd.read_csv("out.summary.csv")["frames_with_face"]) == [0]


def test_the_sidecar_records_model_version_and_settings(run, clip, detector):
    run(clip, "-o", "out.csv", "--fps", "5", "--end", "1")
    record = json.loads(Path("out.csv.json").read_text())
    assert (record["version"], record["model"]["sha256"]) == (__version__, detector.model.digest)
    assert (record["settings"]["fps"], record["settings"]["end"], record["inputs"][0]["frames"]) == (5, 1, 5)


def test_a_time_ranges_baseline_is_saved_and_equals_the_commands(cli, run, clip, contrast_bundle):
    run(clip, "-o", "a.csv", "--baseline", "0-0:00.5", "--end", "1")
    cli("baseline", clip, "-o", "him.json", "--end", "0.5", "--model", contrast_bundle)
    run(clip, "-o", "b.csv", "--baseline", "him.json", "--end", "1")
    assert Path("a.baseline.json").read_text() == Path("him.json").read_text()
    assert Path("a.csv").read_text() == Path("b.csv").read_text()


def test_thumbnails_show_their_faces_and_are_no_inputs_later(run, real_data, detector):
    shutil.copy(real_data / "pyfeat/multi_face.jpg", "group.jpg")
    for _ in range(2):
        assert "1 of 1 file" in run(".", "-o", "out.csv", "--thumbnails").stdout
    assert sorted(path.name for path in Path("out.faces").iterdir()) == [f"{face}.jpg" for face in range(5)]
    portraits = detector.detect("out.faces", region=(60, 60, 40, 40))
    np.testing.assert_allclose(portraits["AU06"], pd.read_csv("out.csv")["AU06"], atol=0.04)


def test_predict_needs_no_lab_and_prints_no_warning(real_data, colour_bundle, tmp_path):
    Detector.load(colour_bundle)  # converts the face models, if this is their first use
    script = """
import sys
from au_pipeline.commands.predict import predict
assert not {"numpy", "av"} & set(sys.modules)
predict(standalone_mode=False)
assert not {"torch", "kedro", "mlflow", "onnx", "tflite", "pandas", "scipy"} & set(sys.modules)
"""
    arguments = [real_data / "intel/want.mkv", "-o", tmp_path / "out.csv", "--model", colour_bundle]
    result = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert [line.split()[0] for line in result.stderr.splitlines() if line] == ["Frames"]
