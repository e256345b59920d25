import shutil
import subprocess
import sys
from dataclasses import replace

import av
import numpy as np
import pandas as pd
import pytest

from au_pipeline.errors import UserError
from au_pipeline.facs import aus_in
from au_pipeline.rendering.corpus import CorpusPlan, render_corpus

PLAN = CorpusPlan(people=2, frames=10, uncoded_frames=3, size=96, seed=0)


def per_file(folder, measure):
    return {path.relative_to(folder).as_posix(): measure(path) for path in folder.rglob("*") if path.is_file()}


def contents(folder):
    return per_file(folder, lambda path: path.read_bytes())


def times(folder):
    return per_file(folder, lambda path: path.stat().st_mtime_ns)


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return render_corpus(PLAN, tmp_path_factory.mktemp("corpus"), "person", workers=1).parent


@pytest.fixture
def corpus(original, tmp_path):
    return shutil.copytree(original, tmp_path / "corpus")


def test_the_table_names_videos_and_landmarks(corpus):
    table = pd.read_csv(corpus / "labels.csv")
    assert list(table.columns[:4]) == ["file", "subject", "frame", "landmarks"]
    assert aus_in(table.columns) == [1, 2, 4, 5, 6, 7, 9, 10, 12, 14, 15, 17, 20, 24, 25, 26, 43]
    assert table["subject"].value_counts().to_dict() == {"person000": 7, "person001": 7}
    with av.open(corpus / table["file"][0]) as video:
        assert [(frame.width, frame.height) for frame in video.decode(video=0)] == [(96, 96)] * 10
    landmarks = np.load(corpus / table["landmarks"][0])
    assert (landmarks.shape, landmarks.dtype) == ((10, 68, 2), np.float32)
    assert 0 < landmarks.min() < landmarks.max() < 95


def test_a_pool_writes_the_same_bytes_as_one_process(original, tmp_path):
    render_corpus(PLAN, tmp_path, "person", workers=2)
    assert contents(tmp_path) == contents(original)


def test_a_second_call_touches_nothing_and_needs_no_numba(corpus):
    before = times(corpus)
    script = (
        "import pathlib, sys; from au_pipeline.rendering.corpus import CorpusPlan, render_corpus;"
        f"render_corpus({PLAN}, pathlib.Path(sys.argv[1]), 'person', 2); assert 'numba' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script, corpus], check=True)
    assert times(corpus) == before


def test_only_a_lost_video_is_rendered_again(original, corpus):
    before = times(corpus)
    (corpus / "videos/person001.mp4").unlink()
    render_corpus(PLAN, corpus, "person", workers=1)
    assert contents(corpus) == contents(original)
    assert times(corpus)["videos/person000.mp4"] == before["videos/person000.mp4"]


@pytest.mark.parametrize(("seed", "prefix"), [(1, "person"), (0, "extra")])
def test_another_plan_replaces_the_people_and_spares_other_files(original, corpus, seed, prefix):
    (corpus / "videos/person999.mp4").write_text("a user's own")
    render_corpus(replace(PLAN, people=1, seed=seed), corpus, prefix, workers=1)
    assert {path.stem for path in (corpus / "videos").iterdir()} == {f"{prefix}000", "person999"}
    assert [path.stem for path in (corpus / "landmarks").iterdir()] == [f"{prefix}000"]
    assert contents(corpus)[f"videos/{prefix}000.mp4"] != contents(original)["videos/person000.mp4"]


@pytest.mark.parametrize("change", [{"people": 0}, {"uncoded_frames": 10}, {"size": 97}])
def test_an_impossible_plan_is_refused(change):
    with pytest.raises(UserError, match="Cannot render"):
        replace(PLAN, **change)
