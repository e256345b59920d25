"""Keeping the corpus's people apart from each other and from the auxiliary people."""

from collections.abc import Iterable

import pandas as pd

from au_pipeline.errors import UserError

# The roles in which a frame can take part.
CORPUS, LANDMARKS, IDENTITY, VERIFICATION, UNLABELLED = "corpus", "landmarks", "identity", "verification", "unlabelled"
# Whose the people of an auxiliary table are. Nothing says who they are not, so they match any namesake.
AUXILIARY = "auxiliary"


def person_name(corpus: str, subject: str | pd.Series) -> str | pd.Series:
    """How models record whom they have seen: two corpora may both have a subject 001."""
    return f"{corpus}/" + subject


def people_among(people: Iterable[str], others: Iterable[str]) -> set[str]:
    """Those of ``people`` who are, or may be, one of the ``others``."""
    places: dict[str, set[str]] = {}
    for other in set(others):
        corpus, subject = _parts(other)
        places.setdefault(subject, set()).add(corpus)

    def is_among(person: str) -> bool:
        corpus, subject = _parts(person)
        return subject in places and (corpus == AUXILIARY or not places[subject].isdisjoint([corpus, AUXILIARY]))

    return set(filter(is_among, set(people)))


def _parts(person: str) -> tuple[str, str]:
    corpus, _, subject = person.casefold().partition("/")
    return corpus, subject


def unite_copies(rows: pd.DataFrame) -> pd.DataFrame:
    """Make copies of one file one person, or it could be both trained and tested on."""
    first = rows.groupby("digest")[["subject", "video"]].transform("first")
    clashes = rows.index[rows["subject_known"] & (rows["subject"] != first["subject"])]
    if len(clashes):
        one, other = first.loc[clashes[0]], rows.loc[clashes[0]]
        raise UserError(
            f"{other['file']} (subject {other['subject']}) is a copy of {one['video']} (subject {one['subject']}), "
            "so it could be both trained and tested on. Remove one, or give both the same subject."
        )
    return rows.assign(subject=first["subject"])


def without_corpus_people(files: pd.DataFrame) -> pd.DataFrame:
    """Leave out every auxiliary person who is one of the corpus's people, or has one of their files."""
    is_corpus = files["role"] == CORPUS
    suspects = files["person"][is_corpus | files["digest"].isin(files["digest"][is_corpus])]
    left_out = people_among(files["person"][~is_corpus].unique(), suspects.unique())
    kept = files[is_corpus | ~files["person"].isin(left_out)].reset_index(drop=True)
    if UNLABELLED in set(files["role"].unique()) - set(kept["role"].unique()):
        raise UserError(
            f"Everyone in auxiliary.unlabelled, such as {min(left_out)!r}, is also in the corpus, so the model would "
            "see its test people. Give a corpus of other people."
        )
    return kept
