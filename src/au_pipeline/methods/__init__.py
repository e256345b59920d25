"""The published methods. None imports another."""
