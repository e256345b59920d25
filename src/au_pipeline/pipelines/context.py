"""Kedro's context. It stands apart from ``configuration``, since importing it starts Kedro's logging."""

from typing import Any

from kedro.framework.context import KedroContext

from au_pipeline.pipelines.configuration import typed_parameters


class Context(KedroContext):
    """Gives nodes typed parameters."""

    @property
    def params(self) -> dict[str, Any]:
        return dict(typed_parameters(self.config_loader))
