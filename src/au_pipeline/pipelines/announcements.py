"""What a run prints: each node as it starts and, at the end, the scores and where the results are."""

import os
from typing import Any

from kedro.framework.hooks import hook_impl
from kedro.io import DataCatalog
from kedro.pipeline import Pipeline
from kedro.pipeline.node import Node
from rich.console import Console

from au_pipeline.progress import console
from au_pipeline.reporting.terminal import print_scores


def marked(catalog: DataCatalog, name: str, key: str) -> Any:
    """What a dataset's ``metadata`` in the catalog says under ``key``, if anything."""
    return (getattr(catalog.get(name), "metadata", None) or {}).get(key)


class AnnouncementHooks:
    @hook_impl
    def before_node_run(self, node: Node) -> None:
        console.print(node.name[0].upper() + node.name[1:].replace("_", " "), style="bold")

    @hook_impl
    def after_pipeline_run(self, pipeline: Pipeline, catalog: DataCatalog) -> None:
        screen = Console(highlight=False, markup=False, width=max(Console().width, 140))
        outputs = sorted(pipeline.all_outputs())
        for name in outputs:
            if marked(catalog, name, "track") == "metrics":
                print_scores(catalog.load(name), screen)
        for name in outputs:
            if label := marked(catalog, name, "announce"):
                path = os.path.relpath(catalog[name].filepath)  # type: ignore[attr-defined]
                screen.print(f"{label + ':':<8}{path}", soft_wrap=True)
