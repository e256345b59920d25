"""The three trainings on AU labels: joint refinement, the encoder with its aids, and discrete feedback."""

import copy
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn

from au_pipeline.facs import au_columns
from au_pipeline.methods.piap_df.feedback import discretise, step_student, teacher_loss
from au_pipeline.methods.piap_df.losses import Batch, total, weighted_terms
from au_pipeline.methods.piap_df.networks import Generator, JointNetwork, PiapNetwork
from au_pipeline.methods.piap_df.settings import FeedbackSettings, PiapSettings
from au_pipeline.training.augmentation import Pictures, as_images
from au_pipeline.training.batches import Draw
from au_pipeline.training.encoder import Encoded
from au_pipeline.training.losses import au_loss, known_shares
from au_pipeline.training.shares import Logged, Shares
from au_pipeline.training.stage import Stage
from au_pipeline.training.trainer import Trainer
from au_pipeline.training.validation import AVERAGE_PRECISION, validation_scores


@dataclass(frozen=True)
class Aids:
    """What the frozen networks give: maps of any picture, and an identity vector for each row of the fold."""

    generator: Generator | None = None
    identities: np.ndarray | None = None


class Samples(NamedTuple):
    """What is read of a batch's frames."""

    pictures: Pictures
    labels: Tensor
    known: Tensor | None
    identities: Tensor | None


class FoldBatches:
    """A fold's frames as augmented batches, with the aids' targets. Rows are positions in ``frames``."""

    def __init__(self, trainer: Trainer, frames: pd.DataFrame, aids: Aids) -> None:
        self.trainer, self.frames, self.aids = trainer, frames[["shard", "slot"]], aids
        self.labels = frames[au_columns(frames)].to_numpy(np.float32)
        is_coded, is_train = ~np.isnan(self.labels).all(axis=1), (frames["part"] == "train").to_numpy()
        self.coded, self.uncoded = np.flatnonzero(is_train & is_coded), np.flatnonzero(is_train & ~is_coded)
        self.validation = np.flatnonzero(~is_train & is_coded)
        self.frozen = [aids.generator] if aids.generator else []
        self._pictures = trainer.pictures(frames)

    def read(self, pool: np.ndarray, draw: Draw) -> Samples:
        batch = pool[draw.batch_rows(len(pool))]
        rows, labels = batch[draw.own], torch.from_numpy(self.labels[batch])
        identities = None if self.aids.identities is None else torch.from_numpy(self.aids.identities[rows])
        return Samples(self._pictures(rows, draw), labels[draw.own], known_shares(labels), identities)

    def batch(self, samples: Samples) -> Batch:
        images, identities = samples.pictures.augmented(), samples.identities
        with torch.no_grad(), self.trainer.autocast():
            maps = self.aids.generator(images).float().sigmoid() if self.aids.generator else None
        return Batch(images, samples.labels, maps, None if identities is None else identities.float(), samples.known)

    def validate(self, encode: Callable[[Tensor], Encoded]) -> dict[str, float]:
        logits = self.trainer.apply(lambda images: encode(images).logits, self.frames.iloc[self.validation])
        return validation_scores(logits, self.labels[self.validation])


class _CodedStage(Stage[Samples]):
    """One network and one optimiser, on the coded frames."""

    selects_by = AVERAGE_PRECISION

    def __init__(self, data: FoldBatches, network: nn.Module) -> None:
        self.data, self.frame_count = data, len(data.coded)
        self.networks = self.product = data.trainer.place(network)
        self.compilable = [network, *data.frozen]

    @abstractmethod
    def terms(self, batch: Batch) -> Logged:
        """The parts of the loss."""

    def read(self, draw: Draw) -> Samples:
        return self.data.read(self.data.coded, draw)

    def step(self, shares: Shares[Samples], index: int) -> Logged:
        def losses(samples: Samples) -> Logged:
            batch = self.data.batch(samples)
            with self.data.trainer.autocast():
                terms = self.terms(batch)
            return {"loss": total(terms), **terms}

        return shares.descend(self.optimisers[0], losses)


class JointStage(_CodedStage):
    """Stage 2: the AU loss alone trains an encoder behind the generator, and so refines the maps."""

    def __init__(self, settings: PiapSettings, data: FoldBatches, network: JointNetwork) -> None:
        super().__init__(data, network)
        schedule = settings.schedules.joint
        groups = [
            {"params": network.encoder.parameters()},
            {"params": network.generator.parameters(), "lr": schedule.learning_rate * settings.joint_generator_rate},
        ]
        self.optimisers = [data.trainer.optimiser(groups, schedule)]

    def terms(self, batch: Batch) -> Logged:
        return {"loss": au_loss(self.product(batch.images).logits, batch.labels, known=batch.known)}

    def validate(self) -> dict[str, float]:
        return self.data.validate(self.product)


class EncoderStage(_CodedStage):
    """Stage 3: a fresh encoder learns the AUs, rebuilds the maps, and avoids identity."""

    def __init__(self, settings: PiapSettings, data: FoldBatches, network: PiapNetwork) -> None:
        super().__init__(data, network)
        self.weights, self.encoder = settings.loss_weights, network.encoder
        self.optimisers = [data.trainer.optimiser(network.parameters(), settings.schedules.encoder)]

    def terms(self, batch: Batch) -> Logged:
        return weighted_terms(self.product, batch, self.weights)

    def validate(self) -> dict[str, float]:
        return self.data.validate(self.encoder)


def feedback_pools(data: FoldBatches, settings: FeedbackSettings) -> tuple[np.ndarray, np.ndarray]:
    """The labelled rows, and the unlabelled: the uncoded ones, and coded ones whose labels are hidden."""
    share = settings.hidden_share if len(data.uncoded) else settings.hidden_share_without_uncoded
    shuffled = np.random.default_rng(data.trainer.seed).permutation(data.coded)
    hidden = int(np.ceil(share * len(shuffled)))
    return shuffled[min(hidden, len(shuffled) - 1) :], np.concatenate([data.uncoded, shuffled[:hidden]])


class FeedbackSamples(NamedTuple):
    unlabelled: Samples
    labelled: Samples
    chance: Tensor  # one for the whole batch


class FeedbackStage(Stage[FeedbackSamples]):
    """DF: teacher and student both start as the trained network, and the student is the product."""

    selects_by = AVERAGE_PRECISION
    starts_trained = True

    def __init__(self, settings: PiapSettings, data: FoldBatches, network: PiapNetwork) -> None:
        self.data, schedule = data, settings.schedules.feedback
        self.weights, self.feedback = settings.loss_weights, settings.feedback
        self.labelled, self.unlabelled = feedback_pools(data, settings.feedback)
        self.frame_count = len(self.unlabelled)
        self.student = self.product = data.trainer.place(network)
        self.teacher = copy.deepcopy(self.student)
        self.networks = nn.ModuleDict({"student": self.student, "teacher": self.teacher})
        self.optimisers = [data.trainer.optimiser(net.parameters(), schedule) for net in self.networks.values()]
        self.compilable = [self.student, self.teacher, self.teacher.encoder, *data.frozen]

    def read(self, draw: Draw) -> FeedbackSamples:
        unlabelled, labelled = (self.data.read(pool, draw) for pool in (self.unlabelled, self.labelled))
        return FeedbackSamples(unlabelled, labelled, torch.tensor(draw.random.random()))

    def step(self, shares: Shares[FeedbackSamples], index: int) -> Logged:
        self.teacher.eval()
        pairs = shares.map(lambda samples: (self._guessed(samples.unlabelled), self.data.batch(samples.labelled)))
        self.teacher.train()
        logged = pairs.find_slopes(self.optimisers[0], lambda pair: {"loss": total(self._terms(self.student, pair[0]))})
        # In float32: one step changes the loss by less than bfloat16 can show.
        feedback = step_student(
            self.student,
            self.optimisers[0],
            pairs,
            lambda pair: total(weighted_terms(self.student, pair[1], self.weights)),
            self.feedback.estimate,
        )
        grade = discretise(feedback, shares.batches[0].chance, self.feedback)

        def teacher_losses(pair: tuple[Batch, Batch]) -> Logged:
            unlabelled, labelled = (self._terms(self.teacher, batch) for batch in pair)
            return {"loss": teacher_loss(unlabelled, labelled, grade, self.feedback.scales), "own": total(labelled)}

        taught = pairs.descend(self.optimisers[1], teacher_losses)
        return logged | {"teacher_loss": taught["own"], "share_helped": (feedback > 0).float()}

    def _guessed(self, samples: Samples) -> Batch:
        """With the teacher's guesses from the unchanged crops in place of any labels."""
        with torch.no_grad(), self.data.trainer.autocast():
            guesses = (self.teacher.encoder(as_images(samples.pictures.crops)).logits > 0).float()
        return self.data.batch(samples._replace(labels=guesses, known=None))

    def _terms(self, network: PiapNetwork, batch: Batch) -> Logged:
        with self.data.trainer.autocast():
            return weighted_terms(network, batch, self.weights)

    def validate(self) -> dict[str, float]:
        return self.data.validate(self.student.encoder)
