"""TGAN-AFFC's trainings, each from tables of frames to a stored result, and what can be asked of those."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn

from au_pipeline.files import source_fingerprint
from au_pipeline.methods.tgan_affc.gan import Gan, discriminator
from au_pipeline.methods.tgan_affc.heads import create_head
from au_pipeline.methods.tgan_affc.networks import Classifier, Encoder, Generator, GreyView
from au_pipeline.methods.tgan_affc.settings import HeadKind, TganSettings
from au_pipeline.methods.tgan_affc.stages import DiscriminatorStage, GanStage
from au_pipeline.training.augmentation import as_images
from au_pipeline.training.stage import Stage
from au_pipeline.training.starts import Start, take_weights
from au_pipeline.training.trained import Trained
from au_pipeline.training.trainer import Trainer

_CROP_COLUMNS = ["person", "shard", "slot"]
_PAINTED_AT_ONCE = 64


class _OnCrops(nn.Sequential):
    def forward(self, crop: Tensor) -> Tensor:
        return super().forward(as_images(crop)).softmax(dim=1)


@dataclass(frozen=True)
class TganAffc:
    """Tables of frames have ``person``, ``shard`` and ``slot`` and, to learn from, ``part`` and ``expression``."""

    trainer: Trainer
    settings: TganSettings

    def changed(self, **settings: Any) -> "TganAffc":
        return replace(self, settings=replace(self.settings, **settings))

    def train_gan(
        self,
        title: str,
        frames: pd.DataFrame,
        faces: pd.DataFrame,
        start: Start | None = None,
        kinds: Sequence[HeadKind] = (),
    ) -> Trained:
        """``faces`` feed the identity branch. ``kinds`` are the heads to train, if not the settings' one."""
        classes, kinds = _classes(frames), kinds or [self.settings.head.kind]
        method = self.changed(identity_people=faces["person"].nunique(), ablation_folds=None)

        def build() -> Stage:
            gan = method.started_gan(start, classes, kinds) if start else Gan(method.settings, len(classes), kinds)
            return GanStage(self.trainer, gan, frames, faces, classes)

        seen = pd.concat([frames[[*_CROP_COLUMNS, "part", "expression"]], faces[_CROP_COLUMNS]], ignore_index=True)
        return self._train(title, build, seen, start, (method.settings, kinds))

    def train_discriminator(self, title: str, frames: pd.DataFrame, start: Start | None = None) -> Trained:
        classes = _classes(frames)

        def build() -> Stage:
            network = discriminator(self.settings.networks, len(classes))
            if start:
                _take_classifier(network, start, "expression_discriminator.", classes)
            return DiscriminatorStage(self.trainer, self.settings, network, frames, classes)

        return self._train(title, build, frames[[*_CROP_COLUMNS, "part", "expression"]], start, self.settings.networks)

    def started_gan(self, start: Start, classes: list[str], kinds: Sequence[HeadKind]) -> Gan:
        """An earlier run's GAN. The head that names people is new, and so are those that name other classes."""
        gan = Gan(self.settings, len(classes), kinds)
        take_weights(gan.generator, start, "generator.", required=True)
        take_weights(gan.face_discriminator.encoder, start, "face_discriminator.encoder.")
        _take_classifier(gan.expression_discriminator, start, "expression_discriminator.", classes)
        for kind, head in gan.heads.items() if start.trained.outputs == classes else ():
            take_weights(head, start, f"heads.{kind}.")
        return gan

    def load_model(self, trained: Trained, kind: HeadKind | None = None) -> Classifier:
        """The expression encoder and a head, from a GAN's training."""
        networks, head = self.settings.networks, replace(self.settings.head, kind=kind or self.settings.head.kind)
        return Classifier(
            self.trainer.load(Encoder(networks), trained, "generator.expression_encoder."),
            self.trainer.load(create_head(networks, head, len(trained.outputs)), trained, f"heads.{head.kind}."),
        )

    def load_discriminator(self, trained: Trained) -> Classifier:
        return self.trainer.load(discriminator(self.settings.networks, len(trained.outputs)), trained)

    def on_crops(self, model: Classifier) -> nn.Module:
        """The model as a bundle holds it."""
        return _OnCrops(self._view(), model)

    def probabilities(self, model: Classifier, frames: pd.DataFrame) -> np.ndarray:
        """In float32, as a bundle computes them."""
        return self.trainer.apply(nn.Sequential(self._view(), model, nn.Softmax(dim=1)), frames, exact=True)

    def codes(self, model: Classifier, frames: pd.DataFrame) -> np.ndarray:
        return self.trainer.apply(nn.Sequential(self._view(), model.encoder, nn.Flatten()), frames, exact=True)

    def pictures(self, frames: pd.DataFrame) -> np.ndarray:
        """``(frames, size, size)`` grey values in [0, 1]: what the networks see."""
        return self.trainer.apply(self._view(), frames, exact=True)[:, 0]

    @torch.no_grad()
    def transfer(self, trained: Trained, faces: np.ndarray, expressions: np.ndarray) -> np.ndarray:
        """Each of the ``faces`` with the expression of its partner. All are like :meth:`pictures`."""
        generator = self.trainer.load(Generator(self.settings.networks), trained, "generator.")
        torch.manual_seed(self.trainer.seed)
        blocks = (self.trainer.tensor(pictures[:, None]).split(_PAINTED_AT_ONCE) for pictures in (faces, expressions))
        return torch.cat(list(map(generator, *blocks)))[:, 0].cpu().numpy()

    def _view(self) -> GreyView:
        return GreyView(self.settings.networks, self.trainer.size).to(self.trainer.device)

    def _train(
        self, title: str, build: Callable[[], Stage], frames: pd.DataFrame, start: Start | None, settings: Any
    ) -> Trained:
        return self.trainer.train(
            title,
            build,
            self.settings.schedule,
            frames=frames,
            outputs=_classes(frames),
            parents=[start.trained] if start else [],
            recipe=(settings, source_fingerprint(Path(__file__).parent)),
        )


def _classes(frames: pd.DataFrame) -> list[str]:
    """Only those of the fold's own frames: which classes the test people show is a test label too."""
    return sorted(frames["expression"].dropna().unique())


def _take_classifier(network: Classifier, start: Start, prefix: str, classes: list[str]) -> None:
    take_weights(network.encoder, start, f"{prefix}encoder.", required=True)
    if start.trained.outputs == classes:
        take_weights(network.head, start, f"{prefix}head.")
