"""What both networks descend. Outputs and targets are ``(B, targets)``, and NaN is unknown."""

from torch import Tensor
from torch.nn import functional as F

from au_pipeline.ensembles.open_model.examples.targets import BINARY, CLASSED, GRADED, TARGETS
from au_pipeline.ensembles.open_model.networks import MIDDLE_LEVEL
from au_pipeline.training.losses import au_loss

_SMOOTHING = 0.01  # keeps logits near their thresholds' scale
_INTENSITY_WEIGHT, _EXPRESSION_WEIGHT = 0.02, 0.05
_CHEEKS, _SMILE = TARGETS.index("AU06"), TARGETS.index("AU12")
# Any smile lifts the cheeks a little. Called plainly absent, that would teach that a slight smile lowers AU6.
_CHEEKS_IN_A_SMILE = 0.12


def target_losses(outputs: Tensor, targets: Tensor) -> dict[str, Tensor]:
    """The weighted losses of presence, intensity and expression."""
    presence = targets[:, BINARY].clamp(_SMOOTHING / 4, 1 - _SMOOTHING)
    presence[:, _CHEEKS] = presence[:, _CHEEKS].maximum(_CHEEKS_IN_A_SMILE * (targets[:, _SMILE] == 1))
    levels, classes = targets[:, GRADED] - MIDDLE_LEVEL, targets[:, CLASSED].nan_to_num()
    is_graded = ~levels.isnan()
    misses = is_graded * F.smooth_l1_loss(outputs[:, GRADED], levels.nan_to_num(), reduction="none")
    surprise = -(classes * outputs[:, CLASSED].log_softmax(1)).sum()
    return {
        "au_loss": au_loss(outputs[:, BINARY], presence),
        "intensity_loss": _INTENSITY_WEIGHT * misses.sum() / is_graded.sum().clamp(min=1),
        "expression_loss": _EXPRESSION_WEIGHT * surprise / classes.sum().clamp(min=1),
    }


def twin_loss(outputs: Tensor, are_twins: Tensor) -> Tensor:
    """How far two views of one photograph differ. Rows go in pairs, and ``are_twins`` marks the pairs that count.

    It needs no label, so it also reaches the borderline AUs, which are those that a change of light can switch.
    """
    gaps = F.smooth_l1_loss(outputs[::2, BINARY], outputs[1::2, BINARY], reduction="none").mean(1)
    return (gaps * are_twins).sum() / are_twins.sum().clamp(min=1)
