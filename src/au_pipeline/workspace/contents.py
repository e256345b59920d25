"""What a new workspace holds."""

import yaml

from au_pipeline.workspace.starter import starter_folder, starter_names

_PYPROJECT = """\
[tool.kedro]
package_name = "au_pipeline"
project_name = "AU Pipeline"
kedro_init_version = "1.7.0"
source_dir = "."
"""

_CODE = "installed_code.txt"
# A path into the environment would go stale with the next one, and would differ between colleagues.
_CODE_STAGE = {
    "cmd": f"python -m au_pipeline.workspace.installed_code > {_CODE}",
    "always_changed": True,
    "outs": [{_CODE: {"cache": False}}],
}


def workspace_files() -> dict[str, bytes]:
    """Each file's contents, by its path from the workspace."""
    folder = starter_folder()
    files = {name: (folder / name).read_bytes() for name in starter_names(folder)}
    stages = {name: _on_installed_code(name, text) for name, text in files.items() if name.endswith("dvc.yaml")}
    return files | stages | {"pyproject.toml": _PYPROJECT.encode()}


def _on_installed_code(name: str, text: bytes) -> bytes:
    """The same stages, with the installed package in place of ``src/``."""
    document = yaml.safe_load(text)
    for stage in document["stages"].values():
        stage["deps"] = list(dict.fromkeys(_CODE if path.startswith("src/") else path for path in stage["deps"]))
    if name == "dvc.yaml":
        document["stages"] = {"installed_code": _CODE_STAGE} | document["stages"]
    return yaml.safe_dump(document, sort_keys=False, width=120).encode()
