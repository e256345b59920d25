"""Writing files out of sight, so that none has its final name before it is whole."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from filelock import FileLock

from au_pipeline.errors import UserError

_PREFIX = ".unfinished-"
_LOCK = "lock"


class Drafts:
    """Files in a scratch folder, by the names that they are to get."""

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self.files: dict[Path, Path] = {}

    def path_for(self, target: Path) -> Path:
        return self.files.setdefault(target, self._scratch / uuid4().hex)

    def publish(self) -> None:
        """Give the files their names, in the order in which they were begun."""
        for target, draft in self.files.items():
            target.parent.mkdir(parents=True, exist_ok=True)
            draft.replace(target)


@contextmanager
def scratch_folder(parent: Path, output: Path) -> Iterator[Path]:
    """A hidden folder for one run's drafts. Those that killed runs left in ``parent`` are removed."""
    try:
        parent.mkdir(parents=True, exist_ok=True)
        for lock in parent.glob(f"{_PREFIX}*/{_LOCK}"):
            with suppress(OSError), FileLock(lock, timeout=0):  # a running process holds its own
                shutil.rmtree(lock.parent)
        scratch = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=parent))
        try:
            with FileLock(scratch / _LOCK):
                yield scratch
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
    except OSError as error:
        raise UserError(
            f"Cannot write {output}: {error.strerror or error}. Choose a folder that you may write to, "
            "on a disk with free space."
        ) from error
