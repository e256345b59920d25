"""The pipelines that `kedro run --pipeline=NAME` knows."""

from kedro.pipeline import Pipeline

from au_pipeline.pipelines.piap_df import pipeline as piap_df
from au_pipeline.pipelines.piap_df_ablation import pipeline as piap_df_ablation
from au_pipeline.pipelines.prepare import pipeline as prepare
from au_pipeline.pipelines.score import pipeline as score


def register_pipelines() -> dict[str, Pipeline]:
    preparation = prepare.create_pipeline().tag("prepare")
    methods = {
        "piap_df": piap_df.create_pipeline(),
        "piap_df_ablation": piap_df_ablation.create_pipeline(),
    }
    pipelines = {name: preparation + method.tag("learn") for name, method in methods.items()}
    return {"__default__": pipelines["piap_df"], "prepare": preparation, **pipelines, "score": score.create_pipeline()}
