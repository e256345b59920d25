"""Peak memory of preparation's main process at BP4D's size: `python benchmarks/preparation_memory.py`.

It holds a row for each of 387,000 frames. Finding their faces would take long, so stand-ins take the place of the
finished shards; `preparation_speed.py` measures the workers that write them.
"""

import tempfile
from pathlib import Path

import numpy as np
from index_speed import FRAMES, write_tree
from meter import kedro_run, measure, workspace

from au_pipeline.corpora.options import ReadOptions
from au_pipeline.corpora.reading import read_corpus
from au_pipeline.crops.recipe import CropRecipe
from au_pipeline.preparation.alignment import alignments_name
from au_pipeline.preparation.cropping import plan_crops
from au_pipeline.preparation.extraction import list_frames
from au_pipeline.preparation.face_shard import write_faces
from au_pipeline.preparation.meshes import faces_name
from au_pipeline.preparation.probing import probe_files
from au_pipeline.preparation.shards import PreparationSettings


def write_stand_ins(corpus: Path, folder: Path) -> None:
    rows = probe_files(read_corpus("bp4d", corpus, ReadOptions(aus=[1])), folder, 1)
    frames, recipe = list_frames(rows.assign(role="corpus", person="")), CropRecipe(256, 0.0)
    alignments = {batch: alignments_name(faces_name(batch), recipe) for batch in frames["batch"].unique()}
    crops = plan_crops(frames, alignments, recipe, folder, PreparationSettings(1, 8))[1]
    rng = np.random.default_rng(0)
    for kind in ("faces", "alignments", "crops"):
        (folder / kind).mkdir()
    for batch, name in alignments.items():
        write_faces(folder / faces_name(batch), np.ones((FRAMES, 4)), np.ones((FRAMES, 2)), [])
        np.savez(folder / name, alignments=np.ones((FRAMES, 2, 3)), landmarks=rng.random((FRAMES, 68, 2), np.float32))
        (folder / crops[batch]).touch()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        write_tree(scratch / "corpus")
        write_stand_ins(scratch / "corpus", scratch / "data/02_intermediate/bp4d")
        seconds, _, megabytes = measure(kedro_run("prepare", "bp4d", "corpus.path=corpus"), workspace(scratch))
    print(f"{megabytes / 1000:.2f} GB, in {seconds:.0f} s")
