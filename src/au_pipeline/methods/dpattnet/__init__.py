"""D-PAttNet (Onal Ertugrul et al., 2019): attention over nine patches, each seen in space and in time."""
