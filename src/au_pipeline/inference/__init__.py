"""Running a model on videos and pictures."""
