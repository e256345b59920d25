"""dpattnet_ablation"""
