"""Reading ``conf/``: run names, presets, and validation before any node runs."""

import re
from pathlib import Path
from typing import Any

from kedro.config import AbstractConfigLoader, OmegaConfigLoader
from omegaconf import OmegaConf
from yaml import YAMLError

from au_pipeline.errors import UserError
from au_pipeline.pipelines.parameters import Parameters, validate
from au_pipeline.pipelines.run_names import name_of_run

LOADER_ARGS: dict[str, Any] = {
    "base_env": "base",
    "default_run_env": "local",
    "merge_strategy": {"parameters": "soft", "globals": "soft"},
}


class ConfigLoader(OmegaConfigLoader):
    """Names a run after its ``--params``, so that it does not overwrite a run with other settings."""

    def __init__(
        self, conf_source: str, env: str | None = None, runtime_params: dict | None = None, **options: Any
    ) -> None:
        if env and not (Path(conf_source) / env).is_dir():
            known = sorted(path.name for path in Path(conf_source).iterdir() if path.is_dir())
            raise UserError(f"--env {env} has no folder in {conf_source}. Choose from: {', '.join(known)}.")
        super().__init__(
            conf_source, env, {"run_name": name_of_run(runtime_params or {})} | (runtime_params or {}), **options
        )

    def __getitem__(self, key: str) -> dict[str, Any]:
        try:
            return super().__getitem__(key)
        except YAMLError as error:
            raise UserError(str(error)) from error


def parse_params(text: str) -> Any:
    """Split only at a comma that starts a new key, so that lists and paths may hold commas."""
    items = [item.strip() for item in re.split(r",(?=\s*[\w.][\w. ]*=)", text) if item.strip()]
    if unpaired := [item for item in items if "=" not in item]:
        raise UserError(f"{unpaired[0]!r} is not of the form key=value.")
    try:
        return OmegaConf.to_container(OmegaConf.from_dotlist(items))
    except YAMLError as error:
        raise UserError(f"a value in {text!r} is not valid YAML; check its brackets.") from error


def typed_parameters(loader: AbstractConfigLoader) -> Parameters:
    """The chosen preset, under whatever is set outside the presets."""
    values = dict(loader["parameters"])
    presets = values.pop("presets")
    if str(values["preset"]) not in presets:
        raise UserError(f"There is no preset {values['preset']!r}. Choose from: {', '.join(presets)}.")
    merged: Any = OmegaConf.to_container(OmegaConf.merge(presets[values["preset"]], values))
    return validate(merged)
