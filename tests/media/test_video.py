import shutil
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import pytest

from au_pipeline.errors import UserError
from au_pipeline.media.frames import count_frames, read_frames
from au_pipeline.media.selection import Selection

COLOURS = np.array([[[200, 40, 40], [40, 200, 40]], [[40, 40, 200], [128, 128, 128]]])
PICTURE = np.kron(COLOURS, np.ones((24, 32, 1))).astype(np.uint8)
READERS = [count_frames, lambda path: list(read_frames(path))]


def write_video(path, stamps=range(12), codec="libx264", adjust=lambda stream: None, **container_options):
    """Stamps are in 25ths of a second. The top-left pixels are noise, so that packets have some length."""
    noise = np.random.default_rng(0)
    with av.open(path, "w", container_options=container_options) as container:
        options = {"x264-params": "bframes=2:b-adapt=0:keyint=6:scenecut=0"} if codec == "libx264" else {}
        stream = container.add_stream(codec, rate=25, width=64, height=48, options=options)
        adjust(stream)
        for stamp in stamps:
            picture = PICTURE.copy()
            picture[:8] = noise.integers(0, 255, (8, 64, 3))
            frame = av.VideoFrame.from_ndarray(picture, format="rgb24")
            frame.pts, frame.time_base = stamp, Fraction(1, 25)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def assert_quadrants(picture, colours):
    height, width = picture.shape[:2]
    centres = picture[height // 4 :: height // 2, width // 4 :: width // 2]
    np.testing.assert_allclose(centres.astype(int), colours, atol=25)


@pytest.mark.parametrize(
    ("suffix", "codec"),
    [(suffix, "libx264") for suffix in ("mp4", "mkv", "avi", "ts", "flv", "h264")]
    + [("avi", "mpeg4"), ("mpg", "mpeg2video"), ("wmv", "wmv2"), ("webm", "libvpx")],
)
def test_every_frame_comes_in_order_with_its_time(tmp_path, suffix, codec):
    path = write_video(tmp_path / f"a.{suffix}", codec=codec)
    frames = list(read_frames(path))
    assert [frame.index for frame in frames] == list(range(count_frames(path))) == list(range(12))
    assert [frame.timestamp for frame in frames] == pytest.approx(np.arange(12) / 25)
    assert_quadrants(frames[-1].picture, COLOURS)


@pytest.mark.parametrize("suffix", ["mp4", "mkv"])
def test_times_are_the_frames_own_from_the_first(tmp_path, suffix):
    path = write_video(tmp_path / f"a.{suffix}", stamps=[50, 51, 55, 56, 75])
    assert [frame.timestamp for frame in read_frames(path)] == pytest.approx([0, 0.04, 0.2, 0.24, 1])


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("quarter_turns", range(4))
def test_the_rotation_tag_is_applied(tmp_path, quarter_turns, mirrored):
    path = write_video(
        tmp_path / "a.mp4", adjust=lambda stream: stream.set_display_rotation(90 * quarter_turns, mirrored)
    )
    *_, last = read_frames(path)
    assert last.picture.shape == np.rot90(PICTURE, quarter_turns).shape
    assert_quadrants(last.picture, np.rot90(COLOURS, quarter_turns)[:, :: -1 if mirrored else 1])


def test_pixels_are_made_square_before_turning(tmp_path):
    def adjust(stream):
        stream.cctx.sample_aspect_ratio = Fraction(3, 2)
        stream.set_display_rotation(90)

    assert next(read_frames(write_video(tmp_path / "a.mp4", adjust=adjust))).picture.shape == (96, 48, 3)


def test_ten_bit_video_gives_bytes(tmp_path):
    path = write_video(tmp_path / "a.mkv", adjust=lambda stream: setattr(stream.cctx, "pix_fmt", "yuv420p10le"))
    assert_quadrants(next(read_frames(path)).picture, COLOURS)


def test_the_headers_frame_count_is_not_trusted(tmp_path):
    path = write_video(tmp_path / "a.avi", codec="mpeg4")
    data = bytearray(path.read_bytes())
    data[data.index(b"strh") + 40] = 200
    path.write_bytes(data)
    assert count_frames(path) == len(list(read_frames(path))) == 12


def test_frames_that_an_edit_list_hides_are_not_counted(tmp_path):
    path = write_video(tmp_path / "a.mp4", stamps=range(-3, 9))
    assert count_frames(path) == len(list(read_frames(path))) == 9


@pytest.mark.parametrize(
    ("suffix", "options"), [("mkv", {"live": "1"}), ("mp4", {"movflags": "frag_keyframe+empty_moov"})]
)
def test_a_live_recording_is_not_called_truncated(tmp_path, suffix, options):
    assert count_frames(write_video(tmp_path / f"a.{suffix}", **options)) == 12


@pytest.mark.parametrize("read", READERS)
@pytest.mark.parametrize(
    ("suffix", "options"), [("mp4", {}), ("mp4", {"movflags": "faststart"}), ("mkv", {}), ("avi", {})]
)
def test_a_truncated_video_is_refused(tmp_path, read, suffix, options):
    path = write_video(tmp_path / f"cut.{suffix}", **options)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    with pytest.raises(UserError, match=rf"cut\.{suffix}: the file is truncated"):
        read(path)


@pytest.mark.parametrize("read", READERS)
@pytest.mark.parametrize(("text", "cause"), [(None, "no such file"), ("", "empty"), ("hi", "not a video")])
def test_a_file_that_is_no_video_names_the_cause(tmp_path, read, text, cause):
    if text is not None:
        (tmp_path / "bad.mp4").write_text(text)
    with pytest.raises(UserError, match=rf"bad\.mp4.*{cause}"):
        read(tmp_path / "bad.mp4")


@pytest.mark.parametrize("read", READERS)
def test_audio_only_is_refused(tmp_path, read):
    with av.open(tmp_path / "sound.mp4", "w") as container:
        stream = container.add_stream("aac", rate=8000, layout="mono")
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 2048), np.float32), format="fltp", layout="mono")
        silence.sample_rate = 8000
        container.mux(stream.encode(silence) + stream.encode())
    with pytest.raises(UserError, match="holds no video"):
        read(tmp_path / "sound.mp4")


def test_a_name_is_never_a_url(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_video(tmp_path / "a.mp4")
    with pytest.raises(UserError, match="no such file"):
        count_frames("file:a.mp4")
    shutil.copy("a.mp4", "concat:Müller 面接 %d.mp4")
    assert count_frames(Path("concat:Müller 面接 %d.mp4")) == 12


@pytest.mark.parametrize(
    ("name", "playlist"),
    [
        ("list.mp4", "ffconcat version 1.0\nfile a.ts\n"),
        ("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\na.ts\n#EXT-X-ENDLIST\n"),
    ],
)
def test_a_playlist_is_not_followed(tmp_path, name, playlist):
    write_video(tmp_path / "a.ts")
    (tmp_path / name).write_text(playlist)
    with pytest.raises(UserError, match="not a video"):
        count_frames(tmp_path / name)


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "avi", "ts"])
def test_a_late_start_gives_the_frames_that_reading_from_the_beginning_does(tmp_path, suffix):
    path = write_video(tmp_path / f"a.{suffix}", [stamp for stamp in range(10, 160) if stamp % 7 or suffix == "avi"])
    expected = [frame for frame in read_frames(path) if 3.99 < frame.timestamp < 4.99]
    excerpt = list(read_frames(path, Selection(4, 5)))
    assert [(frame.index, frame.timestamp) for frame in excerpt] == [
        (frame.index, frame.timestamp) for frame in expected
    ]
    np.testing.assert_array_equal([frame.picture for frame in excerpt], [frame.picture for frame in expected])


@pytest.mark.parametrize(("fps", "indices"), [(10, [0, 3, 5, 8, 10]), (25, range(12)), (100, range(12)), (0.1, [0])])
def test_fps_takes_the_first_frame_of_each_period(tmp_path, fps, indices):
    assert [frame.index for frame in read_frames(write_video(tmp_path / "a.mkv"), Selection(fps=fps))] == list(indices)


def test_interlaced_frames_lose_their_combs_and_keep_their_times(tmp_path):
    with av.open(tmp_path / "a.mp4", "w") as container:
        stream = container.add_stream("libx264", 25, {"x264-params": "bff=1", "qp": "5"}, width=128, height=64)
        for step in range(5):
            picture = np.zeros((64, 128, 3), np.uint8)
            for field in (0, 1):
                picture[field::2, : 10 + 20 * step + 10 * field] = 255
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, format="rgb24")))
        container.mux(stream.encode())
    frames = list(read_frames(tmp_path / "a.mp4"))
    assert [frame.timestamp for frame in frames] == pytest.approx(np.arange(5) / 25)
    assert np.abs(np.diff(frames[2].picture[8:-8].astype(int), axis=0)).max() < 30


def test_a_title_that_is_no_utf8_and_a_colon_in_the_name_do_no_harm(tmp_path, monkeypatch):
    path = write_video(tmp_path / "a.mkv", adjust=lambda stream: stream.metadata.update(title="Zoe!"))
    (tmp_path / "pipe:0.mkv").write_bytes(path.read_bytes().replace(b"Zoe!", b"Zo\xeb!"))
    monkeypatch.chdir(tmp_path)
    assert_quadrants(next(read_frames("pipe:0.mkv")).picture, COLOURS)
