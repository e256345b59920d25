"""The wiring of D-PAttNet."""

from kedro.pipeline import Node, Pipeline

from au_pipeline.pipelines.dpattnet import result_nodes, training_nodes
from au_pipeline.pipelines.shared import pipeline as shared
from au_pipeline.pipelines.shared.recutting import recut_node

METHOD, CROPS, CLIPS, STARTS = "dpattnet_method", "patch_crops", "fold_clips", "earlier_patch_weights"
TRAINED = "patch_encoder"


def create_training() -> Pipeline:
    """The training and what is read from it, which the ablation shares."""
    settings = ["params:dpattnet", "params:trainer", "patch_recipe", CROPS, "params:seed"]
    return Pipeline(
        [
            Node(
                training_nodes.plan_patches,
                ["params:dpattnet", "labels", "crop_store"],
                "patch_recipe",
                name="place_nine_patches",
            ),
            recut_node("patch_recipe", CROPS, "remove_pose_and_crop_patches"),
            Node(training_nodes.link_clips, ["fold_frames", CROPS], CLIPS, name="link_frames_into_clips"),
            Node(
                training_nodes.set_up,
                [*settings, "recut_folder", "checkpoint_folder"],
                METHOD,
                name="choose_frame_rate_and_device",
            ),
            Node(
                training_nodes.find_starts,
                ["params:start_from", "folds", "params:corpus"],
                STARTS,
                name="check_earlier_patch_run",
            ),
            Node(training_nodes.train, [METHOD, CLIPS, STARTS], TRAINED, name="train_patch_encoders_and_attention"),
            Node(result_nodes.measure_attention, [METHOD, TRAINED, CLIPS], "patch_attention", name="measure_attention"),
            Node(
                result_nodes.gather_findings,
                [METHOD, "patch_attention", STARTS],
                "dpattnet_findings",
                name="note_pose_and_clips",
            ),
            Node(result_nodes.lay_out_face, [METHOD, CROPS, "recut_folder"], "face_layout", name="draw_mean_face"),
        ]
    )


def create_pipeline() -> Pipeline:
    results = [
        Node(
            result_nodes.predict,
            [METHOD, TRAINED, "frames_to_score", CROPS],
            "dpattnet_probabilities",
            name="predict_held_out_clips",
        ),
        Node(result_nodes.export, [METHOD, TRAINED, CLIPS], "dpattnet_exports", name="export_streaming_ONNX"),
        Node(
            result_nodes.write_report,
            [METHOD, "dpattnet_metrics", "face_layout", TRAINED],
            "dpattnet_report",
            name="write_attention_report",
        ),
    ]
    return create_training() + Pipeline(results) + shared.create_pipeline("dpattnet")
