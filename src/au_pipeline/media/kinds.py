"""Which files are videos and which are pictures, by their names."""

from pathlib import Path

# fmt: off
VIDEO_SUFFIXES = frozenset({
    ".3gp", ".asf", ".avi", ".dv", ".flv", ".gif", ".m2ts", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg",
    ".mts", ".mxf", ".ogv", ".ts", ".vob", ".webm", ".wmv",
})
PICTURE_SUFFIXES = frozenset({
    ".avif", ".bmp", ".heic", ".heif", ".jfif", ".jpeg", ".jpg", ".pgm", ".png", ".pnm", ".ppm", ".tif", ".tiff",
    ".webp",
})
# fmt: on


def is_video(path: str | Path) -> bool:
    """Whether the suffix, in any letter case, is a video's."""
    return Path(path).suffix.lower() in VIDEO_SUFFIXES


def is_picture(path: str | Path) -> bool:
    """Whether the suffix, in any letter case, is a picture's."""
    return Path(path).suffix.lower() in PICTURE_SUFFIXES
