import os
import shutil
import subprocess
import sys
from pathlib import Path

import av
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from PIL import Image

from au_pipeline import Detector
from au_pipeline.commands.predict import predict
from au_pipeline.errors import UserError
from au_pipeline.inference import writers


@pytest.fixture
def run(real_data, colour_bundle, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def invoke(*arguments):
        arguments = [*map(str, arguments), "--model", str(colour_bundle)]
        return CliRunner().invoke(predict, arguments, catch_exceptions=False)

    return invoke


def blank(name):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", (32, 32)).save(name, "PNG")
    return name


@pytest.mark.parametrize(("output", "read"), [("a.csv", pd.read_csv), ("new/a.parquet", pd.read_parquet)])
def test_the_table_is_the_detectors(run, real_data, colour_bundle, monkeypatch, output, read):
    monkeypatch.setattr(writers, "_ROWS_A_CHUNK", 10)
    video = real_data / "intel/want.mkv"
    result = run(video, blank("blank.png"), "-o", output, "--landmarks")
    assert result.exit_code == 0
    assert result.stdout == f"Wrote {output}: 2 of 2 files, 48 frames, 97.9% with a face.\n"
    table, expected = read(output), Detector.load(colour_bundle).detect(video, landmarks=True)
    pd.testing.assert_frame_equal(table[:47], expected, check_dtype=False)
    assert table.iloc[47].dropna().to_dict() == {
        "input": "blank.png",
        "frame": 0,
        "timestamp": 0,
        "success": 0,
    }


def test_bad_media_are_listed_while_the_rest_finish(run, real_data):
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


def test_a_video_that_breaks_part_way_leaves_no_rows(run):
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


def test_an_interrupted_run_leaves_nothing(run, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(writers.TableWriter, "add", interrupt)
    assert run(blank("a.png"), "-o", "out.parquet").exit_code != 0
    assert list(Path().iterdir()) == [Path("a.png")]


def test_a_name_like_a_formula_stays_text_and_still_names_the_file(run):
    run(blank('=1+1,"x".png'), "-o", "out.csv")
    assert list(pd.read_csv("out.csv")["input"]) == ['./=1+1,"x".png']


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_is_not_utf8_is_read(run, real_data):
    shutil.copy(real_data / "intel/want.mkv", os.fsdecode(b"M\xfcller.mkv"))
    assert run(".", "-o", "out.csv").exit_code == 0


@pytest.mark.parametrize(
    ("source", "output", "cause"),
    [
        ("missing.mp4", "out.csv", "does not exist"),
        ("bare", "out.csv", "holds no videos or pictures"),
        ("a.png", "a.png", "also an input"),
        (".", "link.csv", "also an input"),
        ("a.png", "out.xlsx", "ends in .csv or .parquet"),
        ("a.png", "a.png/out.csv", "Cannot write"),
    ],
)
def test_a_wrong_call_is_refused(run, source, output, cause):
    Path("bare").mkdir()
    Path("link.csv").symlink_to(blank("a.png"))
    with pytest.raises(UserError, match=cause):
        run(source, "-o", output)


def test_predict_needs_no_lab_and_prints_no_warning(real_data, colour_bundle, tmp_path):
    Detector.load(colour_bundle)  # converts the face models, if this is their first use
    script = """
import sys
from au_pipeline.commands.predict import predict
assert not {"numpy", "av"} & set(sys.modules)
predict(standalone_mode=False)
assert not {"torch", "kedro", "mlflow", "onnx", "tflite"} & set(sys.modules)
"""
    arguments = [real_data / "intel/want.mkv", "-o", tmp_path / "out.csv", "--model", colour_bundle]
    result = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert [line.split()[0] for line in result.stderr.splitlines() if line] == ["Frames"]
