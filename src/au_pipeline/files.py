"""Atomic writes, and the fingerprints under which finished work is kept."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any


@contextmanager
def atomic_path(target: Path) -> Iterator[Path]:
    """Yield a path at which to write a file or folder; it becomes ``target`` if the block succeeds."""
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=".partial-", dir=target.parent))
    try:
        draft = scratch / target.name
        yield draft
        if draft.is_dir() and target.is_dir():
            target.rename(scratch / f"{target.name}.replaced")
        draft.replace(target)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def fingerprint(*parts: Any) -> str:
    """A short digest of JSON-like values, paths and dataclasses."""

    def plain(value: Any) -> Any:
        return str(value) if isinstance(value, Path) else asdict(value)

    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=plain).encode()).hexdigest()[:20]


def file_digest(path: Path) -> str:
    """The SHA-256 of a file's contents."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def source_fingerprint(folder: Path) -> str:
    """A digest of a package's Python files, so that work done by other code is not taken for its own."""
    return fingerprint([file_digest(path) for path in sorted(folder.rglob("*.py"))])
