"""A person's scores at rest, by which their other scores are corrected."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from au_pipeline.errors import UserError
from au_pipeline.files import atomic_path

_LEAST_RANGE = 0.05  # what is left above a level near 1 is noise, and is not to be magnified without limit


@dataclass(frozen=True)
class Baseline:
    """The median of each AU over ``frames`` of ``source``, by the model with the digest ``model``."""

    levels: dict[str, float]
    model: str
    source: str
    frames: int

    def save(self, path: str | Path) -> None:
        with atomic_path(Path(path)) as draft:
            draft.write_text(self.as_json(), encoding="utf-8")

    def as_json(self) -> str:
        return json.dumps(asdict(self), indent=2)

    @classmethod
    def load(cls, path: str | Path) -> "Baseline":
        try:
            baseline = cls(**json.loads(Path(path).read_text(encoding="utf-8")))
            if not all(0 <= level <= 1 for level in baseline.levels.values()):
                raise ValueError("its levels are not between 0 and 1")
        except (OSError, ValueError, TypeError, AttributeError) as error:
            raise UserError(
                f"Cannot read the baseline {path} ({error}). Make one with `au-pipeline baseline`."
            ) from error
        return baseline


def above_rest(scores: np.ndarray, levels: np.ndarray) -> np.ndarray:
    """``(p - b) / (1 - b)``, and 0 below ``b``: the share of the way from the resting level to certainty."""
    return np.maximum(scores - levels, 0) / np.maximum(1 - levels, _LEAST_RANGE)
