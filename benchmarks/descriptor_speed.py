"""CJCRF's descriptors beside OpenCV's SIFT, on the demo: `python benchmarks/descriptor_speed.py [--accuracy]`."""

import timeit

import click
import cv2
import numpy as np
from cascade_fixtures import OpenCvSift, demo, describing_with
from sklearn.metrics import f1_score, roc_auc_score

from au_pipeline.evaluation.landmarks import landmark_error, pupil_distance
from au_pipeline.methods.cjcrf.method import examples
from au_pipeline.shape.sift import DenseSift

_KINDS = {"Ours": DenseSift, "OpenCV": OpenCvSift}
_PICTURES, _AT_ONCE = 240, 2  # as `predict` batches them


def milliseconds(kind: type, crops: np.ndarray, shapes: np.ndarray, radius: float, rounds: int) -> float:
    """A picture, for ``rounds`` shapes one after the other, as a cascade asks for them."""

    def describe() -> None:
        for first in range(0, len(crops), _AT_ONCE):
            sift = kind(crops[first : first + _AT_ONCE], radius)
            for _ in range(rounds):
                sift.at(shapes[first : first + _AT_ONCE])

    return 1000 * float(np.median(timeit.repeat(describe, number=1, repeat=5))) / len(crops)


def time_both() -> None:
    with demo() as (method, folds):
        settings, frames = method.settings, folds["0"].head(_PICTURES)
        crops, shapes = method.crops.read(frames), examples(frames, settings.points)[0]
    for radius in (settings.radius, 0.166):
        for rounds in (1, settings.stages + 1):
            ours, theirs = (
                milliseconds(k, crops, shapes, radius * settings.face_size, rounds) for k in _KINDS.values()
            )
            click.echo(f"Radius {radius}, {rounds} a picture: {ours:.2f} and {theirs:.2f} ms, {theirs / ours:.1f}x")


def score_both() -> None:
    for name, kind in _KINDS.items():
        with demo() as (method, folds), describing_with(kind):
            cascade = method.train_cascade(name, folds["0"], method.learn_constraint(name, folds["0"]))
            tested = folds["1"][~folds["1"]["person"].isin(cascade.people_seen)]
            (shapes, probabilities), (truth, labels) = method.run(cascade, tested), examples(tested)
        error = landmark_error(shapes[:, -1], truth[:, method.settings.points], pupil_distance(truth)).mean()
        f1, auc = f1_score(labels, probabilities >= 0.5, average="macro"), roc_auc_score(labels, probabilities)
        click.echo(f"{name}, on fold 0's test people: landmark error {error:.2%}, F1 at 0.5 {f1:.3f}, AUC {auc:.3f}")


@click.command()
@click.option("--accuracy", is_flag=True, help="Fit and score fold 0 with each, in place of timing them.")
def main(accuracy: bool) -> None:
    cv2.setNumThreads(1)
    score_both() if accuracy else time_both()


if __name__ == "__main__":
    main()
