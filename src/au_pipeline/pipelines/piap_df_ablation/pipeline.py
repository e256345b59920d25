"""The wiring of the ablation."""

from kedro.pipeline import Node, Pipeline

from au_pipeline.pipelines.piap_df.pipeline import AIDS, METHOD, create_training
from au_pipeline.pipelines.piap_df_ablation import nodes
from au_pipeline.pipelines.shared.pipeline import frames_to_score_node
from au_pipeline.pipelines.shared.variants import scoring_node


def create_pipeline() -> Pipeline:
    rows = {name: row.dataset for name, row in nodes.ROWS.items()}
    started = [*AIDS, "earlier_weights"]
    inputs = {
        "method": METHOD,
        "frames": "frames_to_score",
        "identity": "identity_encoder",
        "findings": "piap_df_findings",
    }
    return create_training() + Pipeline(
        [
            Node(nodes.train_plain, started, "plain_encoder", name="train_encoder_alone"),
            Node(nodes.train_with_pi, started, "pi_encoder", name="train_with_PI_alone"),
            Node(nodes.train_with_ap, started, "ap_encoder", name="train_with_AP_alone"),
            Node(
                nodes.train_plain_student,
                [*AIDS, "auxiliary_frames", "plain_encoder"],
                "plain_student",
                name="train_with_DF_alone",
            ),
            frames_to_score_node(),
            Node(nodes.predict_and_probe, inputs | rows, "piap_df_variants", name="predict_and_probe_identity"),
            scoring_node("piap_df"),
            Node(
                nodes.write_report,
                "piap_df_ablation_metrics",
                "piap_df_ablation_report",
                name="write_ablation_report",
            ),
        ]
    )
