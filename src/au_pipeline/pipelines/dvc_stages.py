"""Writes the dvc.yaml files from the Kedro graph: `python -m au_pipeline.pipelines.dvc_stages`.

A dataset is a cached output of the stage that makes it, unless its ``dvc`` mark in the catalog says:
``metric``; ``hidden`` (unknown to DVC); or, for a folder that the stage fills
and must find again to resume, ``persist`` or ``persist_uncached``.
"""

from pathlib import Path
from typing import Any

import yaml
from kedro.framework.project import pipelines
from kedro.framework.session import KedroSession
from kedro.framework.startup import bootstrap_project
from kedro.io import DataCatalog
from kedro.pipeline import Pipeline

from au_pipeline.pipelines.announcements import marked

_AU_METHODS = ["piap_df", "dpattnet", "cjcrf"]
_METHODS = [*_AU_METHODS, "tgan_affc"]
_STAGES = ["prepare", *_METHODS, "fusion"]
# The open model has a preparation of its own, so each of its stages is one tag of its one pipeline.
_OPEN_STAGES = {"open_model_examples": "prepare", "open_model": "learn", "open_model_check": "check"}
# Fusion finds its parts when it runs, so the graph does not name them.
_FOUND_INPUTS = {
    "fusion": [f"{method}_{kind}" for method in _AU_METHODS for kind in ("fold_bundles", "probabilities", "metrics")]
}
# Each file's configuration and stages. Bare `dvc repro` runs only the first.
FILES = {
    "dvc.yaml": ("base", _STAGES),
    "dvc/ablation/dvc.yaml": ("base", [f"{method}_ablation" for method in _METHODS]),
    "dvc/smoke/dvc.yaml": ("smoke", _STAGES),
    "dvc/open_model/dvc.yaml": ("open_model", list(_OPEN_STAGES)),
}
_PHOTOGRAPHS = "params:open_model.photographs"
_HEADER = "# Generated from the Kedro graph by `make dvc-stages`. Do not edit.\n"
_FLAGS = {
    "metric": {"cache": False},
    "persist": {"persist": True},
    "persist_uncached": {"persist": True, "cache": False},
}


def stage_tag(name: str) -> str:
    """The tag of the nodes that a pipeline's stage runs."""
    return _OPEN_STAGES.get(name, "prepare" if name == "prepare" else "learn")


def generate(project: Path) -> dict[str, str]:
    """The text of each file."""
    bootstrap_project(project)
    texts = {}
    for file, (env, names) in FILES.items():
        with KedroSession.create(project, env=env) as session:
            catalog = session.load_context().catalog  # type: ignore[attr-defined]
        wdir = {"wdir": "/".join([".."] * file.count("/"))} if "/" in file else {}
        stages = {name: wdir | _stage(project, env, name, catalog) for name in names}
        texts[file] = _HEADER + yaml.safe_dump({"stages": stages}, sort_keys=False)
    return texts


def _stage(project: Path, env: str, name: str, catalog: Any) -> dict[str, Any]:
    pipeline = "open_model" if name in _OPEN_STAGES else name
    nodes = pipelines[pipeline].only_nodes_with_tags(stage_tag(name))
    folders = [project / "conf" / folder for folder in dict.fromkeys(["base", env])]
    deps = ["src/au_pipeline"]
    for folder in folders:
        deps += [
            path.relative_to(project).as_posix()
            for path in sorted(folder.glob("*.yml"))
            if not path.match("parameters*")
        ]
    outs: list[Any] = []
    metrics: list[Any] = []
    for dataset, path, mark in _stored(project, nodes, catalog):
        entry = {path: dict(_FLAGS[mark])} if mark else path
        if mark in ("persist", "persist_uncached"):
            outs += [entry] if stage_tag(name) == "prepare" else []  # later stages depend on its manifest instead
        elif dataset in nodes.inputs():
            deps.append(path)
        else:
            # `dvc metrics show` reads every dvc.yaml, and would complain of a smoke run that was never made.
            (metrics if mark == "metric" and env != "smoke" else outs).append(entry)
    deps += [catalog.get(found).filepath.relative_to(project).as_posix() for found in _FOUND_INPUTS.get(name, [])]
    if _PHOTOGRAPHS in nodes.inputs():
        photographs = catalog.load(_PHOTOGRAPHS)
        deps += [path.as_posix() for path in vars(photographs).values() if isinstance(path, Path)]
    stage = {
        "cmd": f"kedro run --pipeline={pipeline} --env={env} --tags={stage_tag(name)}",
        "deps": deps,
        "params": _parameters(project, folders, nodes),
        "outs": outs,
        "metrics": metrics,
    }
    return {key: value for key, value in stage.items() if value}


def _stored(project: Path, nodes: Pipeline, catalog: DataCatalog) -> list[tuple[str, str, str | None]]:
    paths = {name: getattr(catalog.get(name), "filepath", None) for name in sorted(nodes.datasets())}
    return [
        (name, path.relative_to(project).as_posix(), marked(catalog, name, "dvc"))
        for name, path in paths.items()
        if path and marked(catalog, name, "dvc") != "hidden"
    ]


def _parameters(project: Path, folders: list[Path], nodes: Pipeline) -> list[dict[str, list[str]]]:
    used = {name.removeprefix("params:").split(".")[0] for name in nodes.inputs() if name.startswith("params:")}
    entries = []
    for path in (path for folder in folders for path in sorted(folder.glob("parameters*.yml"))):
        values = yaml.safe_load(path.read_text(encoding="utf-8"))
        keys = [key for key in values if key in used | {"preset"}]
        for preset, parts in values.get("presets", {}).items():
            keys += [f"presets.{preset}.{key}" for key in parts if key in used]
        entries += [{path.relative_to(project).as_posix(): keys}] if keys else []
    return entries


if __name__ == "__main__":
    for target, text in generate(Path.cwd()).items():
        Path(target).parent.mkdir(parents=True, exist_ok=True)
        Path(target).write_text(text, encoding="utf-8")
