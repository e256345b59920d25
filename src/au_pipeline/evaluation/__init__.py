"""The protocol: folds, thresholds, scores and their intervals."""
