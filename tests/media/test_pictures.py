import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from au_pipeline.errors import UserError
from au_pipeline.media.frames import count_frames, read_frames
from au_pipeline.media.kinds import is_picture, is_video
from au_pipeline.media.pictures import picture_from_array, read_picture

pytestmark = pytest.mark.filterwarnings("error")

GREY = np.kron([[0, 60, 120], [180, 240, 255]], np.ones((16, 16))).astype(np.uint8)
RGB = np.dstack([GREY, GREY[::-1], GREY[:, ::-1]])


def test_kinds_go_by_suffix_in_any_case():
    assert is_picture("a/B.JPG") and is_video("a.png/b.MoV")
    assert not (is_video("b.jpg") or is_picture("b.mp4") or is_video("notes.txt") or is_picture("png"))


@pytest.mark.parametrize(
    ("mode", "suffix"), [("RGB", "bmp"), ("RGBA", "png"), ("P", "png"), ("CMYK", "tif"), ("RGB", "webp")]
)
def test_colour_modes_give_the_same_picture(tmp_path, mode, suffix):
    path = tmp_path / f"a.{suffix}"
    Image.fromarray(RGB).convert(mode, palette=Image.Palette.ADAPTIVE).save(path, lossless=True)
    np.testing.assert_array_equal(read_picture(path), RGB, strict=True)


@pytest.mark.parametrize(
    ("levels", "suffix"),
    [(GREY, "pgm"), (np.float32(GREY / 255), "tif")]
    + [(GREY.astype(np.uint16) * 257, suffix) for suffix in ("png", "pgm", "tif")],
)
def test_grey_of_any_depth_is_scaled_not_clipped(tmp_path, levels, suffix):
    Image.fromarray(levels).save(tmp_path / f"a.{suffix}")
    np.testing.assert_array_equal(read_picture(tmp_path / f"a.{suffix}"), np.dstack([GREY] * 3), strict=True)


def test_transparent_pixels_are_white():
    assert (picture_from_array(np.zeros((2, 2, 4), np.uint8)) == 255).all()


@pytest.mark.parametrize("suffix", ["jpg", "tif"])
@pytest.mark.parametrize(("orientation", "quarter_turns"), [(3, 2), (6, 1), (8, 3)])
def test_exif_rotation_is_applied(tmp_path, orientation, quarter_turns, suffix):
    exif = Image.Exif()
    exif[0x0112] = orientation
    Image.fromarray(np.rot90(GREY, quarter_turns)).save(tmp_path / f"a.{suffix}", exif=exif)
    np.testing.assert_allclose(read_picture(tmp_path / f"a.{suffix}")[..., 0], GREY, atol=2)


def test_a_picture_is_one_frame(tmp_path):
    Image.fromarray(RGB).save(tmp_path / "a.PNG")
    (frame,) = read_frames(tmp_path / "a.PNG")
    assert (frame.index, frame.timestamp, count_frames(tmp_path / "a.PNG")) == (0, 0, 1)


@pytest.mark.parametrize("read", [read_picture, count_frames])
def test_an_absurd_size_is_refused_from_the_header(tmp_path, read):
    path = tmp_path / "huge.png"
    Image.fromarray(RGB).save(path)
    data = bytearray(path.read_bytes())
    data[16:24] = struct.pack(">II", 50_000, 50_000)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    path.write_bytes(data)
    with pytest.raises(UserError, match=r"huge\.png.*more pixels"):
        read(path)


@pytest.mark.parametrize(("kept", "cause"), [(0, "empty"), (2, "not a picture"), (-60, "damaged")])
def test_a_cut_picture_names_the_cause(tmp_path, kept, cause):
    path = tmp_path / "cut.jpg"
    Image.fromarray(RGB).save(path)
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(UserError, match=rf"cut\.jpg.*{cause}"):
        read_picture(path)


@pytest.mark.parametrize("array", [RGB / 255, RGB[None], RGB.transpose(2, 0, 1), RGB[:0], GREY[0]])
def test_an_array_that_is_no_picture_is_refused(array):
    with pytest.raises(UserError, match="Give uint8"):
        picture_from_array(array)
