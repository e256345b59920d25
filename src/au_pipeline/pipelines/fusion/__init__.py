"""Fusion: from finished runs to one bundle."""
