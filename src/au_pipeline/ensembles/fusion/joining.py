"""Several bundles' parts in one, with the fusion after them."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from au_pipeline.bundle.manifest import Bundle, Part
from au_pipeline.bundle.rbm_runner import fusion_part
from au_pipeline.shape.arrays import to_npz
from au_pipeline.shape.fusion import Fusion, Panel


def join_bundles(
    bundles: Mapping[str, Bundle], aus: list[str], panel: Panel, weights: np.ndarray
) -> tuple[list[Part], dict[str, bytes]]:
    """The parts and their files. Each copied one has its bundle's name before its own."""
    parts: list[Part] = []
    files, columns = {}, []
    for name, bundle in bundles.items():
        prefix = f"{name.replace('/', '.')}."
        for part in bundle.manifest.parts:
            parts.append(replace(part, name=prefix + part.name, file=prefix + part.file))
            files[prefix + part.file] = bundle.files[part.file]
        latest = {output: place for place, output in enumerate(output for part in parts for output in part.outputs)}
        columns.append([latest[au] for au in aus])
    last = fusion_part(parts, aus)
    return [*parts, last], files | {last.file: to_npz(Fusion(panel, weights, np.array(columns).T))}
