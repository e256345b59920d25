"""TGAN-AFFC: its folds, training, transfers, report and export."""
