"""Finding the finished runs to fuse, and making sure that they can be."""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path

import pandas as pd

from au_pipeline.bundle.manifest import MANIFEST, read_manifest
from au_pipeline.corpora.frame_table import KEYS
from au_pipeline.corpora.summary import CorpusSummary
from au_pipeline.ensembles.fusion.settings import FusionSettings
from au_pipeline.errors import UserError
from au_pipeline.evaluation.folds import REFIT, Fold
from au_pipeline.facs import au_columns
from au_pipeline.pipelines.run_names import DEFAULT_RUN
from au_pipeline.progress import console

_FUSION = "fusion"


@dataclass(frozen=True)
class FinishedRun:
    """One AU method's results under one run name."""

    run: str
    method: str
    folds: Path
    probabilities: Path
    metrics: Path

    def __str__(self) -> str:
        return f"{self.run}/{self.method}"

    def difference(self, folds: dict[str, Fold], corpus: CorpusSummary) -> str | None:
        """Why it cannot be fused on these folds, if it cannot."""
        try:
            metrics = json.loads(self.metrics.read_text(encoding="utf-8"))
            data, own_folds = metrics["corpus"]["fingerprint"], metrics["folds"]
        except (ValueError, KeyError):
            return f"has a damaged {os.path.relpath(self.metrics)}"
        if data != corpus.fingerprint:
            return "has other files or labels"
        if own_folds != [asdict(fold) for name, fold in folds.items() if name != REFIT]:
            return "has other folds"
        return "was run without refit=true" if REFIT in folds and not (self.folds / REFIT).is_dir() else None

    def read_probabilities(self, folds: dict[str, Fold]) -> pd.DataFrame:
        """Refused if they are not those of the bundles, as when a second run was stopped between writing the two."""
        try:
            table = pd.read_parquet(self.probabilities)
            for fold in folds:
                kept = pd.read_parquet(self.folds / fold / "validation.parquet")
                columns = [*KEYS, *au_columns(kept)]
                rows = table.loc[(table["fold"] == fold) & (table["part"] == "validation"), columns]
                if not rows.reset_index(drop=True).equals(kept[columns]):
                    raise ValueError(f"they are not those of fold {fold}'s model")
        except (OSError, ValueError, KeyError) as error:
            raise UserError(
                f"Cannot use the probabilities in {os.path.relpath(self.probabilities)}: {error}. "
                f"Run {self.method} again; its finished training is kept."
            ) from error
        return table


def list_runs(models: Path, outputs: Path, reports: Path) -> list[FinishedRun]:
    """Every AU method's run on this corpus. It needs no data, so that having none stops the pipeline at its start."""
    runs = []
    for manifest in sorted(models.glob(f"*/*/folds/0/{MANIFEST}")):
        place = manifest.parents[2].relative_to(models)
        files = outputs / place / "probabilities.parquet", reports / place / "metrics.json"
        if place.name != _FUSION and all(map(Path.is_file, files)) and _detects_aus(manifest):
            runs.append(FinishedRun(place.parent.name, place.name, manifest.parents[1], *files))
    if not runs:
        raise UserError(
            f"Fusion joins finished AU detectors, and {os.path.relpath(models)} has none. First run some, such as "
            "--pipeline=piap_df and --pipeline=cjcrf, with the same --env and --params."
        )
    return runs


def _detects_aus(manifest: Path) -> bool:
    """A damaged bundle counts, so that it is reported if it is chosen, and stands in no other run's way."""
    try:
        return bool(read_manifest(manifest.parent).thresholds)
    except UserError:
        return True


def choose_runs(
    runs: list[FinishedRun], settings: FusionSettings, run_name: str, folds: dict[str, Fold], corpus: CorpusSummary
) -> dict[str, FinishedRun]:
    """The parts by name."""
    usable = [run for run in runs if not run.difference(folds, corpus)]
    offer = f"These can be fused: {', '.join(map(str, usable))}." if usable else "No finished run can be fused here."
    by_place, names = {str(run): run for run in runs}, settings.parts
    if not names or not all("/" in name for name in names):
        run_name = _home(run_name, runs, usable, offer)
    chosen: dict[str, FinishedRun] = {}
    for name in names or [run.method for run in runs if run.run == run_name]:
        place = name if "/" in name else f"{run_name}/{name}"
        if place not in by_place:
            raise UserError(f"fusion.parts names {place}, which is not a finished run of an AU method. {offer}")
        if by_place[place] in chosen.values():
            raise UserError(f"fusion.parts names {place} twice. Correct the list.")
        if difference := by_place[place].difference(folds, corpus):
            raise UserError(
                f"The run {place} {difference}, so it cannot be fused. Give it and fusion the same --env and --params, "
                f"or leave it out of fusion.parts. {offer}"
            )
        chosen[name] = by_place[place]
    console.print(f"  {', '.join(map(str, chosen.values()))}")
    return chosen


def _home(run_name: str, runs: list[FinishedRun], usable: list[FinishedRun], offer: str) -> str:
    """Where bare names are looked for. Fusion's own ``--params`` give it a run name under which nothing has run."""
    if any(run.run == run_name for run in runs):
        return run_name
    names = {run.run for run in usable or runs}
    if DEFAULT_RUN in names or len(names) == 1:
        return DEFAULT_RUN if DEFAULT_RUN in names else names.pop()
    raise UserError(
        f"No AU method has finished under the run name {run_name}. Give fusion the same --params as they had, or "
        f"name them, as in fusion.parts=[{(usable or runs)[0]}]. {offer}"
    )
