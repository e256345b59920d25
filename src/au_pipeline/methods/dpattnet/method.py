"""D-PAttNet, from a table of frames to a stored training, its scores and its parts."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit
from torch import Tensor, nn

from au_pipeline.bundle import history
from au_pipeline.bundle.manifest import Input, Part
from au_pipeline.facs import au_columns
from au_pipeline.files import file_digest, source_fingerprint
from au_pipeline.methods.dpattnet.network import Network
from au_pipeline.methods.dpattnet.patches import crop_recipe
from au_pipeline.methods.dpattnet.sequences import Reader
from au_pipeline.methods.dpattnet.settings import DpattnetSettings
from au_pipeline.methods.dpattnet.stage import PatchStage
from au_pipeline.methods.dpattnet.streaming import export_stream
from au_pipeline.training.augmentation import as_images
from au_pipeline.training.export import INPUT_NAME, Exporter
from au_pipeline.training.stage import Stage
from au_pipeline.training.starts import Start, take_weights
from au_pipeline.training.trained import Trained
from au_pipeline.training.trainer import Trainer


@dataclass(frozen=True)
class Dpattnet:
    """Tables of frames are in order, and have ``shard``, ``slot``, ``seconds`` and ``opens_track``."""

    trainer: Trainer
    settings: DpattnetSettings
    frame_rate: float

    @property
    def memory(self) -> history.Memory:
        return history.Memory(self.frame_rate, self.settings.clip_frames)

    def changed(self, **settings: object) -> "Dpattnet":
        return replace(self, settings=replace(self.settings, **settings))  # type: ignore[arg-type]

    def networks(self, aus: list[str], start: Start | None = None) -> nn.ModuleList:
        """From an earlier run they take their encoders and, if it had the same AUs, their attention."""
        networks = nn.ModuleList(Network(self.settings, len(own)).start_on_targets() for own in self._shares(aus))
        for number, network in enumerate(networks if start else []):
            assert start and isinstance(network, Network)
            if start.trained.outputs == aus:
                take_weights(network, start, f"{number}.", required=True)
            else:
                take_weights(network.encoders, start, "0.encoders.", required=True)
        return networks

    def train(self, title: str, frames: pd.DataFrame, start: Start | None = None) -> Trained:
        aus = au_columns(frames)

        def build() -> Stage:
            return PatchStage(self.trainer, self.settings, frames, self.memory, self.networks(aus, start))

        source = (source_fingerprint(Path(__file__).parent), file_digest(Path(history.__file__)))
        recipe, parents = (self.settings, self.frame_rate, source), [start.trained] if start else []
        return self.trainer.train(
            title, build, self.settings.schedule, frames=frames, outputs=aus, parents=parents, recipe=recipe
        )

    def load(self, trained: Trained) -> nn.ModuleList:
        return self.trainer.load(self.networks(trained.outputs), trained)

    def score(self, trained: Trained, frames: pd.DataFrame, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The wanted frames' probabilities, and their ``(frames, AUs, patches)`` attention."""
        logits, attention = Reader(self.trainer, frames, self.memory).score(self.load(trained), wanted, exact=True)
        return expit(logits), attention

    def export(self, exporter: Exporter, trained: Trained, crops: np.ndarray) -> list[tuple[Part, bytes]]:
        """A part for each network, checked on the crops."""
        recipe, parts = crop_recipe(self.settings), []
        for network, aus in zip(self.load(trained), self._shares(trained.outputs), strict=True):
            assert isinstance(network, Network)
            name = f"patches_{aus[0]}" if self.settings.network_per_au else "patches"
            if network.frames > 1:
                parts.append(export_stream(exporter, network, name, recipe, aus, self.frame_rate, crops))
            else:
                part = Part(name, "onnx", f"{name}.onnx", [Input(INPUT_NAME, "crop", recipe)], aus)
                parts.append((part, exporter.on_crops(_OnStills(network), crops)))
        return parts

    def _shares(self, aus: list[str]) -> list[list[str]]:
        return [[au] for au in aus] if self.settings.network_per_au else [aus]


class _OnStills(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, crop: Tensor) -> Tensor:
        return self.network(as_images(crop)[:, :, None])[0].sigmoid()
