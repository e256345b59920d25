"""What every neural method shares: the loop, batches, augmentation, checkpoints and export."""
