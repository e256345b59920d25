"""The wiring of `score`."""

from kedro.pipeline import Node, Pipeline

from au_pipeline.pipelines.prepare.pipeline import create_cropping
from au_pipeline.pipelines.score import nodes
from au_pipeline.pipelines.shared.prediction import frames_to_score


def create_pipeline() -> Pipeline:
    model, recipe, tested, labels = "params:model", "params:crops", "people_to_score", "labels_to_score"
    shards = ["params:preparation", "shard_folder", "recut_folder"]
    return create_cropping("corpus_files", recipe) + Pipeline(
        [
            Node(
                nodes.choose_view, [model, "labels", "labels", "expression_labels"], labels, name="choose_kind_of_label"
            ),
            Node(
                nodes.choose_view,
                [model, "labels", "corpus_summary", "expression_summary"],
                "summary_to_score",
                name="choose_corpus_summary",
            ),
            Node(
                nodes.check_model,
                [model, labels, "params:folds", "params:corpus"],
                tested,
                name="check_model_has_not_seen_them",
            ),
            Node(frames_to_score, ["all_crops", labels, tested], "coded_frames", name="list_coded_frames"),
            Node(
                nodes.cut_for_bundle,
                [model, "coded_frames", recipe, "all_crops", "aligned_faces", *shards],
                ["frames_to_show", "bundle_crops"],
                name="cut_crops_for_bundle",
            ),
            Node(
                nodes.predict,
                [model, "frames_to_show", "bundle_crops", labels, tested],
                "score_predictions",
                name="predict_with_bundle",
            ),
            Node(
                nodes.score,
                [model, "score_predictions", labels, tested, "summary_to_score", "params:seed"],
                "score_metrics",
                name="score_bundle_with_intervals",
            ),
            Node(nodes.write_report, "score_metrics", "score_report", name="write_score_report"),
        ]
    )
