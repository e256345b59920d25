"""Kedro's project settings."""

import sys

from au_pipeline.hooks import AnnouncementHooks, TrackingHooks
from au_pipeline.pipelines.configuration import LOADER_ARGS, ConfigLoader
from au_pipeline.pipelines.context import Context
from au_pipeline.pipelines.viz import keep_viz_offline_and_quiet

HOOKS = (AnnouncementHooks(), TrackingHooks())
DISABLE_HOOKS_FOR_PLUGINS = ("kedro-viz", "kedro-telemetry")
CONTEXT_CLASS = Context
CONFIG_LOADER_CLASS = ConfigLoader
CONFIG_LOADER_ARGS = LOADER_ARGS

if "viz" in sys.argv:
    keep_viz_offline_and_quiet()
