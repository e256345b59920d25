"""The wiring of the ablation."""

from kedro.pipeline import Node, Pipeline

from au_pipeline.pipelines.cjcrf.pipeline import CONSTRAINT, CROPS, FRAMES, METHOD, create_constraint
from au_pipeline.pipelines.cjcrf_ablation import nodes
from au_pipeline.pipelines.shared.pipeline import frames_to_score_node
from au_pipeline.pipelines.shared.variants import row_node, scoring_node


def create_pipeline() -> Pipeline:
    cascades = {name: f"{name}_cascade" for name in nodes.ROWS}
    trainings = [
        row_node(nodes.train_row, row, [METHOD, FRAMES, CONSTRAINT], cascades[name], f"fit_{name}_cascade")
        for name, row in nodes.ROWS.items()
    ]
    results = [
        frames_to_score_node(),
        Node(
            nodes.predict_rows,
            {"method": METHOD, "frames": "frames_to_score", "crops": CROPS, "shards": "recut_folder", **cascades},
            "cjcrf_variants",
            name="predict_and_score_landmarks",
        ),
        scoring_node("cjcrf"),
        Node(
            nodes.write_report,
            ["cjcrf_ablation_metrics", "constraint_summary", cascades["validated"]],
            "cjcrf_ablation_report",
            name="write_ablation_report",
        ),
    ]
    return create_constraint() + Pipeline([*trainings, *results])
