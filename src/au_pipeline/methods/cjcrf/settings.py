"""CJCRF's parameters. Their values are in ``conf/``."""

from dataclasses import dataclass

from au_pipeline.bounds import bounded
from au_pipeline.crops.recipe import CropRecipe

_MOST_STARTS = 200
_LEAST_RIDGE = 1e-3  # weaker ones are lost in single precision


def check_points(points: list[int]) -> None:
    if len(set(points)) != len(points) or len(points) < 3 or not all(0 <= point < 68 for point in points):
        raise ValueError("points must be three or more different landmarks, numbered from 0 to 67")


@dataclass(frozen=True)
class RbmSettings:
    """A large corpus gets fewer passes than ``epochs``, if they would take more than ``max_steps``."""

    hidden: int = bounded(ge=1)
    epochs: int = bounded(ge=1)
    max_steps: int | None = bounded(ge=1)
    batch_size: int = bounded(ge=1)
    learning_rate: float = bounded(gt=0)
    momentum: float = bounded(ge=0, lt=1)
    cd_steps: int = bounded(ge=1)
    whitening: float | None = bounded(gt=0)
    spread: float = bounded(gt=0)
    exact_up_to: int = bounded(ge=0, le=18)
    sweeps: int = bounded(ge=1)
    chains: int = bounded(ge=1)


@dataclass(frozen=True)
class Starts:
    """A training frame's starting shapes. ``zoom`` and ``shift`` are the largest, as shares of the face's size.

    A small corpus gets more than ``count`` a frame, to fill ``min_total``.
    """

    mirror: bool
    count: int = bounded(ge=1, le=_MOST_STARTS)
    min_total: int = bounded(ge=0)
    degrees: float = bounded(ge=0, le=180)
    zoom: float = bounded(ge=0, lt=1)
    shift: float = bounded(ge=0, lt=1)

    def each(self, crops: int) -> int:
        return min(max(self.count, round(self.min_total / crops)), _MOST_STARTS)


@dataclass(frozen=True)
class Weights:
    """Each constraint's weight: one for all stages, one a stage, or None for the candidate best on validation."""

    shape: float | list[float] | None
    au: float | list[float] | None
    candidates: list[float] = bounded(min_length=1)

    def choices(self, stages: int) -> list[tuple[list[float], list[float]]]:
        """For each stage, the shape weights and the AU weights to choose from."""

        def of(weight: float | list[float] | None) -> list[list[float]]:
            if isinstance(weight, list) and len(weight) != stages:
                raise ValueError(f"a list of weights needs one for each of the {stages} stages")
            if isinstance(weight, list):
                return [[value] for value in weight]
            return [self.candidates if weight is None else [weight]] * stages

        return list(zip(of(self.shape), of(self.au), strict=True))


@dataclass(frozen=True)
class CjcrfSettings:
    """``radius`` is the descriptors', as a share of the face's size, which is the side of the detector's box."""

    points: list[int]
    rbm: RbmSettings
    starts: Starts
    weights: Weights
    crop_size: int = bounded(ge=32, le=1024)
    crop_margin: float = bounded(ge=0, le=1)
    radius: float = bounded(gt=0, le=1)
    stages: int = bounded(ge=1)
    ridges: list[float] = bounded(min_length=1)

    def __post_init__(self) -> None:
        check_points(self.points)
        if any(min(shape + au) < 0 for shape, au in self.weights.choices(self.stages)):
            raise ValueError("weights cannot be negative")
        if min(self.ridges) < _LEAST_RIDGE:
            raise ValueError(f"ridges must be {_LEAST_RIDGE} or more")

    @property
    def face_size(self) -> float:
        return self.crop_size / (1 + 2 * self.crop_margin)

    @property
    def recipe(self) -> CropRecipe:
        return CropRecipe(self.crop_size, self.crop_margin, "detector_box")
