"""The wiring of `compare`: every model that has finished under this corpus and run name."""

import os
from pathlib import Path

from kedro.pipeline import Node, Pipeline

from au_pipeline.evaluation.ranking import Ranking
from au_pipeline.pipelines.compare.comparing import all_models, rank_found
from au_pipeline.pipelines.compare.folders import runs_in
from au_pipeline.reporting.comparison_files import FORMATS
from au_pipeline.reporting.terminal import print_comparison, table_screen


def rank_models(reports: Path, run_name: str) -> list[Ranking]:
    folder = reports / run_name
    rankings = rank_found(all_models(runs_in(folder), f"in {os.path.relpath(folder)}"))
    print_comparison(rankings, table_screen())
    return rankings


def write_tables(rankings: list[Ranking]) -> list[str]:
    return [write(rankings) for write in FORMATS.values()]


def create_pipeline() -> Pipeline:
    nodes = [
        Node(rank_models, ["reports_of_all_runs", "params:run_name"], "rankings", name="rank_finished_runs"),
        Node(write_tables, "rankings", [f"comparison_as_{suffix}" for suffix in FORMATS], name="write_comparison"),
    ]
    return Pipeline(nodes, tags="compare")
