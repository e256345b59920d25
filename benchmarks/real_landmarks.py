"""The cascade on real faces with manual landmarks and no AUs: `python benchmarks/real_landmarks.py DIR [--opencv]`.

DIR has the folders imm and london, each with a labels.csv (file, subject, landmarks) and NAME.tar with those files.
"""

import io
import tarfile
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import click
import numpy as np
import pandas as pd
from cascade_fixtures import OpenCvSift, default_settings, describing_with
from PIL import Image

from au_pipeline.crops.recipe import CropRecipe, to_crop
from au_pipeline.evaluation.folds import Fold, FoldSettings, make_folds
from au_pipeline.evaluation.landmarks import landmark_error, pupil_distance
from au_pipeline.evaluation.metrics import mean_over_people
from au_pipeline.faces.cutting import cut_face
from au_pipeline.faces.finding import find_faces
from au_pipeline.methods.cjcrf.fitting import fit_cascade
from au_pipeline.methods.cjcrf.samples import Faces
from au_pipeline.methods.cjcrf.settings import CjcrfSettings
from au_pipeline.reporting.score_tables import score_cell
from au_pipeline.shape.landmarks import landmarks_68
from au_pipeline.shape.sift import DenseSift

SETS = ["imm", "london"]
# fmt: off
# Each set's manual point that is nearest in meaning to one of the 68.
POINTS = {
    8: (6, 129), 17: (38, 71), 19: (36, 73), 21: (34, 76), 22: (29, 77), 24: (31, 80), 26: (33, 82),
    31: (50, 63), 33: (52, 55), 35: (54, 68),
    36: (21, 18), 37: (22, 19), 38: (24, 21), 39: (25, 22), 40: (26, 30), 41: (28, 28),
    42: (17, 23), 43: (16, 24), 44: (14, 26), 45: (13, 27), 46: (20, 33), 47: (18, 31),
    48: (39, 87), 51: (41, 90), 54: (43, 93), 57: (45, 106),
}
# fmt: on
# Those that mean the same on the mesh: the chin, the base of the nose, eye and mouth corners, and the lips' middles.
SHARED = [8, 33, 36, 39, 42, 45, 48, 51, 54, 57]


@dataclass(frozen=True)
class Portraits:
    """``truth`` and ``mesh`` are ``(faces, 68, 2)`` crop pixels. A point that the set lacks is NaN."""

    subjects: np.ndarray
    crops: np.ndarray
    truth: np.ndarray
    mesh: np.ndarray

    def faces(self, people: list[str]) -> Faces:
        rows = np.flatnonzero(np.isin(self.subjects, people))
        return Faces(lambda some: self.crops[rows[some]], self.truth[rows], np.empty((len(rows), 0)))


def read_points(text: str, name: str, size: tuple[int, int]) -> np.ndarray:
    rows = [line.split() for line in text.splitlines() if not line.startswith("#")]
    if name == "imm":
        manual = np.array([row[2:4] for row in rows if len(row) >= 7], float) * size
    else:
        manual = np.array(rows[1:190], float)
    points = np.full((68, 2), np.nan)
    points[list(POINTS)] = manual[[own[SETS.index(name)] for own in POINTS.values()]]
    return points


def read_portraits(folder: Path, recipe: CropRecipe) -> Portraits:
    portraits = []
    with tarfile.open(folder / f"{folder.name}.tar") as archive:
        for row in pd.read_csv(folder / "labels.csv", dtype=str).dropna(subset="landmarks").itertuples():
            image = Image.open(io.BytesIO(archive.extractfile(row.file).read())).convert("RGB")
            truth = read_points(archive.extractfile(row.landmarks).read().decode(), folder.name, image.size)
            mesh = find_faces(picture := np.array(image))[0].mesh
            crop, alignment = cut_face(recipe, picture, mesh)
            portraits.append((row.subject, crop, to_crop(truth, alignment), to_crop(landmarks_68(mesh), alignment)))
    return Portraits(*map(np.array, zip(*portraits, strict=True)))


def fold_errors(portraits: Portraits, fold: Fold, settings: CjcrfSettings) -> pd.DataFrame:
    """A row for each test person."""
    faces = portraits.faces(fold.train), portraits.faces(fold.validation)
    with tempfile.TemporaryDirectory() as scratch:
        cascade = fit_cascade("Fitting", faces, None, settings, 0, Path(scratch))[0]
    tested = np.isin(portraits.subjects, fold.test)
    (start, _), *_, (fitted, _) = cascade.run(portraits.crops[tested])
    truth, shared = portraits.truth[tested], [settings.points.index(point) for point in SHARED]
    estimates = {
        "start": (start, settings.points),
        "cascade": (fitted, settings.points),
        "cascade on the shared points": (fitted[:, shared], SHARED),
        "mesh on the shared points": (portraits.mesh[tested][:, SHARED], SHARED),
    }
    errors = {
        name: landmark_error(x, truth[:, points], pupil_distance(truth)) for name, (x, points) in estimates.items()
    }
    return pd.DataFrame(errors).groupby(portraits.subjects[tested]).mean()


@click.command()
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option("--opencv", is_flag=True, help="Use OpenCV's SIFT in place of ours.")
def main(folder: Path, opencv: bool) -> None:
    settings = replace(default_settings(), points=list(POINTS))
    for name in SETS:
        portraits = read_portraits(folder / name, settings.recipe)
        folds = make_folds(portraits.subjects.tolist(), FoldSettings(3, 0.15, None), 0, refit=False)
        with describing_with(OpenCvSift if opencv else DenseSift):
            errors = pd.concat(fold_errors(portraits, fold, settings) for fold in folds.values())
        click.echo(f"{name}: {len(portraits.crops)} pictures of {len(errors)} people")
        for column in errors:
            cell = score_cell(mean_over_people(errors, 0), column)
            click.echo(f"  {column}: {cell.value} ({cell.interval})")


if __name__ == "__main__":
    main()
