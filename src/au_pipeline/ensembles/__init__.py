"""Models made from several methods."""
