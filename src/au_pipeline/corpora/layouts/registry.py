"""The published corpora, by the name that ``corpus.source`` gives them."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from au_pipeline.corpora.frame_table import CROPPED, MARKED, SCENE
from au_pipeline.corpora.layouts import affwild2, auxiliary, bp4d, ckplus, disfa, fera
from au_pipeline.corpora.layouts.expression_folders import read_class_folders, read_tfeid
from au_pipeline.corpora.layouts.expression_lists import read_affectnet, read_rafdb
from au_pipeline.corpora.layouts.tree import Tree
from au_pipeline.corpora.options import ReadOptions


@dataclass(frozen=True)
class Counts:
    """What a whole copy holds, by the label lists that are published with MDHR. ``present`` is by AU."""

    people: int
    frames: int
    present: dict[int, int]


@dataclass(frozen=True)
class Layout:
    """``people`` names whose its subjects are: corpora that share people share it. With None they are the user's."""

    read: Callable[[Tree, ReadOptions], pd.DataFrame]
    people: str | None
    framing: str = SCENE
    graded: bool = False  # whether presence comes from an intensity
    counts: Counts | None = None


# fmt: off
_BP4D = Counts(41, 146_847, {
    1: 31042, 2: 25110, 4: 29755, 6: 67676, 7: 80616, 10: 87270,
    12: 82530, 14: 68375, 15: 24869, 17: 50406, 23: 24288, 24: 22229,
})
# fmt: on
_DISFA = Counts(27, 130_814, {1: 6506, 2: 5644, 4: 19933, 6: 10327, 9: 5473, 12: 16851, 25: 36247, 26: 11533})

LAYOUTS = {
    "bp4d": Layout(bp4d.read_bp4d, "bp4d", counts=_BP4D),
    "bp4d_plus": Layout(bp4d.read_bp4d_plus, "bp4d_plus"),
    "disfa": Layout(disfa.read_disfa, "disfa", graded=True, counts=_DISFA),
    "disfa_plus": Layout(disfa.read_disfa_plus, "disfa", graded=True),
    "ckplus": Layout(ckplus.read_ckplus, "ckplus", graded=True),
    "affwild2": Layout(affwild2.read_affwild2, "affwild2", CROPPED),
    "semaine": Layout(fera.read_semaine, "semaine"),
    "gemep": Layout(fera.read_gemep, "gemep"),
    "ckplus_expressions": Layout(ckplus.read_ckplus_expressions, "ckplus"),
    "rafdb": Layout(read_rafdb, "rafdb", CROPPED),
    "affectnet": Layout(read_affectnet, "affectnet", CROPPED),
    "tfeid": Layout(read_tfeid, "tfeid"),
    "class_folders": Layout(read_class_folders, None),
    "afew_va": Layout(auxiliary.read_afew_va, "afew_va", MARKED),
    "300w": Layout(auxiliary.read_300w, "300w", MARKED),
    "casia_webface": Layout(auxiliary.read_casia_webface, "casia_webface", CROPPED),
    "lfw": Layout(auxiliary.read_lfw, "lfw", CROPPED),
}
