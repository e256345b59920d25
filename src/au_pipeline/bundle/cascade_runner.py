"""Parts that the cascade runs."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from au_pipeline.bundle.manifest import Part


class CascadeRunner:
    def __init__(self, part: Part, file: Path) -> None:
        raise ValueError(f"{file} cannot be read")

    def __call__(self, inputs: Mapping[str, np.ndarray]) -> np.ndarray:
        raise NotImplementedError
