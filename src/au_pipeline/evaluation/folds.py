"""Folds by person, and the view of the corpus that a fold's training may have."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from au_pipeline.bounds import bounded
from au_pipeline.corpora.frame_table import SPLIT, is_coded
from au_pipeline.errors import UserError
from au_pipeline.preparation.people import people_among

REFIT = "refit"


@dataclass(frozen=True)
class FoldSettings:
    """``test_people``, or else a corpus's own split, fixes each fold's test people and replaces ``count``."""

    count: int = bounded(ge=2)
    validation_share: float = bounded(gt=0, lt=1)
    test_people: list[list[str]] | None = bounded()
    skip_missing: bool = False
    own_split: bool = True


@dataclass(frozen=True)
class Fold:
    train: list[str]
    validation: list[str]
    test: list[str]


def hold_out(people: Iterable[str], share: float, seed: int, least: int = 1) -> tuple[list[str], list[str]]:
    """Split people into those kept and a seeded ``share`` held out. At least one is kept."""
    shuffled = np.random.default_rng(seed).permutation(sorted(set(people))).tolist()
    held = min(max(least, round(share * len(shuffled))), len(shuffled) - 1)
    return sorted(shuffled[held:]), sorted(shuffled[:held])


def folds_for(labels: pd.DataFrame, settings: FoldSettings, seed: int, refit: bool) -> dict[str, Fold]:
    coded = labels[is_coded(labels)]
    return make_folds(coded["subject"], replace(settings, test_people=fixed_test_people(coded, settings)), seed, refit)


def fixed_test_people(labels: pd.DataFrame, settings: FoldSettings) -> list[list[str]] | None:
    """Each fold's test people, if the settings or the corpus say who they are."""
    people, groups = set(labels["subject"].unique()), settings.test_people
    if groups and settings.skip_missing:
        groups = [kept for group in groups if (kept := [person for person in group if person in people])] or [[]]
    if not groups and settings.own_split and SPLIT in labels:
        groups = [labels["subject"][labels[SPLIT] == "test"].unique().tolist()]
    _check_groups(groups or [], people)
    return groups


def _check_groups(groups: list[list[str]], people: set[str]) -> None:
    listed = [person for group in groups for person in group]
    if strangers := sorted(set(listed) - people):
        raise UserError(f"folds.test_people names {strangers[0]!r}, who has no coded frame. Correct the list.")
    if len(listed) != len(set(listed)):
        raise UserError("folds.test_people names a person twice. Correct the list.")
    if not all(groups):
        raise UserError(
            "A fold has no test people in this corpus. Add them, or draw folds at random with "
            "--params folds.test_people=null,folds.own_split=false."
        )


def make_folds(subjects: Iterable[str], settings: FoldSettings, seed: int, refit: bool) -> dict[str, Fold]:
    """Folds named from "0". With ``refit``, one more has no test people."""
    people = set(subjects)
    groups = settings.test_people or _random_groups(people, settings.count, seed)
    _check_groups(groups, people)
    tests = {str(number): group for number, group in enumerate(groups)}
    if refit:
        tests[REFIT] = []
    folds = {}
    for name, test in tests.items():
        rest = people - set(test)
        if len(rest) < 2:
            raise UserError(
                f"The corpus has {len(people)} people, which leaves fold {name} with {len(rest)} for training "
                "and validation; each needs one. Add people, or test fewer in a fold by raising folds.count."
            )
        folds[name] = Fold(*hold_out(rest, settings.validation_share, seed), test=sorted(test))
    return folds


def _random_groups(people: set[str], count: int, seed: int) -> list[list[str]]:
    if len(people) < count:
        raise UserError(
            f"The corpus has {len(people)} coded {'person' if len(people) == 1 else 'people'}, fewer than its "
            f"{count} folds, and no person may be in two. Add people (3 is the least), check the table's "
            "subject column, or lower folds.count."
        )
    shuffled = np.random.default_rng(seed).permutation(sorted(people)).tolist()
    return [shuffled[number::count] for number in range(count)]


def without_test_people(frames: pd.DataFrame, fold: Fold) -> pd.DataFrame:
    """The frames that a fold may learn from, with a ``part`` column: train or validation.

    People in no list have no coded frame, so they only add to the unlabelled pool.
    """
    allowed = frames[~frames["subject"].isin(fold.test)].reset_index(drop=True)
    return allowed.assign(part=np.where(allowed["subject"].isin(fold.validation), "validation", "train"))


def refuse_seen_people(
    seen: Iterable[str],
    test: Iterable[str],
    remedy: str = "Run the whole pipeline, so that it is trained for these folds.",
) -> None:
    """Stop before a model is scored on someone whom it, or a model it came from, has seen."""
    if both := people_among(test, seen):
        raise UserError(
            f"The model has seen {len(both)} of the people it would be tested on, such as {min(both)!r}, so "
            f"its scores would be too high. {remedy}"
        )
