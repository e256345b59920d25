"""The wiring of the ablation."""

from kedro.pipeline import Node, Pipeline

from au_pipeline.pipelines.shared.variants import row_node, scoring_node
from au_pipeline.pipelines.tgan_affc.pipeline import (
    FOLD_FRAMES,
    LABELS,
    METHOD,
    SETTINGS,
    TO_SCORE,
    TRAINING,
    create_protocol,
)
from au_pipeline.pipelines.tgan_affc_ablation import nodes


def _gan_node(dataset: str, gan: nodes.Gan) -> Node:
    return row_node(nodes.train_one, gan, TRAINING, dataset, f"train_GAN_with_{dataset.removesuffix('_generator')}")


def create_pipeline() -> Pipeline:
    folds, metrics = "expression_ablation_folds", "tgan_affc_ablation_metrics"
    trainings = {name: name for name in [nodes.BASE, *nodes.GANS]}
    return create_protocol(folds) + Pipeline(
        [
            Node(nodes.first_folds, ["expression_folds", SETTINGS], folds, name="choose_ablation_folds"),
            Node(
                nodes.train_base,
                [METHOD, FOLD_FRAMES, "earlier_weights"],
                nodes.BASE,
                name="train_discriminator_alone",
            ),
            *(_gan_node(dataset, gan) for dataset, gan in nodes.GANS.items()),
            Node(
                nodes.predict_rows,
                {"method": METHOD, "frames": TO_SCORE, "protocol": "expression_protocol", **trainings},
                "tgan_affc_variants",
                name="predict_and_probe_each_row",
            ),
            scoring_node("tgan_affc", FOLD_FRAMES, LABELS, folds, "expression_summary"),
            Node(nodes.write_report, metrics, "tgan_affc_ablation_report", name="write_expression_ablation_report"),
        ]
    )
