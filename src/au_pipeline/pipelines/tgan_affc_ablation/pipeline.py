"""The wiring of the ablation."""

from functools import partial, update_wrapper

from kedro.pipeline import Node, Pipeline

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


def _variant_node(dataset: str, variant: nodes.Variant) -> Node:
    train = update_wrapper(partial(nodes.train_variant, variant), nodes.train_variant)
    return Node(train, TRAINING, dataset, name=f"train_GAN_with_{dataset.removesuffix('_generator')}")


def create_pipeline() -> Pipeline:
    folds, metrics = "expression_ablation_folds", "tgan_affc_ablation_metrics"
    trainings = {name: name for name in [nodes.BASE, *nodes.VARIANTS]}
    return create_protocol(folds) + Pipeline(
        [
            Node(nodes.first_folds, ["expression_folds", SETTINGS], folds, name="choose_ablation_folds"),
            Node(
                nodes.train_base,
                [METHOD, FOLD_FRAMES, "earlier_weights"],
                nodes.BASE,
                name="train_discriminator_alone",
            ),
            *(_variant_node(dataset, variant) for dataset, variant in nodes.VARIANTS.items()),
            Node(
                nodes.predict_rows,
                {"method": METHOD, "frames": TO_SCORE, **trainings},
                "expressions_by_row",
                name="predict_and_probe_each_row",
            ),
            Node(
                nodes.score_rows,
                ["expressions_by_row", LABELS, folds, "expression_summary", "expression_protocol", "params:seed"],
                [metrics, "tgan_affc_ablation_predictions"],
                name="score_expression_rows",
            ),
            Node(nodes.write_report, metrics, "tgan_affc_ablation_report", name="write_expression_ablation_report"),
        ]
    )
