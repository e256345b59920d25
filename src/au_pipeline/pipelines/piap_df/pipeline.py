"""The wiring of PIAP-DF."""

from kedro.pipeline import Node, Pipeline

from au_pipeline.pipelines.piap_df import report_nodes, result_nodes, training_nodes
from au_pipeline.pipelines.shared import pipeline as shared
from au_pipeline.pipelines.shared.prediction import require_aus

METHOD = "piap_df_method"
AIDS = [METHOD, "fold_frames", "refined_pi_generator", "identity_encoder"]


def create_training() -> Pipeline:
    """The paper's stages, which the ablation shares."""
    settings = [
        "params:piap_df",
        "params:trainer",
        "params:crops",
        "params:seed",
        "shard_folder",
        "checkpoint_folder",
    ]
    data = ["fold_frames", "auxiliary_frames", "pi_map_labels"]
    return Pipeline(
        [
            Node(training_nodes.set_up, settings, METHOD, name="check_encoder_and_device"),
            Node(require_aus, "labels", None, name="check_for_AU_labels"),
            Node(
                training_nodes.find_starts,
                [METHOD, "params:start_from", "folds", "params:corpus"],
                "earlier_weights",
                name="check_earlier_run",
            ),
            Node(
                training_nodes.train_generator,
                [METHOD, "auxiliary_frames", "fold_frames", "pi_map_labels"],
                "pi_generator",
                name="stage_1_train_PI_generator",
            ),
            Node(
                training_nodes.train_identity,
                [METHOD, "auxiliary_frames", "fold_frames"],
                "identity_encoder",
                name="train_identity_encoder",
            ),
            Node(
                training_nodes.train_joint,
                [METHOD, "fold_frames", "pi_generator"],
                "refined_pi_generator",
                name="stage_2_refine_maps_jointly",
            ),
            Node(
                training_nodes.train_encoder,
                [*AIDS, "earlier_weights"],
                "piap_encoder",
                name="stage_3_train_with_PI_and_AP",
            ),
            Node(
                training_nodes.train_student,
                [*AIDS, "auxiliary_frames", "piap_encoder"],
                "df_student",
                name="DF_train_teacher_and_student",
            ),
            Node(
                result_nodes.gather_findings,
                [METHOD, "corpus_summary", *data, "pi_generator", "identity_encoder", "earlier_weights"],
                "piap_df_findings",
                name="note_substitutes",
            ),
        ]
    )


def create_pipeline() -> Pipeline:
    stages = ["pi_generator", "identity_encoder", "refined_pi_generator", "piap_encoder", "df_student"]
    results = [
        Node(
            result_nodes.predict,
            [METHOD, "df_student", "frames_to_score"],
            "piap_df_probabilities",
            name="predict_held_out_people",
        ),
        Node(
            result_nodes.export,
            [METHOD, "piap_encoder", "df_student", "fold_frames", "params:crops"],
            "piap_df_exports",
            name="export_student_to_ONNX",
        ),
        Node(
            report_nodes.collect_maps,
            [METHOD, "fold_frames", "pi_map_labels", "pi_generator", "refined_pi_generator", "df_student"],
            "pi_map_examples",
            name="collect_PI_maps",
        ),
        Node(
            report_nodes.write_report,
            ["piap_df_metrics", "pi_map_examples", *stages],
            ["piap_df_report", "piap_df_faces_page"],
            name="write_report",
        ),
    ]
    return create_training() + Pipeline(results) + shared.create_pipeline("piap_df")
