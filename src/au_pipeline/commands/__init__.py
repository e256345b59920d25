"""The commands of the `au-pipeline` script, one a file."""
