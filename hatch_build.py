"""Packages the files that `au-pipeline init` copies, so that the repository holds each only once."""

from pathlib import Path
from runpy import run_path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class StarterFiles(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        root = Path(self.root)
        starter = run_path(str(root / "src/au_pipeline/workspace/starter.py"))
        place = f"au_pipeline/workspace/{starter['PACKAGED']}/" if self.target_name == "wheel" else ""
        build_data["force_include"] |= {str(root / name): place + name for name in starter["starter_names"](root)}
