"""The sliding-window loss, and the two round trips that it is applied to."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F

from au_pipeline.methods.tgan_affc.networks import Generator
from au_pipeline.methods.tgan_affc.settings import Window


def window_loss(made: Tensor, wanted: Tensor, window: Window) -> Tensor:
    r"""The power mean of the windows' mean absolute errors :math:`m_w`, averaged over ``(B, 1, H, W)`` pictures.

    .. math:: S = (\operatorname{mean}_w m_w^q + 10^{-12})^{1/q}

    The paper's text has :math:`q = 1`, which is L1 again. Only :math:`q > 1` costs a local collapse more.
    """
    means = F.avg_pool2d((made - wanted).abs(), window.side, window.stride)
    return (means.pow(window.power).mean(dim=(1, 2, 3)) + 1e-12).pow(1 / window.power).mean()


class Transfer(NamedTuple):
    painted: Tensor  # G(faces, expressions)
    expression_code: Tensor
    consistency: Tensor


def transfer_and_return(generator: Generator, faces: Tensor, expressions: Tensor, window: Window) -> Transfer:
    """Paint ``I_g = G(I_f, I_e)``, with the dual consistency loss ``S(G(I_g, I_f), I_f) + S(G(I_e, I_g), I_e)``.

    Each encoder sees each of the three pictures once.
    """
    both = torch.cat([faces, expressions])
    who_f, who_e = generator.face_encoder(both).chunk(2)
    what_f, what_e = generator.expression_encoder(both).chunk(2)
    painted = generator.paint(who_f, what_e)
    who_g, what_g = generator.face_encoder(painted), generator.expression_encoder(painted)
    returned = generator.paint(torch.cat([who_g, who_e]), torch.cat([what_f, what_g]))
    return Transfer(painted, what_e, 2 * window_loss(returned, both, window))
