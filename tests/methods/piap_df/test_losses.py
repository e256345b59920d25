import math

import pytest
import torch

from au_pipeline.methods.piap_df.losses import Batch, anti_person_loss, total, weighted_terms
from au_pipeline.methods.piap_df.settings import LossWeights
from au_pipeline.training.encoder import Encoded


def at_angle(degrees):
    angle = math.radians(degrees)
    return torch.tensor([[math.cos(angle), math.sin(angle)]], dtype=torch.float64)


@pytest.mark.parametrize(("degrees", "expected"), [(90, 0), (60, math.log(2)), (120, math.log(2)), (0, math.log(1e4))])
@pytest.mark.parametrize(("au_scale", "identity_scale"), [(1, 1), (7, 1), (1, 0.03)])
def test_anti_person_loss_depends_on_the_angle_alone(degrees, expected, au_scale, identity_scale):
    au = (at_angle(degrees) * au_scale).requires_grad_()
    loss = anti_person_loss(au, at_angle(0) * identity_scale)
    loss.backward()
    assert loss.item() == pytest.approx(expected, abs=1e-3)
    assert au.grad.isfinite().all()


def test_anti_person_loss_has_the_right_gradient():
    torch.manual_seed(0)
    vectors = torch.randn(2, 3, 5, dtype=torch.float64)
    assert torch.autograd.gradcheck(anti_person_loss, (vectors[0].requires_grad_(), vectors[1]))


@pytest.mark.parametrize("weights", [(0.6, 0.2, 0.2), (3, 1, 1)])
def test_the_three_weights_sum_to_one(weights):
    # Zero logits cost ln 2 whatever the target, and so does 60 degrees.
    def network(images):
        return Encoded(torch.zeros(1, 2), at_angle(60).float(), None), torch.zeros(1, 2, 4, 4)

    batch = Batch(None, torch.ones(1, 2), torch.full((1, 2, 4, 4), 0.3), at_angle(0).float())
    terms = weighted_terms(network, batch, LossWeights(*weights))
    assert [term.item() / math.log(2) for term in terms.values()] == pytest.approx([0.6, 0.2, 0.2], abs=1e-3)
    assert total(terms).item() == pytest.approx(math.log(2), abs=1e-3)
