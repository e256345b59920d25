"""The wiring of TGAN-AFFC."""

from kedro.pipeline import Node, Pipeline

from au_pipeline.pipelines.prepare.fold_nodes import assign_folds, hide_test_people
from au_pipeline.pipelines.shared import prediction
from au_pipeline.pipelines.shared.pipeline import create_expression_pipeline
from au_pipeline.pipelines.tgan_affc import fold_nodes, result_nodes, training_nodes, transfer_nodes

METHOD, SETTINGS = "tgan_affc_method", "params:tgan_affc"
LABELS, FOLD_FRAMES, TO_SCORE = "checked_expressions", "expression_fold_frames", "expression_frames_to_score"
TRAINING = [METHOD, FOLD_FRAMES, "identity_faces", "earlier_weights"]


def create_protocol(folds: str) -> Pipeline:
    """All that comes before training, for the ``folds`` in use. The ablation shares it."""
    settings = [SETTINGS, "params:trainer", "params:crops", "params:seed", "shard_folder", "checkpoint_folder"]
    division = ["crops_by_fold_unit", LABELS, folds]
    return Pipeline(
        [
            Node(training_nodes.set_up, settings, METHOD, name="check_sizes_and_device"),
            Node(fold_nodes.check_labels, ["expression_labels", SETTINGS], LABELS, name="check_for_expression_labels"),
            Node(
                assign_folds,
                [LABELS, "params:folds", "params:seed", "params:refit"],
                "expression_folds",
                name="assign_expression_folds",
            ),
            Node(
                training_nodes.find_starts,
                [METHOD, "params:start_from", folds, "expression_labels", "params:corpus"],
                "earlier_weights",
                name="check_earlier_GAN",
            ),
            Node(fold_nodes.by_fold_unit, ["expression_crops", SETTINGS], division[0], name="match_crops_to_folds"),
            Node(hide_test_people, division, FOLD_FRAMES, name="hide_test_expressions"),
            Node(prediction.frames_to_score, division, TO_SCORE, name="list_expressions_to_score"),
            Node(
                fold_nodes.choose_faces,
                ["auxiliary_frames", FOLD_FRAMES, SETTINGS],
                "identity_faces",
                name="choose_faces_for_identity_branch",
            ),
            Node(
                result_nodes.note_protocol,
                [METHOD, "expression_summary", "identity_faces", FOLD_FRAMES, LABELS, "earlier_weights"],
                "expression_protocol",
                name="note_expression_protocol",
            ),
        ]
    )


def create_pipeline() -> Pipeline:
    folds, gans, sources = "expression_folds", "tgan_generator", ["expressions_to_transfer", "people_to_paint"]
    scoring = create_expression_pipeline("tgan_affc", LABELS, folds, FOLD_FRAMES)
    return (
        create_protocol(folds)
        + scoring
        + Pipeline(
            [
                Node(training_nodes.train_gans, TRAINING, gans, name="train_GAN_and_AFFC"),
                Node(
                    result_nodes.predict_and_probe,
                    [METHOD, gans, TO_SCORE],
                    ["tgan_affc_probabilities", "identity_in_code"],
                    name="predict_expressions_and_probe_identity",
                ),
                Node(
                    transfer_nodes.gather_sources,
                    [METHOD, TO_SCORE, LABELS, "identity_faces"],
                    sources,
                    name="choose_pictures_to_transfer",
                ),
                Node(
                    transfer_nodes.judge_transfers,
                    [METHOD, gans, FOLD_FRAMES, *sources],
                    "transfer_scores",
                    name="judge_transfers",
                ),
                Node(
                    transfer_nodes.draw_grid,
                    [METHOD, gans, *sources, "expression_summary"],
                    "transfer_grid",
                    name="draw_transfers",
                ),
                Node(
                    result_nodes.gather_findings,
                    ["expression_protocol", "identity_in_code", "transfer_scores"],
                    "tgan_affc_findings",
                    name="gather_GAN_findings",
                ),
                Node(
                    result_nodes.export,
                    [METHOD, gans, FOLD_FRAMES, "params:crops"],
                    "tgan_affc_exports",
                    name="export_expression_encoder_to_ONNX",
                ),
                Node(
                    result_nodes.write_report,
                    ["tgan_affc_metrics", gans, "transfer_grid"],
                    ["tgan_affc_report", "tgan_affc_faces_page"],
                    name="write_expression_report",
                ),
            ]
        )
    )
