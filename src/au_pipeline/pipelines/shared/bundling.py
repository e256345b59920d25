"""From each fold's exported parts to bundles."""

from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from au_pipeline.bundle.manifest import Bundle, Manifest, Part
from au_pipeline.evaluation.folds import REFIT
from au_pipeline.pipelines.shared.by_fold import FoldFrames
from au_pipeline.pipelines.shared.scoring import validation_rows


@dataclass(frozen=True)
class Export:
    """What a method gives for one fold. ``files`` holds the parts' files, and any for further training.

    ``further_outputs`` are the columns that `predict` gives besides the AUs.
    """

    method: str
    parts: list[Part]
    files: dict[str, bytes]
    people_seen: list[str]
    further_outputs: tuple[str, ...] = ()


def make_bundles(
    exports: dict[str, Export],
    metrics: dict[str, Any],
    probabilities: pd.DataFrame,
    fold_frames: FoldFrames,
    thresholds: dict[str, dict[str, float]] | None = None,
) -> tuple[dict[str, Bundle], Bundle]:
    """Each fold's bundle with its weights and validation predictions, and the bare bundle to use."""
    bundles = {}
    for fold, export in exports.items():
        by_au = thresholds[fold] if thresholds else {}  # classes have none
        manifest = Manifest(
            method=export.method,
            outputs=[*by_au, *export.further_outputs],
            thresholds=by_au,
            parts=export.parts,
            corpus=metrics["corpus"]["name"],
            rendered=metrics["corpus"]["rendered"],
            trained_on="all but the validation people" if fold == REFIT else f"the training people of fold {fold}",
            people_seen=export.people_seen,
            scores={name: metrics[name] for name in ("mean", "per_au", "per_class") if name in metrics},
        )
        validation = validation_rows(probabilities, fold, fold_frames[fold]).to_parquet(index=False)
        bundles[fold] = Bundle(manifest, export.files | {"validation.parquet": validation})
    chosen = bundles.get(REFIT, bundles["0"])
    return bundles, replace(chosen, files={part.file: chosen.files[part.file] for part in chosen.manifest.parts})
