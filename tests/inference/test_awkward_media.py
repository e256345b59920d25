"""The same face in files of every kind gives the same scores, at the same place."""

import struct
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest
from PIL import Image

AUS = ["AU01", "AU06", "AU12"]
BOX = ["box_x", "box_y", "box_width", "box_height"]


def assert_same(table, expected, shift=(0, 0), scores=0.02):
    assert list(table["face_id"]) == [0] * len(expected)
    np.testing.assert_allclose(table[AUS], expected[AUS], atol=scores)
    np.testing.assert_allclose(table[BOX], expected[BOX] + [*shift, 0, 0], atol=5)


def write_heic(path, picture):
    """One HEVC frame in the least boxes that make a HEIF file, since the reader comes with no encoder."""

    def box(kind, *parts):
        return struct.pack(">I4s", 8 + sum(map(len, parts)), kind) + b"".join(parts)

    height, width = picture.shape[:2]
    with av.open(video := path.with_suffix(".mp4"), "w") as container:
        stream = container.add_stream("libx265", 1, {"x265-params": "log-level=none:qp=10"}, width=width, height=height)
        for _ in range(3):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, format="rgb24")))
        container.mux(stream.encode())
    with av.open(video) as container:
        settings, frame = container.streams.video[0].cctx.extradata, bytes(next(container.demux()))
    flags = bytes(4)
    head = box(b"ftyp", b"heic", flags, b"mif1heic")
    properties = box(b"ipco", box(b"hvcC", settings), box(b"ispe", flags, struct.pack(">II", width, height)))
    meta = [
        box(b"hdlr", flags, flags, b"pict", bytes(13)),
        box(b"pitm", flags, b"\0\1"),
        box(b"iinf", flags, b"\0\1", box(b"infe", b"\2\0\0\0\0\1\0\0hvc1\0")),
        box(b"iprp", properties, box(b"ipma", flags, struct.pack(">IHBBB", 1, 1, 2, 0x81, 2))),
    ]

    def with_offset(offset):
        place = box(b"iloc", flags, struct.pack(">BBHHHHII", 0x44, 0, 1, 1, 0, 1, offset, len(frame)))
        return head + box(b"meta", flags, *meta, place)

    path.write_bytes(with_offset(len(with_offset(0)) + 8) + box(b"mdat", frame))


@pytest.mark.parametrize(
    "name", ["RGBA.png", "L.png", "P.png", "deep.png", "CMYK.jpg", "RGB.webp", "RGB.JPG", "turned.jpg", "a.heic"]
)
def test_pictures_of_every_kind(detector, pictures, tmp_path, name):
    path, image = tmp_path / name, Image.fromarray(pictures[40])
    if name == "a.heic":
        write_heic(path, pictures[40])
    elif name == "deep.png":
        cv2.imwrite(path, pictures[40][..., ::-1].astype(np.uint16) * 257)
    elif name == "turned.jpg":
        exif = Image.Exif()
        exif[0x0112] = 6
        image.rotate(90, expand=True).save(path, exif=exif, quality=95)
    else:
        image.convert(path.stem, palette=Image.Palette.ADAPTIVE).save(path, quality=95)
    assert_same(detector.detect(path), detector.detect(pictures[40]))


def test_a_tight_crop(detector, pictures):
    assert_same(detector.detect(pictures[40][95:300, 205:380]), detector.detect(pictures[40]), (-205, -95))


@pytest.mark.parametrize("quarter_turns", [1, 2, 3])
def test_a_rotation_tag(detector, pictures, whole, write_video, tmp_path, quarter_turns):
    stored = [np.rot90(picture, -quarter_turns) for picture in pictures[:6]]
    path = write_video(
        tmp_path / "a.mp4", stored, adjust=lambda stream: stream.set_display_rotation(90 * quarter_turns)
    )
    assert_same(detector.detect(path), whole[:6])


def test_pixels_that_are_not_square(detector, pictures, whole, write_video, tmp_path):
    def widen(stream):
        stream.cctx.sample_aspect_ratio = Fraction(4, 3)

    path = write_video(tmp_path / "a.mp4", [cv2.resize(picture, (480, 360)) for picture in pictures[:6]], adjust=widen)
    assert_same(detector.detect(path), whole[:6])


def test_ten_bits_b_frames_and_a_variable_rate(detector, pictures, whole, write_video, tmp_path):
    stamps = [0, 1, 2, 9, 10, 30]
    path = write_video(
        tmp_path / "a.mkv", pictures[:6], stamps, lambda stream: setattr(stream.cctx, "pix_fmt", "yuv420p10le"), bf="2"
    )
    table = detector.detect(path)
    assert_same(table, whole[:6])
    np.testing.assert_allclose(table["timestamp"], np.divide(stamps, 30), atol=0.001)


def test_an_interlaced_video_of_a_moving_face(detector, pictures, write_video, tmp_path):
    fields = [np.roll(pictures[40], 12 * step, axis=1) for step in range(12)]
    woven = np.stack(fields[::2])
    woven[:, ::2] = np.stack(fields[1::2])[:, ::2]
    path = write_video(tmp_path / "a.mp4", woven, **{"x264-params": "bff=1"})
    assert_same(detector.detect(path), detector.detect(np.stack(fields[::2])))


@pytest.fixture(scope="module")
def small_in_4k(pictures):
    """The face is 76 px wide: a fiftieth of the frame."""
    small = cv2.resize(pictures[40], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    large = np.full((2160, 3840, 3), 110, np.uint8)
    large[1500:1680, 2700:3020] = small
    return small, large


def test_a_small_face_in_4k(detector, small_in_4k, write_video, tmp_path):
    small, large = small_in_4k
    assert_same(detector.detect(large), detector.detect(small), (2700, 1500))
    path = write_video(tmp_path / "a.mp4", [large] * 3 + [large * 0] + [large] * 3, preset="ultrafast")
    table = detector.detect(path)
    assert list(table["success"]) == [1, 1, 1, 0, 1, 1, 1]
    assert_same(table.dropna(subset="face_id"), detector.detect(np.stack([small] * 6)), (2700, 1500))


def test_a_small_face_beside_a_large_one_is_found_on_request(detector, small_in_4k, pictures):
    both = small_in_4k[1].copy()
    both[:1080, :1920] = cv2.resize(pictures[0], (1920, 1080))
    assert [len(detector.detect(both, small_faces=wanted)) for wanted in (False, True)] == [1, 2]
