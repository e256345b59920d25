"""The scores by which an AU detector's epoch is chosen."""

import numpy as np
import torch
from sklearn.metrics import average_precision_score

from au_pipeline.training.losses import au_loss

AVERAGE_PRECISION = "validation_average_precision"


def validation_scores(logits: np.ndarray, labels: np.ndarray) -> dict[str, float]:
    """The loss, and the mean average precision of the AUs that occur. It follows F1 but needs no threshold."""
    precisions = [
        average_precision_score(truth[~np.isnan(truth)], scores[~np.isnan(truth)])
        for scores, truth in zip(logits.T, labels.T, strict=True)
        if (truth == 1).any()
    ]
    scores = {"validation_loss": float(au_loss(torch.tensor(logits), torch.tensor(labels)))}
    return scores | ({AVERAGE_PRECISION: float(np.mean(precisions))} if precisions else {})
