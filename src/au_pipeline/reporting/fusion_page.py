"""Fusion's report."""

from typing import Any

import pandas as pd

from au_pipeline.reporting.pages import ablation_page
from au_pipeline.reporting.score_tables import Cell, Table


def fusion_page(metrics: dict[str, Any]) -> str:
    means = pd.DataFrame({fold: pd.DataFrame(one["per_au"]).mean(axis=1) for fold, one in metrics["weights"].items()}).T
    rows = [
        [Cell(fold), *(Cell(f"{weight:.2f}") for weight in means.loc[fold]), Cell(f"{one['shrinkage']:g}")]
        for fold, one in metrics["weights"].items()
    ]
    return ablation_page(
        "Fusion", metrics, "fusion.html", weight_table=Table(["Fold", *means, "shrinkage"], rows, strong=None)
    )
