"""What the methods' papers report, as fractions. None has been reproduced here.

CJCRF has no entry, as its paper's tables were not at hand.
"""

from dataclasses import dataclass, field

from au_pipeline.facs import au_column


@dataclass(frozen=True)
class Published:
    """Mean F1 or accuracy on a corpus, and any F1 by AU."""

    corpus: str
    mean: float
    per_au: dict[str, float] = field(default_factory=dict)


def _by_au(aus: list[int], scores: list[float]) -> dict[str, float]:
    return dict(zip(map(au_column, aus), scores, strict=True))


_PIAP_BP4D = _by_au(
    [1, 2, 4, 6, 7, 10, 12, 14, 15, 17, 23, 24],
    [0.550, 0.503, 0.512, 0.800, 0.797, 0.847, 0.901, 0.656, 0.514, 0.638, 0.505, 0.509],
)
_PIAP_DISFA = _by_au([1, 2, 4, 6, 9, 12, 25, 26], [0.502, 0.518, 0.719, 0.506, 0.545, 0.797, 0.941, 0.572])

# By method, and then by the corpus's name in conf/. On DISFA, PIAP-DF's paper leaves out DF, as conf/disfa does.
_PAPERS = {
    "piap_df": {"bp4d": Published("BP4D", 0.644, _PIAP_BP4D), "disfa": Published("DISFA", 0.638, _PIAP_DISFA)},
    "dpattnet": {"bp4d": Published("BP4D", 0.647)},
    "tgan_affc": {
        "ckplus_expressions": Published("CK+", 0.9849),
        "tfeid": Published("TFEID", 0.9826),
        "rafdb": Published("RAF-DB", 0.8521),
        "baum2i": Published("BAUM-2i", 0.6771),
    },
}


def published_on(method: str, corpus: str) -> Published | None:
    return _PAPERS.get(method, {}).get(corpus)


def published_nearest(method: str, corpus: str) -> Published | None:
    """The paper's score on this corpus, or else on its first."""
    return published_on(method, corpus) or next(iter(_PAPERS.get(method, {}).values()), None)
