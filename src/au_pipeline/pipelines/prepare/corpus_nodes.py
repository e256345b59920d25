"""Finding, reading and checking the corpus and the auxiliary people."""

from functools import cache
from pathlib import Path

import pandas as pd

from au_pipeline.corpora.frame_table import KEYS, label_columns, notes_of
from au_pipeline.corpora.layouts.registry import LAYOUTS
from au_pipeline.corpora.options import ReadOptions
from au_pipeline.corpora.reading import read_corpus
from au_pipeline.corpora.views import expression_labels, main_labels
from au_pipeline.errors import UserError
from au_pipeline.pipelines.parameters import RENDERED, TABLE, AuxiliarySettings, CorpusSettings, RenderingSettings
from au_pipeline.preparation import people
from au_pipeline.preparation.extraction import DETAILS
from au_pipeline.preparation.inspection import inspect_corpus
from au_pipeline.preparation.probing import probe_files
from au_pipeline.preparation.shards import PreparationSettings
from au_pipeline.progress import console
from au_pipeline.rendering.corpus import render_corpus

_SOURCE_COLUMNS = [*KEYS, *DETAILS, "subject_known", "file", "framing", "digest", "version", "numbers"]


def provide_corpus(
    corpus: CorpusSettings, rendering: RenderingSettings, preparation: PreparationSettings, folder: Path
) -> Path:
    """Where the corpus is. The demo is rendered first."""
    if corpus.path:
        return corpus.path.expanduser()
    return render_corpus(rendering.corpus, folder / "people", "person", preparation.workers)


def read_labels(path: Path, corpus: CorpusSettings) -> pd.DataFrame:
    rows = _read_aloud(corpus.source, path, corpus, need_labels=True)
    if not label_columns(rows):
        raise UserError(
            f"{path} has no AU or expression label. A corpus without labels can only help another: give it as "
            "auxiliary.landmarks or auxiliary.identity, such as auxiliary.identity=casia_webface:DIR."
        )
    return rows


def _read_aloud(source: str, path: Path, options: ReadOptions, need_labels: bool) -> pd.DataFrame:
    rows = read_corpus(source, path, options, need_labels)
    for note in notes_of(rows):
        console.print(f"  {note}")
    rows.attrs = {}
    return rows


def check_files(
    rows: pd.DataFrame, corpus: CorpusSettings, preparation: PreparationSettings, shards: Path
) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame, list[str]]:
    """Both kinds of label and, apart from them, the files. Finding and cropping faces never sees a label."""
    inspection = inspect_corpus(_probed(rows, shards, preparation), LAYOUTS.get(corpus.source))
    if inspection.errors:
        more = f" `au-pipeline check` lists all {len(inspection.errors)} errors." * (len(inspection.errors) > 1)
        raise UserError(f"{corpus.path or corpus.name}: {inspection.errors[0]}{more}")
    for warning in inspection.warnings:
        console.print(f"  {warning}")
    files = _files(inspection.rows, corpus.people, corpus.source).assign(role=people.CORPUS)
    return main_labels(inspection.rows), expression_labels(inspection.rows), files, inspection.warnings


def _probed(rows: pd.DataFrame, shards: Path, preparation: PreparationSettings) -> pd.DataFrame:
    return probe_files(rows, shards, preparation.workers_for(rows["file"]))


def _files(rows: pd.DataFrame, whose: str, source: str) -> pd.DataFrame:
    return rows.filter(_SOURCE_COLUMNS).assign(person=people.person_name(whose, rows["subject"]), source=source)


def add_auxiliary_people(
    corpus_files: pd.DataFrame,
    auxiliary: AuxiliarySettings,
    rendering: RenderingSettings,
    preparation: PreparationSettings,
    folder: Path,
    shards: Path,
) -> pd.DataFrame:
    """Add the files of the people who help without labels, each under the ``role`` of their task."""
    # Without subjects, the corpus cannot stand in for an identity corpus.
    identity = auxiliary.identity or (None if corpus_files["subject_known"].all() else RENDERED)

    @cache
    def files_of(place: str, most: int | None) -> pd.DataFrame:
        name, _, rest = place.partition(":")
        source, path = (
            (name, Path(rest).expanduser()) if name in LAYOUTS and rest else (TABLE, Path(place).expanduser())
        )
        if place == RENDERED:
            source, path = place, render_corpus(rendering.auxiliary, folder / "auxiliary", "extra", preparation.workers)
        rows = _read_aloud(source, path, ReadOptions(), need_labels=False)
        rows = _probed(rows[rows["subject"].isin(sorted(set(rows["subject"]))[:most])], shards, preparation)
        return _files(rows, (source in LAYOUTS and LAYOUTS[source].people) or people.AUXILIARY, source)

    if identity and not files_of(identity, auxiliary.most_identities)["subject_known"].all():
        raise UserError(f"{identity} has no subject column, so it cannot teach identity. Add one.")
    if auxiliary.verification and "pairs" not in files_of(auxiliary.verification, None):
        raise UserError(f"{auxiliary.verification} has no pairs to verify. Give auxiliary.verification=lfw:DIR.")
    places = {
        people.LANDMARKS: auxiliary.landmarks,
        people.IDENTITY: identity,
        people.VERIFICATION: auxiliary.verification,
        people.UNLABELLED: auxiliary.unlabelled,
    }
    limits = {people.IDENTITY: auxiliary.most_identities}
    parts = [files_of(place, limits.get(role)).assign(role=role) for role, place in places.items() if place]
    return pd.concat([corpus_files, *parts], ignore_index=True)
