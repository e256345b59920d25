"""Finished runs side by side, for `au-pipeline compare` and the pipeline of that name."""
