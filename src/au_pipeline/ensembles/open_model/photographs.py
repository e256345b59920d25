"""Tables of labelled photographs, and whose pictures may be learned from."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from au_pipeline.ensembles.open_model.examples.targets import CLASSES, PRESENCE
from au_pipeline.ensembles.open_model.settings import PhotographSettings
from au_pipeline.errors import UserError

FAIRFACE, LONDON, GENKI = "fairface", "london", "genki"
# The sets whose terms let weights made from them be published.
OPEN_SETS = (FAIRFACE, LONDON)


def read_labels(table: Path, folder: Path) -> pd.DataFrame:
    """A table of ``set``, ``file``, AUs and ``expression``, with each picture's ``path`` and ``person`` added."""
    labels = _read_csv(table, ["set", "file", *PRESENCE, "expression"]).fillna({"expression": ""})
    is_valid = labels[PRESENCE].isin([0, 1]) | labels[PRESENCE].isna()
    if not (is_valid := is_valid.all(axis=1) & labels["expression"].isin(["", *CLASSES])).all():
        raise UserError(
            f"{table}, row {is_valid.argmin() + 2}: an AU must be 0, 1 or empty, "
            f"and the expression one of {', '.join(CLASSES)} or empty."
        )
    described = pd.concat([read_set(folder, name) for name in labels["set"].unique()])
    labels = labels.merge(described[["set", "file", "path", "person"]], how="left", on=["set", "file"])
    for name, file, path in labels[["set", "file", "path"]].itertuples(index=False):
        if pd.isna(path) or not Path(path).is_file():
            raise UserError(f"{table} names {file}, which {folder / name} lacks, or does not list in its labels.csv.")
    return labels


def read_set(folder: Path, name: str, columns: Sequence[str] = ()) -> pd.DataFrame:
    """A set's own ``labels.csv``. Without a ``subject``, each file counts as a person."""
    if not (folder / name).is_dir():
        raise UserError(
            f"There is no folder {folder / name}. Put each set of photographs in a folder of its name, as "
            "docs/model-card.md describes, and say where with --params open_model.photographs.folder=DIR."
        )
    rows = _read_csv(folder / name / "labels.csv", ["file", *columns])
    who = rows.get("subject", rows["file"])
    return rows.assign(set=name, path=[str(folder / name / file) for file in rows["file"]], person=f"{name}/" + who)


def training_photographs(settings: PhotographSettings, seed: int) -> pd.DataFrame:
    """The training labels with each person's ``part``. Only London has ``test`` people, for its posed pairs."""
    labels = read_labels(settings.training_labels, settings.folder)
    if closed := sorted(set(labels["set"]) - set(OPEN_SETS)):
        raise UserError(
            f"{settings.training_labels} names the set {closed[0]}. The open model learns only from "
            f"{' and '.join(OPEN_SETS)}, whose terms let its weights be published."
        )
    checking = read_labels(settings.checking_labels, settings.folder)
    if shared := sorted(set(labels["person"]) & set(checking["person"])):
        raise UserError(
            f"{shared[0]} is in both {settings.training_labels} and {settings.checking_labels}. Take them out of one."
        )
    parts: dict[str, str] = {}
    for name, rows in labels.groupby("set"):
        people = np.random.default_rng(seed).permutation(sorted(set(rows["person"])))
        tested, others = np.split(people, [round(settings.london_test_share * len(people)) * (name == LONDON)])
        validation, train = np.split(others, [int(np.ceil(settings.validation_share * len(others)))])
        parts |= dict.fromkeys(tested, "test") | dict.fromkeys(validation, "validation") | dict.fromkeys(train, "train")
    return labels.assign(part=labels["person"].map(parts))


def _read_csv(path: Path, columns: Sequence[str]) -> pd.DataFrame:
    try:
        rows = pd.read_csv(path, dtype=dict.fromkeys(["set", "file", "subject", "expression"], str))
    except (OSError, ValueError) as error:
        raise UserError(f"Cannot read the table {path} ({error}).") from error
    if missing := [name for name in columns if name not in rows]:
        raise UserError(f"{path} has no column {missing[0]}. It needs {', '.join(columns)}.")
    if rows.empty:
        raise UserError(f"{path} has no rows below its header.")
    return rows
