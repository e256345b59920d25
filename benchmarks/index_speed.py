"""Time `au-pipeline check` on a tree of BP4D's size: `python benchmarks/index_speed.py`.

The frames are small stand-ins, as indexing decodes none. The disk's cache is warm.
"""

import os
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from meter import measure, script

PEOPLE = [f"F{n:03d}" for n in range(1, 24)] + [f"M{n:03d}" for n in range(1, 19)]
TASKS, FRAMES, CODED = 8, 1180, 449


def write_tree(root: Path) -> None:
    rng = np.random.default_rng(0)
    (root / "AUCoding/AU_OCC").mkdir(parents=True)
    for person in PEOPLE:
        for task in range(1, TASKS + 1):
            folder = root / f"BP4D-training/{person}/T{task}"
            folder.mkdir(parents=True)
            for frame in range(FRAMES):
                (folder / f"{frame:04d}.jpg").write_bytes(f"{person} {task}".encode() if frame == 0 else b"")
            labels = pd.DataFrame(9, range(300, 300 + CODED), range(1, 100))
            labels.iloc[:, :28] = rng.integers(0, 2, (CODED, 28))
            labels.to_csv(root / f"AUCoding/AU_OCC/{person}_T{task}.csv", index_label=0)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        write_tree(Path(scratch))
        start = time.perf_counter()
        files = sum(1 for folder, _, names in os.walk(scratch) for name in names if os.lstat(f"{folder}/{name}"))
        bare = time.perf_counter() - start
        seconds = measure([script("au-pipeline"), "check", scratch, "--corpus=bp4d", "--no-contact-sheet"]).seconds
    print(f"check took {seconds:.1f} s, {seconds / bare:.1f} times as long as listing {files:,} files with their sizes")
