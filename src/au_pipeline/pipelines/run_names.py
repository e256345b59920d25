"""What a run is called when the user gives it no name."""

from au_pipeline.files import fingerprint

DEFAULT_RUN = "default"


def name_of_run(params: dict) -> str:
    naming = _without_scheduler(params)
    return f"params-{fingerprint(naming)[:8]}" if naming else DEFAULT_RUN


def _without_scheduler(params: dict) -> dict:
    """Where preparation runs changes no result."""
    if not isinstance(preparation := params.get("preparation"), dict):
        return params
    rest = {key: value for key, value in preparation.items() if key != "scheduler"}
    return {key: value for key, value in (params | {"preparation": rest}).items() if key != "preparation" or rest}
