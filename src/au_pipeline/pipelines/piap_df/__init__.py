"""PIAP-DF: its stages, report and export."""
