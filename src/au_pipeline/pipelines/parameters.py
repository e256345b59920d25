"""The shape of all parameters. Every value is in ``conf/``; here are only types and limits."""

from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model, field_validator

from au_pipeline.bounds import bounded
from au_pipeline.corpora.layouts.registry import LAYOUTS
from au_pipeline.corpora.options import ReadOptions
from au_pipeline.crops.recipe import CropRecipe
from au_pipeline.ensembles.fusion.settings import FusionSettings
from au_pipeline.ensembles.open_model.settings import OpenModelSettings
from au_pipeline.errors import UserError
from au_pipeline.evaluation.folds import FoldSettings
from au_pipeline.pipelines.methods import METHODS
from au_pipeline.preparation.shards import PreparationSettings
from au_pipeline.rendering.corpus import CorpusPlan
from au_pipeline.training.settings import TrainerSettings

RENDERED, TABLE = "rendered", "table"


@dataclass(frozen=True, kw_only=True)
class CorpusSettings(ReadOptions):
    name: str
    source: str
    path: Path | None
    people_of: str | None

    def __post_init__(self) -> None:
        if self.source not in (RENDERED, TABLE, *LAYOUTS):
            raise ValueError(f"there is no source {self.source!r}; choose from {', '.join([TABLE, *LAYOUTS])}")
        if not self.is_rendered and self.path is None:
            example = "labels.csv" if self.source == TABLE else "DIR"
            raise ValueError(f"say where the corpus is, with --params corpus.path={example}")
        if self.is_rendered and self.path is not None:
            raise ValueError("the demo is rendered, and has no path; for your own table add --env custom")

    @property
    def is_rendered(self) -> bool:
        return self.source == RENDERED

    @property
    def people(self) -> str:
        """Whose its subjects are, in the names by which models record whom they have seen."""
        whose = self.people_of or (self.source if self.source in LAYOUTS else self.name)
        return (LAYOUTS[whose].people or self.name) if whose in LAYOUTS else whose


@dataclass(frozen=True)
class AuxiliarySettings:
    """People for each auxiliary task: "rendered", the path of a table, CORPUS:DIR, or None."""

    landmarks: str | None
    identity: str | None
    verification: str | None
    unlabelled: str | None
    most_identities: int | None = bounded(ge=2)
    validation_share: float = bounded(gt=0, lt=1)


@dataclass(frozen=True)
class RenderingSettings:
    corpus: CorpusPlan
    auxiliary: CorpusPlan


class Parameters(BaseModel):
    """Those that :func:`validate` gives also have each method's settings, under its name."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False)

    run_name: str = Field(pattern=r"^\w[\w.-]*$", max_length=100)
    preset: str
    seed: int = Field(ge=0, lt=2**32)
    refit: bool
    start_from: Path | None
    model: Path | None
    corpus: CorpusSettings
    auxiliary: AuxiliarySettings
    rendering: RenderingSettings
    folds: FoldSettings
    preparation: PreparationSettings
    crops: CropRecipe
    trainer: TrainerSettings
    fusion: FusionSettings
    open_model: OpenModelSettings

    @field_validator("start_from", "model")
    @classmethod
    def _from_home(cls, path: Path | None) -> Path | None:
        return path and path.expanduser()


_METHOD_SETTINGS: dict[str, Any] = {method.name: method.settings_class for method in METHODS}
_WithMethods = create_model("_WithMethods", __base__=Parameters, **_METHOD_SETTINGS)


def validate(values: dict[str, Any]) -> Parameters:
    """Typed parameters, or an error that lists each wrong one."""
    try:
        return _WithMethods.model_validate(values)
    except ValidationError as error:
        faults = "".join(f"\n  {_describe(fault, values)}" for fault in error.errors())
        raise UserError(f"Wrong parameters, in --params or conf/:{faults}") from error


def _describe(fault: Any, values: Any) -> str:
    *parents, key = fault["loc"]
    name = ".".join(map(str, fault["loc"]))
    if fault["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
        for parent in parents:
            values = values[parent]
        others = [other for other in values if other != key]
        close = get_close_matches(str(key), others, n=1)
        hint = f"Did you mean {close[0]}?" if close else f"At that level there are: {', '.join(others)}."
        return f"{name}: there is no such parameter. {hint}"
    if fault["type"] in ("value_error", "missing"):
        return f"{name}: {fault['msg'].removeprefix('Value error, ')}."
    return f"{name}: {fault['msg']}, not {fault['input']!r}."
