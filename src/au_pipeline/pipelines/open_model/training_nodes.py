"""From photographs and renders to a bundle with every output."""

from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from au_pipeline.bundle.manifest import Bundle
from au_pipeline.crops.store import CropStore
from au_pipeline.ensembles.open_model.examples.shards import (
    MOVED,
    RECIPE,
    RENDERED,
    landmarks_of,
    photographed_examples,
    rendered_examples,
)
from au_pipeline.ensembles.open_model.settings import (
    DecisionSettings,
    ExampleSettings,
    PixelSettings,
    ShapeSettings,
)
from au_pipeline.errors import UserError
from au_pipeline.preparation.shards import PreparationSettings
from au_pipeline.training.settings import TrainerSettings
from au_pipeline.training.trained import Trained

if TYPE_CHECKING:
    from au_pipeline.training.trainer import Trainer

_ONLY_FOLD = "0"
_EXPORT_CHECKS = 16


def make_examples(
    photographs: pd.DataFrame, settings: ExampleSettings, seed: int, preparation: PreparationSettings, folder: Path
) -> pd.DataFrame:
    """Every example with its person's ``part``. Rendered people are all for training."""
    where = (seed, folder, preparation.workers)
    real = photographed_examples(photographs, settings.copies_a_photograph, settings.actions_a_photograph, *where)
    real["part"] = real["person"].map(photographs.groupby("person")["part"].first())
    if lacking := {"train", "validation"} - set(real["part"]):
        raise UserError(f"No face was found in any {lacking.pop()} photograph. Label more photographs of faces.")
    rendered = rendered_examples(settings.rendered_people, settings.stills_a_person, *where)
    return pd.concat([real, rendered.assign(part="train")], ignore_index=True)


def make_trainer(settings: TrainerSettings, seed: int, shards: Path, checkpoints: Path) -> "Trainer":
    from au_pipeline.training.trainer import Trainer  # torch is slow to import, and every run builds this graph

    return Trainer(settings, seed, CropStore(shards), RECIPE.size, checkpoints)


def train(trainer: "Trainer", settings: PixelSettings | ShapeSettings, examples: pd.DataFrame) -> dict[str, Trained]:
    from au_pipeline.ensembles.open_model.stages import train_network

    return {_ONLY_FOLD: train_network(trainer, settings, examples)}


def join_networks(
    trainer: "Trainer",
    pixel_training: dict[str, Trained],
    shape_training: dict[str, Trained],
    examples: pd.DataFrame,
    pixels: PixelSettings,
    shape: ShapeSettings,
    decisions: DecisionSettings,
) -> Bundle:
    """The two networks as one, with thresholds from the validation people."""
    from au_pipeline.ensembles.open_model.export import export_bundle
    from au_pipeline.ensembles.open_model.joined import Joined
    from au_pipeline.ensembles.open_model.networks import PixelNetwork, ShapeNetwork

    trainings = pixel_training[_ONLY_FOLD], shape_training[_ONLY_FOLD]
    network = Joined(
        trainer.load(PixelNetwork(pixels), trainings[0]),
        trainer.load(ShapeNetwork(shape), trainings[1]),
        decisions,
    )
    validation = examples[(examples["part"] == "validation") & (examples["kind"] != MOVED)]
    trainer.place(network).eval().calibrate(trainer, validation)
    seen = {person for trained in trainings for person in trained.people_seen}
    real_people = sorted(seen - set(examples["person"][examples["kind"] == RENDERED]))
    some = validation[:_EXPORT_CHECKS]
    return export_bundle(network, trainer.crops.read(some), landmarks_of(some), real_people)
