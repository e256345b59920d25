"""Each test person's hits and errors. A paired comparison needs no more, and they give away no frame's label."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from au_pipeline.bundle.classes import EXPRESSION
from au_pipeline.corpora.frame_table import KEYS
from au_pipeline.evaluation.bootstrap import ratio
from au_pipeline.evaluation.metrics import f1_from_counts
from au_pipeline.evaluation.out_of_fold import TRUE_EXPRESSION
from au_pipeline.facs import au_columns
from au_pipeline.tables import table_fingerprint


@dataclass(frozen=True)
class Tally:
    """``counts`` is ``(people, outputs, 3)``: hits, false alarms and misses. ``labels`` is a digest of the truth.

    Expressions are one output, on which a wrong class is both a false alarm and a miss. Its F1 is the accuracy.
    """

    people: list[str]
    outputs: list[str]
    labels: str
    counts: list[list[list[int]]]

    @property
    def score(self) -> float:
        return float(mean_f1(np.sum(self.counts, axis=0)))


def mean_f1(counts: np.ndarray) -> np.ndarray:
    """From ``(..., outputs, 3)`` counts, over the outputs for which F1 is defined."""
    scores = f1_from_counts(*np.moveaxis(counts, -1, 0))
    return ratio(np.nansum(scores, axis=-1), np.isfinite(scores).sum(axis=-1))


def tally(predictions: pd.DataFrame) -> Tally:
    """Of pooled out-of-fold rows, in whatever order."""
    rows = predictions.sort_values(KEYS, ignore_index=True)
    if TRUE_EXPRESSION in rows:
        truth, is_right = rows[[TRUE_EXPRESSION]], rows[EXPRESSION] == rows[TRUE_EXPRESSION]
        outputs, cases = [EXPRESSION], [case.to_numpy()[:, None] for case in (is_right, ~is_right, ~is_right)]
    else:
        outputs = sorted(au_columns(rows))
        truth = rows[[f"{au}_true" for au in outputs]].astype(float)
        true, called = truth.to_numpy(), rows[[f"{au}_present" for au in outputs]].to_numpy(bool)
        cases = [called & (true == 1), called & (true == 0), ~called & (true == 1)]
    people, firsts = np.unique(rows["subject"], return_index=True)
    counts = np.add.reduceat(np.dstack(cases), firsts, dtype=int)
    return Tally(people.tolist(), outputs, table_fingerprint(rows[KEYS].join(truth)), counts.tolist())
