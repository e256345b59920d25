"""Kedro wiring and thin nodes. Kedro and MLflow go no deeper than this package."""
