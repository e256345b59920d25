"""D-PAttNet: its patches, training, report and export."""
