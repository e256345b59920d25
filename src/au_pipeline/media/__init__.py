"""Video and picture decoding."""
