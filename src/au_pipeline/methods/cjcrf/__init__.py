"""CJCRF (Wu and Ji, CVPR 2016): landmarks and AUs from one cascade, under an RBM's constraint."""
