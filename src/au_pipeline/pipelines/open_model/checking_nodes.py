"""From the bundle with every output to the evidence, and the bundle to ship. Nothing here changes a weight."""

from pathlib import Path
from typing import Any

import pandas as pd

from au_pipeline.bundle.manifest import Bundle, read_bundle
from au_pipeline.ensembles.open_model import evidence
from au_pipeline.ensembles.open_model.examples.targets import PRESENCE, SIDES
from au_pipeline.ensembles.open_model.photographs import FAIRFACE, GENKI, LONDON, read_labels, read_set
from au_pipeline.ensembles.open_model.selection import default_outputs, passing, with_default_outputs
from au_pipeline.ensembles.open_model.settings import Bar, PhotographSettings
from au_pipeline.errors import UserError
from au_pipeline.evaluation.folds import refuse_seen_people
from au_pipeline.inference.detector import Detector
from au_pipeline.pipelines.open_model.readings import CHANGES, film_still_faces, read_examples, read_faces
from au_pipeline.preparation.shards import PreparationSettings
from au_pipeline.progress import console

_GROUPS = ("race", "gender")


def gather_evidence(
    candidate: Path,
    examples: pd.DataFrame,
    settings: PhotographSettings,
    bar: Bar,
    preparation: PreparationSettings,
    seed: int,
    shards: Path,
) -> dict[str, Any]:
    """All that the model card reports, but for agreement with OpenFace 2."""
    detector, tested = Detector.load(candidate, workers=preparation.workers), examples[examples["part"] == "test"]
    labels = read_labels(settings.checking_labels, settings.folder)
    london = read_set(settings.folder, LONDON, ["subject", "expression"])
    london = london[london["person"].isin(tested["person"])]
    photographs = pd.concat([labels, london], keys=["checking", LONDON])
    refuse_seen_people(detector.model.manifest.people_seen, photographs["person"])

    faces = read_faces(detector, photographs, "Photographs")
    labelled = evidence.against_labels(faces.loc["checking"], labels, seed)
    shown = [name for name in passing(labelled, bar) if name in PRESENCE]
    groups = labels[["set", "file"]].merge(read_set(settings.folder, FAIRFACE, _GROUPS), how="left")
    is_neutral = london["expression"] == "neutral"
    one_sided = tested[(tested[SIDES[::2]].to_numpy() + tested[SIDES[1::2]].to_numpy() == 1).any(axis=1)]
    return {
        "labelled": labelled,
        "sets": evidence.within_sets(faces.loc["checking"], labels, seed),
        "smiles": _on_smiles(detector, settings.folder, seed),
        "pairs": evidence.on_pairs(faces.loc[LONDON][is_neutral], faces.loc[LONDON][~is_neutral], shown),
        "groups": {
            name: evidence.by_group(faces.loc["checking"], labels, groups[name], shown, seed) for name in _GROUPS
        }
        if shown
        else {},
        "changes": {
            name: evidence.under_change(faces, read_faces(detector, photographs, name, change), name == "mirrored")
            for name, change in CHANGES.items()
        },
        "one_sided": evidence.on_one_side(read_examples(detector.model, one_sided, shards), one_sided),
        "still_faces": evidence.flicker(film_still_faces(detector, london, seed)),
    }


def _on_smiles(detector: Detector, folder: Path, seed: int) -> dict[str, Any]:
    """GENKI's two halves: one on which to compare candidates, and one to report."""
    rows = read_set(folder, GENKI, ["smile"]).sort_values("file")
    halves = {"choosing_half": rows[::2], "reporting_half": rows[1::2]}
    return {
        name: evidence.against_smiles(read_faces(detector, half, "GENKI"), half["smile"], seed)
        for name, half in halves.items()
    }


def choose_outputs(candidate: Path, found: dict[str, Any], bar: Bar) -> Bundle:
    outputs = default_outputs(found, bar)
    for name, scores in found["labelled"].items():
        auc = "   -" if scores["auc"] is None else f"{scores['auc']:.2f}"
        verdict = "in the default table" if name in outputs else "left out"
        console.print(f"  {name:21} ROC AUC {auc} on {scores['positives']:3} real positives: {verdict}")
    if not outputs:
        raise UserError(f"No output reaches the bar, so there is no model to ship. The unchecked one is {candidate}.")
    return with_default_outputs(read_bundle(candidate), outputs, found)
