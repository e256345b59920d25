"""tgan_affc_ablation"""
