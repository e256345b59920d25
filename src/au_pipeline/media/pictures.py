"""Still pictures, as a viewer shows them."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pi_heif
from PIL import Image, ImageOps

from au_pipeline.errors import UserError
from au_pipeline.media.checks import check_file

# Pillow goes by content, and would hand PostScript under a picture's name to Ghostscript.
_FORMATS = ("JPEG", "PNG", "BMP", "PPM", "GIF", "TIFF", "WEBP", "AVIF", "HEIF")

pi_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
# Pillow warns of odd metadata and large sizes. A filter round each read would not be safe among threads.
warnings.filterwarnings("ignore", module=r"PIL\.")


def read_picture(path: str | Path) -> np.ndarray:
    """The ``(height, width, 3)`` RGB bytes of a picture, upright, with white behind any transparency."""
    with _opened(Path(path)) as image:
        ImageOps.exif_transpose(image, in_place=True)
        return np.array(_as_rgb(image))


def picture_from_array(array: np.ndarray) -> np.ndarray:
    """RGB bytes from an array of grey, RGB or RGBA bytes."""
    is_one_picture = array.ndim >= 2 and array.shape[2:] in ((), (3,), (4,)) and array.size > 0
    if array.dtype != np.uint8 or not is_one_picture:
        raise UserError(
            f"Cannot read an array of {array.dtype} with shape {array.shape} as a picture. "
            "Give uint8 values from 0 to 255, shaped (height, width, 3), in RGB order."
        )
    return np.array(_as_rgb(Image.fromarray(array)))


def check_picture(path: str | Path) -> None:
    """Refuse a picture whose header cannot be read, without decoding it."""
    with _opened(Path(path)):
        pass


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    check_file(path)
    try:
        with (
            path.open("rb") as file,  # given a name, Pillow maps the file and scrambles a turned TIFF
            Image.open(file, formats=_FORMATS) as image,
        ):
            yield image
    except Image.DecompressionBombError as error:
        raise UserError(
            f"Cannot read {path}: it claims more pixels than can safely be decoded. Save a smaller copy."
        ) from error
    except Image.UnidentifiedImageError as error:
        raise UserError(
            f"Cannot read {path}: it is not a picture in a known format. Save it as JPEG or PNG."
        ) from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise UserError(
            f"Cannot read {path}: the picture is damaged ({str(error).strip()}). Copy it again from its source."
        ) from error


def _as_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):  # Pillow would clip deep grey at 255 instead of scaling it
        levels = np.nan_to_num(np.asarray(image, dtype=np.float32))
        white = max(levels.max(), 1) if image.mode == "F" else 65535
        image = Image.fromarray((levels / white * 255).round().clip(0, 255).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("RGB")
