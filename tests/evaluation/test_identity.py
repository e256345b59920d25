import numpy as np
import pytest

from au_pipeline.evaluation.identity import probe_identity, verification_accuracy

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
