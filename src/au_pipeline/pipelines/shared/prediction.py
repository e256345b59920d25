"""Running each fold's model on its validation and test people."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from au_pipeline.bundle.classes import EXPRESSION
from au_pipeline.corpora.frame_table import KEYS
from au_pipeline.errors import UserError
from au_pipeline.evaluation.folds import Fold, refuse_seen_people
from au_pipeline.evaluation.out_of_fold import PROBABILITY
from au_pipeline.facs import au_columns
from au_pipeline.pipelines.shared.by_fold import Trainings
from au_pipeline.preparation.people import CORPUS
from au_pipeline.progress import track
from au_pipeline.training.trained import Trained


def require_aus(labels: pd.DataFrame) -> None:
    """Stop an AU detector's pipeline at once if the corpus has only expressions."""
    if not au_columns(labels):
        raise UserError(
            "This corpus has expression labels and no AU labels, so an AU detector cannot learn from it. Use "
            "--pipeline=tgan_affc. If a column does hold an AU, set corpus.columns.NAME=AU12."
        )


def require_expressions(labels: pd.DataFrame) -> None:
    """Stop an expression classifier's pipeline at once if the corpus lacks two classes."""
    if len(classes := labels[EXPRESSION].unique()) < 2:
        found = f"only the expression {classes[0]!r}" if len(classes) else "no expression labels"
        raise UserError(
            f"This corpus has {found}, and a classifier needs two classes. Give a table with an 'expression' column, "
            "name that column with corpus.columns.NAME=expression, or give class folders with "
            "corpus.source=class_folders."
        )


def frames_to_score(crops: pd.DataFrame, labels: pd.DataFrame, folds: dict[str, Fold]) -> pd.DataFrame:
    """Which crops each fold's model is asked about, without their labels."""
    coded = crops[crops["role"] == CORPUS].merge(labels[KEYS], on=KEYS)
    places = [
        (name, part, subject)
        for name, fold in folds.items()
        for part in ("validation", "test")
        for subject in getattr(fold, part)
    ]
    return pd.DataFrame(places, columns=["fold", "part", "subject"]).merge(coded, on="subject")


def each_fold(frames: pd.DataFrame, models: Trainings, title: str = "Folds") -> Iterator[tuple[Trained, pd.DataFrame]]:
    """Each fold's model with its rows of ``frames``, once it is certain that it never saw their test people."""
    for fold, trained in track(models.items(), title, len(models)):
        rows = frames[frames["fold"] == fold]
        refuse_seen_people(trained.people_seen, rows["person"][rows["part"] == "test"])
        yield trained, rows


def probability_table(rows: pd.DataFrame, probabilities: np.ndarray, aus: list[str]) -> pd.DataFrame:
    return pd.concat([rows[["fold", "part", *KEYS]], pd.DataFrame(probabilities, rows.index, aus)], axis=1)


def class_table(rows: pd.DataFrame, probabilities: np.ndarray, classes: Iterable[str]) -> pd.DataFrame:
    return probability_table(rows, probabilities, [PROBABILITY + name for name in classes])
