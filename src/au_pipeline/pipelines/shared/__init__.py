"""Nodes that every method uses: prediction, thresholds, scores and bundles."""
