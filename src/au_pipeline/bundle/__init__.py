"""The model bundle: a folder that holds all that prediction needs."""
