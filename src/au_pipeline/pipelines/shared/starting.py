"""Choosing, for each fold, the weights of an earlier run that it may start from."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from au_pipeline.errors import UserError
from au_pipeline.evaluation.folds import REFIT, Fold
from au_pipeline.preparation.people import people_among, person_name

if TYPE_CHECKING:
    from au_pipeline.training.starts import Start


def choose_starts(run: Path, weights: str, folds: dict[str, Fold], whose: str) -> dict[str, Start]:
    """For each fold, the first of the run's folds that has seen none of its test people, the refitted one first."""
    from au_pipeline.training.starts import read_start

    # A run's folder, the model that it prints, or one fold's bundle.
    files = [*run.glob(weights)] or [*(run.parent if run.name == "model" else run).glob(f"folds/*/{weights}")]
    if not files:
        raise UserError(
            f"{run} holds no {weights} to start from. Give start_from the folder of a finished run of this method, "
            "such as data/06_models/bp4d/default/piap_df, or one of its folds/."
        )
    candidates = [read_start(file) for file in sorted(files, key=lambda file: (file.parent.name != REFIT, file))]
    starts = {}
    for name, fold in folds.items():
        tested = [str(person_name(whose, subject)) for subject in fold.test]
        seen = [people_among(tested, start.trained.people_seen) for start in candidates]
        if all(seen):
            raise UserError(
                f"The model in {run} has seen {len(seen[0])} of fold {name}'s test people, such as {min(seen[0])!r}, "
                "so the scores would be too high. Start from a run on other people, or on the same folds."
            )
        starts[name] = candidates[seen.index(set())]
    return starts


def corpora_seen(starts: dict[str, Start]) -> str:
    """Whose people the earlier run had seen, for a report's notes."""
    people = {person for start in starts.values() for person in start.trained.people_seen}
    return ", ".join(sorted({person.partition("/")[0] for person in people}))
