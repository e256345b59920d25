"""The three trainings on AU labels: joint refinement, the encoder with its aids, and discrete feedback."""

import copy
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn

from au_pipeline.facs import au_columns
from au_pipeline.methods.piap_df.feedback import discretise, step_student, teacher_loss
from au_pipeline.methods.piap_df.losses import Batch, total, weighted_terms
from au_pipeline.methods.piap_df.networks import Generator, JointNetwork, PiapNetwork
from au_pipeline.methods.piap_df.settings import FeedbackSettings, PiapSettings
from au_pipeline.training.batches import batch_rows
from au_pipeline.training.encoder import Encoded
from au_pipeline.training.loop import Stage, descend
from au_pipeline.training.losses import au_loss
from au_pipeline.training.trainer import Trainer
from au_pipeline.training.validation import AVERAGE_PRECISION, validation_scores


@dataclass(frozen=True)
class Aids:
    """What the frozen networks give: maps of any picture, and an identity vector for each row of the fold."""

    generator: Generator | None = None
    identities: np.ndarray | None = None


class FoldBatches:
    """A fold's frames as augmented batches, with the aids' targets. Rows are positions in ``frames``."""

    def __init__(self, trainer: Trainer, frames: pd.DataFrame, aids: Aids) -> None:
        self.trainer, self.frames, self.aids = trainer, frames[["shard", "slot"]], aids
        self.labels = frames[au_columns(frames)].to_numpy(np.float32)
        is_coded, is_train = ~np.isnan(self.labels).all(axis=1), (frames["part"] == "train").to_numpy()
        self.coded, self.uncoded = np.flatnonzero(is_train & is_coded), np.flatnonzero(is_train & ~is_coded)
        self.validation = np.flatnonzero(~is_train & is_coded)

    def pick(self, pool: np.ndarray, batch_size: int, step: int) -> np.ndarray:
        return pool[batch_rows(len(pool), batch_size, step, self.trainer.seed)]

    def images(self, rows: np.ndarray) -> Tensor:
        return self.trainer.images(self.frames.iloc[rows])

    def batch(self, rows: np.ndarray, pseudo_labels: Tensor | None = None) -> Batch:
        images, _ = self.trainer.augment(self.images(rows))
        with torch.no_grad(), self.trainer.autocast():
            maps = self.aids.generator(images).float().sigmoid() if self.aids.generator else None
        identities = None if self.aids.identities is None else self.trainer.tensor(self.aids.identities[rows])
        labels = self.trainer.tensor(self.labels[rows]) if pseudo_labels is None else pseudo_labels
        return Batch(images, labels, maps, identities)

    def validate(self, encode: Callable[[Tensor], Encoded]) -> dict[str, float]:
        logits = self.trainer.apply(lambda images: encode(images).logits, self.frames.iloc[self.validation])
        return validation_scores(logits, self.labels[self.validation])


class JointStage(Stage):
    """Stage 2: the AU loss alone trains an encoder behind the generator, and so refines the maps."""

    selects_by = AVERAGE_PRECISION

    def __init__(self, settings: PiapSettings, data: FoldBatches, network: JointNetwork) -> None:
        self.data, self.schedule, self.frame_count = data, settings.schedules.joint, len(data.coded)
        self.networks = self.product = data.trainer.place(network)
        generator_rate = self.schedule.learning_rate * settings.joint_generator_rate
        groups = [
            {"params": network.encoder.parameters()},
            {"params": network.generator.parameters(), "lr": generator_rate},
        ]
        self.optimisers = [data.trainer.optimiser(groups, self.schedule)]

    def step(self, index: int) -> dict[str, Tensor]:
        batch = self.data.batch(self.data.pick(self.data.coded, self.schedule.batch_size, index))
        with self.data.trainer.autocast():
            loss = au_loss(self.product(batch.images).logits, batch.labels)
        descend(self.optimisers[0], loss)
        return {"loss": loss}

    def validate(self) -> dict[str, float]:
        return self.data.validate(self.product)


class EncoderStage(Stage):
    """Stage 3: a fresh encoder learns the AUs, rebuilds the maps, and avoids identity."""

    selects_by = AVERAGE_PRECISION

    def __init__(self, settings: PiapSettings, data: FoldBatches, network: PiapNetwork) -> None:
        self.data, self.schedule, self.frame_count = data, settings.schedules.encoder, len(data.coded)
        self.weights, self.encoder = settings.loss_weights, network.encoder
        self.networks = self.product = data.trainer.place(network)
        self.optimisers = [data.trainer.optimiser(network.parameters(), self.schedule)]

    def step(self, index: int) -> dict[str, Tensor]:
        batch = self.data.batch(self.data.pick(self.data.coded, self.schedule.batch_size, index))
        with self.data.trainer.autocast():
            terms = weighted_terms(self.product, batch, self.weights)
        loss = total(terms)
        descend(self.optimisers[0], loss)
        return {"loss": loss, **terms}

    def validate(self) -> dict[str, float]:
        return self.data.validate(self.encoder)


def feedback_pools(data: FoldBatches, settings: FeedbackSettings) -> tuple[np.ndarray, np.ndarray]:
    """The labelled rows, and the unlabelled: the uncoded ones, and coded ones whose labels are hidden."""
    share = settings.hidden_share if len(data.uncoded) else settings.hidden_share_without_uncoded
    shuffled = np.random.default_rng(data.trainer.seed).permutation(data.coded)
    hidden = int(np.ceil(share * len(shuffled)))
    return shuffled[min(hidden, len(shuffled) - 1) :], np.concatenate([data.uncoded, shuffled[:hidden]])


class FeedbackStage(Stage):
    """DF: teacher and student both start as the trained network, and the student is the product."""

    selects_by = AVERAGE_PRECISION
    starts_trained = True

    def __init__(self, settings: PiapSettings, data: FoldBatches, network: PiapNetwork) -> None:
        self.data, self.schedule = data, settings.schedules.feedback
        self.weights, self.feedback = settings.loss_weights, settings.feedback
        self.labelled, self.unlabelled = feedback_pools(data, settings.feedback)
        self.frame_count = len(self.unlabelled)
        self.student = self.product = data.trainer.place(network)
        self.teacher = copy.deepcopy(self.student)
        self.networks = nn.ModuleDict({"student": self.student, "teacher": self.teacher})
        self.optimisers = [data.trainer.optimiser(net.parameters(), self.schedule) for net in self.networks.values()]

    def step(self, index: int) -> dict[str, Tensor]:
        data, autocast = self.data, self.data.trainer.autocast
        rows = data.pick(self.unlabelled, self.schedule.batch_size, index)
        with torch.no_grad(), autocast():
            guesses = (self.teacher.eval().encoder(data.images(rows)).logits > 0).float()
        unlabelled = data.batch(rows, pseudo_labels=guesses)
        labelled = data.batch(data.pick(self.labelled, self.schedule.batch_size, index))

        with autocast():
            loss = total(weighted_terms(self.student, unlabelled, self.weights))
        # In float32: one step changes the loss by less than bfloat16 can show.
        feedback = step_student(
            self.student,
            self.optimisers[0],
            loss,
            lambda: total(weighted_terms(self.student, labelled, self.weights)),
            self.feedback.estimate,
        )
        grade = discretise(feedback, self.feedback)

        self.teacher.train()
        with autocast():
            on_unlabelled, on_labelled = (weighted_terms(self.teacher, b, self.weights) for b in (unlabelled, labelled))
        descend(self.optimisers[1], teacher_loss(on_unlabelled, on_labelled, grade, self.feedback.scales))
        return {"loss": loss, "teacher_loss": total(on_labelled), "share_helped": (feedback > 0).float()}

    def validate(self) -> dict[str, float]:
        return self.data.validate(self.student.encoder)
