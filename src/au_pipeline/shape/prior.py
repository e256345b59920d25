"""What shapes say about AUs, and AUs about shapes, whatever the face's place, size and roll."""

from dataclasses import dataclass

import numpy as np

from au_pipeline.shape.procrustes import fit_onto
from au_pipeline.shape.rbm import Rbm


@dataclass(frozen=True)
class ShapePrior:
    """``au_shapes`` has the mean shape with each AU present, in the pose of ``mean``.

    ``scaling`` takes a shape's difference from ``mean`` to the RBM's units. With more than ``exact_up_to`` AUs, the
    posterior is sampled.
    """

    mean: np.ndarray
    au_shapes: np.ndarray
    scaling: np.ndarray
    rbm: Rbm
    exact_up_to: int
    sweeps: int
    chains: int

    def units(self, shapes: np.ndarray) -> np.ndarray:
        """The RBM's shape units, for ``(faces, points, 2)`` shapes."""
        return ((fit_onto(shapes, self.mean) - self.mean).reshape(len(shapes), -1) @ self.scaling).astype(np.float32)

    def au_probabilities(self, shapes: np.ndarray, evidence: np.ndarray | float = 0) -> np.ndarray:
        """``q(x)``: each AU's probability given the shape, and any further ``evidence`` in log odds."""
        if len(self.au_shapes) <= self.exact_up_to:
            return self.rbm.exact_posterior(self.units(shapes), evidence)
        return self.rbm.sampled_posterior(self.units(shapes), self.sweeps, self.chains, evidence)

    def expected_shapes(self, probabilities: np.ndarray, poses: np.ndarray) -> np.ndarray:
        """The AUs' shapes averaged by their probabilities, and laid over the shapes ``poses``."""
        shares = probabilities / probabilities.sum(axis=1, keepdims=True).clip(1e-12)
        return fit_onto(self.mean + np.tensordot(shares, self.au_shapes - self.mean, 1), poses)
