"""CJCRF: its constraint, cascade, report and export."""
