"""PIAP-DF (Tang et al., ICCV 2021): pixel-interest maps, an anti-person loss, and discrete feedback."""
