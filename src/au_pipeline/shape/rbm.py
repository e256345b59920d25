r"""A restricted Boltzmann machine over a shape and AUs (CJCRF, section 3.2.1), and its posterior over the AUs.

.. math:: E(a, x, h) = \tfrac12 \|x - b_x\|^2 - b_a \cdot a - c \cdot h - x^T W_x h - a^T W_a h
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import logit, softmax

_CELLS_AT_ONCE = 250_000  # stays in the processor's cache
_BURN_IN = 0.2


def sigmoid(values: np.ndarray) -> np.ndarray:
    """Several times as fast as scipy's, as numpy's tanh is vectorised."""
    return 0.5 + 0.5 * np.tanh(0.5 * values)


@dataclass(frozen=True)
class Rbm:
    """Gaussian shape units ``x``, binary AU units ``a`` and binary hidden units ``h``."""

    shape_weights: np.ndarray
    au_weights: np.ndarray
    shape_bias: np.ndarray
    au_bias: np.ndarray
    hidden_bias: np.ndarray

    def hidden_given(self, x: np.ndarray, a: np.ndarray) -> np.ndarray:
        return sigmoid(self.hidden_bias + x @ self.shape_weights + a @ self.au_weights)

    def aus_given(self, h: np.ndarray) -> np.ndarray:
        return sigmoid(self.au_bias + h @ self.au_weights.T)

    def shape_given(self, h: np.ndarray) -> np.ndarray:
        """The mean of a Gaussian with unit variance."""
        return self.shape_bias + h @ self.shape_weights.T

    def exact_posterior(self, x: np.ndarray, evidence: np.ndarray | float = 0) -> np.ndarray:
        """``P(a = 1 | x)``, summed over every state of the AUs. ``evidence`` is added to each AU's log odds."""
        states, from_states = self._states
        inputs, biases = self._given(x, evidence)
        posterior = np.empty_like(biases)
        faces = max(1, _CELLS_AT_ONCE // from_states.size)
        blocks = np.array_split(from_states, -(-from_states.size // _CELLS_AT_ONCE))
        for first in range(0, len(x), faces):
            rows = slice(first, first + faces)
            hidden = np.hstack([_softplus(inputs[rows, None] + block).sum(axis=2) for block in blocks])
            posterior[rows] = softmax(hidden + biases[rows] @ states.T, axis=1) @ states
        return posterior

    def sampled_posterior(
        self, x: np.ndarray, sweeps: int, chains: int, evidence: np.ndarray | float = 0
    ) -> np.ndarray:
        """The same by Gibbs sampling. All faces get the same draws, so that none depends on its batch or its run."""
        inputs, biases = self._given(x, evidence)
        faces = max(1, _CELLS_AT_ONCE // (chains * inputs.shape[1]))
        blocks = (slice(first, first + faces) for first in range(0, len(x), faces))
        return np.concatenate([self._gibbs(inputs[rows], biases[rows], sweeps, chains) for rows in blocks])

    def _gibbs(self, inputs: np.ndarray, biases: np.ndarray, sweeps: int, chains: int) -> np.ndarray:
        weights, (faces, aus) = self.au_weights.astype(np.float32), biases.shape
        rng, skipped = np.random.default_rng(0), int(_BURN_IN * sweeps)
        odds, total = np.repeat(biases[:, None], chains, axis=1), np.zeros((faces, chains, aus), np.float32)
        for sweep in range(sweeps):
            # A unit is on with probability sigmoid(z) exactly when z exceeds a logistic draw.
            draws = logit(rng.random((chains, sum(weights.shape)), np.float32))
            a = (odds > draws[:, :aus]).astype(np.float32).reshape(-1, aus)
            h = (a @ weights).reshape(faces, chains, -1) + inputs[:, None] > draws[:, aus:]
            odds = (h.astype(np.float32).reshape(len(a), -1) @ weights.T).reshape(total.shape) + biases[:, None]
            if sweep >= skipped:
                total += sigmoid(odds)  # far less noisy than counting the draws
        return total.mean(axis=1) / (sweeps - skipped)

    def _given(self, x: np.ndarray, evidence: np.ndarray | float) -> tuple[np.ndarray, np.ndarray]:
        biases = np.broadcast_to(self.au_bias + evidence, (len(x), len(self.au_bias)))
        return (self.hidden_bias + x @ self.shape_weights).astype(np.float32), biases.astype(np.float32)

    @cached_property
    def _states(self) -> tuple[np.ndarray, np.ndarray]:
        """Every state of the AUs, and what it adds to each hidden unit."""
        aus = len(self.au_bias)
        states = (np.arange(2**aus)[:, None] >> np.arange(aus) & 1).astype(np.float32)
        return states, (states @ self.au_weights).astype(np.float32)


def _softplus(values: np.ndarray) -> np.ndarray:
    return np.maximum(values, 0) + np.log(1 + np.exp(-np.abs(values)))
