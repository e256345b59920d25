"""The ablation in the D-PAttNet paper: each branch alone, and softmax attention."""
