"""Finding and reading the corpus and the auxiliary people."""

from functools import cache
from pathlib import Path

import pandas as pd

from au_pipeline.corpora.label_table import TableOptions, read_label_table
from au_pipeline.errors import UserError
from au_pipeline.evaluation.out_of_fold import KEYS
from au_pipeline.facs import au_columns
from au_pipeline.pipelines.parameters import RENDERED, AuxiliarySettings, CorpusSettings, RenderingSettings
from au_pipeline.preparation.extraction import probe_files
from au_pipeline.preparation.people import CORPUS, IDENTITY, LANDMARKS, unite_copies
from au_pipeline.preparation.shards import PreparationSettings
from au_pipeline.rendering.corpus import render_corpus

_AUXILIARY_TABLE = TableOptions(first_frame=0, present_from=1, aus=None, columns={})
_SOURCE_COLUMNS = [*KEYS, "subject_known", "file", "landmarks", "digest", "length", "batch", "slot"]


def provide_corpus(
    corpus: CorpusSettings, rendering: RenderingSettings, preparation: PreparationSettings, folder: Path
) -> Path:
    """The label table: the user's, or that of the demo, which is rendered first."""
    if corpus.path:
        return corpus.path.expanduser()
    return render_corpus(rendering.corpus, folder / "people", "person", preparation.workers)


def read_labels(table: Path, corpus: CorpusSettings) -> pd.DataFrame:
    rows = read_label_table(table, corpus.table_options)
    aus = au_columns(rows)
    for value, fault in [(1, "never present"), (0, "never absent")]:
        if constant := [au for au in aus if not (rows[au] == value).any()]:
            others = ",".join(str(int(au[2:])) for au in aus if au not in constant)
            remedy = f"Leave it out with --params 'corpus.aus=[{others}]', or add" if others else "Add"
            raise UserError(
                f"{table}: {', '.join(constant)} is {fault}, so it can be neither learned nor scored. {remedy} "
                f"frames of both kinds. Values from {corpus.present_from} count as present (corpus.present_from)."
            )
    return rows


def check_files(
    rows: pd.DataFrame, corpus: CorpusSettings, preparation: PreparationSettings, shards: Path
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The coded frames' labels and, apart from them, the files. Finding and cropping faces never sees a label."""
    rows, aus = unite_copies(probe_files(rows, shards, preparation.workers)), au_columns(rows)
    labels = rows[[*KEYS, *(column for column in rows if column[:4] in aus)]].dropna(subset=aus, how="all")
    return labels.reset_index(drop=True), rows[_SOURCE_COLUMNS].assign(role=CORPUS, source=corpus.source)


def add_auxiliary_people(
    corpus_files: pd.DataFrame,
    auxiliary: AuxiliarySettings,
    rendering: RenderingSettings,
    preparation: PreparationSettings,
    folder: Path,
    shards: Path,
) -> pd.DataFrame:
    """Add the files of the people who train the PI generator and the identity encoder, each under a ``role``."""
    # Without subjects, the corpus cannot stand in for an identity corpus.
    identity = auxiliary.identity or (None if corpus_files["subject_known"].all() else RENDERED)

    @cache
    def files_of(place: str) -> pd.DataFrame:
        table, source = Path(place).expanduser(), "table"
        if place == RENDERED:
            table, source = (
                render_corpus(rendering.auxiliary, folder / "auxiliary", "extra", preparation.workers),
                place,
            )
        rows = read_label_table(table, _AUXILIARY_TABLE, need_aus=False)
        return probe_files(rows, shards, preparation.workers)[_SOURCE_COLUMNS].assign(source=source)

    if identity and not files_of(identity)["subject_known"].all():
        raise UserError(f"{identity} has no subject column, so it cannot teach identity. Add one.")
    places = {LANDMARKS: auxiliary.landmarks, IDENTITY: identity}
    parts = [files_of(place).assign(role=role) for role, place in places.items() if place]
    return pd.concat([corpus_files, *parts], ignore_index=True)
