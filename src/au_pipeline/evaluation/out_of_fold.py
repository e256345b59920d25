"""The table of out-of-fold predictions: the one place where test labels meet a model's output."""

import pandas as pd

from au_pipeline.bundle.classes import EXPRESSION
from au_pipeline.corpora.frame_table import KEYS, group_columns
from au_pipeline.evaluation.folds import Fold
from au_pipeline.facs import au_columns

TRUE_EXPRESSION = f"{EXPRESSION}_true"
# Before a class's name. With "expression_", a class called "true" would take the labels' column.
PROBABILITY = "probability_"


def pool_predictions(
    probabilities: pd.DataFrame,
    thresholds: dict[str, dict[str, float]],
    labels: pd.DataFrame,
    folds: dict[str, Fold],
) -> pd.DataFrame:
    """A row for every coded frame of every test person. A frame with no face has probability 0."""
    aus = au_columns(labels)
    truth, scored = _tested(probabilities, labels, folds)
    columns = {"fold": truth["fold"].astype(int), "face_found": scored[aus[0]].notna()}
    for au in aus:
        threshold = truth["fold"].map({name: per_au[au] for name, per_au in thresholds.items()})
        columns[au] = scored[au].fillna(0)
        columns[f"{au}_present"] = (scored[au] >= threshold).astype("int8")
        columns[f"{au}_true"] = truth[au].astype("Int8")
    return pd.concat([truth[KEYS], pd.DataFrame(columns), truth[group_columns(truth)]], axis=1)


def pool_expressions(probabilities: pd.DataFrame, labels: pd.DataFrame, folds: dict[str, Fold]) -> pd.DataFrame:
    """The same for expressions. A frame with no face is given none, and so counts as wrong."""
    truth, scored = _tested(probabilities, labels, folds)
    values = scored[[name for name in scored if name.startswith(PROBABILITY)]]
    found, values = values.notna().any(axis=1), values.fillna(0)  # a fold may lack a class
    columns = {
        "fold": truth["fold"].astype(int),
        "face_found": found,
        EXPRESSION: values.idxmax(axis=1).str.removeprefix(PROBABILITY).where(found),
        TRUE_EXPRESSION: truth[EXPRESSION],
    }
    return pd.concat([truth[KEYS], pd.DataFrame(columns), values, truth[group_columns(truth)]], axis=1)


def _tested(
    probabilities: pd.DataFrame, labels: pd.DataFrame, folds: dict[str, Fold]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The test people's labels and, row for row, what their own fold's model said."""
    fold_of = {person: name for name, fold in folds.items() for person in fold.test}
    truth = labels.assign(fold=labels["subject"].map(fold_of)).dropna(subset="fold").reset_index(drop=True)
    return truth, truth[[*KEYS, "fold"]].merge(probabilities, how="left", on=[*KEYS, "fold"], validate="1:1")
