"""The methods. Pipelines, parameters, DVC stages, fusion and the comparison all follow from this list."""

from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec


@dataclass(frozen=True)
class Method:
    """``name`` is its package in methods/ and in pipelines/. ``settings`` is the dataclass in its settings.py."""

    name: str
    settings: str
    finds_aus: bool = True

    @property
    def settings_class(self) -> type:
        return getattr(import_module(f"au_pipeline.methods.{self.name}.settings"), self.settings)


METHODS = [  # the first is what bare `kedro run` runs
    Method("piap_df", "PiapSettings"),
    Method("dpattnet", "DpattnetSettings"),
    Method("cjcrf", "CjcrfSettings"),
    Method("tgan_affc", "TganSettings", finds_aus=False),
]

# The pipelines that make a model from the prepared corpus.
MODELS = [*(method.name for method in METHODS), "fusion"]
ABLATIONS = [name for method in METHODS if find_spec(f"{__package__}.{(name := f'{method.name}_ablation')}")]
