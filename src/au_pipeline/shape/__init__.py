"""Landmark geometry."""
