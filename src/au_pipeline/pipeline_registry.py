"""The pipelines that `kedro run --pipeline=NAME` knows."""

from importlib import import_module

from kedro.pipeline import Pipeline

# Each is a package in pipelines/, and follows preparation.
LEARNING = [
    "piap_df",
    "piap_df_ablation",
    "dpattnet",
    "dpattnet_ablation",
    "cjcrf",
    "cjcrf_ablation",
    "tgan_affc",
    "tgan_affc_ablation",
    "fusion",
]


def _create(name: str) -> Pipeline:
    return import_module(f"au_pipeline.pipelines.{name}.pipeline").create_pipeline()


def register_pipelines() -> dict[str, Pipeline]:
    preparation = _create("prepare").tag("prepare")
    pipelines = {name: preparation + _create(name).tag("learn") for name in LEARNING}
    standing_alone = {name: _create(name) for name in ("score", "open_model")}
    return {"__default__": pipelines["piap_df"], "prepare": preparation, **pipelines, **standing_alone}
