"""Train, evaluate and run facial action unit detectors."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from au_pipeline.telemetry import switch_off

if TYPE_CHECKING:
    from au_pipeline.inference.detector import Detector
    from au_pipeline.inference.events import find_events, summarise

__version__ = "0.1.0"
__all__ = ["Detector", "find_events", "summarise"]

switch_off()  # each library reads its switch on import, so this comes before any of them loads


def __getattr__(name: str) -> Any:
    if name in __all__:  # imported on first use, so that the script starts quickly
        return getattr(import_module(f"{__name__}.inference.{'detector' if name == 'Detector' else 'events'}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
