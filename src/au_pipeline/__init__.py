"""Train, evaluate and run facial action unit detectors."""

import os
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from au_pipeline.inference.detector import Detector

__version__ = "0.1.0"
__all__ = ["Detector"]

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
    if name == "Detector":
        from au_pipeline.inference.detector import Detector

        return Detector
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
