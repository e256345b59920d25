"""Train, evaluate and run facial action unit detectors."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from au_pipeline.inference.detector import Detector
    from au_pipeline.inference.events import find_events, summarise

__version__ = "0.1.0"
__all__ = ["Detector", "find_events", "summarise"]

# Each library reads its switch on import, so these are set before any of them loads.
for _name, _value in {
    "KEDRO_DISABLE_TELEMETRY": "true",
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_MODEL_CATALOG_URI": "",
    "ORT_DISABLE_TELEMETRY": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "DVC_NO_ANALYTICS": "1",
    "HF_HUB_VERBOSITY": "error",
    "HF_HUB_DISABLE_PROGRESS_BARS": "1",
    "MLFLOW_LOGGING_LEVEL": "ERROR",
}.items():
    os.environ.setdefault(_name, _value)


def __getattr__(name: str) -> Any:
    if name in __all__:  # imported on first use, so that the script starts quickly
        return getattr(import_module(f"{__name__}.inference.{'detector' if name == 'Detector' else 'events'}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
