"""The fused bundles, and the whole beside its parts."""

from typing import Any

import pandas as pd

from au_pipeline.bundle.manifest import read_bundle
from au_pipeline.ensembles.fusion.joining import join_bundles
from au_pipeline.evaluation.folds import Fold
from au_pipeline.evaluation.metrics import score_predictions
from au_pipeline.evaluation.out_of_fold import pool_predictions
from au_pipeline.evaluation.paired import GAIN, f1_gain
from au_pipeline.facs import au_columns
from au_pipeline.pipelines.fusion.finished_runs import FinishedRun
from au_pipeline.pipelines.fusion.fitting_nodes import Weights, set_thresholds
from au_pipeline.pipelines.shared.bundling import Export
from au_pipeline.pipelines.shared.by_fold import FoldFrames
from au_pipeline.pipelines.shared.variants import pool_variant
from au_pipeline.reporting.score_tables import first_variant_columns, variant_column
from au_pipeline.shape.fusion import Panel


def export(
    runs: dict[str, FinishedRun], panels: dict[str, Panel], weights: dict[str, Weights], fold_frames: FoldFrames
) -> dict[str, Export]:
    exports = {}
    for fold, frames in fold_frames.items():
        bundles, aus = {name: read_bundle(run.folds / fold) for name, run in runs.items()}, au_columns(frames)
        manifests = [bundle.manifest for bundle in bundles.values()]
        people = set(frames["person"]).union(*(manifest.people_seen for manifest in manifests))
        further = dict.fromkeys(name for manifest in manifests for name in manifest.outputs if name not in aus)
        parts, files = join_bundles(bundles, aus, panels[fold], weights[fold].values)
        exports[fold] = Export("fusion", parts, files, sorted(people), tuple(further))
    return exports


def compare_with_parts(
    fused: pd.DataFrame,
    without_prior: pd.DataFrame,
    parts: dict[str, pd.DataFrame],
    runs: dict[str, FinishedRun],
    weights: dict[str, Weights],
    fold_frames: FoldFrames,
    labels: pd.DataFrame,
    folds: dict[str, Fold],
    seed: int,
) -> dict[str, Any]:
    """The findings. Each row has the thresholds that it has in its own run, and how far the whole is above it."""
    pooled = {name: pool_variant(table, fold_frames, labels, folds) for name, table in parts.items()}
    pooled["without_prior"] = pool_predictions(without_prior, set_thresholds(without_prior, fold_frames), labels, folds)
    titles = {name: name for name in parts} | {"without_prior": "Without the prior"}
    variants: dict[str, Any] = {
        name: {"title": titles[name], **score_predictions(pooled[name], seed)} for name in pooled
    }
    for name, variant in variants.items():
        variant["mean"] |= f1_gain(fused, pooled[name], seed)
    whole = score_predictions(fused, seed)
    best = max(parts, key=lambda name: variants[name]["mean"]["f1"] or 0)
    gain = {name: value for name, value in variants[best]["mean"].items() if name.startswith(GAIN)}
    return {
        "mean": gain,
        "parts": {name: str(run) for name, run in runs.items()},
        "best_part": best,
        "weights": {fold: _by_au(one, [*parts, "prior", "bias"], au_columns(labels)) for fold, one in weights.items()},
        "variants": variants | {"fusion": {"title": "Fusion", **whole, "mean": whole["mean"] | {GAIN: None}}},
        "variant_columns": [*first_variant_columns(whole["mean"]), variant_column("Fusion's F1 over it", GAIN)],
        "notes": [f"The parts are the runs {', '.join(map(str, runs.values()))}.", *_warnings(gain[GAIN], best)],
    }


def _by_au(weights: Weights, names: list[str], aus: list[str]) -> dict[str, Any]:
    return {"shrinkage": weights.shrinkage, "per_au": pd.DataFrame(weights.values, aus, names).to_dict("index")}


def _warnings(gain: float | None, best: str) -> list[str]:
    note = f"Fusion scores below {best} alone. Its weights may have too few validation people (folds.validation_share)."
    return [note] if (gain or 0) < 0 else []


def write_report(metrics: dict[str, Any]) -> str:
    from au_pipeline.reporting.fusion_page import fusion_page

    return fusion_page(metrics)
