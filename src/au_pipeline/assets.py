"""Others' data files, taken from their makers' wheels on first use and cached."""

import hashlib
import os
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from au_pipeline.errors import UserError
from au_pipeline.files import atomic_path
from au_pipeline.progress import console

OFFLINE_REMEDY = (
    "Connect to the network and try again, or run `au-pipeline setup` on a connected machine, "
    "copy the folder that it names to this one, and set AU_PIPELINE_ASSETS to the copy."
)


@dataclass(frozen=True)
class WheelFiles:
    """Members of a pinned wheel, named by glob patterns.

    ``sha256`` is the digest of the members' names and contents, in the order of their names.
    """

    purpose: str
    requirement: str
    members: tuple[str, ...]
    sha256: str


def assets_folder() -> Path:
    """Where downloads are kept."""
    return Path(os.environ.get("AU_PIPELINE_ASSETS") or user_cache_path("au-pipeline")).expanduser()


def cached_folder(name: str, build: Callable[[Path], None]) -> Path:
    """The asset folder ``name``. If it is missing, one process calls ``build`` to fill it."""
    folder = assets_folder() / name
    if not folder.is_dir():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.parent / f".{name}.lock"):
            if not folder.is_dir():
                with atomic_path(folder) as draft:
                    draft.mkdir()
                    build(draft)
    return folder


def fetch_wheel_files(wanted: WheelFiles) -> Path:
    """The folder that holds the wanted members, under their paths in the wheel."""
    name = f"{wanted.requirement.replace('==', '-')}-{wanted.sha256[:8]}"
    return cached_folder(name, lambda folder: _extract(wanted, folder))


def _extract(wanted: WheelFiles, folder: Path) -> None:
    with tempfile.TemporaryDirectory() as downloads, zipfile.ZipFile(_download(wanted, downloads)) as wheel:
        digest = hashlib.sha256()
        for name in sorted(wheel.namelist()):
            if any(fnmatchcase(name, pattern) for pattern in wanted.members):
                digest.update(name.encode() + wheel.read(name))
                wheel.extract(name, folder)
    if digest.hexdigest() != wanted.sha256:
        raise UserError(
            f"The files of {wanted.requirement} have SHA-256 {digest.hexdigest()}, not {wanted.sha256}. "
            "Check which package index pip uses, clear pip's cache, and try again."
        )


def _download(wanted: WheelFiles, folder: str) -> Path:
    console.print(f"Downloading {wanted.purpose} ({wanted.requirement}), once.")
    # Only data is wanted, so one platform's wheel serves every machine.
    options = "--no-deps --only-binary=:all: --python-version=3.11 --platform=manylinux_2_28_x86_64 --retries=1"
    command = [
        sys.executable,
        "-m",
        "pip",
        "download",
        *options.split(),
        "--dest",
        folder,
        wanted.requirement,
    ]
    if subprocess.run(command, capture_output=True).returncode:
        raise UserError(
            f"Cannot download {wanted.purpose}: pip could not get {wanted.requirement} from its package "
            f"index. {OFFLINE_REMEDY}"
        )
    return next(Path(folder).glob("*.whl"))
