"""The pipeline that makes the model which ships in the package."""
