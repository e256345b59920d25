from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from au_pipeline.errors import UserError
from au_pipeline.evaluation.folds import (
    Fold,
    FoldSettings,
    folds_for,
    make_folds,
    refuse_seen_people,
    without_test_people,
)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.integers(2, 10), st.integers(2, 60), st.floats(0.01, 0.99), st.integers(0, 99))
def test_everyone_is_tested_once_and_is_in_one_part_of_each_fold(count, more, share, seed):
    people = [f"p{number}" for number in range(count + more)]
    folds = make_folds(people * 2, FoldSettings(count, share, None), seed, refit=True)
    assert folds == make_folds(reversed(people), FoldSettings(count, share, None), seed, refit=True)
    assert sorted(person for fold in folds.values() for person in fold.test) == sorted(people)
    assert len(folds) == count + 1 and not folds["refit"].test
    for fold in folds.values():
        assert fold.train and fold.validation
        assert sorted(fold.train + fold.validation + fold.test) == sorted(people)


def test_a_fixed_split_is_followed():
    folds = make_folds("abcde", FoldSettings(3, 0.2, [["e", "a"]]), 0, refit=False)
    assert [fold.test for fold in folds.values()] == [["a", "e"]]


@pytest.mark.parametrize(
    ("people", "lists", "message"),
    [
        ("ab", None, "fewer than its 3 folds"),
        ("abcd", [["z"]], "'z'"),
        ("abcd", [["a"], ["a"]], "twice"),
        ("abc", [["a", "b"]], "each needs one"),
    ],
)
def test_impossible_folds_are_refused(people, lists, message):
    with pytest.raises(UserError, match=message):
        make_folds(people, FoldSettings(3, 0.2, lists), 0, refit=False)


def test_a_folds_view_has_no_frame_of_a_test_person():
    view = without_test_people(pd.DataFrame({"subject": [*"abcca", "uncoded"]}), Fold(["a"], ["b"], ["c"]))
    assert view.to_numpy().tolist() == [["a", "train"], ["b", "validation"], ["a", "train"], ["uncoded", "train"]]


def test_a_model_is_not_scored_on_someone_it_has_seen():
    refuse_seen_people(["a"], ["b"])
    with pytest.raises(UserError, match="'b'"):
        refuse_seen_people(["a", "b"], ["b", "c"])


def test_a_corpus_keeps_its_own_split_and_a_copy_of_a_test_picture_is_tested():
    labels = pd.DataFrame({"subject": list("abcdd"), "split": ["train"] * 4 + ["test"], "expression": "fear"})
    settings = FoldSettings(2, 0.2, None)
    assert [fold.test for fold in folds_for(labels, settings, 0, False).values()] == [["d"]]
    assert len(folds_for(labels, replace(settings, own_split=False), 0, False)) == 2


def test_standard_folds_may_name_people_whom_a_copy_lacks():
    labels = pd.DataFrame({"subject": list("abcd"), "AU01": 1})
    settings = FoldSettings(3, 0.2, [["a", "x"], ["y"], ["c", "b"]], skip_missing=True)
    assert [fold.test for fold in folds_for(labels, settings, 0, False).values()] == [["a"], ["b", "c"]]


@pytest.mark.parametrize("seen", ["disfa/SN001", "DISFA/sn001", "auxiliary/SN001"])
def test_people_are_told_apart_by_corpus_unless_an_auxiliary_table_names_them(seen):
    refuse_seen_people(["bp4d/F001"], ["bp4d_plus/F001"])
    with pytest.raises(UserError, match="disfa/SN001"):
        refuse_seen_people([seen], ["disfa/SN001"])
