import re
import shutil
from pathlib import Path

import av
import numpy as np
import pandas as pd
import pytest

from au_pipeline.media.frames import read_frames

FIRST_FACES_COLOUR = (86, 180, 233)


def test_the_timeline_is_self_contained_and_a_name_stays_text(cli, run, clip):
    run(shutil.copy(clip, "<script>alert(1).mp4"), "-o", "a.csv")
    assert cli("plot", "a.csv", "-o", "a.html", "--aus", "6,12").exit_code == 0
    page = Path("a.html").read_text(encoding="utf-8")
    assert "<script" not in page and "&lt;script&gt;alert(1).mp4" in page
    assert re.findall(r'(?:src|href)="(\w+)', page) == ["data"]
    assert "AU12 lip corner puller" in page and "AU01" not in page
    assert "<title>0:00.87 to 0:00.97</title>" in page  # the blink


def test_the_overlay_has_the_tables_frames_at_their_times_with_the_box_on_the_face(
    cli, run, pictures, write_video, monkeypatch
):
    write_video("a.mp4", [*pictures[:6], pictures[0] * 0], [0, 1, 2, 9, 10, 30, 31])
    run("a.mp4", "-o", "out/a.parquet", "--start", "0.05", "--landmarks")
    monkeypatch.chdir("out")
    assert cli("plot", "a.parquet", "-o", "overlay.mp4").exit_code == 0
    table, frames = pd.read_parquet("a.parquet"), list(read_frames("overlay.mp4"))
    np.testing.assert_allclose([frame.timestamp for frame in frames], np.array([0, 7, 8, 28, 29]) / 30, atol=1e-3)
    x, y = (np.round(table[name][0] * 480 / 360).astype(int) for name in ("box_x", "box_y"))
    np.testing.assert_allclose(frames[0].picture[y + 100, x].astype(int), FIRST_FACES_COLOUR, atol=50)
    assert frames[-1].picture[:, :800].max() < 20


def test_the_overlay_keeps_the_sound_in_step(cli, run):
    times = np.arange(16_000) / 8000
    beep = (np.sin(2 * np.pi * 440 * times) * 20_000 * (times >= 1)).astype(np.int16)
    with av.open("a.mkv", "w") as container:
        video = container.add_stream("mpeg4", 10, width=64, height=48)
        sound = container.add_stream("pcm_s16le", 8000, layout="mono")
        for place, samples in enumerate(beep.reshape(20, 1, -1)):
            part = av.AudioFrame.from_ndarray(samples, "s16", "mono")
            part.sample_rate, part.pts = 8000, 800 * place
            container.mux(
                video.encode(av.VideoFrame.from_ndarray(np.zeros((48, 64, 3), np.uint8))) + sound.encode(part)
            )
        container.mux(video.encode())
    run("a.mkv", "-o", "a.csv", "--start", "0.5", "--end", "1.5")
    cli("plot", "a.csv", "-o", "a.mp4")
    with av.open("a.mp4") as container:
        loud = [frame.time for frame in container.decode(audio=0) if frame.to_ndarray().max() > 0.2]
    assert (loud[0], loud[-1]) == pytest.approx((0.5, 1), abs=0.11)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("a.csv -o a.gif", "ends in .html"),
        ("none.csv -o b.html", "No such file"),
        ("a.summary.csv -o b.html", "Give a table that"),
        ("a.csv -o b.mp4", "Pick one"),
        ("a.csv -o b.mp4 --input c.mp4", "has no input"),
        ("a.csv -o a.mp4 --input a.mp4", "also an input"),
        ("a.csv -o a.png --input a.mp4", "also an input"),
        ("a.csv -o b.mp4 --input a.mp4 --video other.mp4", "not those in the table"),
        ("a.csv -o b.html --input a.png", "needs a video"),
        ("a.csv -o b.html --face 3", "Its faces are: 0"),
        ("a.csv -o b.html --aus 99", "Choose from AU01"),
    ],
)
def test_a_wrong_call_is_refused(cli, run, blank, pictures, write_video, call, cause):
    write_video("other.mp4", pictures[:3], [0, 5, 9])
    run(write_video("a.mp4", pictures[:3]), blank("a.png"), "-o", "a.csv", "--summary")
    result = cli("plot", *call.split())
    assert result.exit_code == 2 and cause in result.stderr
    assert not list(Path().glob("b.*"))
