import math
from dataclasses import replace

import numpy as np
import pytest
import torch
from torch import nn

from au_pipeline.errors import UserError
from au_pipeline.training.batches import Draw
from au_pipeline.training.checkpoints import load_tensors
from au_pipeline.training.loop import Loop
from au_pipeline.training.losses import au_loss
from au_pipeline.training.settings import Schedule
from au_pipeline.training.stage import Stage
from au_pipeline.training.stepping import rate_factor


class Slide(Stage):
    """One weight that only falls, with validation scores given in advance."""

    selects_by = "score"

    def __init__(self, scores, slope=1.0):
        self.networks = self.product = nn.ParameterList([torch.zeros(())])
        self.optimisers, self.frame_count = [torch.optim.SGD(self.product.parameters(), 1.0)], 4
        self.scores, self.slope, self.visited = iter(scores), slope, []

    def read(self, draw):
        return torch.tensor(self.slope)

    def step(self, shares, index):
        return shares.descend(self.optimisers[0], lambda slope: {"loss": self.product[0] * slope})

    def validate(self):
        self.visited.append(self.product[0].item())
        return {"score": next(self.scores)}


@pytest.fixture
def run(trainer, tmp_path):
    def run(stage, checkpoint_seconds=math.inf):
        loop = Loop("Slide", trainer.steps(stage, Schedule(3, 1, None, 2, 1.0)), tmp_path / "checkpoint")
        loop.run(checkpoint_seconds)
        return loop

    return run


def test_the_epoch_with_the_best_validation_score_is_kept(run):
    stage = Slide([0.2, 0.9, 0.5])
    loop = run(stage)
    assert loop.progress.kept_epoch == 2
    assert loop.kept["0"].item() == stage.visited[1] != stage.visited[2]


def test_a_trained_start_is_scored_for_comparison_but_is_never_the_result(run):
    stage = Slide([0.9, 0.2, 0.3, 0.5])
    stage.starts_trained = True
    progress = run(stage).progress
    assert progress.curve[0] == {"epoch": 0, "score": 0.9} and progress.kept_epoch == 3


def test_a_loss_that_is_no_number_stops_the_run(run):
    with pytest.raises(UserError, match=r"Slide.*learning_rate"):
        run(Slide([0.2], slope=math.nan))


def test_the_rate_warms_up_then_falls_as_a_cosine():
    assert [rate_factor(step, 1000) for step in (0, 500, 1000)] == pytest.approx([0.02, 0.5, 0])


@pytest.mark.parametrize(("count", "batch_size"), [(10, 4), (3, 8), (64, 16)])
def test_each_lap_visits_every_row_once(count, batch_size):
    rows = np.concatenate([Draw(1, step, batch_size).rows(count) for step in range(count)])
    laps = rows.reshape(batch_size, count)
    assert (np.sort(laps) == np.arange(count)).all()
    assert len({tuple(lap) for lap in laps}) > 1


def test_the_au_loss_skips_unknown_labels_and_weighs_aus_alike():
    logits = torch.tensor([[0.0, math.log(3), 50.0], [0.0, -50.0, 50.0]], requires_grad=True)
    labels = torch.tensor([[1.0, 1.0, math.nan], [0.0, math.nan, math.nan]])
    loss = au_loss(logits, labels)
    loss.backward()
    assert loss.item() == pytest.approx((math.log(2) + math.log(4 / 3)) / 2)
    assert not logits.grad[labels.isnan()].any()


def test_ruined_weights_never_replace_the_last_good_checkpoint(run, tmp_path):
    class Ruined(Slide):
        def step(self, shares, index):
            logged = super().step(shares, index)
            if index == 2:  # this step's loss is still a number
                self.product[0].data.fill_(math.nan)
            return logged

    with pytest.raises(UserError, match=r"last good checkpoint, of step 2, is kept as .*checkpoint"):
        run(Ruined([0.2, 0.3]), checkpoint_seconds=0)
    tensors, progress = load_tensors(tmp_path / "checkpoint")
    assert progress["steps_done"] == 2 and tensors["networks/0"] < 0


def test_running_out_of_gpu_memory_gives_advice(trainer, fold_frames):
    class Hungry(Slide):
        def step(self, shares, index):
            raise torch.OutOfMemoryError("CUDA out of memory")

    with pytest.raises(UserError, match=r"Fold 0: the GPU ran out of memory.*trainer.accumulation=2"):
        trainer.train(
            "Fold 0", lambda: Hungry([]), Schedule(3, 1, None, 2, 1), frames=fold_frames, outputs=[], recipe=0
        )


def test_more_shares_than_samples_are_refused(trainer, run):
    trainer.settings = replace(trainer.settings, accumulation=3)
    with pytest.raises(UserError, match="2 samples, too few for the 3 shares"):
        run(Slide([]))
