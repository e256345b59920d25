"""The wiring of the ablation."""

from functools import partial, update_wrapper

from kedro.pipeline import Node, Pipeline

from au_pipeline.pipelines.cjcrf.pipeline import CONSTRAINT, CROPS, FRAMES, METHOD, create_constraint
from au_pipeline.pipelines.cjcrf_ablation import nodes
from au_pipeline.pipelines.shared.pipeline import frames_to_score_node


def create_pipeline() -> Pipeline:
    cascades = {name: f"{name}_cascade" for name in nodes.ROWS}
    trainings = [
        Node(
            update_wrapper(partial(nodes.train_row, row), nodes.train_row),
            [METHOD, FRAMES, CONSTRAINT],
            cascades[name],
            name=f"fit_{name}_cascade",
        )
        for name, row in nodes.ROWS.items()
    ]
    outputs = ["probabilities_by_constraint", "landmark_scores"]
    results = [
        frames_to_score_node(),
        Node(
            nodes.predict_rows,
            {"method": METHOD, "frames": "frames_to_score", "crops": CROPS, "shards": "recut_folder", **cascades},
            outputs,
            name="predict_and_score_landmarks",
        ),
        Node(
            nodes.score_rows,
            [*outputs, "fold_frames", "labels", "folds", "corpus_summary", "params:seed"],
            ["cjcrf_ablation_metrics", "cjcrf_ablation_predictions"],
            name="score_six_rows",
        ),
        Node(
            nodes.write_report,
            ["cjcrf_ablation_metrics", "constraint_summary", cascades["validated"]],
            "cjcrf_ablation_report",
            name="write_ablation_report",
        ),
    ]
    return create_constraint() + Pipeline([*trainings, *results])
