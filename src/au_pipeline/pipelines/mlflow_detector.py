"""The code of a logged model. MLflow copies this file beside the bundle, and runs it to load the model."""

from typing import Any

import pandas as pd
from mlflow.models import set_model
from mlflow.pyfunc import PythonModel, PythonModelContext

from au_pipeline import Detector


class MlflowDetector(PythonModel):
    def load_context(self, context: PythonModelContext) -> None:
        self.detector = Detector.load(context.artifacts["bundle"])

    def predict(self, context: Any, model_input: list[str], params: Any = None) -> pd.DataFrame:
        """The table of `au-pipeline predict`, for the paths of videos, pictures or folders."""
        return self.detector.detect(model_input)


set_model(MlflowDetector())
