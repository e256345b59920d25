"""A Kedro project in which a benchmark leaves its data."""

import shutil
from pathlib import Path

from meter import script

_CHECKOUT = Path(__file__).parents[1]


def make_project(folder: Path) -> Path:
    shutil.copytree(_CHECKOUT / "conf", folder / "conf")
    shutil.copy(_CHECKOUT / "pyproject.toml", folder)
    (folder / "src").mkdir()
    return folder


def kedro_run(pipeline: str, env: str, params: str) -> list[str]:
    return [script("kedro"), "run", f"--pipeline={pipeline}", f"--env={env}", f"--params={params}"]
