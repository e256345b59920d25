"""Readers that turn a corpus, as its owner keeps it, into the frame table."""
