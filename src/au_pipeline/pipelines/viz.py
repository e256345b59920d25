"""Adjustments to Kedro-Viz, which has no settings for them."""

import os
import warnings

_DEPRECATION = "ORJSONResponse is deprecated"


def keep_viz_offline_and_quiet() -> None:
    """Answer its online check for updates with the installed version, and hide a warning about its own code."""
    warnings.filterwarnings("ignore", _DEPRECATION)
    os.environ.setdefault("PYTHONWARNINGS", f"ignore:{_DEPRECATION}")  # the server is a new process

    from kedro_viz import __version__
    from kedro_viz.api.rest.responses import version
    from kedro_viz.integrations import pypi

    pypi.get_latest_version = version.get_latest_version = lambda: pypi.parse(__version__)
