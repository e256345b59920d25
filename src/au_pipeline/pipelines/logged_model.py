"""A bundle as an MLflow model: plain code and the bundle's own files."""

import shutil
import tempfile
from pathlib import Path

from mlflow import MlflowClient, pyfunc
from mlflow.artifacts import download_artifacts
from mlflow.entities import LoggedModelOutput
from mlflow.models import Model

from au_pipeline import __version__

_BUNDLE = "artifacts/bundle"  # inside the model
_CODE = Path(__file__).with_name("mlflow_detector.py")


def log_bundle(client: MlflowClient, experiment: str, run: str, bundle: Path, tags: dict[str, str]) -> None:
    """It then loads as ``runs:/RUN/model``. MLflow's own log_model would record where this machine keeps its files."""
    model_id = client.create_logged_model(experiment, "model", source_run_id=run, tags=tags).model_id
    with tempfile.TemporaryDirectory() as scratch:
        folder, model = Path(scratch, "model"), Model(run_id=run, model_id=model_id, model_uuid=model_id)
        pyfunc.save_model(
            folder,
            mlflow_model=model,
            python_model=_CODE,
            artifacts={"bundle": str(shutil.copytree(bundle, Path(scratch, "bundle")))},
            # Not inferred, which would load the face models. Nor named: that name on an index may be someone else's.
            pip_requirements=[],
            metadata={"au_pipeline_version": __version__},
        )
        flavour = model.flavors[pyfunc.FLAVOR_NAME]
        flavour["model_code_path"], flavour["artifacts"]["bundle"]["uri"] = _CODE.name, _BUNDLE
        model.save(folder / "MLmodel")
        client.log_model_artifacts(model_id, str(folder))
    client.finalize_logged_model(model_id, "READY")
    client.log_outputs(run, [LoggedModelOutput(model_id, step=0)])


def download_bundle(client: MlflowClient, run: str, folder: Path) -> Path | None:
    """That of the run's model, if it has one. None of the model's code is run."""
    outputs = client.get_run(run).outputs
    if not (outputs and outputs.model_outputs):
        return None
    # Not by runs:/, which looks for the model in MLflow's default store whatever store it is given.
    place = client.get_logged_model(outputs.model_outputs[0].model_id).artifact_location
    return Path(download_artifacts(f"{place}/{_BUNDLE}", dst_path=str(folder), tracking_uri=client.tracking_uri))
