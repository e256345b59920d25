"""The wiring of the ablation."""

from kedro.pipeline import Node, Pipeline

from au_pipeline.pipelines.dpattnet.pipeline import CLIPS, CROPS, METHOD, create_training
from au_pipeline.pipelines.dpattnet_ablation import nodes
from au_pipeline.pipelines.shared.pipeline import frames_to_score_node
from au_pipeline.pipelines.shared.variants import row_node, scoring_node


def create_pipeline() -> Pipeline:
    rows = {name: row.dataset for name, row in nodes.ROWS.items()}
    findings = {"findings": "dpattnet_findings", "softmax_attention": "softmax_attention"}
    trainings = [
        row_node(nodes.train_row, row, [METHOD, CLIPS], row.dataset, f"train_{name}")
        for name, row in nodes.ROWS.items()
        if row.changes
    ]
    return create_training() + Pipeline(
        [
            Node(nodes.check_settings, ["params:dpattnet", "params:start_from"], None, name="check_for_full_method"),
            *trainings,
            frames_to_score_node(),
            Node(
                nodes.measure_softmax,
                [METHOD, rows["softmax"], CLIPS],
                "softmax_attention",
                name="measure_softmax_attention",
            ),
            Node(
                nodes.predict_rows,
                {"method": METHOD, "frames": "frames_to_score", "crops": CROPS, **findings, **rows},
                "dpattnet_variants",
                name="predict_with_four_variants",
            ),
            scoring_node("dpattnet"),
            Node(
                nodes.write_report,
                ["dpattnet_ablation_metrics", "face_layout"],
                "dpattnet_ablation_report",
                name="write_patch_ablation_report",
            ),
        ]
    )
