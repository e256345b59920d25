"""PIAP-DF's trainings, each from a table of frames and earlier trainings to a stored result."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch

from au_pipeline.facs import au_column, au_columns
from au_pipeline.files import fingerprint, source_fingerprint
from au_pipeline.methods.piap_df.au_stages import Aids, EncoderStage, FeedbackStage, FoldBatches, JointStage
from au_pipeline.methods.piap_df.auxiliary_stages import GeneratorStage, IdentityStage
from au_pipeline.methods.piap_df.networks import Decoder, Generator, JointNetwork, PiapNetwork
from au_pipeline.methods.piap_df.settings import PiapSettings
from au_pipeline.tables import table_fingerprint
from au_pipeline.training import team
from au_pipeline.training.checkpoints import load_tensors, save_tensors
from au_pipeline.training.encoder import Encoder
from au_pipeline.training.stage import Stage
from au_pipeline.training.starts import Start, take_weights
from au_pipeline.training.trained import Trained
from au_pipeline.training.trainer import Trainer


@dataclass(frozen=True)
class PiapDf:
    """Tables of frames have ``person``, ``part``, ``shard`` and ``slot`` and, for the AU stages, labels."""

    trainer: Trainer
    settings: PiapSettings

    def keeping(self, pi: bool, ap: bool) -> "PiapDf":
        """The same method with an aid switched off."""
        weights = self.settings.loss_weights
        kept = replace(weights, pi=weights.pi * pi, ap=weights.ap * ap)
        return replace(self, settings=replace(self.settings, loss_weights=kept))

    def train_generator(self, title: str, frames: pd.DataFrame, aus: list[int]) -> Trained:
        def build() -> Stage:
            return GeneratorStage(self.trainer, self.settings, frames, aus)

        outputs = [au_column(au) for au in aus]
        return self._train("generator", title, build, frames, outputs, [], self.settings.maps)

    def train_identity(self, title: str, frames: pd.DataFrame) -> Trained:
        def build() -> Stage:
            return IdentityStage(self.trainer, self.settings, frames)

        return self._train("identity", title, build, frames, [], [], self.settings.encoder)

    def train_joint(self, title: str, frames: pd.DataFrame, generator: Trained) -> Trained:
        aus = au_columns(frames)

        def build() -> Stage:
            encoder = self._encoder(len(aus), channels=len(aus), fresh=True)
            network = JointNetwork(self.load_generator(generator, prefix=""), encoder)
            return JointStage(self.settings, FoldBatches(self.trainer, frames, Aids()), network)

        recipe = (self.settings.encoder, self.settings.joint_generator_rate)
        return self._train("joint", title, build, frames, aus, [generator], recipe)

    def train_encoder(
        self, title: str, frames: pd.DataFrame, joint: Trained, identity: Trained, start: Start | None = None
    ) -> Trained:
        aus = au_columns(frames)

        def build() -> Stage:
            network = self.started_network(start, aus) if start else self._network(len(aus), fresh=True)
            return EncoderStage(self.settings, self._batches(frames, joint, identity), network)

        recipe = (self.settings.encoder, self.settings.loss_weights)
        parents = self._aids_in_use(joint, identity) + ([start.trained] if start else [])
        return self._train("encoder", title, build, frames, aus, parents, recipe)

    def started_network(self, start: Start, aus: list[str]) -> PiapNetwork:
        """An earlier run's network. Its heads are new unless it had the same AUs."""
        network = self._network(len(aus))
        take_weights(network.encoder.backbone, start, "encoder.backbone.", required=True)
        parts = ["decoder.blocks"] + ["encoder.head", "decoder.head"] * (start.trained.outputs == aus)
        for name, part in network.named_modules():
            if name in parts:
                take_weights(part, start, f"{name}.")
        return network

    def train_student(
        self, title: str, frames: pd.DataFrame, joint: Trained, identity: Trained, start: Trained
    ) -> Trained:
        def build() -> Stage:
            return FeedbackStage(self.settings, self._batches(frames, joint, identity), self.load_network(start))

        parents = [start, *self._aids_in_use(joint, identity)]
        return self._train("feedback", title, build, frames, start.outputs, parents, self.settings.feedback)

    def load_generator(self, trained: Trained, prefix: str = "generator.") -> Generator:
        return self.trainer.load(Generator(self.settings.maps, len(trained.outputs)), trained, prefix)

    def load_joint(self, trained: Trained) -> JointNetwork:
        aus = len(trained.outputs)
        network = JointNetwork(Generator(self.settings.maps, aus), self._encoder(aus, channels=aus))
        return self.trainer.load(network, trained)

    def load_network(self, trained: Trained) -> PiapNetwork:
        return self.trainer.load(self._network(len(trained.outputs)), trained)

    def load_encoder(self, trained: Trained) -> Encoder:
        return self.trainer.load(self._encoder(len(trained.outputs)), trained, "encoder.")

    def encode(self, network: Encoder | JointNetwork, frames: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """The frames' probabilities and pooled vectors, in float32 as a bundle computes them."""
        head = (network.encoder if isinstance(network, JointNetwork) else network).head

        def both(images: torch.Tensor) -> torch.Tensor:
            encoded = network(images)
            return torch.cat([encoded.logits.sigmoid(), encoded.vector], dim=1)

        probabilities, vectors = np.hsplit(self.trainer.apply(both, frames, exact=True), [head.out_features])
        return probabilities.copy(), vectors

    def _train(
        self,
        stage: str,
        title: str,
        build: Callable[[], Stage],
        frames: pd.DataFrame,
        outputs: list[str],
        parents: list[Trained],
        settings: Any,
    ) -> Trained:
        schedule = getattr(self.settings.schedules, stage)
        recipe = (stage, settings, source_fingerprint(Path(__file__).parent))
        return self.trainer.train(
            title, build, schedule, frames=frames, outputs=outputs, parents=parents, recipe=recipe
        )

    def _encoder(self, aus: int, channels: int = 3, fresh: bool = False) -> Encoder:
        """Only a fresh encoder needs the published weights: any other is about to be given its own."""
        settings = replace(self.settings.encoder, pretrained=fresh and self.settings.encoder.pretrained)
        return Encoder(settings, self.trainer.size, aus, channels)

    def _network(self, aus: int, fresh: bool = False) -> PiapNetwork:
        encoder = self._encoder(aus, fresh=fresh)
        has_decoder = self.settings.loss_weights.pi > 0
        return PiapNetwork(encoder, Decoder(self.settings.maps, encoder.map_width, aus) if has_decoder else None)

    def _aids_in_use(self, joint: Trained, identity: Trained) -> list[Trained]:
        weights = self.settings.loss_weights
        return [aid for aid, weight in [(joint, weights.pi), (identity, weights.ap)] if weight]

    def _batches(self, frames: pd.DataFrame, joint: Trained, identity: Trained) -> FoldBatches:
        weights = self.settings.loss_weights
        generator = self.load_generator(joint).requires_grad_(False) if weights.pi else None
        identities = self.identity_vectors(frames, identity) if weights.ap else None
        return FoldBatches(self.trainer, frames, Aids(generator, identities))

    def identity_vectors(self, frames: pd.DataFrame, identity: Trained) -> np.ndarray:
        """Computed once from the unchanged crops, as augmentation does not change who someone is."""
        key = fingerprint(identity.key, table_fingerprint(frames[["shard", "slot"]]))
        path = self.trainer.folder / f"{key}.vectors.safetensors"
        if path.exists():
            return load_tensors(path)[0]["vectors"].numpy()
        encoder = self.trainer.place(self._encoder(1)).eval()
        self.trainer.load(encoder.backbone, identity)
        vectors = self.trainer.apply(lambda images: encoder(images).vector, frames).astype(np.float16)
        if team.is_lead():
            save_tensors(path, {"vectors": torch.from_numpy(vectors)})
        return vectors
