"""Keeping the corpus's people apart from each other and from the auxiliary people."""

import pandas as pd

from au_pipeline.errors import UserError

# The roles in which a frame can take part.
CORPUS, LANDMARKS, IDENTITY = "corpus", "landmarks", "identity"


def person_name(corpus: str, subject: str | pd.Series) -> str | pd.Series:
    """How models record whom they have seen: two corpora may both have a subject 001."""
    return f"{corpus}/" + subject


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


def without_corpus_people(frames: pd.DataFrame) -> pd.DataFrame:
    """Leave out every auxiliary person who has the name of one of the corpus's people, or one of their files."""
    is_corpus = frames["role"] == CORPUS
    names = frames["subject"].str.casefold()
    suspects = names[is_corpus | frames["digest"].isin(frames["digest"][is_corpus])]
    return frames[is_corpus | ~names.isin(suspects)].reset_index(drop=True)
