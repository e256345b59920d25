"""D-PAttNet in the baseline's way: every clip is decoded and computed by itself."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import torch
from plain import Plain, decode, descent, total_steps

from au_pipeline.facs import au_columns
from au_pipeline.methods.dpattnet.network import Network
from au_pipeline.methods.dpattnet.settings import DpattnetSettings
from au_pipeline.training.losses import au_loss


def train_dpattnet(plain: Plain, settings: DpattnetSettings, frames: pd.DataFrame) -> Iterator[None]:
    files, labels = frames["file"].tolist(), frames[au_columns(frames)].to_numpy(np.float32)
    network, schedule = Network(settings, labels.shape[1]).to(plain.device), settings.schedule
    steps = total_steps(schedule, len(files))
    descend = descent(torch.optim.SGD(network.parameters(), schedule.learning_rate, 0.9), steps)

    def clip(row: int) -> tuple:
        change, rows = plain.change(), np.arange(row + 1 - network.frames, row + 1).clip(0)
        return torch.stack([change.of(decode(files[one])) for one in rows], dim=1), torch.tensor(labels[row])

    for clips, truth in plain.batches(clip, len(files), schedule.batch_size, steps):
        descend(au_loss(network(clips)[0], truth))
        yield
