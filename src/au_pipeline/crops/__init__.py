"""Aligned face crops: how they are cut, and where they are stored."""
