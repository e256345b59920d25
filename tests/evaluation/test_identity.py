import numpy as np
import pandas as pd
import pytest

from au_pipeline.evaluation.identity import listed_pair_accuracy, probe_identity, verification_accuracy

SUBJECTS = np.repeat([f"p{number}" for number in range(20)], 40)
NOISE = np.random.default_rng(0).normal(size=(800, 32))
TELLING = 10 * np.eye(32)[np.arange(800) // 40] + 0.3 * NOISE


def test_verification_is_perfect_on_telling_vectors_and_chance_on_noise():
    assert verification_accuracy(TELLING, SUBJECTS, 0) > 0.999
    assert verification_accuracy(NOISE, SUBJECTS, 0) == pytest.approx(0.5, abs=0.03)


def test_the_probe_finds_identity_after_a_rotation_and_none_in_noise():
    rotation = np.linalg.qr(NOISE[:32])[0]
    assert probe_identity(TELLING @ rotation, TELLING, SUBJECTS)["identity_probe"].mean() == 1
    assert probe_identity(NOISE, -NOISE, SUBJECTS).mean().tolist() == pytest.approx([0.05, 0.05, 1], abs=0.03)


def test_one_picture_a_person_gives_no_score():
    assert verification_accuracy(NOISE[::40], SUBJECTS[::40], 0) is None
    assert probe_identity(NOISE[::40], NOISE[::40], SUBJECTS[::40]).empty


def test_each_fold_of_listed_pairs_is_scored_at_the_others_threshold():
    cosines, people = [0.9, 0.1, 0.8, 0.2], ["aa", "ab", "cc", "cd"]
    vectors = np.array([end for cosine in cosines for end in ([1, 0], [cosine, np.sqrt(1 - cosine**2)])])
    pictures = pd.DataFrame({"person": list("".join(people)), "pairs": np.repeat(["0:0", "0:1", "1:2", "1:3"], 2)})
    # Fold 1's threshold of 0.8 gets both of fold 0 right; fold 0's of 0.9 misses the pair at 0.8.
    assert listed_pair_accuracy(vectors, pictures) == 0.75
    assert listed_pair_accuracy(vectors[:4], pictures[:4]) is None
