"""Several bundles, run on the same faces as one model."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from au_pipeline.bundle.classes import class_columns
from au_pipeline.bundle.manifest import Manifest
from au_pipeline.bundle.model import FaceView, Model
from au_pipeline.errors import UserError
from au_pipeline.files import fingerprint


class Combined(Model):
    """Its outputs are those of its members, in their order. Its ``folder`` is the first one's."""

    def __init__(self, members: Sequence[Model]) -> None:
        for one, other in combinations(members, 2):
            _refuse_overlap(one, other)
        self.members, self.folder = list(members), members[0].folder
        self.folders = [member.folder for member in members]
        self.all_outputs, self.may_use_gpu = members[0].all_outputs, members[0].may_use_gpu
        self.manifest = _joined([member.manifest for member in members])
        self.digest = fingerprint([member.digest for member in members])
        self.recipes = self.manifest.recipes
        self.device = "cuda" if any(member.device == "cuda" for member in members) else "cpu"

    def predict(self, faces: Sequence[FaceView]) -> np.ndarray:
        return np.hstack([member.predict(faces) for member in self.members])


def _joined(manifests: list[Manifest]) -> Manifest:
    def listed(field: str) -> str:
        return " and ".join(dict.fromkeys(getattr(manifest, field) for manifest in manifests))

    return Manifest(
        method=listed("method"),
        outputs=[name for manifest in manifests for name in manifest.outputs],
        thresholds={au: value for manifest in manifests for au, value in manifest.thresholds.items()},
        parts=[part for manifest in manifests for part in manifest.parts],
        corpus=listed("corpus"),
        rendered=any(manifest.rendered for manifest in manifests),
        trained_on=listed("trained_on"),
        people_seen=sorted({person for manifest in manifests for person in manifest.people_seen}),
        scores={},
    )


def _refuse_overlap(one: Model, other: Model) -> None:
    first, second = one.manifest.outputs, other.manifest.outputs
    both = ["the expression"] if class_columns(first) and class_columns(second) else sorted({*first} & {*second})
    if both:
        raise UserError(
            f"{one.folder} and {other.folder} both predict {both[0]}, and a table has one column for it. "
            "Give models of different things, such as AUs and expressions, or write a table with each."
        )
