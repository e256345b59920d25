"""Fusion: finished AU detectors as one, under the RBM's prior on shapes and AUs."""
