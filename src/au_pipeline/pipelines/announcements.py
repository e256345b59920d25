"""What a run prints: each node as it starts and, at the end, the scores and where the results are."""

import os

from kedro.framework.hooks import hook_impl
from kedro.io import DataCatalog
from kedro.pipeline import Pipeline
from kedro.pipeline.node import Node

from au_pipeline.pipelines.datasets import marked
from au_pipeline.progress import console
from au_pipeline.reporting.terminal import print_scores, table_screen


class AnnouncementHooks:
    @hook_impl
    def before_node_run(self, node: Node) -> None:
        console.print(node.name[0].upper() + node.name[1:].replace("_", " "), style="bold")

    @hook_impl
    def after_pipeline_run(self, pipeline: Pipeline, catalog: DataCatalog) -> None:
        screen = table_screen()
        outputs = sorted(pipeline.all_outputs())
        for name in outputs:
            if marked(catalog, name, "track") == "metrics":
                print_scores(catalog.load(name), screen)
        for name in outputs:
            if label := marked(catalog, name, "announce"):
                path = os.path.relpath(catalog[name].filepath)  # type: ignore[attr-defined]
                screen.print(f"{label + ':':<8}{path}", soft_wrap=True)
