"""From the names of runs to their rankings."""

import re
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from au_pipeline.errors import UserError
from au_pipeline.evaluation.ranking import Ranking, Run, rank
from au_pipeline.pipelines.compare.costs import megabytes, milliseconds_a_face
from au_pipeline.pipelines.compare.folders import REPORTS, runs_in
from au_pipeline.pipelines.compare.results import Found, listed, pick, short_names
from au_pipeline.pipelines.methods import ABLATIONS, MODELS
from au_pipeline.workspace.finding import current_workspace

if TYPE_CHECKING:
    from au_pipeline.pipelines.compare.tracked import TrackedRuns


def compare(names: Sequence[str] = (), from_mlflow: bool = False) -> list[Ranking]:
    """Rank runs, each given by its name, a folder, or an MLflow run's id. With none, all of the project's models.

    Names are looked for in the project round the working folder or, with ``from_mlflow``, in its MLflow store.
    """
    project = current_workspace()
    with tempfile.TemporaryDirectory() as scratch:

        @cache
        def tracked() -> "TrackedRuns":
            from au_pipeline.pipelines.compare.tracked import TrackedRuns

            return TrackedRuns(project or Path(scratch), Path(scratch))

        known = tracked().latest() if from_mlflow else runs_in(project / "data" / REPORTS) if project else []
        where = "in MLflow" if from_mlflow else "in this project" if project else "outside a project"
        runs = [] if names else all_models(known, where)
        for name in names:
            if run_id := re.fullmatch(r"(?:runs:/)?([\da-f]{32})", name):
                runs.append(tracked().with_id(run_id[1]))
            elif inside := [] if from_mlflow else runs_in(Path(name).expanduser()):
                # An ablation's own scores are its method's over again.
                runs += [run for run in inside if run.place[-1] not in ABLATIONS] or inside
            else:
                runs.append(pick(name, known, where))
        return rank_found(runs)


def all_models(runs: list[Found], where: str) -> list[Found]:
    """Those of the methods and of fusion, which must be of one corpus."""
    models = [run for run in runs if run.place[-1] in MODELS]
    if not models:
        raise UserError(f"No method has finished {where}. Run some with `kedro run`, or give their folders.")
    if len({run.place[-3] for run in models}) > 1:
        raise UserError(f"The runs {where} are on several corpora. Name those to compare: {listed(models)}.")
    return models


def rank_found(found: list[Found]) -> list[Ranking]:
    found = list(dict.fromkeys(found))
    results = {name: (run.place[-1], run.read()) for name, run in zip(short_names(found), found, strict=True)}
    rankings = rank([Run(name, method, one.metrics, one.tally) for name, (method, one) in results.items()])
    bundles = {name: one.bundle for name, (_, one) in results.items() if one.bundle}
    times = dict(zip(bundles, milliseconds_a_face(list(bundles.values())), strict=True))

    def with_costs(run: Run) -> Run:
        if run.name not in bundles:
            return run
        return replace(run, megabytes=megabytes(bundles[run.name]), milliseconds=times[run.name])

    return [replace(ranking, runs=list(map(with_costs, ranking.runs))) for ranking in rankings]
