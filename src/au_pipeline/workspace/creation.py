"""Writing a workspace without touching anything that is there."""

import os
from pathlib import Path

from scmrepo.git import Git

from au_pipeline.errors import UserError
from au_pipeline.files import atomic_path
from au_pipeline.workspace.contents import workspace_files
from au_pipeline.workspace.finding import is_workspace


def create_workspace(folder: Path) -> tuple[list[str], list[str]]:
    """Write the files that are missing. Return their names, and those of an existing workspace's that differ."""
    files = workspace_files()
    missing = [name for name in files if not os.path.lexists(folder / name)]
    different = [name for name, content in files.items() if name not in missing and _read(folder / name) != content]
    if different and not is_workspace(folder):
        raise UserError(
            f"{folder} already has {', '.join(different)}, and a workspace needs its own. Nothing was written. "
            f"Give a new folder, such as {folder / 'aus'}."
        )
    for place in {folder / parent for name in missing for parent in Path(name).parents}:
        if os.path.lexists(place) and not place.is_dir():
            raise UserError(f"{place} is not a folder, and a workspace needs one there. Nothing was written.")
    for name in missing:
        with atomic_path(folder / name) as draft:
            draft.write_bytes(files[name])
    if not any((place / ".git").exists() for place in (folder, *folder.resolve().parents)):
        Git.init(folder).close()  # DVC works within a repository
    return missing, different


def _read(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None
