"""What nodes hand each other: one of a kind for each fold, by the fold's name."""

import pandas as pd

from au_pipeline.training.trained import Trained

FoldFrames = dict[str, pd.DataFrame]
Trainings = dict[str, Trained]
