"""CJCRF with each of its constraints, both and neither."""
