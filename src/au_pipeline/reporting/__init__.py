"""Plots, pages and terminal tables."""
