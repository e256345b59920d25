"""Writing files out of sight, so that none has its final name before it is whole."""

from pathlib import Path
from uuid import uuid4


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
