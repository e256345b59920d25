"""The repository's files that a workspace starts from. The build reads this module too, so it imports no other."""

from pathlib import Path

PACKAGED = "starter_files"

# Named one kind at a time, so that no credentials or local settings can reach a wheel.
_PATTERNS = (
    "conf/logging.yml",
    "conf/*/catalog*.yml",
    "conf/*/globals.yml",
    "conf/*/parameters*.yml",
    "conf/local/.gitkeep",
    "dvc.yaml",
    "dvc/*/dvc.yaml",
    ".dvc/config",
    ".dvc/.gitignore",
    ".dvcignore",
    ".gitignore",
    ".telemetry",
)
# Rebuilding the open model takes the repository's labels.
_LEFT_OUT = ("conf/local/*.yml", "dvc/open_model/*")


def starter_folder() -> Path:
    """The copy in the installed package or, in an editable install, the checkout."""
    packaged = Path(__file__).with_name(PACKAGED)
    return packaged if packaged.is_dir() else Path(__file__).parents[3]


def starter_names(folder: Path) -> list[str]:
    """The files' paths from ``folder``."""
    found = (path.relative_to(folder) for pattern in _PATTERNS for path in folder.glob(pattern))
    return sorted(path.as_posix() for path in found if not any(map(path.match, _LEFT_OUT)))
