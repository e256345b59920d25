"""Folds, and the tables that training is given."""

import pandas as pd

from au_pipeline.corpora.frame_table import KEYS, is_coded, label_columns
from au_pipeline.corpora.summary import CorpusSummary
from au_pipeline.errors import UserError
from au_pipeline.evaluation.folds import Fold, FoldSettings, folds_for, hold_out, without_test_people
from au_pipeline.files import fingerprint
from au_pipeline.pipelines.parameters import AuxiliarySettings, CorpusSettings
from au_pipeline.preparation.people import CORPUS, IDENTITY, LANDMARKS
from au_pipeline.tables import table_fingerprint


def assign_folds(labels: pd.DataFrame, settings: FoldSettings, seed: int, refit: bool) -> dict[str, Fold]:
    return folds_for(labels, settings, seed, refit)


def split_crops(
    crops: pd.DataFrame, labels: pd.DataFrame, expressions: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The crops without the files that have only expressions, and the crops that have an expression."""
    own = crops[crops["role"] == CORPUS]
    return _beside(labels, expressions, crops).reset_index(drop=True), own.merge(expressions[KEYS], on=KEYS)


def _beside(labels: pd.DataFrame, others: pd.DataFrame, frames: pd.DataFrame) -> pd.DataFrame:
    """The frames, less the files that have only the other kind of label. Those are not even unlabelled frames."""
    hidden = set(others["video"].unique()) - set(labels["video"].unique())
    return frames[(frames["role"] != CORPUS) | ~frames["video"].isin(hidden)]


def hide_test_people(crops: pd.DataFrame, labels: pd.DataFrame, folds: dict[str, Fold]) -> dict[str, pd.DataFrame]:
    """For each fold, every frame and label that it may learn from. Training is given nothing else."""
    frames = crops[crops["role"] == CORPUS].merge(labels[[*KEYS, *label_columns(labels)]], how="left", on=KEYS)
    views = {name: without_test_people(frames, fold) for name, fold in folds.items()}
    for name, view in views.items():
        if empty := {"train", "validation"} - set(view["part"][is_coded(view)]):
            raise UserError(
                f"No face was found in any coded frame of fold {name}'s {min(empty)} people, such as "
                f"{getattr(folds[name], min(empty))[0]!r}. Check that their files show a face, upright and at "
                "least a twentieth of the picture wide, or remove them from the table."
            )
    return views


def split_auxiliary_people(crops: pd.DataFrame, auxiliary: AuxiliarySettings, seed: int) -> pd.DataFrame:
    """The auxiliary frames. Where they train a network of their own, some people are held out to score it."""
    frames = _usable_auxiliary(crops).assign(part="train")
    for _, task in frames[frames["role"].isin([LANDMARKS, IDENTITY])].groupby("role"):
        _, held = hold_out(task["subject"], auxiliary.validation_share, seed, least=2)
        frames.loc[task.index[task["subject"].isin(held)], "part"] = "validation"
    return frames


def _usable_auxiliary(crops: pd.DataFrame) -> pd.DataFrame:
    """A task that holds people out needs two."""
    frames = crops[crops["role"] != CORPUS]
    return frames[
        (frames.groupby("role")["subject"].transform("nunique") >= 2) | ~frames["role"].isin([LANDMARKS, IDENTITY])
    ]


def summarise_corpus(
    listed: pd.DataFrame,
    faces: pd.DataFrame,
    labels: pd.DataFrame,
    expressions: pd.DataFrame,
    warnings: list[str],
    corpus: CorpusSettings,
) -> tuple[CorpusSummary, CorpusSummary]:
    """The corpus as the methods for AUs see it, and as those for expressions do."""
    views = [(labels, expressions), (expressions, labels)]
    main, other = (
        _summarise(_beside(*view, listed), _beside(*view, faces), view[0], warnings, corpus) for view in views
    )
    return main, other


def _summarise(
    listed: pd.DataFrame, faces: pd.DataFrame, labels: pd.DataFrame, warnings: list[str], corpus: CorpusSettings
) -> CorpusSummary:
    is_corpus, sources = listed["role"] == CORPUS, listed.groupby("role")["source"].first()
    own = faces.loc[faces["role"] == CORPUS, [*KEYS, "has_crop", "face_found"]]
    helpers = faces[["role", "subject", "person", "has_crop"]].drop_duplicates()
    files = listed[["role", "subject", "digest"]].drop_duplicates()
    return CorpusSummary(
        name=corpus.name,
        rendered=corpus.is_rendered,
        has_subjects=bool(listed["subject_known"][is_corpus].all()),
        people=labels["subject"].nunique(),
        coded_frames=len(labels),
        uncoded_frames=len(own) - len(own[KEYS].merge(labels[KEYS])),
        whole_pictures=int((own["has_crop"] & ~own["face_found"]).sum()),
        auxiliary={role: sources[role] for role in _usable_auxiliary(helpers[helpers["has_crop"]])["role"].unique()},
        auxiliary_people_left_out=len(
            set(listed["person"][~is_corpus].unique()) - set(helpers["person"][helpers["role"] != CORPUS])
        ),
        warnings=warnings,
        fingerprint=fingerprint(table_fingerprint(files), table_fingerprint(labels)),
    )
