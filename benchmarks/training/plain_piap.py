"""PIAP-DF's five trainings in the baseline's way. Take them in order: each leaves its network for the next."""

import copy
from collections.abc import Iterator

import cv2
import numpy as np
import pandas as pd
import torch
from plain import Plain, decode, to_tensor, total_steps
from torch import Tensor

from au_pipeline.facs import au_column
from au_pipeline.methods.piap_df.feedback import discretise, teacher_loss
from au_pipeline.methods.piap_df.losses import Batch, identity_loss, pixel_interest_loss, total, weighted_terms
from au_pipeline.methods.piap_df.networks import Decoder, Generator, JointNetwork, PiapNetwork
from au_pipeline.methods.piap_df.regions import draw_maps
from au_pipeline.methods.piap_df.settings import PiapSettings
from au_pipeline.training.encoder import Encoder
from au_pipeline.training.losses import au_loss


class PlainPiap:
    """Tables of frames have a ``file``, and hold only frames to train on."""

    def __init__(self, plain: Plain, settings: PiapSettings, aus: list[int]) -> None:
        self.plain, self.settings, self.aus = plain, settings, aus

    def train_generator(self, frames: pd.DataFrame) -> Iterator[None]:
        files, landmarks = frames["file"].tolist(), frames["landmarks"].tolist()
        self.generator = Generator(self.settings.maps, len(self.aus))

        def sample(row: int) -> tuple:
            change = self.plain.change()
            points = cv2.transform(landmarks[row].reshape(1, 68, 2), change.matrix)
            maps = draw_maps(points, self.aus, self.plain.size, self.settings.maps.size)
            return change.of(decode(files[row])), torch.from_numpy(maps) / 255

        def loss(images: Tensor, maps: Tensor) -> Tensor:
            return pixel_interest_loss(self.generator(images), maps)

        return self.plain.fit(self.generator, self.settings.schedules.generator, len(files), sample, loss)

    def train_identity(self, frames: pd.DataFrame) -> Iterator[None]:
        people, names = pd.factorize(frames["person"])
        self.identity = Encoder(self.settings.encoder, self.plain.size, len(names))

        def loss(images: Tensor, people: Tensor) -> Tensor:
            return identity_loss(self.identity(images).vector, self.identity.head.weight, people)

        return self.plain.fit(self.identity, self.settings.schedules.identity, *self._samples(frames, people), loss)

    def train_joint(self, frames: pd.DataFrame) -> Iterator[None]:
        schedule, count = self.settings.schedules.joint, len(self.aus)
        joint = JointNetwork(self.generator, Encoder(self.settings.encoder, self.plain.size, count, channels=count))
        groups = [
            {"params": joint.encoder.parameters()},
            {"params": self.generator.parameters(), "lr": schedule.learning_rate * self.settings.joint_generator_rate},
        ]

        def loss(images: Tensor, labels: Tensor) -> Tensor:
            return au_loss(joint(images).logits, labels)

        return self.plain.fit(joint, schedule, *self._samples(frames), loss, groups)

    def train_encoder(self, frames: pd.DataFrame) -> Iterator[None]:
        encoder = Encoder(self.settings.encoder, self.plain.size, len(self.aus))
        self.network = PiapNetwork(encoder, Decoder(self.settings.maps, encoder.map_width, len(self.aus)))
        self.generator.eval()
        self.identity.eval()

        def loss(images: Tensor, labels: Tensor) -> Tensor:
            return total(self._terms(self.network, self._with_aids(images, labels)))

        return self.plain.fit(self.network, self.settings.schedules.encoder, *self._samples(frames), loss)

    def train_student(self, frames: pd.DataFrame, pool: pd.DataFrame) -> Iterator[None]:
        schedule, feedback, files = self.settings.schedules.feedback, self.settings.feedback, pool["file"].tolist()
        student, teacher, steps = self.network, copy.deepcopy(self.network), total_steps(schedule, len(pool))
        step_student, step_teacher = (self.plain.adamw(one.parameters(), schedule, steps) for one in (student, teacher))

        def both_views(row: int) -> tuple:
            picture = decode(files[row])
            return to_tensor(picture), self.plain.change().of(picture)

        count, sample = self._samples(frames)
        for (unchanged, images), coded in zip(
            self.plain.batches(both_views, len(files), schedule.batch_size, steps),
            self.plain.batches(sample, count, schedule.batch_size, steps),
            strict=True,
        ):
            with torch.no_grad():
                guesses = (teacher.eval().encoder(unchanged).logits > 0).float()
            unlabelled, labelled = self._with_aids(images, guesses), self._with_aids(*coded)
            loss = total(self._terms(student.train(), unlabelled))
            with torch.no_grad():
                before = total(self._terms(student.eval(), labelled))
            step_student(loss)
            with torch.no_grad():
                grade = discretise(before - total(self._terms(student, labelled)), torch.rand(()), feedback)
            on_unlabelled, on_labelled = (self._terms(teacher.train(), batch) for batch in (unlabelled, labelled))
            step_teacher(teacher_loss(on_unlabelled, on_labelled, grade, feedback.scales))
            yield

    @torch.no_grad()
    def probabilities(self, frames: pd.DataFrame) -> np.ndarray:
        blocks = np.array_split(frames["file"].to_numpy(), max(1, len(frames) // 32))
        batches = (torch.stack([to_tensor(decode(file)) for file in block]).to(self.plain.device) for block in blocks)
        return torch.cat([self.network.eval().encoder(batch).logits.sigmoid() for batch in batches]).cpu().numpy()

    def _samples(self, frames: pd.DataFrame, targets: np.ndarray | None = None) -> tuple:
        files = frames["file"].tolist()
        values = frames[list(map(au_column, self.aus))].to_numpy(np.float32) if targets is None else targets
        return len(files), lambda row: (self.plain.change().of(decode(files[row])), torch.tensor(values[row]))

    @torch.no_grad()
    def _with_aids(self, images: Tensor, labels: Tensor) -> Batch:
        return Batch(images, labels, self.generator(images).sigmoid(), self.identity(images).vector)

    def _terms(self, network: PiapNetwork, batch: Batch) -> dict[str, Tensor]:
        return weighted_terms(network, batch, self.settings.loss_weights)
