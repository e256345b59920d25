import tracemalloc
from dataclasses import replace

import cv2
import numpy as np
import pytest

from au_pipeline.errors import UserError
from au_pipeline.evaluation.folds import Fold
from au_pipeline.evaluation.landmarks import landmark_error, pupil_distance
from au_pipeline.methods.cjcrf.constraint import learn_prior
from au_pipeline.methods.cjcrf.fitting import fit_cascade
from au_pipeline.methods.cjcrf.samples import Faces

POINTS = [36, 45, 57]


@pytest.fixture(scope="module")
def settings(parameters):
    return parameters(cjcrf={"points": POINTS, "ridges": [0.01, 0.1], "rbm": {"epochs": 50}})["cjcrf"]


def dots(count, seed):
    """Two eyes and a lip, which the one AU lowers. They lie left of the middle, so a wrong mirror image would show."""
    rng = np.random.default_rng(seed)
    labels = rng.integers(0, 2, (count, 1)).astype(np.float32)
    landmarks, crops = np.full((count, 68, 2), np.nan), np.zeros((count, 64, 64, 3), np.uint8)
    landmarks[:, POINTS] = np.array([[20, 22], [40, 22], [30, 40]]) + rng.integers(-3, 4, (count, 1, 2))
    landmarks[:, 57, 1] += 4 * labels[:, 0]
    for crop, points, (present,) in zip(crops, landmarks[:, POINTS].astype(int).tolist(), labels, strict=True):
        for point, radius in zip(points, [2, 2, 4 if present else 2], strict=True):
            cv2.circle(crop, point, radius, (255, 255, 255), -1)
    return Faces(crops.__getitem__, landmarks, labels)


def fit(settings, folder, train):
    faces = train, dots(40, 1)
    prior = learn_prior("", *((one.landmarks[:, POINTS], one.labels) for one in faces), settings.rbm, 0)[0]
    return fit_cascade("", faces, prior, settings, 0, folder)


def test_it_finds_new_faces_points_and_aus_from_partly_labelled_ones(settings, tmp_path):
    train, test = dots(200, 0), dots(40, 2)
    train.labels[80:] = np.nan
    (start, _), _, (shapes, probabilities) = fit(settings, tmp_path, train)[0].run(test.read(np.arange(40)))
    before, after = (np.linalg.norm(x - test.landmarks[:, POINTS], axis=2).mean() for x in (start, shapes))
    assert after < 0.3 and before > 2
    np.testing.assert_allclose(probabilities, test.labels, atol=0.3)


def test_prediction_takes_the_steps_that_fitting_took(settings, tmp_path):
    weights = replace(settings.weights, shape=[0.5, 0.0], au=0.5)
    (cascade, curve), validation = fit(replace(settings, weights=weights), tmp_path, dots(60, 0)), dots(40, 1)
    assert (list(cascade.shape_weights), list(cascade.au_weights)) == ([0.5, 0], [0.5, 0.5])
    for row, (shapes, probabilities) in zip(curve, cascade.run(validation.read(np.arange(40))), strict=True):
        errors = landmark_error(shapes, validation.landmarks[:, POINTS], pupil_distance(validation.landmarks))
        assert errors.mean() == pytest.approx(row["validation_landmark_error"], rel=1e-3)
        assert ((probabilities - validation.labels) ** 2).mean() == pytest.approx(row["validation_au_error"], rel=1e-3)


def test_a_free_weight_is_the_candidate_that_suits_the_validation_faces(settings, tmp_path):
    weights = replace(settings.weights, candidates=[100, 0])
    assert fit(replace(settings, weights=weights), tmp_path, dots(200, 0))[0].shape_weights[-1] == 0


def test_memory_does_not_grow_with_the_samples(settings, tmp_path_factory):
    peaks, lean = [], replace(settings, stages=1, starts=replace(settings.starts, count=100))
    for faces in (dots(30, 0), dots(300, 0)):
        tracemalloc.start()
        fit_cascade("", (faces, dots(10, 1)), None, lean, 0, tmp_path_factory.mktemp("scratch"))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.1 * peaks[0]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"points": [1, 2, 68]}, "from 0 to 67"),
        ({"weights": {"shape": [0.5]}}, "each of the 2 stages"),
        ({"weights": {"au": -1}}, "negative"),
        ({"ridges": [0]}, "0.001 or more"),
    ],
)
def test_wrong_settings_are_refused(parameters, change, message):
    with pytest.raises(UserError, match=message):
        parameters(cjcrf=change)


def test_on_real_faces_the_error_is_under_half_the_starts(real_data, parameters, pytestconfig, monkeypatch):
    monkeypatch.syspath_prepend(pytestconfig.rootpath / "benchmarks")
    import real_landmarks

    settings = parameters(preset="demo", cjcrf={"points": real_landmarks.SHARED, "starts": {"min_total": 2000}})[
        "cjcrf"
    ]
    portraits = real_landmarks.read_portraits(real_data / "london", settings.recipe)
    people = sorted(portraits.subjects)
    errors = real_landmarks.fold_errors(portraits, Fold(people[:41], people[41:48], people[48:]), settings).mean()
    assert errors["cascade"] < errors["start"] / 2
