"""Mean F1 and AUC by how far the head is turned, for finished runs on one corpus.

python benchmarks/turned_heads.py demo default/dpattnet similarity/dpattnet
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from au_pipeline.evaluation.metrics import score_predictions
from au_pipeline.faces.pose import head_pose
from au_pipeline.preparation.face_shard import read_meshes
from au_pipeline.reporting.score_tables import score_cell

_TURNED_DEGREES = 15


def yaws(corpus: str, run: str) -> pd.DataFrame:
    frames = pd.read_parquet(f"data/03_primary/{corpus}/{run}/aligned_faces.parquet").query(
        "role == 'corpus' and face_found"
    )
    tables = []
    for shard, rows in frames.groupby("faces"):
        meshes = np.array(list(read_meshes(Path("data/02_intermediate", corpus, str(shard)))))[rows["slot"]]
        tables.append(rows[["video", "frame"]].assign(yaw=[head_pose(mesh)[1] for mesh in meshes]))
    return pd.concat(tables)


def main(corpus: str, *runs: str) -> None:
    turns = yaws(corpus, runs[0].partition("/")[0])
    for run in runs:
        rows = pd.read_parquet(f"data/08_reporting/{corpus}/{run}/predictions.parquet").merge(turns)
        is_turned = rows["yaw"].abs() > _TURNED_DEGREES
        for name, chosen in [("all", rows), ("facing", rows[~is_turned]), ("turned", rows[is_turned])]:
            mean = score_predictions(chosen, seed=0)["mean"]
            f1 = score_cell(mean, "f1")
            print(f"{run}, {name}: {len(chosen):,} frames, F1 {f1.value} ({f1.interval}), AUC {mean['auc']:.3f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
