"""Examples as shards of crops and labels, each made once and kept under a fingerprint of what made it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from au_pipeline import rendering
from au_pipeline.assets import fetch_wheel_files
from au_pipeline.crops.recipe import CropRecipe, to_crop
from au_pipeline.crops.store import write_shard
from au_pipeline.ensembles.open_model.examples.camera import spoil
from au_pipeline.ensembles.open_model.examples.targets import PRESENCE, TARGETS, Still
from au_pipeline.faces.finding import find_faces
from au_pipeline.faces.mesh import fit_mesh
from au_pipeline.faces.models import prepare_face_models
from au_pipeline.files import file_digest, fingerprint, source_fingerprint
from au_pipeline.media.pictures import read_picture
from au_pipeline.parallel import in_batches
from au_pipeline.preparation.shards import make_shards
from au_pipeline.rendering.head_files import HEAD_FILES
from au_pipeline.shape.landmarks import landmarks_68

# A photograph as `predict` sees it, a spoilt copy, a copy with an added action, and a rendered face.
ORIGINAL, COPY, MOVED, RENDERED = "original", "copy", "moved", "rendered"
RECIPE = CropRecipe(128, 0.0)

_PEOPLE_A_SHARD = 100
_CROPS, _LABELS = "crops.arrow", "labels.parquet"

# Who is shown, how the picture was made, the picture, its mesh and its targets.
_Example = tuple[str, str, np.ndarray, np.ndarray, np.ndarray]


@dataclass(frozen=True)
class _Renders:
    people: list[int]
    stills: int
    seed: int


@dataclass(frozen=True)
class _Photographs:
    rows: list[dict[str, Any]]
    copies: int
    moved: int
    seed: int


def rendered_examples(people: int, stills: int, seed: int, folder: Path, workers: int | None) -> pd.DataFrame:
    """A row an example: ``person``, ``kind``, ``shard``, ``slot``, the ``landmarks`` in its crop, and the targets."""
    jobs = [_Renders(batch, stills, seed) for batch in in_batches(range(people), _PEOPLE_A_SHARD)]
    return _made({fingerprint(job, _code()): job for job in jobs}, "Rendering people", folder, workers)


def photographed_examples(
    labels: pd.DataFrame, copies: int, moved: int, seed: int, folder: Path, workers: int | None
) -> pd.DataFrame:
    """The same from a table of ``path``, ``person``, AUs and ``expression``. A face at rest gets ``moved`` actions."""
    rows = labels[["path", "person", *PRESENCE, "expression"]].to_dict("records")
    jobs = [_Photographs(batch, copies, moved, seed) for batch in in_batches(rows, _PEOPLE_A_SHARD)]

    def name(job: _Photographs) -> str:
        by_content = [row | {"path": file_digest(Path(row["path"]))} for row in job.rows]
        return fingerprint(by_content, copies, moved, seed, _code())

    return _made({name(job): job for job in jobs}, "Moving portraits", folder, workers)


def landmarks_of(examples: pd.DataFrame) -> np.ndarray:
    """``(examples, 68, 2)`` crop pixels."""
    return np.array(examples["landmarks"].tolist(), np.float32).reshape(-1, 68, 2)


def _code() -> list[str]:
    return [source_fingerprint(Path(file).parent) for file in (__file__, rendering.__file__)]


def _made(jobs: dict[str, Any], what: str, folder: Path, workers: int | None) -> pd.DataFrame:
    fetch_wheel_files(HEAD_FILES)
    prepare_face_models()
    make_shards(_write, {folder / name: job for name, job in jobs.items()}, what, workers)
    tables = [pd.read_parquet(folder / name / _LABELS).assign(shard=f"{name}/{_CROPS}") for name in jobs]
    return pd.concat(tables, ignore_index=True)


def _write(job: _Renders | _Photographs, shard: Path) -> None:
    rows, crops = [], list[np.ndarray]()
    for person, kind, picture, mesh, targets in _render(job) if isinstance(job, _Renders) else _photograph(job):
        alignment = RECIPE.align(mesh)
        landmarks = to_crop(landmarks_68(mesh), alignment).astype(np.float32).ravel()
        rows.append([person, kind, len(crops), landmarks, *targets.astype(np.float32)])
        crops.append(RECIPE.cut(picture, alignment))
    shard.mkdir()
    write_shard(shard / _CROPS, crops, RECIPE.size, "jpeg")
    pd.DataFrame(rows, columns=["person", "kind", "slot", "landmarks", *TARGETS]).to_parquet(shard / _LABELS)


def _render(job: _Renders) -> Iterator[_Example]:
    from au_pipeline.ensembles.open_model.examples.renders import rendered_stills  # numba is slow to import

    for person in job.people:
        rng = np.random.default_rng([job.seed, person])
        for picture, mesh, targets in _filmed(rng, rendered_stills(rng, job.stills)):
            yield f"rendered/{person}", RENDERED, picture, mesh, targets


def _photograph(job: _Photographs) -> Iterator[_Example]:
    from au_pipeline.ensembles.open_model.examples.portraits import Portrait

    for row in job.rows:
        picture = read_picture(row["path"])
        if not (faces := find_faces(picture)):
            continue
        rng = np.random.default_rng([job.seed, int(file_digest(Path(row["path"])), 16)])
        presence = np.array([row[au] for au in PRESENCE], float)
        portrait = Portrait(picture, faces[0].mesh, presence, row["expression"] or None)
        yield row["person"], ORIGINAL, picture, faces[0].mesh, portrait.targets
        for kind, stills in ((COPY, portrait.copies(rng, job.copies)), (MOVED, portrait.moved(rng, job.moved))):
            for filmed in _filmed(rng, stills):
                yield row["person"], kind, *filmed


def _filmed(rng: np.random.Generator, stills: Iterable[Still]) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    for picture, region, targets in stills:
        spoilt = spoil(rng, picture)
        if (fit := fit_mesh(spoilt, region)).shows_face:
            yield spoilt, fit.mesh, targets
