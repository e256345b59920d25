"""Folds, and the tables that training is given."""

import pandas as pd

from au_pipeline.corpora.summary import CorpusSummary
from au_pipeline.errors import UserError
from au_pipeline.evaluation.folds import Fold, FoldSettings, hold_out, make_folds, without_test_people
from au_pipeline.evaluation.out_of_fold import KEYS
from au_pipeline.facs import au_columns
from au_pipeline.files import fingerprint
from au_pipeline.pipelines.parameters import AuxiliarySettings, CorpusSettings
from au_pipeline.preparation.people import CORPUS, person_name
from au_pipeline.tables import table_fingerprint


def assign_folds(labels: pd.DataFrame, settings: FoldSettings, seed: int, refit: bool) -> dict[str, Fold]:
    return make_folds(labels["subject"], settings, seed, refit)


def hide_test_people(
    crops: pd.DataFrame, labels: pd.DataFrame, folds: dict[str, Fold], corpus: CorpusSettings
) -> dict[str, pd.DataFrame]:
    """For each fold, every frame and label that it may learn from. Training is given nothing else."""
    aus = au_columns(labels)
    frames = crops[crops["role"] == CORPUS].merge(labels[[*KEYS, *aus]], how="left", on=KEYS)
    frames["person"] = person_name(corpus.name, frames["subject"])
    views = {name: without_test_people(frames, fold) for name, fold in folds.items()}
    for name, view in views.items():
        if empty := {"train", "validation"} - set(view.dropna(subset=aus, how="all")["part"]):
            raise UserError(
                f"No face was found in any coded frame of fold {name}'s {min(empty)} people, such as "
                f"{getattr(folds[name], min(empty))[0]!r}. Check that their files show a face, upright and at "
                "least a twentieth of the picture wide, or remove them from the table."
            )
    return views


def split_auxiliary_people(crops: pd.DataFrame, auxiliary: AuxiliarySettings, seed: int) -> pd.DataFrame:
    """The auxiliary frames, with some people of each task held out to score it. A task needs two people."""
    frames = crops[crops["role"] != CORPUS].assign(part="train")
    frames = frames[frames.groupby("role")["subject"].transform("nunique") >= 2]
    for _, task in frames.groupby("role"):
        _, held = hold_out(task["subject"], auxiliary.validation_share, seed, least=2)
        frames.loc[task.index[task["subject"].isin(held)], "part"] = "validation"
    return frames.assign(person=person_name("auxiliary", frames["subject"]))


def summarise_corpus(
    listed: pd.DataFrame,
    faces: pd.DataFrame,
    labels: pd.DataFrame,
    auxiliary: pd.DataFrame,
    corpus: CorpusSettings,
) -> CorpusSummary:
    is_corpus, sources = listed["role"] == CORPUS, listed.groupby("role")["source"].first()
    files = faces[["role", "subject", "digest"]].drop_duplicates()
    return CorpusSummary(
        name=corpus.name,
        rendered=corpus.is_rendered,
        has_subjects=bool(listed["subject_known"][is_corpus].all()),
        people=labels["subject"].nunique(),
        coded_frames=len(labels),
        uncoded_frames=int((faces["role"] == CORPUS).sum()) - len(labels),
        auxiliary={role: sources[role] for role in auxiliary["role"].unique()},
        auxiliary_people_left_out=len(
            set(listed["subject"][~is_corpus]) - set(faces["subject"][faces["role"] != CORPUS])
        ),
        fingerprint=fingerprint(table_fingerprint(files), table_fingerprint(labels)),
    )
