"""Parts that fuse earlier parts under an RBM's prior."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from au_pipeline.bundle.manifest import MANIFEST, Input, Part
from au_pipeline.shape.arrays import read_npz
from au_pipeline.shape.fusion import Fusion, weigh

_MESH = Input("landmarks", "landmarks")


def fusion_part(earlier: Sequence[Part], aus: list[str]) -> Part:
    return Part("fusion", "rbm", "fusion.npz", [*(Input(part.name, "part") for part in earlier), _MESH], aus)


class RbmRunner:
    def __init__(self, part: Part, file: Path) -> None:
        self._fusion = read_npz(Fusion, file)
        self._earlier = [entry.name for entry in part.inputs if entry.kind == "part"]
        is_wired = _MESH in part.inputs and len(self._earlier) >= self._fusion.columns.shape[1]
        if len(self._fusion.weights) != len(part.outputs) or not is_wired:
            raise ValueError(f"{part.file} does not have the inputs and outputs that {MANIFEST} names")

    def __call__(self, inputs: Mapping[str, np.ndarray]) -> np.ndarray:
        fusion = self._fusion
        probabilities = np.hstack([inputs[name] for name in self._earlier])[:, fusion.columns]
        return weigh(fusion.panel.opinions(probabilities, inputs[_MESH.name]), fusion.weights)
