"""Kedro's project settings."""

import sys

from au_pipeline.hooks import AnnouncementHooks, TrackingHooks
from au_pipeline.pipelines.configuration import ConfigLoader, Context

HOOKS = (AnnouncementHooks(), TrackingHooks())
DISABLE_HOOKS_FOR_PLUGINS = ("kedro-viz", "kedro-telemetry")
CONTEXT_CLASS = Context
CONFIG_LOADER_CLASS = ConfigLoader
CONFIG_LOADER_ARGS = {
    "base_env": "base",
    "default_run_env": "local",
    "merge_strategy": {"parameters": "soft", "globals": "soft"},
}

if "viz" in sys.argv:
    from kedro_viz.integrations import pypi

    pypi._PYPI_ENDPOINT = ""  # Kedro-Viz has no switch for its online check for updates
