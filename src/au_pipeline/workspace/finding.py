"""The workspace, or checkout, that a command is run in."""

import tomllib
from pathlib import Path


def is_workspace(folder: Path) -> bool:
    """The checkout counts as one, and another Kedro project does not."""
    try:
        settings = tomllib.loads((folder / "pyproject.toml").read_text(encoding="utf-8"))
    except (OSError, ValueError):
        return False
    return settings.get("tool", {}).get("kedro", {}).get("package_name") == "au_pipeline"


def current_workspace() -> Path | None:
    """The one that holds the working folder."""
    return next(filter(is_workspace, (Path.cwd(), *Path.cwd().parents)), None)
