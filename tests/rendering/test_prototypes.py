import numpy as np
import pandas as pd

from au_pipeline.rendering.corpus import CorpusPlan, render_corpus
from au_pipeline.rendering.prototypes import draw_expressions
from au_pipeline.rendering.timeline import AUS


def test_expressions_are_balanced_and_vary_in_strength_and_parts():
    names, levels = draw_expressions(np.random.default_rng(0), 700)
    table = pd.DataFrame(levels, names, AUS)
    assert table.index.value_counts().tolist() == [100] * 7
    assert not table.loc["neutral"].any(axis=None)
    happy = table.loc["happiness"]
    assert list(happy.columns[happy.any()]) == [6, 12, 25]
    assert 1 < happy[12].min() < 2.5 and happy[12].max() == 5 and 0.5 < (happy[6] > 0).mean() < 0.9


def test_the_expression_clip_changes_nothing_of_the_au_clip(tmp_path):
    before, after = (
        render_corpus(CorpusPlan(1, 4, 1, 64, 0, frames), tmp_path / str(frames), "p", 1) for frames in (0, 7)
    )
    assert len({(table.parent / "videos/p000.mp4").read_bytes() for table in (before, after)}) == 1
    aus, both = pd.read_csv(before), pd.read_csv(after)
    pd.testing.assert_frame_equal(both[both["expression"].isna()][aus.columns], aus, check_dtype=False)
    assert both.groupby("file")["expression"].nunique().to_dict() == {"expressions/p000.mp4": 7, "videos/p000.mp4": 0}
