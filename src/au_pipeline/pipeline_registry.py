"""The pipelines that `kedro run --pipeline=NAME` knows. Each is a package in pipelines/."""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module

from kedro.pipeline import Pipeline

from au_pipeline.pipelines.methods import ABLATIONS, MODELS

_AFTER_PREPARATION = [*MODELS, *ABLATIONS]
_NAMES = ["__default__", "prepare", *_AFTER_PREPARATION, "score", "compare", "open_model"]


class _Pipelines(Mapping[str, Pipeline]):
    """Each is built when it is asked for, so that a run imports only its own."""

    def __getitem__(self, name: str) -> Pipeline:
        if name not in _NAMES:
            raise KeyError(name)
        return _create(MODELS[0] if name == "__default__" else name)

    def __iter__(self) -> Iterator[str]:
        return iter(_NAMES)

    def __len__(self) -> int:
        return len(_NAMES)


@cache
def _create(name: str) -> Pipeline:
    own = import_module(f"au_pipeline.pipelines.{name}.pipeline").create_pipeline()
    if name in _AFTER_PREPARATION:
        return _create("prepare") + own.tag("learn")
    return own.tag("prepare") if name == "prepare" else own


def register_pipelines() -> Mapping[str, Pipeline]:
    return _Pipelines()
