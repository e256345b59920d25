"""Finding a corpus's files by pattern, since the folders above them vary between copies."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TypeVar

from au_pipeline.corpora.frame_folders import frame_number
from au_pipeline.errors import UserError

Key = tuple[str, ...]
Found = TypeVar("Found")


class Tree:
    """One listing of all that is under a folder. A pattern matches the end of a path, and its groups are the key."""

    def __init__(self, root: Path) -> None:
        if not root.is_dir():
            raise UserError(
                f"{root} does not exist or is not a folder. Give the folder that the corpus was unpacked in."
            )
        self.root = root.resolve()
        self.folders: dict[str, list[str]] = {}
        for folder, subfolders, names in os.walk(self.root, followlinks=True):
            subfolders[:] = sorted(name for name in subfolders if _is_content(folder, name))
            self.folders[Path(folder).as_posix() + "/"] = [name for name in names if name[0] != "."]

    def files(self, pattern: str, example: str = "") -> dict[Key, str]:
        """Absolute paths by key. With an ``example``, finding none is an error."""
        folder_pattern, _, name_pattern = pattern.replace("[^/]", "[^\\x2f]").rpartition("/")
        is_wanted = re.compile(name_pattern, re.IGNORECASE).fullmatch
        found = (
            (key + match.groups(""), folder + name)
            for key, folder in self._matching(folder_pattern, self.folders)
            for name in self.folders[folder]
            if (match := is_wanted(name))
        )
        return self._by_key(found, example)

    def frame_folders(self, pattern: str, example: str = "", in_zips: Iterable[str] = ()) -> dict[Key, str]:
        """The same for folders that hold numbered pictures. One on disk wins over its like in a zip."""
        folders = (f for f, names in self.folders.items() if any(frame_number(name) is not None for name in names))
        zipped = self._by_key(self._matching(pattern, in_zips), "")
        return zipped | self._by_key(self._matching(pattern, folders), "" if zipped else example)

    def name(self, path: str) -> str:
        return path.removeprefix(self.root.as_posix() + "/")

    def partner(self, found: Mapping[Key, Found], key: Key, labels: str, expected: str) -> Found:
        """What a label file describes."""
        if key not in found:
            raise UserError(
                f"{labels} has no {expected} to go with it under {self.root}. Unpack the whole corpus there."
            )
        return found[key]

    @staticmethod
    def _matching(pattern: str, folders: Iterable[str]) -> Iterable[tuple[Key, str]]:
        search = re.compile(f"/{pattern}/$" if pattern else "", re.IGNORECASE).search
        return ((match.groups(""), folder) for folder in folders if (match := search(folder)))

    def _by_key(self, found: Iterable[tuple[Key, str]], example: str) -> dict[Key, str]:
        paths: dict[Key, str] = {}
        for key, path in found:
            if paths.setdefault(key, path) != path:
                raise UserError(
                    f"{paths[key]} and {path} both stand for {'/'.join(key) or 'one file'}. Move one elsewhere, or "
                    "give a folder that links to only the parts to use."
                )
        if example and not paths:
            raise UserError(
                f"{self.root} holds nothing like {example}, at any depth. Check that it is the right corpus, and "
                "that all of it is unpacked there."
            )
        return dict(sorted(paths.items()))


def _is_content(folder: str, name: str) -> bool:
    """Hidden folders are not, nor is a link back to a folder above."""
    path = Path(folder, name)
    is_loop = path.is_symlink() and path.resolve() in [above.resolve() for above in path.parents]
    return name[0] != "." and name != "__MACOSX" and not is_loop
