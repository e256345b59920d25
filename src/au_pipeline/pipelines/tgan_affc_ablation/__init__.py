"""The ablation of the TGAN-AFFC paper."""
