"""Writes the dvc.yaml files from the Kedro graph: `python -m au_pipeline.pipelines.dvc_stages`.

A dataset is a cached output of the stage that makes it, unless its ``dvc`` mark in the catalog says:
``hidden`` (unknown to DVC) or, for a folder that the stage fills and must find again to resume,
``persist`` or ``persist_uncached``.
"""

from pathlib import Path
from typing import Any

import yaml
from kedro.framework.project import pipelines
from kedro.framework.session import KedroSession
from kedro.framework.startup import bootstrap_project
from kedro.io import DataCatalog
from kedro.pipeline import Pipeline

from au_pipeline.pipelines.datasets import marked
from au_pipeline.pipelines.methods import ABLATIONS, METHODS, MODELS
from au_pipeline.pipelines.source_files import source_reached

_STAGES = ["prepare", *MODELS, "compare"]
# The open model has a preparation of its own, so each of its stages is one tag of its one pipeline.
_OPEN_STAGES = {"open_model_examples": "prepare", "open_model": "learn", "open_model_check": "check"}
_AU_METHODS = [method.name for method in METHODS if method.finds_aus]
# These find their runs when they start, so the graph does not name them.
_FOUND_INPUTS = {
    "fusion": [f"{method}_{kind}" for method in _AU_METHODS for kind in ("fold_bundles", "probabilities", "metrics")],
    "compare": [f"{method}_{kind}" for method in MODELS for kind in ("model", "predictions", "metrics")],
}
# Each file's configuration and stages. Bare `dvc repro` runs only the first.
FILES = {
    "dvc.yaml": ("base", _STAGES),
    "dvc/ablation/dvc.yaml": ("base", ABLATIONS),
    "dvc/smoke/dvc.yaml": ("smoke", _STAGES),
    "dvc/open_model/dvc.yaml": ("open_model", list(_OPEN_STAGES)),
}
_PHOTOGRAPHS = "params:open_model.photographs"
_HEADER = "# Generated from the Kedro graph by `make dvc-stages`. Do not edit.\n"
_FLAGS = {"persist": {"persist": True}, "persist_uncached": {"persist": True, "cache": False}}


def stage_tag(name: str) -> str:
    """The tag of the nodes that a pipeline's stage runs."""
    return _OPEN_STAGES.get(name, name if name in ("prepare", "compare") else "learn")


def generate(project: Path) -> dict[str, str]:
    """The text of each file."""
    bootstrap_project(project)
    texts = {}
    for file, (env, names) in FILES.items():
        with KedroSession.create(project, env=env) as session:
            catalog = session.load_context().catalog  # type: ignore[attr-defined]
        wdir = {"wdir": "/".join([".."] * file.count("/"))} if "/" in file else {}
        contents: dict[str, Any] = {"stages": {name: wdir | _stage(project, env, name, catalog) for name in names}}
        # DVC reads the metrics and plots of every dvc.yaml, and would complain of runs that were never made.
        if not wdir:
            contents |= _figures(project, catalog)
        texts[file] = _HEADER + yaml.safe_dump(contents, sort_keys=False)
    return texts


def _stage(project: Path, env: str, name: str, catalog: Any) -> dict[str, Any]:
    pipeline = "open_model" if name in _OPEN_STAGES else name
    nodes = pipelines[pipeline].only_nodes_with_tags(stage_tag(name))
    folders = [project / "conf" / folder for folder in dict.fromkeys(["base", env])]
    own = ["catalog.yml", f"catalog_{pipeline}.yml", "globals.yml"]
    deps = [f"src/au_pipeline/{place}" for place in source_reached(node.func.__module__ for node in nodes.nodes)]
    deps += [f"conf/{folder.name}/{file}" for folder in folders for file in own if (folder / file).exists()]
    outs: list[Any] = []
    for dataset, path, mark in _stored(project, nodes, catalog):
        if mark:  # later stages depend on its manifest instead
            outs += [{path: dict(_FLAGS[mark])}] if stage_tag(name) == "prepare" else []
        else:
            (deps if dataset in nodes.inputs() else outs).append(path)
    deps += [_path(project, catalog, found) for found in _FOUND_INPUTS.get(name, [])]
    if _PHOTOGRAPHS in nodes.inputs():
        photographs = catalog.load(_PHOTOGRAPHS)
        deps += [path.as_posix() for path in vars(photographs).values() if isinstance(path, Path)]
    stage = {
        "cmd": f"kedro run --pipeline={pipeline} --env={env} --tags={stage_tag(name)}",
        "deps": deps,
        "params": _parameters(project, folders, nodes),
        "outs": outs,
    }
    return {key: value for key, value in stage.items() if value}


def _figures(project: Path, catalog: Any) -> dict[str, Any]:
    """What `dvc metrics` and `dvc plots` read. The methods of a kind share one plot."""
    classifiers = [method.name for method in METHODS if not method.finds_aus]
    kinds = {"F1 of each AU": ("f1", [*_AU_METHODS, "fusion"]), "Recall of each expression": ("recall", classifiers)}
    faces = ", on rendered faces" * catalog.load("params:corpus").is_rendered
    plots = []
    for title, (score, names) in kinds.items():
        labels = {_path(project, catalog, f"{name}_breakdown"): "label" for name in names}
        plots.append({title + faces: {"template": "bar_horizontal", "x": score, "y": labels}})
    return {"metrics": [_path(project, catalog, f"{name}_headline") for name in MODELS], "plots": plots}


def _path(project: Path, catalog: Any, dataset: str) -> str:
    return catalog.get(dataset).filepath.relative_to(project).as_posix()


def _stored(project: Path, nodes: Pipeline, catalog: DataCatalog) -> list[tuple[str, str, str | None]]:
    marks = {name: marked(catalog, name, "dvc") for name in sorted(nodes.datasets())}
    files = [name for name, mark in marks.items() if hasattr(catalog.get(name), "filepath") and mark != "hidden"]
    return [(name, _path(project, catalog, name), marks[name]) for name in files]


def _parameters(project: Path, folders: list[Path], nodes: Pipeline) -> list[dict[str, list[str]]]:
    used = {name.removeprefix("params:").split(".")[0] for name in nodes.inputs() if name.startswith("params:")}
    entries = []
    for path in (path for folder in folders for path in sorted(folder.glob("parameters*.yml"))):
        values = yaml.safe_load(path.read_text(encoding="utf-8"))
        keys = [key for key in values if key in used | {"preset"} and key != "preparation"]
        # Its other settings say only who does the work.
        if "preparation" in used and "raw_limit_gb" in values.get("preparation", {}):
            keys.append("preparation.raw_limit_gb")
        for preset, parts in values.get("presets", {}).items():
            keys += [f"presets.{preset}.{key}" for key in parts if key in used]
        entries += [{path.relative_to(project).as_posix(): keys}] if keys else []
    return entries


if __name__ == "__main__":
    for target, text in generate(Path.cwd()).items():
        Path(target).parent.mkdir(parents=True, exist_ok=True)
        Path(target).write_text(text, encoding="utf-8")
