"""Scoring an existing bundle on a corpus."""
