"""One probability an AU, from several detectors' and from the prior on shapes and AUs."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from au_pipeline.shape.prior import ShapePrior

_SUREST = 1e-3  # the cascade says 0 and 1, which would overrule everything else
_SUREST_POSTERIOR = 1e-5  # it is computed in single precision


@dataclass(frozen=True)
class Panel:
    """Turns the detectors' probabilities and a face's shape into opinions. ``rates`` are how common the AUs are."""

    points: np.ndarray
    rates: np.ndarray
    prior: ShapePrior

    def opinions(self, probabilities: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
        """``(faces, AUs, detectors + 2)``: each detector's log odds, the prior's, and 1 for a bias.

        The prior's is its belief in an AU given the shape, and what the detectors say of the *other* AUs. It is 0
        for a face whose ``(68, 2)`` landmarks are NaN.
        """
        odds = logit(probabilities.astype(float).clip(_SUREST, 1 - _SUREST))
        evidence, shapes = odds.mean(axis=2) - logit(self.rates), landmarks[:, self.points]
        belief, known = np.zeros_like(evidence), np.isfinite(shapes).all(axis=(1, 2))
        if known.any():
            posterior = self.prior.au_probabilities(shapes[known], evidence[known])
            belief[known] = (
                logit(posterior.astype(float).clip(_SUREST_POSTERIOR, 1 - _SUREST_POSTERIOR)) - evidence[known]
            )
        return np.dstack([odds, belief, np.ones_like(belief)])


def weigh(opinions: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """``(faces, AUs)`` probabilities, from weights that have a row an AU."""
    return expit((opinions * weights).sum(axis=2))


@dataclass(frozen=True)
class Fusion:
    """``columns`` is ``(AUs, detectors)``: where each probability lies in the earlier parts' outputs, side by side."""

    panel: Panel
    weights: np.ndarray
    columns: np.ndarray
