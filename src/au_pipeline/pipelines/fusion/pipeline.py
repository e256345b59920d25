"""The wiring of fusion."""

from kedro.pipeline import Node, Pipeline

from au_pipeline.pipelines.fusion import finished_runs, fitting_nodes, result_nodes
from au_pipeline.pipelines.shared import pipeline as shared


def create_pipeline() -> Pipeline:
    runs, parts, priors, weights = "runs_to_fuse", "probabilities_by_part", "shape_priors", "fusion_weights"
    meshes, fitting = ["aligned_faces", "shard_folder"], ["opinions", "fold_frames", "params:fusion"]
    protocol = ["fold_frames", "labels", "folds", "params:seed"]
    nodes = [
        Node(
            finished_runs.list_runs,
            ["models_of_all_runs", "outputs_of_all_runs", "reports_of_all_runs"],
            "finished_runs",
            name="list_finished_runs",
        ),
        Node(
            finished_runs.choose_runs,
            ["finished_runs", "params:fusion", "params:run_name", "folds", "corpus_summary"],
            runs,
            name="choose_runs_with_these_folds",
        ),
        Node(fitting_nodes.read_parts, [runs, "frames_to_score", "folds"], parts, name="read_their_probabilities"),
        Node(
            fitting_nodes.learn_priors,
            ["fold_frames", *meshes, "params:fusion", "params:seed"],
            priors,
            name="learn_RBM_prior",
        ),
        Node(
            fitting_nodes.gather_opinions,
            [priors, parts, "frames_to_score", *meshes],
            "opinions",
            name="ask_the_prior",
        ),
        Node(fitting_nodes.fuse, fitting, [weights, "fusion_probabilities"], name="fit_weights_on_validation"),
        Node(fitting_nodes.fuse_without_prior, fitting, "fused_without_prior", name="fit_weights_without_prior"),
        Node(
            result_nodes.compare_with_parts,
            ["fusion_predictions", "fused_without_prior", parts, runs, weights, *protocol],
            "fusion_findings",
            name="compare_with_parts",
        ),
        Node(result_nodes.export, [runs, priors, weights, "fold_frames"], "fusion_exports", name="join_bundles"),
        Node(result_nodes.write_report, "fusion_metrics", "fusion_report", name="write_fusion_report"),
    ]
    return Pipeline(nodes) + shared.create_pipeline("fusion", fitting_nodes.set_thresholds)
