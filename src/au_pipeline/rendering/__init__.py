"""Rendered heads with known action units: the demo corpus."""
