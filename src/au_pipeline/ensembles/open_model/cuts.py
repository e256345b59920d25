"""Where each output switches on, as chosen on the validation people."""

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from au_pipeline.ensembles.open_model.examples.shards import ORIGINAL
from au_pipeline.ensembles.open_model.examples.targets import EXPRESSIONS, PRESENCE, SIDES, TARGETS
from au_pipeline.ensembles.open_model.settings import DecisionSettings
from au_pipeline.evaluation.thresholds import tune_threshold

_ENOUGH_POSITIVES = 8


def choose_cuts(logits: np.ndarray, photographs: pd.DataFrame, settings: DecisionSettings) -> np.ndarray:
    """What to take from each target's logit. A side takes its AU's.

    An AU is cut at its best F1 or, if too few photographs show it, at a rate of false alarms: moved portraits are
    plainer than real actions, and a cut that suits them is too high. It is then raised until neutral faces are quiet.
    An expression that too few photographs show is cut so that it wins on a set share of those that show another.
    """
    scores, cuts = pd.DataFrame(logits, photographs.index, TARGETS), pd.Series(0.0, TARGETS)
    is_rare = photographs.loc[photographs["kind"] == ORIGINAL, TARGETS].sum() < _ENOUGH_POSITIVES
    is_neutral = photographs["expression_neutral"] == 1
    for au in PRESENCE:
        values, lacks_it = scores[au], photographs[au] == 0
        if is_rare[au]:
            cut = _passed_by(values[lacks_it], settings.rare_alarms)
        else:
            cut = logit(tune_threshold(expit(values.to_numpy()), photographs[au].to_numpy()))
        floor = _passed_by(values[lacks_it & is_neutral], settings.neutral_alarms)
        cuts[[au, *(side for side in SIDES if side.startswith(au))]] = np.fmax(cut, floor)
    best_common = scores[[name for name in EXPRESSIONS if not is_rare[name]]].max(axis=1)
    for name in filter(is_rare.get, EXPRESSIONS):
        cuts[name] = _passed_by((scores[name] - best_common)[photographs[name] == 0], settings.expression_alarms)
    return cuts.fillna(0).to_numpy()


def _passed_by(values: pd.Series, share: float) -> float:
    """NaN if there are no values."""
    return values.quantile(1 - share)
