"""The wiring of CJCRF."""

from kedro.pipeline import Node, Pipeline

from au_pipeline.pipelines.cjcrf import report_nodes, result_nodes, training_nodes
from au_pipeline.pipelines.shared import pipeline as shared
from au_pipeline.pipelines.shared.prediction import require_aus
from au_pipeline.pipelines.shared.recutting import recut_node

METHOD, CROPS, FRAMES, CONSTRAINT = "cjcrf_method", "box_crops", "frames_with_shapes", "cjcrf_constraint"


def create_constraint() -> Pipeline:
    """From the prepared corpus to the RBM, which the ablation shares."""
    return Pipeline(
        [
            Node(
                training_nodes.set_up,
                ["params:cjcrf", "params:seed", "recut_folder", "checkpoint_folder"],
                [METHOD, "box_recipe"],
                name="set_up_CJCRF",
            ),
            Node(require_aus, "labels", None, name="check_for_AU_labels"),
            recut_node("box_recipe", CROPS, "crop_round_detector_boxes"),
            Node(
                training_nodes.add_true_shapes, ["fold_frames", CROPS, "recut_folder"], FRAMES, name="add_true_shapes"
            ),
            Node(training_nodes.learn_constraints, [METHOD, FRAMES], CONSTRAINT, name="learn_RBM_constraint"),
            Node(
                report_nodes.describe_constraint,
                [METHOD, FRAMES, CONSTRAINT],
                "constraint_summary",
                name="sample_from_RBM",
            ),
        ]
    )


def create_pipeline() -> Pipeline:
    cascade = "cjcrf_cascade"
    nodes = [
        Node(training_nodes.train_cascades, [METHOD, FRAMES, CONSTRAINT], cascade, name="fit_constrained_cascade"),
        Node(
            result_nodes.predict,
            [METHOD, cascade, "frames_to_score", CROPS],
            ["cjcrf_probabilities", "fitted_shapes"],
            name="predict_held_out_people",
        ),
        Node(
            result_nodes.score_shapes,
            [METHOD, "fitted_shapes", "recut_folder"],
            "cjcrf_findings",
            name="score_landmarks",
        ),
        Node(result_nodes.export, [METHOD, cascade], "cjcrf_exports", name="export_cascade"),
        Node(report_nodes.collect_faces, [METHOD, FRAMES, cascade], "fitted_faces", name="collect_fitted_faces"),
        Node(
            report_nodes.write_report,
            ["cjcrf_metrics", "constraint_summary", "fitted_faces", CONSTRAINT, cascade],
            ["cjcrf_report", "cjcrf_faces_page"],
            name="write_report",
        ),
    ]
    return create_constraint() + Pipeline(nodes) + shared.create_pipeline("cjcrf")
