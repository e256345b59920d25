"""A preset's settings from ``conf/base``, on a host that has neither Kedro nor pydantic."""

from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Any

import yaml

from au_pipeline.crops.recipe import CropRecipe
from au_pipeline.methods.dpattnet.settings import DpattnetSettings
from au_pipeline.methods.piap_df.settings import PiapSettings
from au_pipeline.methods.tgan_affc.settings import TganSettings
from au_pipeline.training.settings import TrainerSettings

_CONF = Path(__file__).parents[2] / "conf/base"


@dataclass(frozen=True)
class Preset:
    crops: CropRecipe
    trainer: TrainerSettings
    piap_df: PiapSettings
    dpattnet: DpattnetSettings
    tgan_affc: TganSettings


def read_preset(name: str, **changes: Any) -> Preset:
    """Its encoder has random weights, so nothing is downloaded. ``changes`` are nested like the parameters."""
    files = [yaml.safe_load(path.read_text(encoding="utf-8")) for path in _CONF.glob("parameters*.yml")]
    presets = [values.get("presets", {}).get(name, {}) for values in files]
    return _build(Preset, [*presets, *files, {"piap_df": {"encoder": {"pretrained": False}}}, changes])


def _build(kind: Any, layers: list[Any]) -> Any:
    """Later layers win."""
    if not is_dataclass(kind):
        return layers[-1]
    found = {field: [layer[field.name] for layer in layers if field.name in layer] for field in fields(kind)}
    return kind(**{field.name: _build(field.type, values) for field, values in found.items() if values})
