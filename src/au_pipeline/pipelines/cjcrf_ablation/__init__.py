"""cjcrf_ablation"""
