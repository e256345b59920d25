import numpy as np
import pytest
import torch
from torch.nn import functional as F

from au_pipeline.methods.tgan_affc.losses import transfer_and_return, window_loss
from au_pipeline.methods.tgan_affc.settings import PLAIN_L1, Window


@pytest.fixture
def pair():
    return torch.rand(2, 3, 1, 16, 16, dtype=torch.float64, generator=torch.Generator().manual_seed(0))


@pytest.mark.parametrize("window", [Window(4, 4, 1), PLAIN_L1])
def test_tiles_at_power_one_are_l1(pair, window):
    assert window_loss(*pair, window).item() == pytest.approx(F.l1_loss(*pair).item())


@pytest.mark.parametrize("power", [1, 2])
def test_overlapping_windows_equal_a_double_loop(pair, power):
    losses = []
    for error in (pair[0] - pair[1]).abs().numpy()[:, 0]:
        means = [error[top : top + 8, left : left + 8].mean() for top in (0, 4, 8) for left in (0, 4, 8)]
        losses.append(np.mean(np.power(means, power)) ** (1 / power))
    assert window_loss(*pair, Window(8, 4, power)).item() == pytest.approx(np.mean(losses))


def test_a_local_collapse_costs_more_than_the_same_error_spread_out():
    wanted = torch.zeros(1, 1, 128, 128)
    local, spread = wanted.clone(), wanted + 1 / 64
    local[..., 16:32, 48:64] = 1
    assert F.l1_loss(local, wanted) == F.l1_loss(spread, wanted) == 1 / 64
    assert [window_loss(made, wanted, Window(16, 16, 2)).item() for made in (local, spread)] == pytest.approx(
        [1 / 8, 1 / 64]
    )


def test_a_perfect_picture_has_a_finite_gradient():
    made = torch.zeros(1, 1, 8, 8, requires_grad=True)
    window_loss(made, made.detach(), Window(4, 2, 2)).backward()
    assert made.grad.isfinite().all()


class Halves:
    """Pictures whose upper half is the person and whose lower half is the expression."""

    def __init__(self, *swaps):
        self.face_encoder = self.expression_encoder = lambda pictures: pictures
        self.swaps = iter(swaps)

    def paint(self, first, second):
        who, what = (second, first) if next(self.swaps) else (first, second)
        return torch.cat([who[..., :8, :], what[..., 8:, :]], dim=2)


def test_both_pictures_come_back_unless_the_arguments_are_swapped_on_the_way(pair):
    right, wrong = (transfer_and_return(Halves(False, swapped), *pair, PLAIN_L1) for swapped in (False, True))
    assert torch.equal(right.painted, torch.cat([pair[0][..., :8, :], pair[1][..., 8:, :]], dim=2))
    assert right.losses["consistency"].item() == pytest.approx(0, abs=1e-9)
    # Each return trip then has one half of the other picture.
    assert wrong.losses["consistency"].item() == pytest.approx(F.l1_loss(*pair).item())


def test_the_same_person_loss_is_zero_only_for_a_partner_who_is_that_person(pair):
    faces, expressions = pair
    same = torch.cat([expressions[..., :8, :], faces[..., 8:, :]], dim=2)
    right, wrong = (transfer_and_return(Halves(False, False), *pair, PLAIN_L1, one).losses for one in (same, faces))
    assert right["same_person"].item() == pytest.approx(0, abs=1e-9)
    assert wrong["same_person"].item() == pytest.approx(F.l1_loss(*pair[..., :8, :]).item() / 2)
