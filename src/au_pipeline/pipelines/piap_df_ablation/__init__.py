"""The seven rows of the ablation in the PIAP-DF paper."""
