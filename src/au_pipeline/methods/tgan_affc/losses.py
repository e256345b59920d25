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
    losses: dict[str, Tensor]


def transfer_and_return(
    generator: Generator, faces: Tensor, expressions: Tensor, window: Window, partners: Tensor | None = None
) -> Transfer:
    """Paint ``I_g = G(I_f, I_e)``, with the ``consistency`` loss ``S(G(I_g, I_f), I_f) + S(G(I_e, I_g), I_e)``.

    With ``partners`` there is also the ``same_person`` loss ``S(G(I_p, I_e), I_e)``, which is not the paper's.
    Each encoder sees each picture once, and in as few batches as can be.
    """
    count, both = len(faces), torch.cat([faces, expressions])
    who_f, who_e, *who_p = generator.face_encoder(both if partners is None else torch.cat([both, partners])).split(
        count
    )
    what_f, what_e = generator.expression_encoder(both).split(count)
    painted = generator.paint(who_f, what_e)
    who_g, what_g = generator.face_encoder(painted), generator.expression_encoder(painted)
    returned = generator.paint(torch.cat([who_g, who_e, *who_p]), torch.cat([what_f, what_g, *[what_e] * len(who_p)]))
    losses = {"consistency": 2 * window_loss(returned[: 2 * count], both, window)}
    if who_p:
        losses["same_person"] = window_loss(returned[2 * count :], expressions, window)
    return Transfer(painted, what_e, losses)
